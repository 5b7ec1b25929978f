"""Tiles a rectangle in proportion to sizes, with tiles as near square as it can (squarified layout)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def tile(sizes: Sequence[int], box: Box) -> Iterator[Box]:
    """One box for each size. Sizes are above zero, and tile best largest first."""
    x, y, width, height = box
    scale = width * height / sum(sizes)
    areas = [size * scale for size in sizes]
    while areas:
        side = min(width, height)
        count = 1
        while count < len(areas) and _skew(areas[: count + 1], side) <= _skew(areas[:count], side):
            count += 1
        row, areas = areas[:count], areas[count:]
        thickness, along = sum(row) / side, 0.0
        for length in (area / thickness for area in row):
            yield (
                Box(x, y + along, thickness, length)
                if width >= height
                else Box(x + along, y, length, thickness)
            )
            along += length
        if width >= height:
            x, width = x + thickness, width - thickness
        else:
            y, height = y + thickness, height - thickness


def _skew(row: list[float], side: float) -> float:
    """The worst ratio of a tile's sides, if `row` is laid along `side`."""
    square = (sum(row) / side) ** 2
    return max(max(row) / square, square / min(row))
