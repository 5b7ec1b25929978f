/* particles.py, as a C programmer would write it. */
#include "progmem.h"

enum { COUNT = 24 };

typedef struct {
    int16_t x, y;
    int8_t speed_x, speed_y;
    uint8_t life;
} Particle;

Particle particles[COUNT];
uint8_t tick;

static Particle *free_slot(void) {
    Particle *oldest = particles;
    for (Particle *particle = particles; particle < particles + COUNT; particle++) {
        if (!particle->life)
            return particle;
        if (particle->life < oldest->life)
            oldest = particle;
    }
    return oldest;
}

static void spawn(int16_t x, int16_t y, int8_t speed_x, int8_t speed_y) {
    *free_slot() = (Particle){x, y, speed_x, speed_y, 30};
}

static void move(void) {
    for (Particle *particle = particles; particle < particles + COUNT; particle++) {
        if (particle->life) {
            particle->life--;
            particle->x = (particle->x + particle->speed_x) & 2047;
            particle->y = (particle->y + particle->speed_y) & 1023;
            particle->speed_x -= particle->speed_x >> 3;
        }
    }
}

void setup(void) {
}

void update(void) {
    tick++;
    if ((tick & 63) < 40)
        spawn(tick * 8, 512, (tick & 31) - 16, (tick & 7) - 4);
    move();
}
