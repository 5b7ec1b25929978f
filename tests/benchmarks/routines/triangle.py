"""Point-in-triangle by barycentric coordinates, over the fan of a polygon about its centre."""

from typing import Final

from arduboy_sim.sdk import Array, Rom, Struct, i8, i16, u8, u16


class Vertex(Struct):
    x: i8
    y: i8


OUTLINE: Final = Rom(
    Vertex, [Vertex(20, 0), Vertex(11, 16), Vertex(-8, 19), Vertex(-21, 2), Vertex(-10, -15), Vertex(9, -18)]
)
hits = Array(u16, 8)
row: u8 = 0


def in_triangle(x: i8, y: i8, a: Vertex, b: Vertex) -> bool:
    area: i16 = a.x * b.y - a.y * b.x
    towards_a: i16 = x * b.y - y * b.x
    towards_b: i16 = a.x * y - a.y * x
    return towards_a >= 0 and towards_b >= 0 and towards_a + towards_b <= area


def in_polygon(x: i8, y: i8) -> bool:
    previous = OUTLINE[-1]
    for vertex in OUTLINE:
        if in_triangle(x, y, previous, vertex):
            return True
        previous = vertex
    return False


def update() -> None:
    global row
    row = (row + 1) % 64
    for i in range(len(hits)):
        if in_polygon(i * 6 - 21, row - 32):
            hits[i] += 1


def draw() -> None: ...
