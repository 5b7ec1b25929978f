"""The text of a .cub file, and the maze that it gives."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arduboy_sim.assets.cub.maze import MOST_SPOTS, reachable_maze
from arduboy_sim.assets.cub.parser import MAX_FILE_BYTES, parse_cub, read_cub
from arduboy_sim.assets.cub.scene import read_scene
from arduboy_sim.errors import InputError
from tests.carts.raycaster.mazes import HEADER, cub_text, maze_of, room

MAP = "  111\n111011\n1W0001\n 1111\n"
SCENE = HEADER + MAP

SAME_SCENE = {
    "as it is": SCENE,
    "CRLF": SCENE.replace("\n", "\r\n"),
    "CR": SCENE.replace("\n", "\r"),
    "BOM": "\ufeff" + SCENE,
    "no last newline": SCENE.rstrip(),
    "blank lines": "\n \n" + HEADER.replace("\n", "\n\t\n\n") + MAP + "\n  \n\n",
    "trailing space": SCENE.replace("\n", " \t\n"),
    "tabs and indents": "".join(f"  \t{line}" for line in HEADER.replace(" ", "\t ").splitlines(True)) + MAP,
    "spaces in colours": SCENE.replace(",", " , "),
    "leading zeros": SCENE.replace(",30,", ",0030,"),
    "another order": "".join(reversed(HEADER.splitlines(True))) + MAP,
}


@pytest.mark.parametrize("text", SAME_SCENE.values(), ids=SAME_SCENE)
def test_a_scene_as_people_save_it(tmp_path, text):
    (tmp_path / "a.cub").write_bytes(text.encode())
    cub = read_cub(tmp_path / "a.cub")
    paths = {key: each.text for key, each in cub.textures.items()}
    assert paths == {"NO": "north.png", "SO": "south.png", "WE": "west.png", "EA": "east.png"}
    assert (cub.floor, cub.ceiling, cub.start, cub.heading) == ((220, 100, 0), (225, 30, 0), (1, 2), "W")
    assert cub.rows == MAP.splitlines()


def test_a_path_may_have_spaces():
    assert parse_cub(SCENE.replace("north", "my walls/né 1")).textures["NO"].text == "my walls/né 1.png"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (SCENE, " \n\n", "1:1: the file is empty"),
        (MAP, "", "7:1: the file ends without a map"),
        ("SO ", "  XX ", "2:3: unknown identifier 'XX'"),
        ("SO ", "so ", "2:1: unknown identifier 'so'; write it in capitals"),
        ("F ", "F", "5:1: unknown identifier 'F220,100,0'; put a space"),
        ("SO ", "NO ", "2:1: NO was given already, on line 1"),
        ("SO south.png\n", "", "6:1: no SO line"),
        (" south.png", "", "2:3: SO needs the path"),
        ("south.png", "south.png b.png", "2:14: SO takes one path"),
        ("220,100,0", "220,100", "5:3: F needs a colour R,G,B"),
        ("220,100,0", "220,100,0,", "5:3: F needs a colour R,G,B"),
        ("220,100,0", "220, 256,0", "5:8: the green of F is '256'"),
        ("220,100,0", "-1,100,0", "5:3: the red of F is '-1'"),
        ("220,100,0", "2 20,100,0", "5:3: the red of F is '2 20'"),
        ("220,100,0", "220,100,²", "5:11: the blue of F is '²'"),
        ("220,100,0", "220,,0", "5:7: the green of F is missing"),
        ("220,100,0", "1,1," + "9" * 5000, "5:7: the blue of F is '999"),
        ("C 225,30,0\n" + MAP, MAP + " C 1,1,1", "10:2: C comes after the map, which starts on line 6"),
        ("  111\n", "  x11\n", "7:3: expected the map's first row"),
        ("1W0001", "1W0201", "9:4: '2' cannot be in the map"),
        ("1W0001", "1w0001", "9:2: 'w' cannot be in the map"),
        ("1W0001", "1W\x1b001", "9:3: '\\x1b' cannot be in the map"),
        ("  111\n", "\t111\n", "7:1: a tab in the map"),
        ("1W0001", "100001", "7:1: the map has no start"),
        ("1W0001", "1W00N1", "9:5: a second start; the first is on line 9, column 2"),
        ("1W0001", "1W0000", "9:6: the map is not closed: this floor has no wall below"),
        ("1W0001", " W0001", "9:2: the map is not closed: this start has no wall to its left"),
        ("1W0001", "1W0 01", "8:4: the map is not closed: this floor has no wall below"),
        ("111011\n", "111011\n\n", "8:4: the map is not closed: this floor has a blank line below"),
        (" 1111\n", " 1111\n 101\n", "11:3: the map is not closed"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_named_with_its_line_and_column(old, new, message):
    with pytest.raises(InputError, match="^" + re.escape(f"a.cub:{message}")):
        parse_cub(SCENE.replace(old, new), "a.cub")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (SCENE.encode("utf-16"), "save the file as UTF-8"),
        (b"\n" * (MAX_FILE_BYTES + 1), "up to 1 MB"),
        (cub_text(room(1, 23_000), (1, 1)).encode(), "7:1: the map is too large"),
        (cub_text(room(33_000, 1), (1, 1)).encode(), "7:1: the map is too large"),
    ],
    ids=["UTF-16", "long file", "large map", "wide map"],
)
def test_files_that_cannot_be_used(tmp_path, data, message):
    (tmp_path / "a.cub").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_scene(tmp_path / "a.cub")


edits = st.tuples(
    st.integers(0, len(SCENE)), st.integers(0, 4), st.text("01NSEWFC, \t\n", max_size=4) | st.text(max_size=3)
)


@settings(max_examples=400)
@given(st.just(SCENE) | st.text(), st.lists(edits, max_size=4))
def test_any_text_gives_a_scene_or_an_error_with_its_place(text, changes):
    for at, cut, added in changes:
        text = text[:at] + added + text[at + cut :]
    try:
        cub = parse_cub(text, "a.cub")
    except InputError as error:
        assert re.fullmatch(r"a\.cub:[1-9]\d*:[1-9]\d*: .+", str(error)) and str(error).isprintable()
    else:
        maze = reachable_maze(cub)
        assert all(0 < x < maze.width - 1 and 0 < y < maze.height - 1 for x, y in maze.floor)


@settings(max_examples=100)
@given(st.lists(st.text("1110 ", max_size=4), min_size=1, max_size=3))
def test_a_map_is_valid_just_when_no_floor_touches_the_outside(rows):
    rows = ["11111", "1N111", "11111", *(f"1{row}" for row in rows), "111"]
    cells = np.pad([list(row.ljust(5)) for row in rows], 1, constant_values=" ")
    outside = np.any([np.roll(cells == " ", shift, axis) for shift in (-1, 1) for axis in (0, 1)], axis=0)
    if (outside & (cells == "0")).any():
        with pytest.raises(InputError, match="not closed"):
            maze_of("\n".join(rows))
    else:
        assert maze_of("\n".join(rows)).floor == [(1, 1)]


def test_only_the_floor_that_can_be_reached_is_kept():
    maze = maze_of("1111111\n1011111\n1101001\n1110N01\n1111111")
    assert (maze.width, maze.height, maze.floor[0]) == (5, 4, (2, 2))
    assert [format(byte, "08b")[::-1][:5] for byte in maze.packed()] == ["11111", "11001", "10001", "11111"]
    assert maze.spots() == [(2, 1)]


def test_spots_in_a_large_map_are_neither_at_the_start_nor_a_long_walk_away():
    spots = reachable_maze(parse_cub(cub_text(room(200, 100), (100, 50)))).spots()
    steps = [abs(x - 100) + abs(y - 50) for x, y in set(spots)]
    assert len(steps) == MOST_SPOTS and min(steps) == 3 and 20 < max(steps) < 30
