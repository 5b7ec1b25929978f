/* Each change of level is spread over a few samples by a windowed sinc, which keeps what lies above the
 * audible band from folding back into it. A steady level fades to silence, as it does on a piezo. */
#include "../machine.h"

#include <math.h>
#include <string.h>

enum {
    FILTER_GAIN = 4096,
    CHARGE_PER_UNIT = 128, /* so one pin swings 8,192 units */
    LEAK = 256,            /* a high-pass at 27 Hz */
    MOST_CHARGE = INT16_MAX * CHARGE_PER_UNIT,
    FLUSH_CYCLES = 1 << 18, /* 723 samples, which the window holds */
};

/* 44,100 / 16,000,000 samples a cycle, times SPEAKER_PHASES. */
static uint64_t phases_at(uint64_t cycle) {
    return cycle * 441 / 2500;
}

void speaker_design_filter(Speaker *speaker) {
    const double pi = 3.14159265358979323846, cutoff = 0.36; /* of the sample rate */
    for (unsigned phase = 0; phase < SPEAKER_PHASES; phase++) {
        int16_t *taps = speaker->filter[phase];
        int sum = 0;
        for (unsigned tap = 0; tap < SPEAKER_TAPS; tap++) {
            double x = tap + 1 - SPEAKER_TAPS / 2.0 - (phase + 0.5) / SPEAKER_PHASES;
            double angle = 2 * pi * x / SPEAKER_TAPS,
                   blackman = 0.42 + 0.5 * cos(angle) + 0.08 * cos(2 * angle);
            taps[tap] = (int16_t)lround(FILTER_GAIN * blackman * sin(2 * pi * cutoff * x) / (pi * x));
            sum += taps[tap];
        }
        taps[SPEAKER_TAPS / 2] += FILTER_GAIN - sum;
    }
}

void speaker_power_on(Speaker *speaker) {
    memset(speaker, 0, offsetof(Speaker, sample_count));
}

void speaker_restored(Machine *m) {
    m->speaker.position = phases_at(m->cycle) / SPEAKER_PHASES;
    m->speaker.quiet_from = m->speaker.position + SPEAKER_WINDOW;
    events_schedule(&m->events, EVENT_SPEAKER, m->cycle + FLUSH_CYCLES);
}

void speaker_drive(Speaker *speaker, unsigned side, unsigned level, uint64_t cycle) {
    int change = (int)level - speaker->levels[side];
    if (!change)
        return;
    speaker->levels[side] = (uint16_t)level;
    if (side)
        change = -change;
    uint64_t phases = phases_at(cycle), sample = phases / SPEAKER_PHASES;
    const int16_t *taps = speaker->filter[phases % SPEAKER_PHASES];
    unsigned at = sample % SPEAKER_WINDOW;
    if (at + SPEAKER_TAPS <= SPEAKER_WINDOW) /* the usual case, which compilers vectorise */
        for (size_t tap = 0; tap < SPEAKER_TAPS; tap++)
            speaker->steps[at + tap] += (uint32_t)((int16_t)change * taps[tap]);
    else
        for (size_t tap = 0; tap < SPEAKER_TAPS; tap++)
            speaker->steps[(at + tap) % SPEAKER_WINDOW] += (uint32_t)(change * taps[tap]);
    if (sample + SPEAKER_TAPS > speaker->quiet_from)
        speaker->quiet_from = sample + SPEAKER_TAPS;
}

static void make_silence(Speaker *speaker, uint64_t end) {
    while (speaker->position < end) {
        uint64_t at = speaker->sample_count % SPEAKER_SAMPLES;
        uint64_t count = earlier(end - speaker->position, SPEAKER_SAMPLES - at);
        memset(&speaker->samples[at], 0, count * sizeof *speaker->samples);
        speaker->position += count;
        speaker->sample_count += count;
    }
}

void speaker_flush(Machine *m) {
    Speaker *speaker = &m->speaker;
    timer_sync(m, TIMER3, m->cycle);
    timer_sync(m, TIMER4, m->cycle);
    uint64_t end = phases_at(m->cycle) / SPEAKER_PHASES;
    int32_t charge = (int32_t)speaker->charge;
    for (; speaker->position < end && (charge || speaker->position < speaker->quiet_from);
         speaker->position++) {
        uint32_t *step = &speaker->steps[speaker->position % SPEAKER_WINDOW];
        charge = (int32_t)((uint32_t)charge + *step);
        *step = 0;
        if (UNLIKELY(charge > MOST_CHARGE || charge < -MOST_CHARGE))
            charge = charge > 0 ? MOST_CHARGE : -MOST_CHARGE;
        speaker->samples[speaker->sample_count++ % SPEAKER_SAMPLES] = (int16_t)(charge / CHARGE_PER_UNIT);
        charge -= (charge + (charge > 0 ? LEAK - 1 : 1 - LEAK)) / LEAK;
    }
    speaker->charge = (uint32_t)charge;
    make_silence(speaker, end);
    events_schedule(&m->events, EVENT_SPEAKER, m->cycle + FLUSH_CYCLES);
}
