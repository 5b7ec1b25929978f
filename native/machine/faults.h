/* Notes what a game does wrong. The run pauses so that Python can collect it; the chip carries on. */
#pragma once

#include "base.h"
#include "registers.h"

typedef enum {
    FAULT_READ_OUTSIDE_RAM,
    FAULT_WRITE_OUTSIDE_RAM,
    FAULT_OUTSIDE_EEPROM,
    FAULT_STACK_OVERFLOW,
    FAULT_UNKNOWN_OPCODE,
    FAULT_EMPTY_FLASH,
    FAULT_SPI_COLLISION,
} FaultKind;

typedef struct {
    uint64_t cycle;
    uint16_t pc; /* in bytes */
    uint16_t address;
    uint8_t kind;
} Fault;

typedef struct {
    uint16_t static_end; /* the stack must stay at or above this address */
    uint8_t count;
    Fault fresh[8];            /* more than one instruction can cause */
    uint8_t seen[FLASH_WORDS]; /* a bit for each kind */
} Faults;

/* Blames the current instruction, unless this fault has been seen before. */
void fault_report(Machine *m, FaultKind kind, unsigned address);

/* Marks a fault as seen, and returns whether it is new. `pc` is in words. */
bool fault_remember(Machine *m, unsigned kind, unsigned pc, unsigned address);
