/* The minimap: the outlines of the walls, which scroll by pixels. */
#include "draw/screen.h"
#include "kernels.h"

/* Where the map's first column, or row, of pixels falls. */
typedef struct {
    uint16_t cell;
    uint8_t pixels_left; /* in that cell */
} Edge;

static __attribute__((noinline)) Edge edge(int32_t position, uint8_t pixels_before) {
    Edge at = {position >> RAY_POSITION_BITS, 0};
    int8_t pixel = ((uint8_t)(position >> 8) * MAP_PIXELS_PER_CELL >> 8) - pixels_before;
    for (; pixel < 0; pixel += MAP_PIXELS_PER_CELL)
        at.cell--;
    at.pixels_left = MAP_PIXELS_PER_CELL - pixel;
    return at;
}

/* A bit for each pixel of a column of cells, set in walls. */
static __attribute__((noinline)) uint32_t read_column(const ROM Scene *scene, uint16_t x, Edge top) {
    if (x >= scene->width)
        return UINT32_MAX;
    uint16_t height = scene->height, row_bytes = scene->row_bytes;
    uint16_t index = top.cell * row_bytes + x / 8;
    const ROM uint8_t *walls = scene->walls;
    uint8_t bit = 1 << x % 8, rows = MAP_HEIGHT;
    uint32_t pixels = 0;
    for (;; top.cell++, index += row_bytes, top.pixels_left = MAP_PIXELS_PER_CELL) {
        uint32_t wall = top.cell >= height || walls[index] & bit ? 1ul << (MAP_HEIGHT - 1) : 0;
        do {
            pixels = pixels >> 1 | wall;
            if (--rows == 0)
                return pixels;
        } while (--top.pixels_left);
    }
}

void draw_map(uint8_t *screen, const ROM Scene *scene, Camera *camera) {
    Edge left = edge(camera->x, MAP_WIDTH / 2), top = edge(camera->y, MAP_HEIGHT / 2);
    uint32_t walls = read_column(scene, left.cell, top), before = walls;
    screen += SCREEN_WIDTH - MAP_WIDTH;
    for (uint8_t column = 0; column < MAP_WIDTH; column++, screen++) {
        uint32_t after = walls;
        if (--left.pixels_left == 0) {
            after = read_column(scene, ++left.cell, top);
            left.pixels_left = MAP_PIXELS_PER_CELL;
        }
        uint32_t floor = ~walls, outline = walls & (floor << 1 | floor >> 1 | ~(before & after));
        screen[0] = outline;
        screen[SCREEN_WIDTH] = outline >> 8;
        screen[2 * SCREEN_WIDTH] = outline >> 16;
        screen[3 * SCREEN_WIDTH] = outline >> 24;
        before = walls;
        walls = after;
    }
}
