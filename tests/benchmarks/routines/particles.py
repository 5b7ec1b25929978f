"""A pool of particles: a new one takes the first dead slot, or else the oldest."""

from arduboy_sim.sdk import Array, Struct, i8, i16, u8


class Particle(Struct):
    x: i16
    y: i16
    speed_x: i8
    speed_y: i8
    life: u8


particles = Array(Particle, 24)
tick: u8 = 0


def free_slot() -> Particle:
    oldest = particles[0]
    for particle in particles:
        if particle.life == 0:
            return particle
        if particle.life < oldest.life:
            oldest = particle
    return oldest


def spawn(x: i16, y: i16, speed_x: i8, speed_y: i8) -> None:
    particle = free_slot()
    particle.x, particle.y = x, y
    particle.speed_x, particle.speed_y = speed_x, speed_y
    particle.life = 30


def move() -> None:
    for particle in particles:
        if particle.life:
            particle.life -= 1
            particle.x = (particle.x + particle.speed_x) % 2048
            particle.y = (particle.y + particle.speed_y) % 1024
            particle.speed_x -= particle.speed_x // 8


def update() -> None:
    global tick
    tick = u8(tick + 1)
    if tick % 64 < 40:
        spawn(tick * 8, 512, tick % 32 - 16, tick % 8 - 4)
    move()


def draw() -> None: ...
