"""Little bursts of dust, spray and sparkle."""

from typing import Final

from arduboy_sim.sdk import Array, Struct, i8, i16, screen, tilemap, u8

from . import art
from .body import Body

TICKS_PER_FRAME: Final = 4
LIFETIME: Final = art.PUFF.frames * TICKS_PER_FRAME


class Puff(Struct):
    left: i16
    top: i16
    ticks_left: u8


puffs = Array(Puff, 4)
oldest: u8 = 0


def add(body: Body, lower: i8 = 0) -> None:
    global oldest
    puff = puffs[oldest]
    puff.left = body.left() - 1
    puff.top = body.top() + lower
    puff.ticks_left = LIFETIME
    oldest = (oldest + 1) % len(puffs)


def update() -> None:
    for puff in puffs:
        if puff.ticks_left:
            puff.ticks_left -= 1


def draw() -> None:
    for puff in puffs:
        if puff.ticks_left:
            frame = (LIFETIME - puff.ticks_left) // TICKS_PER_FRAME
            screen.sprite(puff.left - tilemap.camera(), puff.top, art.PUFF, frame)
