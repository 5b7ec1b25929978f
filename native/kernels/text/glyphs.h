/* What the drawing of text (glyphs.c; on the chip, glyphs.S) shares with its layout (layout.c). */
#pragma once

#include "kernels.h"

#define FIRST_GLYPH ' '

/* Draws the first `count` characters of a line of `length`, which is aligned on x. */
void draw_glyphs(uint8_t *screen, int16_t x, int16_t y, Text text, const ROM Font *font, uint8_t style,
                 uint16_t length, uint16_t count);

/* Any other character ends a line. */
static inline bool has_glyph(uint8_t character) {
    return character >= FIRST_GLYPH && character <= '~';
}

static inline uint16_t line_length(Text text) {
    uint16_t length = 0;
    while (has_glyph(text_char(text++)))
        length++;
    return length;
}

/* In pixels at scale 1. The gap after the last glyph does not count. */
static inline uint16_t line_width(uint16_t length, const ROM Font *font) {
    return length ? length * font->advance - 1 : 0;
}

static inline uint8_t scale_of(uint8_t style) {
    return style >> TEXT_SCALE_SHIFT;
}
