"""The night behind the level. What is further away scrolls more slowly."""

import math
from typing import Final

from arduboy_sim.sdk import Color, Rom, TileKind, screen, tilemap, u8

from . import art
from .body import TILE
from .progress import game

STAR_GAP: Final = 16  # pixels across
STAR_HEIGHTS: Final = Rom(u8, [9, 21, 3, 14, 26, 6, 17, 11])
DOT_GAP: Final = 4
HILL_DOTS: Final = 64
HILL_HEIGHTS: Final = Rom(
    u8,
    [
        round(40 + 6 * math.sin(2 * turn) + 4 * math.sin(3 * turn + 1) + 1.5 * math.sin(7 * turn))
        for turn in (math.tau * dot / HILL_DOTS for dot in range(HILL_DOTS))
    ],
)


def draw_stars() -> None:
    drift = u8(tilemap.camera() // 16)
    for star, y in enumerate(STAR_HEIGHTS):
        if game.clock // 16 != star * 5 % 16:  # each twinkles in its turn
            screen.pixel((star * STAR_GAP - drift) % screen.WIDTH, y)
    screen.sprite(100, 9, art.MOON)


def draw() -> None:
    draw_stars()
    camera = tilemap.camera()
    first, shift = divmod(camera // 4, DOT_GAP)
    for dot in range(screen.WIDTH // DOT_GAP + 1):
        screen.pixel(dot * DOT_GAP - shift, HILL_HEIGHTS[(first + dot) % HILL_DOTS])
    for x in range(-(camera % TILE), screen.WIDTH, TILE):
        if tilemap.kind_at(camera + x, 0) == TileKind.SOLID:  # there is no sky in a cave
            screen.fill_rect(x, 0, TILE, screen.HEIGHT, Color.BLACK)
