/* Outlines, circles and triangles. Each paints a pixel once at most, so all of them can invert. */
#include "kernels.h"
#include "screen.h"

/* A sum that passes 16 bits wraps to a place that is off the screen too. */
void draw_rectangle(uint8_t *screen, int16_t x, int16_t y, int16_t width, int16_t height, uint8_t color) {
    if (width <= 2 || height <= 2) {
        fill_rectangle(screen, x, y, width, height, color);
        return;
    }
    fill_rectangle(screen, x, y, width, 1, color);
    fill_rectangle(screen, x, y + height - 1, width, 1, color);
    fill_rectangle(screen, x, y + 1, 1, height - 2, color);
    fill_rectangle(screen, x + width - 1, y + 1, 1, height - 2, color);
}

/* The disc is the centre and the pixels with dx * dx + dy * dy < radius * (radius + 1). The outline is those
 * of them that have a side on the outside. */
void draw_circle(uint8_t *screen, int16_t x, int16_t y, uint8_t radius, uint8_t color, bool filled) {
    int16_t reach = radius; /* of the next column, above and below the centre */
    int16_t slack = radius; /* radius * (radius + 1) - dx * dx - reach * reach */
    for (int16_t dx = 0; reach >= 0; dx++) {
        int16_t outer = reach;
        slack -= 2 * dx + 1;
        for (; slack <= 0 && reach >= 0; reach--)
            slack += 2 * reach - 1;
        int16_t length = outer > reach ? outer - reach : 1;
        if (filled || reach < 0)
            length = 2 * outer + 1;
        for (int16_t column = x - dx;; column = x + dx) {
            fill_rectangle(screen, column, y - outer, 1, length, color);
            if (length <= outer)
                fill_rectangle(screen, column, y + outer - length + 1, 1, length, color);
            if (column == (int16_t)(x + dx))
                break;
        }
    }
}

typedef struct {
    int16_t x, y;
} Corner;

/* Follows an edge from left to right: at each column, y is the nearest row. */
typedef struct {
    uint16_t y, rows, extra, remainder, across;
    int8_t direction;
} Edge;

__attribute__((noinline)) static void start_edge(Edge *edge, const Corner *from, const Corner *to,
                                                 int16_t x) {
    edge->direction = to->y < from->y ? -1 : 1;
    uint16_t down = (uint16_t)((uint16_t)to->y - from->y) * edge->direction;
    edge->across = to->x == from->x ? 1 : (uint16_t)to->x - from->x;
    edge->rows = down / edge->across;
    edge->extra = down % edge->across;
    uint32_t travelled = (uint32_t)down * (uint16_t)((uint16_t)x - from->x) + edge->across / 2;
    edge->y = from->y + (uint16_t)(travelled / edge->across) * edge->direction;
    edge->remainder = travelled % edge->across;
}

/* Returns the edge's row, and moves on a column. */
__attribute__((noinline)) static int16_t follow_edge(Edge *edge) {
    uint16_t y = edge->y, rows = edge->rows;
    if (edge->remainder >= edge->across - edge->extra) {
        edge->remainder -= edge->across;
        rows++;
    }
    edge->remainder += edge->extra;
    edge->y = edge->direction < 0 ? y - rows : y + rows;
    return y;
}

static void order(Corner *a, Corner *b) {
    if (b->x < a->x || (b->x == a->x && b->y < a->y)) {
        Corner first = *b;
        *b = *a;
        *a = first;
    }
}

static int8_t near_screen(int16_t y) {
    return y < 0 ? -1 : y > SCREEN_HEIGHT ? SCREEN_HEIGHT : y;
}

/* Each column is filled between the edges that cross it. */
void fill_triangle(uint8_t *screen, int16_t x0, int16_t y0, int16_t x1, int16_t y1, int16_t x2, int16_t y2,
                   uint8_t color) {
    Corner corners[3] = {{x0, y0}, {x1, y1}, {x2, y2}};
    for (uint8_t i = 0; i < 3; i++)
        order(&corners[i & 1], &corners[(i & 1) + 1]);
    const Corner *left = &corners[0], *middle = &corners[1], *right = &corners[2];

    int16_t x = left->x < 0 ? 0 : left->x;
    Edge whole, part;
    start_edge(&whole, left, right, x);
    if (left->x == right->x)
        middle = right;
    start_edge(&part, x < middle->x ? left : middle, x < middle->x ? middle : right, x);
    for (; x <= right->x && x < SCREEN_WIDTH; x++) {
        if (x == middle->x)
            start_edge(&part, middle, right, x);
        int8_t a = near_screen(follow_edge(&whole)), b = near_screen(follow_edge(&part));
        fill_rectangle(screen, x, a < b ? a : b, 1, (a < b ? b - a : a - b) + 1, color);
    }
}
