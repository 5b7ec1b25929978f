"""Debris and exhaust: a pool of particles that is only for show."""

from typing import Final

from arduboy_sim.sdk import Array, i16, random, screen, u8, u16

from . import particles, space
from .particles import Particle
from .space import subpixels

FADING_TICKS: Final = 8
SLOWEST_DEBRIS: Final = subpixels(0.15)
FASTEST_DEBRIS: Final = subpixels(1.0)

pool: Final = Array(Particle, 32)


def throw(x: u16, y: u16, angle: u8, speed: i16, lifetime: u8) -> None:
    particles.spawn(pool, x, y, lifetime).push(angle, speed)


def burst(x: u16, y: u16, count: u8, lifetime: u8) -> None:
    for _ in range(count):
        speed = random.between(SLOWEST_DEBRIS, FASTEST_DEBRIS)
        throw(x, y, random.byte(), speed, random.between(lifetime // 2, lifetime))


def fireworks() -> None:
    """Near the left and right edges, where no panel hides them."""
    if random.one_in(20):
        x = random.between(-space.WIDTH // 6, space.WIDTH // 6) % space.WIDTH
        burst(x, random.below(space.HEIGHT), count=16, lifetime=40)


def draw() -> None:
    """With no grey to fade through, a spark flickers before it dies."""
    for spark in pool:
        if spark.is_alive() and (spark.lifetime - spark.age > FADING_TICKS or spark.age % 2 == 0):
            x, y = spark.pixel()
            screen.pixel(x, y)
