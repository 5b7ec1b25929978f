/* Lines. The chip runs line.S. */
#include "kernels.h"
#include "screen.h"

#ifndef __AVR__
/* One pixel for each step along the longer axis, the other coordinate rounded to the nearest. Counting from
 * the left end makes a line the same whichever end is given first. */
void draw_line(uint8_t *screen, int16_t x0, int16_t y0, int16_t x1, int16_t y1, uint8_t color) {
    if (x1 < x0) {
        draw_line(screen, x1, y1, x0, y0, color);
        return;
    }
    int direction = y1 < y0 ? -1 : 1;
    uint32_t across = x1 - x0, down = (y1 - y0) * direction;
    uint32_t steps = across > down ? across : down, divisor = steps ? steps : 1;
    for (uint32_t step = 0; step <= steps; step++) {
        int right = (step * across + steps / 2) / divisor, along = (step * down + steps / 2) / divisor;
        draw_pixel(screen, x0 + right, y0 + along * direction, color);
    }
}
#endif
