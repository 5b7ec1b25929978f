/* Ports B to F with their pin interrupts, and what the Arduboy wires to them. */
#pragma once

#include "../base.h"
#include "timer.h"

enum { PORT_B, PORT_C, PORT_D, PORT_E, PORT_F, PORT_COUNT };

/* A pin's level is a mean, so that it can stand for PWM. */
enum { PIN_HIGH = 256 };

enum { OLED_DC = 0x10, OLED_CS = 0x40, OLED_RESET = 0x80 }; /* on port D */

/* Which timer output has taken a pin over. */
typedef struct {
    uint8_t timer, channel;
    bool inverted;
} PinDriver;

typedef struct {
    uint8_t buttons; /* Up, Right, Left, Down, A, B from the top bit down */

    uint8_t sensed[PORT_COUNT]; /* the levels that the pin interrupts last saw */
    uint8_t driven[PORT_COUNT]; /* a bit for each pin that has a driver */
    PinDriver drivers[PORT_COUNT][8];
    uint8_t speaker_timers; /* a bit for each timer that drives a speaker pin */
} Ports;

void ports_reset(Machine *m);
void ports_restored(Machine *m);
/* Shows the pins' levels in the data space. */
void ports_settle(Machine *m);

uint8_t ports_read(Machine *m, unsigned address);
void ports_write(Machine *m, unsigned address, uint8_t value);
void ports_write_interrupts(Machine *m, unsigned address, uint8_t value);
void ports_acknowledge(Machine *m, unsigned vector);

/* The timers' setups have changed. */
void ports_connect_timers(Machine *m, uint64_t cycle);
/* The output of a timer that drives the speaker may have changed. */
void ports_drive_speaker(Machine *m, TimerId id, uint64_t cycle);

void ports_set_buttons(Machine *m, uint8_t buttons);
/* The brightness, up to 255, of red (0), green (1) or blue (2). */
uint8_t ports_led(const Machine *m, unsigned colour);
