"""The rocks. There is no heap, so they live in a pool: a fixed Array whose slots are alive or free."""

from enum import IntEnum
from typing import Final

from arduboy_sim.sdk import Array, Rom, RomStruct, cos, i8, i16, random, screen, sin, u8, u16

from . import space
from .outlines import CORNERS, EIGHTHS_PER_PIXEL, Outline, carve
from .space import ONE, SUBPIXELS_PER_PIXEL, TURN, Body, subpixels

POOL_SIZE: Final = 16
SHAPES: Final = 8
NEWBORN_TICKS: Final = 24  # during which shots pass through, so that one burst cannot wipe out a family
SUBPIXELS_PER_EIGHTH: Final = SUBPIXELS_PER_PIXEL // EIGHTHS_PER_PIXEL
PITTED_CORNERS: Final = (0, 2, 7)  # a speck halfway to each of these shows how the rock spins
FINE_STEPS: Final = 256  # in one step of angle, so that a rock can spin slowly


class Size(IntEnum):
    LARGE = 0
    MEDIUM = 1
    SMALL = 2


class Kind(RomStruct):
    """What all rocks of one size share."""

    radius: u8  # pixels
    points: u8
    speed: u8
    spin: u16  # fine steps per tick, at most
    outlines: Rom[Outline]


def make_kind(radius: int, points: int, speed: float, spin: int) -> Kind:
    outlines = Rom(Outline, [carve(radius, seed=radius * SHAPES + shape) for shape in range(SHAPES)])
    return Kind(radius, points, subpixels(speed), spin, outlines)


KINDS: Final = Rom(
    Kind,
    [
        make_kind(radius=11, points=20, speed=0.10, spin=120),
        make_kind(radius=7, points=50, speed=0.17, spin=240),
        make_kind(radius=4, points=100, speed=0.26, spin=400),
    ],
)


class Rock(Body):
    alive: bool
    size: Size
    shape: u8
    fine_angle: u16
    spin: i16
    newborn_ticks: u8

    def outline(self) -> Outline:
        return KINDS[self.size].outlines[self.shape]

    def update(self) -> None:
        self.drift()
        self.fine_angle = u16(self.fine_angle + self.spin)  # u16() wraps, just as an angle should
        if self.newborn_ticks:
            self.newborn_ticks -= 1

    def contains(self, x: u16, y: u16) -> bool:
        """A quick test against the circle round the rock, and only then an exact one against its outline."""
        way_x, way_y = self.way_to(x, y)
        dx, dy = way_x // SUBPIXELS_PER_EIGHTH, way_y // SUBPIXELS_PER_EIGHTH
        radius = KINDS[self.size].radius * EIGHTHS_PER_PIXEL
        if dx**2 + dy**2 > radius**2:
            return False
        # Turning one point back is cheaper than turning twelve corners forward.
        angle = self.fine_angle // FINE_STEPS
        unturned_x, unturned_y = rotate(dx, dy, cos(angle), -sin(angle))
        return self.outline().contains(unturned_x, unturned_y)

    def draw(self) -> None:
        xs, ys = Array(i16, CORNERS), Array(i16, CORNERS)
        outline = self.outline()
        angle = self.fine_angle // FINE_STEPS
        cosine, sine = cos(angle), sin(angle)
        centre_x, centre_y = self.x // SUBPIXELS_PER_EIGHTH, self.y // SUBPIXELS_PER_EIGHTH
        for i in range(CORNERS):
            x, y = rotate(outline.xs[i], outline.ys[i], cosine, sine)
            xs[i] = (centre_x + x) // EIGHTHS_PER_PIXEL
            ys[i] = (centre_y + y) // EIGHTHS_PER_PIXEL

        across, down = self.wrap_shifts(KINDS[self.size].radius)
        self.trace(xs, ys, 0, 0)
        if across:
            self.trace(xs, ys, across, 0)
        if down:
            self.trace(xs, ys, 0, down)
        if across and down:
            self.trace(xs, ys, across, down)

    def trace(self, xs: Array[i16], ys: Array[i16], across: i16, down: i16) -> None:
        """Joins the corners. A newborn rock shimmers: it shows every other edge, in turn."""
        last_x, last_y = xs[CORNERS - 1] + across, ys[CORNERS - 1] + down
        for i in range(CORNERS):
            x, y = xs[i] + across, ys[i] + down
            if self.newborn_ticks == 0 or (i + self.newborn_ticks // 2) % 2 == 0:
                screen.line(last_x, last_y, x, y)
            last_x, last_y = x, y
        if self.size != Size.SMALL and not self.newborn_ticks:
            x, y = self.pixel()
            for i in PITTED_CORNERS:
                screen.pixel((x + xs[i]) // 2 + across, (y + ys[i]) // 2 + down)


def rotate(x: i8, y: i8, cosine: i16, sine: i16) -> tuple[i8, i8]:
    """i16() tells the compiler that 16 bits are enough, which on this chip is far quicker than 32."""
    return i16(x * cosine - y * sine + ONE // 2) // ONE, i16(x * sine + y * cosine + ONE // 2) // ONE


pool: Final = Array(Rock, POOL_SIZE)
count: u8 = 0
extra_speed: u8 = 0  # later waves are faster


def add(size: Size, x: u16, y: u16, heading: u8) -> None:
    """Puts a rock in the first free slot. With the pool full, nothing changes."""
    global count
    for rock in pool:
        if not rock.alive:
            kind = KINDS[size]
            rock.copy_from(Rock(x, y, alive=True, size=size, newborn_ticks=NEWBORN_TICKS))
            rock.shape = random.below(SHAPES)
            rock.fine_angle = random.word()
            rock.spin = random.between(kind.spin // 2, kind.spin) * (1 if random.one_in(2) else -1)
            rock.push(heading, kind.speed + random.below(kind.speed // 2) + extra_speed)
            count += 1
            return


def split(rock: Rock) -> None:
    """Breaks a rock into two of the next size, which fly apart. The smallest just vanish."""
    global count
    rock.alive = False
    count -= 1
    if rock.size == Size.SMALL:
        return
    size = Size(rock.size + 1)
    left = random.byte()
    right = u8(left + random.between(TURN // 3, TURN * 2 // 3))
    # Both places are worked out first, as a child may take its parent's slot.
    left_x, left_y = rock.point_at(left, KINDS[size].radius // 2)
    right_x, right_y = rock.point_at(right, KINDS[size].radius // 2)
    add(size, left_x, left_y, left)
    add(size, right_x, right_y, right)


def clear() -> None:
    global count
    count = 0
    for rock in pool:
        rock.alive = False


def update() -> None:
    for rock in pool:
        if rock.alive:
            rock.update()


def draw() -> None:
    for rock in pool:
        if rock.alive:
            rock.draw()


def is_consistent() -> bool:
    """Whether `count` is right, and every live rock is one that `add` could have made."""
    return count == sum(rock.alive for rock in pool) and all(
        rock.x < space.WIDTH
        and rock.y < space.HEIGHT
        and rock.shape < SHAPES
        and rock.newborn_ticks <= NEWBORN_TICKS
        for rock in pool
        if rock.alive
    )
