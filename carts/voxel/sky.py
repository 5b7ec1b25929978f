"""The time of day, the light that it gives, and all that is drawn behind the blocks."""

from typing import Final

from arduboy_sim.sdk import Block, Color, Rom, i8, i16, load_sprite, screen, sin, u8, u16, voxels

from . import player, world
from .world import MIDDLE

SUN_AND_MOON: Final = load_sprite("sky.png", 12, 12)
CLOUD: Final = load_sprite("cloud.png")

TICKS_PER_HOUR: Final = 32  # a day has 256 hours: the sun rises at 0 and sets at 128
MORNING: Final = 20
NIGHT: Final = 3
STARS: Final = 48
# By darkness: the rows that are white in even and in odd columns.
SKY: Final = Rom(u8, [0xFF, 0xFF, 0xFF, 0x55, 0x44, 0x11, 0x00, 0x00])
HAZE: Final = Rom(u8, [0x77, 0xFF, 0x55, 0xAA, 0x00, 0x00, 0x00, 0x00])

ticks: u16 = MORNING * TICKS_PER_HOUR
darkness: u8 = 0
is_underground: bool = False


def hour() -> u8:
    return u8(ticks // TICKS_PER_HOUR)


def update() -> None:
    global ticks, darkness, is_underground
    ticks = u16(ticks + 1)
    if ticks % 8:
        return
    overhead = world.block_at(MIDDLE, player.eye // player.BLOCK + 4, MIDDLE)
    is_underground = overhead == Block.STONE or overhead == Block.DIRT
    due: u8 = NIGHT if is_underground else min(max((56 - sin(hour())) // 32, 0), NIGHT)
    if due != darkness:
        darkness += 1 if due > darkness else -1


def screen_x(bearing: u8, heading: u8) -> i16:
    return screen.WIDTH // 2 + i8(heading - bearing) * 3 // 2


def draw_far_hills(heading: u8, horizon: i16) -> None:
    """Beyond the window there is only a skyline, in haze."""
    top: i16 = 0
    for x in range(screen.WIDTH):
        bearing = u8(heading - x * 85 // 128)
        if x == 0 or bearing % 4 == 3:
            top = horizon + 4 - voxels.noise(bearing // 4, 0, 7, 4) // 32 * 2
        haze = HAZE[darkness * 2 + x % 2]
        rows: i16 = top
        for byte in range(x, len(screen.buffer), screen.WIDTH):
            if rows < 8:
                above: u8 = (1 << rows) - 1 if rows > 0 else 0
                screen.buffer[byte] = screen.buffer[byte] & above | haze & ~above
            rows -= 8
        screen.pixel(x, top, Color.WHITE if darkness > 1 else Color.BLACK)


def draw(heading: u8, horizon: i16) -> None:
    """The sun and the moon go round the horizon once a day, opposite each other."""
    if is_underground:
        return
    even, odd = SKY[darkness * 2], SKY[darkness * 2 + 1]
    for byte in range(0, len(screen.buffer), 2):
        screen.buffer[byte] = even
        screen.buffer[byte + 1] = odd
    for body in range(2):
        angle = u8(hour() + body * 128)
        screen.sprite(screen_x(u8(96 - angle // 2), heading) - 6, horizon - sin(angle) // 8, SUN_AND_MOON, body)
    for star in range(STARS if darkness == NIGHT else 5):
        place = voxels.scatter(star, 0, 1)
        if darkness == NIGHT:
            screen.pixel(screen_x(place >> 8, heading), horizon - place % 64)
        else:
            screen.sprite(screen_x(u8(star * 51 + hour()), heading), horizon - 22 - place % 16, CLOUD)
    draw_far_hills(heading, horizon)
