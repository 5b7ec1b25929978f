"""The outlines of rocks: convex polygons, kept as corners about a centre, in eighths of a pixel."""

import cmath
from random import Random
from typing import Final

from arduboy_sim.sdk import Rom, RomStruct, i8, i16

CORNERS: Final = 12
EIGHTHS_PER_PIXEL: Final = 8


class Outline(RomStruct):
    """The corners, clockwise."""

    xs: Rom[i8]
    ys: Rom[i8]

    def contains(self, x: i8, y: i8) -> bool:
        """Tries each triangle of the fan that joins the centre to two neighbouring corners."""
        ax, ay = self.xs[CORNERS - 1], self.ys[CORNERS - 1]
        for i in range(CORNERS):
            bx, by = self.xs[i], self.ys[i]
            # The point's barycentric coordinates, each times `area` to save a division.
            area = cross(ax, ay, bx, by)
            share_of_a = cross(x, y, bx, by)
            share_of_b = cross(ax, ay, x, y)
            if share_of_a >= 0 and share_of_b >= 0 and share_of_a + share_of_b <= area:
                return True
            ax, ay = bx, by
        return False


def cross(ax: i8, ay: i8, bx: i8, by: i8) -> i16:
    """Twice the area of the triangle from the centre to a to b. Negative if that runs anticlockwise."""
    return ax * by - ay * bx


def carve(radius: int, seed: int) -> Outline:
    """A random outline that reaches `radius` pixels from its centre.

    This runs while the cart is built, so it may use all of Python. Only its results go into the chip's flash.
    """
    chance = Random(seed)
    while True:
        # Edges that add up to nothing make a loop, and taken in order of direction, a convex one.
        edges = [
            cmath.rect(0.2 + chance.random() ** 4, cmath.tau * (i + 2 * chance.random()) / CORNERS)
            for i in range(CORNERS)
        ]
        edges = sorted(_centred(edges), key=cmath.phase)
        points = _centred([sum(edges[:i], 0j) for i in range(CORNERS)])
        scale = radius * EIGHTHS_PER_PIXEL / max(map(abs, points))
        corners = [complex(int(point.real * scale), int(point.imag * scale)) for point in points]
        roundness = min(map(abs, corners)) / max(map(abs, corners))
        if 0.62 < roundness < 0.75 and _is_convex(corners):  # whole numbers can dent it
            return Outline(Rom(i8, [int(z.real) for z in corners]), Rom(i8, [int(z.imag) for z in corners]))


def _centred(points: list[complex]) -> list[complex]:
    centre = sum(points) / len(points)
    return [point - centre for point in points]


def _is_convex(corners: list[complex]) -> bool:
    edges = [corners[i] - corners[i - 1] for i in range(CORNERS)]
    return all((edges[i] * edges[i - 1].conjugate()).imag > 0 for i in range(CORNERS))
