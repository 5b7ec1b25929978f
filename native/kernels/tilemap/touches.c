/* What kinds of tile a box touches. */
#include "kernels.h"

#define TILE_SIZE 8
#define FAR 16384 /* outside any level, yet a box there does not overflow */

/* The last pixel of its tile that a box covers, given the first and how many are left. */
static uint8_t last_covered(uint8_t first, uint8_t length) {
    return length > (uint8_t)(TILE_SIZE - first) ? TILE_SIZE - 1 : first + length - 1;
}

uint8_t tilemap_touches(const ROM Tilemap *level, int16_t x, int16_t y, uint8_t width, uint8_t height) {
    uint8_t found = TILEKIND_EMPTY;
    x = x > FAR ? FAR : x;
    y = y > FAR ? FAR : y;
    while (height) {
        uint8_t top = y & (TILE_SIZE - 1), bottom = last_covered(top, height);
        int16_t at = x;
        for (uint8_t rest = width; rest;) {
            uint8_t left = at & (TILE_SIZE - 1), right = last_covered(left, rest);
            uint8_t kind = tilemap_kind(level, at, y);
            if ((uint8_t)(bottom + right) < TILE_SIZE - 1)
                kind &= ~TILEKIND_SLOPE_UP;
            if (bottom < left)
                kind &= ~TILEKIND_SLOPE_DOWN;
            if (top)
                kind &= ~TILEKIND_PLATFORM;
            found |= kind;
            uint8_t across = right - left + 1;
            at += across;
            rest -= across;
        }
        uint8_t down = bottom - top + 1;
        y += down;
        height -= down;
    }
    return found;
}
