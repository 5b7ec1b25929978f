"""What each creature does in a tick, and what happens when Wick meets one."""

from typing import Final

from arduboy_sim.sdk import i8, screen, sin, sound, tilemap, u8

from . import hero, puffs, sounds
from .body import FLOOR, HEIGHT, TILE, WIDTH
from .levels import Kind
from .thing import Life, Thing

GRAVITY: Final = 2
SNAIL_SPEED: Final = 4
URCHIN_SPEED: Final = 8
FROG_REST_TICKS: Final = 70
FROG_WARNING_TICKS: Final = 20  # its throat swells before a hop
FROG_SPEED: Final = 11
FROG_HOP: Final = 34
FISH_PERIOD: Final = 128
FISH_LEAP: Final = 54
FISH_DEPTH: Final = screen.HEIGHT + 6
DRIP_SWELL_TICKS: Final = 32  # for each of its two frames
STOMP_HEIGHT: Final = 2  # pixels that Wick must be above a creature


def crawl(thing: Thing, speed: i8) -> None:
    """To and fro, turning at walls and at drops."""
    body = thing.body
    ahead = body.left() + (-1 if thing.faces_left else WIDTH)
    at_a_drop = body.grounded and not tilemap.touches(ahead, body.top() + HEIGHT, 1, TILE) & FLOOR
    if at_a_drop or not body.walk(-speed if thing.faces_left else speed):
        thing.faces_left = not thing.faces_left
    body.fall(GRAVITY)
    thing.frame = thing.timer // 16 % 2


def hop(frog: Thing) -> None:
    body = frog.body
    if body.grounded:
        frog.faces_left = hero.body.x < body.x
        frog.frame = 1 if frog.timer > FROG_REST_TICKS - FROG_WARNING_TICKS else 0
        if frog.timer >= FROG_REST_TICKS:
            body.speed_y = -FROG_HOP
    elif body.speed_y or frog.frame:
        frog.frame = 2
        frog.timer = 0
        body.walk(-FROG_SPEED if frog.faces_left else FROG_SPEED)
    body.fall(GRAVITY)


def flutter(moth: Thing) -> None:
    moth.body.place(moth.sway(), moth.home_top + sin(u8(moth.timer * 3)) // 32)
    moth.frame = moth.timer // 4 % 3


def leap(fish: Thing) -> None:
    """Out of the bottom of the screen, and back."""
    body = fish.body
    if fish.timer % FISH_PERIOD == 1:
        body.place(fish.home_left, FISH_DEPTH)
        body.speed_y = -FISH_LEAP
    if body.speed_y < 0 or body.top() < FISH_DEPTH - 2:
        body.fly(GRAVITY)
    fish.frame = fish.timer // 4 % 2


def drip(drop: Thing) -> None:
    body = drop.body
    drop.frame = min(drop.timer // DRIP_SWELL_TICKS, 2)
    if drop.frame == 2:
        body.fall(GRAVITY)
        if body.grounded or body.top() > screen.HEIGHT:
            puffs.add(body, HEIGHT // 2)
            body.place(drop.home_left, drop.home_top)
            body.grounded = False
            drop.timer = drop.frame = body.speed_y = 0


def meet_hero(thing: Thing) -> None:
    """The soft ones can be jumped on. A drop is harmless until it falls."""
    if thing.kind == Kind.DRIP:
        if thing.frame == 2 and thing.touches_hero(WIDTH - 2):
            hero.hurt()
    elif thing.touches_hero():
        is_soft = thing.kind in (Kind.SNAIL, Kind.FROG, Kind.MOTH)
        if is_soft and not hero.body.grounded and thing.height_of_hero() >= STOMP_HEIGHT:
            thing.life = Life.TUMBLING
            thing.body.speed_y = -FROG_HOP // 2
            puffs.add(thing.body)
            hero.launch(hero.JUMP_SPEED)
            sound.play(sounds.STOMP)
        else:
            hero.hurt()
