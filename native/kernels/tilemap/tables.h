/* The way from a place in a level down to its tile. Every reference is checked against its table. */
#pragma once
#include "kernels.h"

#define TILE_SIZE 8
#define LEVEL_HEIGHT 64
#define BLOCKS_IN_COLUMN 4
#define BLOCK_BYTES 8
#define CELL_BYTES 2
#define CELL_KIND (CELL_FLIP_X - 1)

#define INLINE static inline __attribute__((always_inline))

INLINE uint8_t checked(uint8_t reference, uint8_t last) {
    return reference > last ? 0 : reference;
}

/* `x` is less than the level's width. */
INLINE const ROM uint8_t *column_at(const ROM Tilemap *level, uint16_t x) {
    return level->columns + checked(level->map[x / 16], level->last_column) * BLOCKS_IN_COLUMN;
}

/* A block's left half comes first. Each half is two cells, the upper first. */
INLINE uint8_t half_at(uint8_t x) {
    return x & TILE_SIZE ? BLOCK_BYTES / 2 : 0;
}
