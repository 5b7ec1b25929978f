/* Draws a level in strips one tile wide. Scrolling is horizontal, so each tile lies on one page. */
#include "draw/screen.h"
#include "tables.h"

INLINE uint8_t reversed(uint8_t bits) {
    bits = (uint8_t)(bits << 4) | bits >> 4;
    bits = (uint8_t)((bits & 0x33) << 2) | (bits >> 2 & 0x33);
    return (uint8_t)((bits & 0x55) << 1) | (bits >> 1 & 0x55);
}

/* `count` pixel columns of a tile, starting with column `first`. */
__attribute__((noinline)) static void draw_cell(uint8_t *to, const ROM uint8_t *tile, uint8_t attribute,
                                                uint8_t first, uint8_t count) {
    uint8_t invert = attribute & CELL_INVERT ? 0xFF : 0;
    int8_t step = 1;
    if (attribute & CELL_FLIP_X) {
        first = TILE_SIZE - first - count;
        to += (uint8_t)(count - 1);
        step = -1;
    }
    tile += first;
    do {
        uint8_t bits = *tile++ ^ invert;
        *to = attribute & CELL_FLIP_Y ? reversed(bits) : bits;
        to += step;
    } while (--count);
}

__attribute__((noinline)) static void draw_strip(uint8_t *to, const ROM Tilemap *level, uint16_t x,
                                                 uint8_t count) {
    const ROM uint8_t *column = column_at(level, x), *blocks = level->blocks + half_at(x), *cell = blocks;
    const ROM uint8_t *tiles = level->tiles;
    uint8_t last_block = level->last_block, last_tile = level->last_tile;
    for (uint8_t row = 0; row < LEVEL_HEIGHT / TILE_SIZE; row++) {
        if (row % 2 == 0)
            cell = blocks + checked(*column++, last_block) * BLOCK_BYTES;
        uint8_t tile = *cell++, attribute = *cell++;
        if (tile | attribute)
            draw_cell(to + row * SCREEN_WIDTH, tiles + checked(tile, last_tile) * TILE_SIZE, attribute,
                      x % TILE_SIZE, count);
    }
}

void draw_tilemap(uint8_t *screen, const ROM Tilemap *level, int16_t camera) {
    uint8_t done = 0;
    while (done < SCREEN_WIDTH) {
        uint16_t x = (uint16_t)camera + done;
        uint8_t count = TILE_SIZE - x % TILE_SIZE;
        if (count > (uint8_t)(SCREEN_WIDTH - done))
            count = SCREEN_WIDTH - done;
        if (x < level->width)
            draw_strip(screen + done, level, x, count);
        done += count;
    }
}
