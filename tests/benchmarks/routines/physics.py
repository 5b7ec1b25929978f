"""Platformer physics: bodies run, fall and stop at the tiles of a level. Positions are 12.4 fixed point."""

from typing import Final

from arduboy_sim.sdk import Array, Rom, Struct, i8, i16, u8

GRAVITY: Final = 3
TOP_SPEED: Final = 40
TOP_FALL: Final = 60
JUMP: Final = -52
SIZE: Final = 8 * 16
RIGHT_EDGE: Final = 63 * SIZE
# A column of 8 tiles is a byte, with its solid tiles' bits set.
LEVEL: Final = Rom(u8, [0x80 | (0x40 if i % 9 == 5 else 0) | (0x10 if i % 7 == 3 else 0) for i in range(64)])


class Body(Struct):
    x: i16
    y: i16
    speed_x: i8
    speed_y: i8
    heading: i8
    on_ground: bool


bodies = Array(Body, 8)


def is_solid(x: i16, y: i16) -> bool:
    if y < 0:
        return False
    column: u8 = x // SIZE % 64
    row: u8 = y // SIZE % 8
    return LEVEL[column] >> row & 1 != 0


def step(body: Body) -> None:
    body.speed_x = max(-TOP_SPEED, min(body.speed_x + 2 * body.heading, TOP_SPEED))
    x: i16 = body.x + body.speed_x
    front: i16 = x + SIZE - 1 if body.speed_x > 0 else x
    if x < 0 or x + SIZE > RIGHT_EDGE or is_solid(front, body.y + SIZE // 2):
        body.speed_x = 0
        if body.on_ground and body.x & 16:
            body.speed_y = JUMP
        else:
            body.heading = -body.heading
    else:
        body.x = x

    if body.speed_y < TOP_FALL:
        body.speed_y += GRAVITY
    y: i16 = body.y + body.speed_y
    body.on_ground = False
    if body.speed_y > 0 and (is_solid(body.x, y + SIZE) or is_solid(body.x + SIZE - 1, y + SIZE)):
        y -= y % SIZE
        body.speed_y = 0
        body.on_ground = True
    body.y = y


def setup() -> None:
    for i in range(len(bodies)):
        bodies[i].x = i * 900
        bodies[i].heading = 1 if i % 2 else -1


def update() -> None:
    for body in bodies:
        step(body)


def draw() -> None: ...
