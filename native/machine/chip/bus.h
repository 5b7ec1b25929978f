/* The data space: sends each access to RAM, to the peripheral that owns the register, or to a fault. */
#pragma once

#include "../base.h"

uint8_t bus_read(Machine *m, unsigned address);
void bus_write(Machine *m, unsigned address, uint8_t value);

/* SBI and CBI, which on this chip touch only the bit that they name. */
void bus_write_bit(Machine *m, unsigned address, uint8_t bit, bool set);

/* Whether an access is no more than a load from, or a store to, the machine's data array. */
bool bus_reads_plainly(unsigned address);
bool bus_writes_plainly(unsigned address);
