"""The part of a scene's map that a player can reach, packed a bit to a cell."""

import math
from dataclasses import dataclass
from itertools import islice

import numpy as np

from .parser import CubFile

Cell = tuple[int, int]

MAX_MAP_BYTES = 22_528  # all of a cart's ROM
MOST_SPOTS = 48
CELLS_PER_SPOT = 4  # at least, so that a small room is not a crush
CLEARING = 2  # cells about the start
# Spots are taken from this many cells nearest the start, so that a hunt in a huge map stays a short one.
SPOT_RANGE = 1200


@dataclass(frozen=True)
class Maze:
    """Coordinates count from the top left of the wall round the reachable floor. All else is wall."""

    width: int
    height: int
    floor: list[Cell]  # by the steps it takes to walk there; the first is the start

    @property
    def row_bytes(self) -> int:
        return -(-self.width // 8)

    def packed(self) -> bytes:
        walls = np.ones((self.height, self.row_bytes * 8), bool)
        xs, ys = np.transpose(self.floor)
        walls[ys, xs] = False
        return np.packbits(walls, bitorder="little").tobytes()

    def spots(self) -> list[Cell]:
        """Cells to put things on: spread from near to far, and clear of the start where there is room."""
        nearby = self.floor[1 : 1 + SPOT_RANGE]
        x, y = self.floor[0]
        clear = [cell for cell in nearby if max(abs(cell[0] - x), abs(cell[1] - y)) > CLEARING]
        if len(clear) < len(nearby) / 3:
            clear = nearby
        count = min(len(clear), math.ceil(len(nearby) / CELLS_PER_SPOT), MOST_SPOTS)
        return [clear[index * len(clear) // count] for index in range(count)]


def reachable_maze(cub: CubFile) -> Maze:
    """Gives up once the floor alone is more than MAX_MAP_BYTES, and returns that much."""
    floor, seen = [cub.start], {cub.start}
    for x, y in islice(floor, 8 * MAX_MAP_BYTES):
        for cell in ((x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)):
            if cell not in seen and cub.rows[cell[1]][cell[0]] == "0":
                seen.add(cell)
                floor.append(cell)
    xs, ys = zip(*floor, strict=True)
    left, top = min(xs) - 1, min(ys) - 1
    return Maze(max(xs) + 2 - left, max(ys) + 2 - top, [(x - left, y - top) for x, y in floor])
