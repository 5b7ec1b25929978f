"""Outlines, hits and pictures of rocks, against geometry in floats."""

import cmath
from random import Random

import numpy as np
import pytest

from tests.carts.asteroids.scenes import HEIGHT, PIXEL, WIDTH, set_rocks, shoot, the_ship

RADII = (11, 7, 4)
ROUNDING = 0.25  # pixels: the cart works in eighths


def corners(modules, rock):
    """In pixels from the centre, as complex numbers."""
    outline = modules["rocks"].KINDS[rock["size"]].outlines[rock["shape"]]
    turn = cmath.rect(1 / 8, cmath.tau * (rock["fine_angle"] // 256) / 256)
    return np.array([complex(x, y) for x, y in zip(outline.xs, outline.ys, strict=True)]) * turn


def depth(polygon, point):
    """How far inside the nearest edge of a convex polygon a point is; negative outside."""
    edges = np.roll(polygon, -1) - polygon
    return ((point - polygon) * edges.conj() / abs(edges)).imag.min()


def random_rock(chance):
    """Half of them hang over an edge or a corner."""
    x, y = (
        chance.choice([chance.randrange(side), chance.randint(-999, 999) % side]) for side in (WIDTH, HEIGHT)
    )
    size, shape, angle = chance.randrange(3), chance.randrange(8), chance.randrange(65536)
    return {"x": x, "y": y, "size": size, "shape": shape, "fine_angle": angle}


def trials(modules, count):
    """Rocks, points near their outlines, and whether each point is inside."""
    chance = Random(count)
    for _ in range(count):
        rock = random_rock(chance)
        offset = cmath.rect(RADII[rock["size"]] * chance.uniform(0.4, 1.2), chance.uniform(0, cmath.tau))
        x = (rock["x"] + round(offset.real * PIXEL)) % WIDTH
        y = (rock["y"] + round(offset.imag * PIXEL)) % HEIGHT
        if abs(inside := depth(corners(modules, rock), offset)) > ROUNDING:
            yield rock, x, y, inside > 0


@pytest.mark.parametrize("size", range(3))
def test_outlines_are_different_irregular_convex_twelve_gons(modules, size):
    polygons = [corners(modules, {"size": size, "shape": shape, "fine_angle": 0}) for shape in range(8)]
    assert len({tuple(polygon) for polygon in polygons}) == 8
    for polygon in polygons:
        edges = np.roll(polygon, -1) - polygon
        bends = np.angle(np.roll(edges, -1) / edges)
        assert len(polygon) == 12
        assert bends.min() > 0 and bends.sum() == pytest.approx(cmath.tau)
        assert abs(polygon).min() < 0.8 * RADII[size]
        assert depth(polygon, 0) > RADII[size] / 2 and abs(polygon).max() <= RADII[size]


def test_hits_agree_with_the_model_in_host_mode(modules):
    cases = list(trials(modules, 4000))
    assert 1000 < sum(inside for *_, inside in cases) < len(cases) - 1000
    for rock, x, y, inside in cases:
        assert modules["rocks"].Rock(**rock).contains(x, y) == inside, (rock, x, y)


def test_hits_agree_with_the_model_on_the_chip(modules, console):
    the_ship(console).shield_ticks = 255
    for rock, x, y, inside in trials(modules, 250):
        set_rocks(console, rock, {"newborn_ticks": 9})
        assert shoot(console, x, y) == inside, (rock, x, y)


def test_no_shot_slips_between_the_triangles(modules):
    for kind in modules["rocks"].KINDS:
        for outline in kind.outlines:
            assert outline.contains(0, 0)
            assert all(outline.contains(x, y) for x, y in zip(outline.xs, outline.ys, strict=True))


def test_a_rock_is_drawn_where_it_hits_even_over_the_edges(modules, console):
    chance = Random(0)
    the_ship(console).alive = False
    console.vars.game.ticks_to_respawn = 255
    set_rocks(console, {"x": 64 * PIXEL, "y": 32 * PIXEL})
    console.tick()
    status = np.zeros((64, 128), bool)
    status[:7, :6] = status[:7, -19:] = True
    for _ in range(60):
        set_rocks(console, rock := random_rock(chance))
        console.tick()
        polygon, centre = corners(modules, rock), complex(rock["x"], rock["y"]) / PIXEL
        ys, xs = np.nonzero(console.screen.ndarray & ~status)
        lit = (xs + 0.5 - centre.real + 64) % 128 - 64 + 1j * ((ys + 0.5 - centre.imag + 32) % 64 - 32)
        depths = np.array([depth(polygon, point) for point in lit])
        assert depths.min() > -1.3 and (depths > 1.3).sum() <= 3, rock  # but for its three specks
        for corner in polygon:
            x, y = int((centre + corner).real % 128), int((centre + corner).imag % 64)
            assert status[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2].any() or abs(lit - corner).min() < 1
