/* Recognises the loops of loops.h, and runs the longer ones. */
#include "loops.h"

enum { WIDEST_COUNTER = 4 };

static bool is_delay(const Op *op) {
    int length = 1;
    if (op->kind == OP_SUBI && op->k == 1) {
        uint32_t used = UINT32_C(1) << op->d;
        for (; length < WIDEST_COUNTER && op[length].kind == OP_SBCI && op[length].k == 0; length++) {
            if (used >> op[length].d & 1)
                return false;
            used |= UINT32_C(1) << op[length].d;
        }
    } else if (op->kind != OP_DEC && !(op->kind == OP_SBIW && op->k == 1)) {
        return false;
    }
    return op[length].single == HANDLE_BRNE && op[length].k == -length;
}

int64_t loop_delay(uint8_t *registers, const Op *op, int64_t left) {
    uint8_t *bytes[WIDEST_COUNTER];
    unsigned width = 0;
    for (const Op *part = op; part->kind != OP_BRNE; part++)
        bytes[width++] = &registers[part->d];
    if (op->kind == OP_SBIW)
        bytes[width++] = &registers[op->d + 1];
    uint64_t count = 0, turn = width + 2;
    for (unsigned i = 0; i < width; i++)
        count |= (uint64_t)*bytes[i] << 8 * i;
    uint64_t turns = (count - 1) & ((UINT64_C(1) << 8 * width) - 1);
    if (turns * turn >= (uint64_t)left)
        turns = (uint64_t)(left - 1) / turn;
    for (unsigned i = 0; i < width; i++)
        *bytes[i] = (uint8_t)((count - turns) >> 8 * i);
    return (int64_t)(turns * turn);
}

static bool is_spi_wait(const Op *op) {
    return op->single == HANDLE_IN_SPSR && op[1].kind == OP_SBRS && op[1].d == op->d && op[1].r == SPIF &&
           op[2].kind == OP_RJMP && op[2].k == -2;
}

Handler loop_handler(const Op *op) {
    return is_delay(op) ? HANDLE_DELAY_LOOP : is_spi_wait(op) ? HANDLE_SPI_WAIT : HANDLE__;
}
