/* Turns the voltage across the speaker's two pins into 44,100 samples a second. */
#pragma once

#include "../base.h"

enum { SPEAKER_TAPS = 16, SPEAKER_PHASES = 64, SPEAKER_WINDOW = 1024, SPEAKER_SAMPLES = 1 << 17 };

typedef struct {
    uint16_t levels[2];
    uint32_t charge;                /* the sum of the steps so far, leaking away; two's complement */
    uint32_t steps[SPEAKER_WINDOW]; /* a ring of the changes due at each coming sample; two's complement */

    uint64_t position;     /* the next sample, counted from power-on */
    uint64_t quiet_from;   /* no step is due at or after this sample */
    uint64_t sample_count; /* all that were ever made; the ring holds the last of them */
    int16_t filter[SPEAKER_PHASES][SPEAKER_TAPS];
    int16_t samples[SPEAKER_SAMPLES];
} Speaker;

void speaker_design_filter(Speaker *speaker);
void speaker_power_on(Speaker *speaker);
void speaker_restored(Machine *m);

/* Changes may come in any order, but none from before the last flush. */
void speaker_drive(Speaker *speaker, unsigned side, unsigned level, uint64_t cycle);

/* Makes the samples up to now. */
void speaker_flush(Machine *m);
