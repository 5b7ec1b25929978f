/* The PLL, which clocks USB and can clock Timer4. */
#pragma once

#include "../base.h"

void pll_reset(Machine *m);
void pll_write(Machine *m, unsigned address, uint8_t value);
void pll_lock(Machine *m);

/* Timer4's clock, in 256ths of the CPU's. */
uint16_t pll_timer_rate(const Machine *m);
