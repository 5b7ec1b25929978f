/* triangle.py, as a C programmer would write it. */
#include "progmem.h"

typedef struct {
    int8_t x, y;
} Vertex;

static const ROM Vertex OUTLINE[6] = {{20, 0}, {11, 16}, {-8, 19}, {-21, 2}, {-10, -15}, {9, -18}};
uint16_t hits[8];
uint8_t row;

static bool in_triangle(int8_t x, int8_t y, const ROM Vertex *a, const ROM Vertex *b) {
    int16_t area = a->x * b->y - a->y * b->x;
    int16_t towards_a = x * b->y - y * b->x;
    int16_t towards_b = a->x * y - a->y * x;
    return towards_a >= 0 && towards_b >= 0 && towards_a + towards_b <= area;
}

static bool in_polygon(int8_t x, int8_t y) {
    const ROM Vertex *previous = &OUTLINE[5];
    for (const ROM Vertex *vertex = OUTLINE; vertex < OUTLINE + 6; previous = vertex++)
        if (in_triangle(x, y, previous, vertex))
            return true;
    return false;
}

void setup(void) {
}

void update(void) {
    row = (row + 1) & 63;
    for (uint8_t i = 0; i < 8; i++)
        if (in_polygon(i * 6 - 21, row - 32))
            hits[i]++;
}
