"""The ship's gun: a pool of particles, and a delay between shots."""

from typing import Final

from arduboy_sim.sdk import Array, screen, u8, u16

from . import particles, sounds
from .particles import Particle
from .space import subpixels

SPEED: Final = subpixels(1.75)
LIFETIME_TICKS: Final = 34
RELOAD_TICKS: Final = 10

pool: Final = Array(Particle, 4)
ticks_to_reload: u8 = 0


def fire(x: u16, y: u16, heading: u8) -> None:
    """Does nothing while the gun reloads."""
    global ticks_to_reload
    if ticks_to_reload == 0:
        ticks_to_reload = RELOAD_TICKS
        particles.spawn(pool, x, y, LIFETIME_TICKS).push(heading, SPEED)
        sounds.play(sounds.SHOT)


def update() -> None:
    global ticks_to_reload
    if ticks_to_reload:
        ticks_to_reload -= 1
    particles.update(pool)


def draw() -> None:
    for bullet in pool:
        if bullet.is_alive():
            x, y = bullet.pixel()
            screen.fill_rect(x, y, 2, 2)
