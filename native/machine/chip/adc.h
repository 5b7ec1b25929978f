/* The ADC. No pin of an Arduboy has a steady voltage on it, so those read as seeded noise. */
#pragma once

#include "../base.h"

typedef struct {
    uint64_t seed;
    uint64_t conversions; /* since power-on */
    uint16_t result;
    uint8_t channel; /* of the conversion under way */
    bool warm;       /* the long first conversion is over */
    bool half_read;  /* ADCL has been read, and the result is held until ADCH is */
} Adc;

void adc_reset(Machine *m);
/* Starts a conversion, if the ADC is on and idle. */
void adc_start(Machine *m);
void adc_finish(Machine *m, uint64_t due);
void adc_request(Machine *m);
void adc_acknowledge(Machine *m);
uint8_t adc_read(Machine *m, unsigned address);
void adc_write(Machine *m, unsigned address, uint8_t value);
