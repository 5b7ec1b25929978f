"""A map's object layers: the start, and the spawn entries."""

import cmath
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from ...errors import InputError
from ...kernels.tilemap import SPAWN_MARGIN, TileKind
from ..tilemaps import MOST_SPAWNS, ROWS, TILE_SIZE, Cell, Entry
from .document import Document
from .words import property_of, truth, word

_START = "start"
_WINDOW = 128 + 2 * SPAWN_MARGIN


@dataclass(frozen=True)
class ObjectRules:
    """What a cart makes of objects. `tilemap.load` describes the fields."""

    types: type[IntEnum]
    flagged: Collection[IntEnum] = ()
    in_the_open: Collection[IntEnum] = ()
    most_on_screen: int = MOST_SPAWNS


def read_objects(
    document: Document, cells: Sequence[Sequence[Cell]], rules: ObjectRules
) -> tuple[tuple[int, int], list[Entry]]:
    """The start's position, and the other objects from left to right."""
    types = {word(name): member for name, member in rules.types.__members__.items()}
    start, entries = None, []
    for thing in document.map.objects:
        if not thing.visible or (hasattr(thing, "is_text") and not thing.type):
            continue
        try:
            name = _class_of(thing)
            if word(name) != _START and word(name) not in types:
                known = ", ".join([_START, *(each.lower() for each in rules.types.__members__)])
                problem = f"{name!r} is an unknown type of object" if name else "it has no class"
                raise InputError(f"{problem}; set its Class (Type, in some versions) to one of {known}")
            type_ = types.get(word(name))
            x, y = _middle(document.map, thing)
            if type_ is None or type_ in rules.in_the_open:
                _check_open(cells[x // TILE_SIZE][y // TILE_SIZE].kind, name)
            if word(name) != _START and type_ is not None:
                flag = property_of(thing.properties, "flag")
                flagged = type_ in rules.flagged if flag is None else truth(flag, "its property `flag`")
                entries.append(Entry(x, y, type_, flagged))
            elif start is None:
                start = x, y
            else:
                raise InputError(f"the level has a start already, at {start}; delete one")
        except InputError as error:
            raise InputError(f"object {thing.id} at ({thing.x:g}, {thing.y:g}): {error}") from None
    if start is None:
        raise InputError(
            "the level has no start. On a visible object layer, insert a point where the player begins, "
            f"and set its Class to {_START}"
        )
    entries.sort()
    _check_numbers(entries, rules.most_on_screen)
    return start, entries


def _class_of(thing: Any) -> str:
    """Its own, or its tile's. Failing those, its name will do."""
    return str(thing.type or thing.properties.get("type") or thing.name or "").strip()


def _middle(tiled: Any, thing: Any) -> tuple[int, int]:
    """The pixel in an object's middle. A point on a line between two rows belongs to the upper one."""
    offset = complex(thing.width, thing.height) / 2
    if points := getattr(thing, "points", None):
        xs, ys = zip(*points, strict=True)
        offset = complex(min(xs) + max(xs), min(ys) + max(ys)) / 2 - complex(thing.x, thing.y)
    elif thing.gid:
        anchor = _anchor(tiled, thing.gid)
        across, down = ("left" in anchor) - ("right" in anchor), ("top" in anchor) - ("bottom" in anchor)
        offset = complex(offset.real * across, offset.imag * down)
    middle = complex(thing.x, thing.y) + offset * cmath.exp(complex(0, math.radians(thing.rotation % 360)))
    x, y = round(middle.real, 6), round(middle.imag, 6)
    width, height = tiled.width * TILE_SIZE, ROWS * TILE_SIZE
    if not (0 <= x <= width and 0 <= y <= height):
        raise InputError(f"its middle is outside the map's {width}x{height} pixels; move it inside")
    on_a_line = y > 0 and y % TILE_SIZE == 0 and (not thing.height or y == height)
    return min(int(x), width - 1), int(y) - on_a_line


def _anchor(tiled: Any, gid: int) -> str:
    """The part of a tile object that is at its position."""
    try:
        anchor = getattr(tiled.get_tileset_from_gid(gid), "objectalignment", "unspecified")
    except ValueError:
        raise InputError("no tileset of the map has its tile; delete it") from None
    return "bottomleft" if anchor == "unspecified" else anchor


def _check_open(kind: TileKind, name: str) -> None:
    if kind not in (TileKind.EMPTY, TileKind.PLATFORM):
        inside = str(kind.name).lower()
        raise InputError(f"the middle of this {name} is in a {inside} tile; move it to an empty one")


def _check_numbers(entries: Sequence[Entry], most_on_screen: int) -> None:
    if len(entries) > MOST_SPAWNS:
        raise InputError(
            f"the level has {len(entries):,} objects besides its start, and passes the limit of "
            f"{MOST_SPAWNS} at x = {entries[MOST_SPAWNS].x}; delete some"
        )
    for first, last in zip(entries, entries[most_on_screen:], strict=False):
        if last.x - first.x < _WINDOW:
            raise InputError(
                f"from x = {first.x} to {last.x} there are more objects than the {most_on_screen} that "
                "this game can have on the screen; spread them out or delete some"
            )
