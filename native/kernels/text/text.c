/* Text: glyphs, lines, alignment and wrapping. */
#include "kernels.h"

#define FIRST_GLYPH ' '

/* Any other character ends a line. */
static bool has_glyph(uint8_t character) {
    return character >= FIRST_GLYPH && character <= '~';
}

static uint8_t scale_of(uint8_t style) {
    return style >> TEXT_SCALE_SHIFT;
}

static int16_t line_step(const ROM Font *font, uint8_t style) {
    return font->line_height * scale_of(style);
}

__attribute__((noinline)) static uint16_t line_length(Text text) {
    uint16_t length = 0;
    while (has_glyph(text_char(text++)))
        length++;
    return length;
}

/* In pixels at scale 1. The gap after the last glyph does not count. */
static uint16_t line_width(uint16_t length, const ROM Font *font) {
    return length ? length * font->advance - 1 : 0;
}

/* Where a line of `length` characters starts, if it is aligned on x. */
__attribute__((noinline)) static int16_t line_start(int16_t x, uint16_t length, const ROM Font *font,
                                                    uint8_t style) {
    uint16_t width = line_width(length, font) * scale_of(style);
    if (style & ALIGN_CENTER << TEXT_ALIGN_SHIFT)
        x -= width / 2;
    if (style & ALIGN_RIGHT << TEXT_ALIGN_SHIFT)
        x -= width;
    return x;
}

__attribute__((noinline)) static void draw_glyphs(uint8_t *screen, int16_t x, int16_t y, Text text,
                                                  const ROM Font *font, uint8_t style, uint16_t count) {
    uint8_t scale = scale_of(style), color = style & 3, width = font->advance - 1;
    for (; count; count--, x += scale) {
        uint8_t glyph = text_char(text++) - FIRST_GLYPH;
        const ROM uint8_t *columns = font->columns + glyph * width;
        for (uint8_t left = width; left; left--, x += scale) {
            uint8_t bits = *columns++;
            if (scale == 1) {
                draw_column(screen, x, y, color, bits);
                continue;
            }
            for (int16_t top = y; bits; bits >>= 1, top += scale)
                if (bits & 1)
                    fill_rectangle(screen, x, top, scale, scale, color);
        }
    }
}

void draw_text(uint8_t *screen, int16_t x, int16_t y, Text text, const ROM Font *font, uint8_t style) {
    do {
        uint16_t length = line_length(text);
        draw_glyphs(screen, line_start(x, length, font, style), y, text, font, style, length);
        y += line_step(font, style);
        text += length;
    } while (text_char(text++));
}

int16_t measure_text(Text text, const ROM Font *font) {
    uint16_t longest = 0;
    do {
        uint16_t length = line_length(text);
        if (length > longest)
            longest = length;
        text += length;
    } while (text_char(text++));
    return line_width(longest, font);
}

/* How many characters go on a line of `width` pixels: up to the last space that fits, but at least one. */
__attribute__((noinline)) static uint8_t wrapped_length(Text text, uint8_t advance, uint8_t scale,
                                                        uint8_t width) {
    uint8_t length = 0, words = 0;
    char previous = ' ';
    int16_t room = width + scale;
    for (char character; has_glyph(character = text_char(text++)); length++) {
        if (character == ' ' && previous != ' ')
            words = length;
        previous = character;
        room -= advance * scale;
        if (room < 0 && length)
            return words ? words : length;
    }
    return length;
}

bool draw_wrapped_text(uint8_t *screen, int16_t x, int16_t y, Text text, const ROM Font *font, uint8_t style,
                       uint8_t width, uint16_t shown) {
    for (; text_char(text); y += line_step(font, style)) {
        uint16_t length = wrapped_length(text, font->advance, scale_of(style), width);
        draw_glyphs(screen, line_start(x, length, font, style), y, text, font, style,
                    length < shown ? length : shown);
        /* The spaces and the newline at which a line breaks are not drawn. */
        char next;
        while ((next = text_char(text + length)) == ' ')
            length++;
        if (next && !has_glyph(next))
            length++;
        if (shown < length)
            return false;
        shown -= length;
        text += length;
    }
    return true;
}
