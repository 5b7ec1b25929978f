"""The part of a scene's map that a player can reach, packed a bit to a cell."""

from dataclasses import dataclass

import numpy as np

from .parser import NEIGHBOURS, CubFile

Cell = tuple[int, int]

MOST_SPOTS = 48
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
        count = min(len(clear), MOST_SPOTS)
        return [clear[index * len(clear) // count] for index in range(count)]


def reachable_maze(cub: CubFile) -> Maze:
    floor, seen = [cub.start], {cub.start}
    for x, y in floor:
        for dx, dy in NEIGHBOURS.values():
            cell = x + dx, y + dy
            if cub.rows[y + dy][x + dx] == "0" and cell not in seen:
                seen.add(cell)
                floor.append(cell)
    xs, ys = zip(*floor, strict=True)
    left, top = min(xs) - 1, min(ys) - 1
    return Maze(max(xs) + 2 - left, max(ys) + 2 - top, [(x - left, y - top) for x, y in floor])
