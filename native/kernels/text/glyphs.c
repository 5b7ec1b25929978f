/* Draws lines of text. The chip runs glyphs.S. */
#include "glyphs.h"

#ifndef __AVR__
void draw_glyphs(uint8_t *screen, int16_t x, int16_t y, Text text, const Font *font, uint8_t style,
                 uint16_t length, uint16_t count) {
    int scale = scale_of(style), color = style & 3, align = style >> TEXT_ALIGN_SHIFT & 3;
    int width = font->advance - 1;
    x -= (uint16_t)(line_width(length, font) * scale) * align / ALIGN_RIGHT;
    for (; count; count--, x += scale) {
        const uint8_t *columns = font->columns + (text_char(text++) - FIRST_GLYPH) * width;
        for (int column = 0; column < width; column++, x += scale)
            for (int row = 0; row < 8; row++)
                if (columns[column] >> row & 1)
                    fill_rectangle(screen, x, y + row * scale, scale, scale, color);
    }
}

void draw_text(uint8_t *screen, int16_t x, int16_t y, Text text, const Font *font, uint8_t style) {
    do {
        uint16_t length = line_length(text);
        draw_glyphs(screen, x, y, text, font, style, length, length);
        y += font->line_height * scale_of(style);
        text += length;
    } while (text_char(text++));
}
#endif
