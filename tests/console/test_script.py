"""Input scripts: the format, its errors, and the buttons that a script gives each tick."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arduboy_sim.console.script import Script, open_script, parse_script, read_script
from arduboy_sim.errors import InputError

SAMPLE = Path(__file__).parent / "samples" / "version-1.input"


def masks_of(script, ticks):
    return [script.buttons_at(tick) for tick in range(ticks)]


def test_a_script_of_version_1_opens():
    script = read_script(SAMPLE)
    assert script == Script([(10, 0x08), (12, 0), (120, 0x48), (150, 0xFC), (200, 0)], seed=0xDEADBEEF)
    assert script.ticks == 200
    assert script.text() == SAMPLE.read_text()


@pytest.mark.parametrize(
    "data",
    [
        b"2 right a\n4\n",
        b"\xef\xbb\xbf2 right a\r\n\r\n4\r\n",
        b"# start\n  002\tRIGHT  A # jump\n4   ",
        b"2: Right+A\r4:",
        b"2,right,a\n4,,\n",
    ],
)
def test_ways_of_typing_a_script_agree(tmp_path, data):
    (tmp_path / "x.input").write_bytes(data)
    assert masks_of(read_script(tmp_path / "x.input"), 5) == [0, 0, 0x48, 0x48, 0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"1 a\n2 jump", "x.input:2: 'jump' is not a button"),
        (b"a 1", "x.input:1: expected a tick"),
        (b"-1 a", "expected a tick"),
        (b"1.5 a", "expected a tick"),
        (b"9" * 5000, "expected a tick"),
        (b"9999999999", "a tick goes up to"),
        (b"5 a\n5 b", "x.input:2: tick 5 comes after tick 5"),
        (b"seed 4294967296", "a seed goes up to"),
        (b"seed 1\nseed 2", "already has the seed 1"),
        (b"version 2", "this script is of version 2"),
        ("1 a".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_script_names_the_line_and_the_cause(tmp_path, data, message):
    (tmp_path / "x.input").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_script(tmp_path / "x.input")


def test_the_last_line_is_played_and_holds():
    script = parse_script("2 b")
    assert masks_of(script, script.ticks) == [0, 0, 4]
    assert script.buttons_at(100) == 4


def test_a_string_is_a_script_or_its_file():
    assert open_script(str(SAMPLE)) == open_script(SAMPLE) == open_script(SAMPLE.read_text())
    assert open_script("3 a") == Script([(3, 0x08)])
    with pytest.raises(InputError, match="gone: No such file"):
        open_script("gone")


@settings(max_examples=30)
@given(st.lists(st.integers(0, 63).map(lambda bits: bits << 2)))
def test_a_recording_plays_back(masks):
    script = Script(seed=7)
    for tick, buttons in enumerate(masks):
        script.hold(tick, buttons)
    assert masks_of(parse_script(script.text()), len(masks)) == masks


def test_an_empty_file_is_pointed_out(tmp_path):
    (tmp_path / "empty.input").touch()
    with pytest.warns(UserWarning, match="has no line with a tick"):
        assert read_script(tmp_path / "empty.input").ticks == 0
