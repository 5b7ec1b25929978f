/* Loops whose turns can be counted and taken all at once.
 *
 * Each function takes only whole turns that go round again, and leaves more than 0 of `left`. It returns the
 * cycles taken. The interpreter then runs the head as usual, which sets whatever a skipped turn would have.
 */
#pragma once

#include "../machine.h"
#include "handlers.h"

/* The handler for the loop that starts at `op`, or HANDLE__. */
Handler loop_handler(const Op *op);

/* A counter of one to four bytes, counted down to zero: DEC, SBIW, or SUBI and its SBCIs, then BRNE. */
int64_t loop_delay(uint8_t *registers, const Op *op, int64_t left);

/* IN from SPSR, SBRS on SPIF, and RJMP back. */
ALWAYS_INLINE int64_t loop_spi_wait(const Machine *m, uint64_t now, int64_t left) {
    enum { TURN = 4 };
    int64_t wait = (int64_t)(spi_done_at(&m->spi) - now);
    if (!m->spi.busy || m->data[SPSR] & (SPIF | WCOL) || wait <= 0 || wait + TURN >= left)
        return 0;
    return (wait + TURN - 1) & -TURN;
}
