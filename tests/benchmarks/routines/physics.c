/* physics.py, as a C programmer would write it. */
#include "progmem.h"

enum { GRAVITY = 3, TOP_SPEED = 40, TOP_FALL = 60, JUMP = -52, SIZE = 8 * 16, RIGHT_EDGE = 63 * SIZE };

#define COLUMN(i) (0x80 | ((i) % 9 == 5 ? 0x40 : 0) | ((i) % 7 == 3 ? 0x10 : 0))
#define FOUR(i) COLUMN(i), COLUMN(i + 1), COLUMN(i + 2), COLUMN(i + 3)
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
static const ROM uint8_t LEVEL[64] = {SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)};

typedef struct {
    int16_t x, y;
    int8_t speed_x, speed_y, heading;
    bool on_ground;
} Body;

Body bodies[8];

static bool is_solid(int16_t x, int16_t y) {
    if (y < 0)
        return false;
    uint8_t column = (x >> 7) & 63, row = (y >> 7) & 7;
    return (LEVEL[column] >> row) & 1;
}

static void step(Body *body) {
    int8_t speed = body->speed_x + 2 * body->heading;
    if (speed > TOP_SPEED)
        speed = TOP_SPEED;
    if (speed < -TOP_SPEED)
        speed = -TOP_SPEED;
    body->speed_x = speed;
    int16_t x = body->x + speed;
    int16_t front = speed > 0 ? x + SIZE - 1 : x;
    if (x < 0 || x + SIZE > RIGHT_EDGE || is_solid(front, body->y + SIZE / 2)) {
        body->speed_x = 0;
        if (body->on_ground && (body->x & 16))
            body->speed_y = JUMP;
        else
            body->heading = -body->heading;
    } else {
        body->x = x;
    }

    if (body->speed_y < TOP_FALL)
        body->speed_y += GRAVITY;
    int16_t y = body->y + body->speed_y;
    body->on_ground = false;
    if (body->speed_y > 0 && (is_solid(body->x, y + SIZE) || is_solid(body->x + SIZE - 1, y + SIZE))) {
        y &= ~(SIZE - 1);
        body->speed_y = 0;
        body->on_ground = true;
    }
    body->y = y;
}

void setup(void) {
    for (uint8_t i = 0; i < 8; i++) {
        bodies[i].x = i * 900;
        bodies[i].heading = i % 2 ? 1 : -1;
    }
}

void update(void) {
    for (Body *body = bodies; body < bodies + 8; body++)
        step(body);
}
