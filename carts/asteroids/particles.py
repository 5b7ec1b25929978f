"""Particles: points that drift for a while, then die. Any Array of them is a pool."""

from arduboy_sim.sdk import Array, u8, u16

from .space import Body


class Particle(Body):
    age: u8  # ticks
    lifetime: u8

    def is_alive(self) -> bool:
        return self.age < self.lifetime

    def kill(self) -> None:
        self.lifetime = 0


def spawn(pool: Array[Particle], x: u16, y: u16, lifetime: u8) -> Particle:
    """A new particle at rest. It takes the first dead slot, or else the oldest particle's."""
    slot = pool[0]
    for particle in pool:
        if not particle.is_alive():
            slot = particle
            break
        if particle.age > slot.age:
            slot = particle
    slot.copy_from(Particle(x, y, lifetime=lifetime))
    return slot


def update(pool: Array[Particle]) -> None:
    for particle in pool:
        if particle.is_alive():
            particle.drift()
            particle.age += 1


def clear(pool: Array[Particle]) -> None:
    for particle in pool:
        particle.kill()
