/* The framebuffer: 8 pages of 128 bytes. A byte is 8 pixels of one column, with its lowest bit on top. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SCREEN_WIDTH 128
#define SCREEN_HEIGHT 64

static inline bool is_on_screen(int16_t x, int16_t y) {
    return (uint16_t)x < SCREEN_WIDTH && (uint16_t)y < SCREEN_HEIGHT;
}

static inline uint16_t byte_at(uint8_t x, uint8_t y) {
    return y / 8 * SCREEN_WIDTH + x;
}
