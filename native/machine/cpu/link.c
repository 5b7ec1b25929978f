/* Every word of flash gets a handler of its own, so a jump may land in the middle of a fused sequence. */
#include "link.h"

#include "../chip/bus.h"
#include "interpreter.h"
#include "loops.h"

typedef struct {
    uint16_t handler;
    uint8_t parts[LONGEST_SEQUENCE];
} Sequence;

#define AS_SEQUENCE(a, b, c, d, e, f)                                                                        \
    {HANDLE_##a##_##b##_##c##_##d##_##e##_##f,                                                               \
     {HANDLE_##a, HANDLE_##b, HANDLE_##c, HANDLE_##d, HANDLE_##e, HANDLE_##f}},
static const Sequence SEQUENCE_TABLE[] = {SEQUENCES(AS_SEQUENCE)};

static Handler load_handler(const Op *op) {
    if (bus_reads_plainly(op->k))
        return (Handler)op->kind;
    if (op->kind == OP_IN && (op->k == SPL || op->k == SPH))
        return HANDLE_IN_SP;
    if (op->kind == OP_IN && (op->k == SREG || op->k == SPSR))
        return op->k == SREG ? HANDLE_IN_SREG : HANDLE_IN_SPSR;
    return HANDLE_SLOW;
}

static Handler store_handler(const Op *op) {
    if (bus_writes_plainly(op->k))
        return (Handler)op->kind;
    if (op->kind == OP_OUT && (op->k == SPL || op->k == SPH))
        return op->k == SPL ? HANDLE_OUT_SPL : HANDLE_OUT_SPH;
    if (op->kind == OP_OUT && (op->k == SREG || op->k == SPDR))
        return op->k == SREG ? HANDLE_OUT_SREG : HANDLE_OUT_SPDR;
    return HANDLE_SLOW;
}

static Handler single_handler(const Op *op, bool plain) {
    Kind kind = op->kind;
    bool touches_memory_or_jumps = kind >= OP_LDD && kind <= OP_RET;
    bool has_target = kind == OP_RJMP || kind == OP_JMP || kind == OP_RCALL || kind == OP_CALL ||
                      (kind >= OP_BREQ && kind <= OP_BRBC);
    if (kind >= OP_SBI || (plain && touches_memory_or_jumps) || (has_target && op[op->k].kind == OP_EMPTY))
        return HANDLE_SLOW;
    if (kind == OP_LDS || kind == OP_IN)
        return load_handler(op);
    return kind == OP_STS || kind == OP_OUT ? store_handler(op) : (Handler)kind;
}

/* The words that the sequence covers from `op`, or 0 if it does not match. */
static unsigned match(const Sequence *sequence, const Op *op) {
    unsigned words = 0;
    for (unsigned i = 0; i < LONGEST_SEQUENCE && sequence->parts[i] != HANDLE__; i++) {
        if (op[words].single != sequence->parts[i])
            return 0;
        words += WORDS_OF[op[words].kind];
    }
    return words;
}

/* From the end backwards, picks the handler that leaves the fewest dispatches in the code that follows. */
static void fuse(Op *ops, const uint8_t *flash) {
    uint16_t first[HANDLE__] = {0},
             next[LENGTH(SEQUENCE_TABLE) + 1]; /* chains by first part, counted from 1 */
    for (unsigned i = LENGTH(SEQUENCE_TABLE); i > 0; i--) {
        next[i] = first[SEQUENCE_TABLE[i - 1].parts[0]];
        first[SEQUENCE_TABLE[i - 1].parts[0]] = (uint16_t)i;
    }
    uint16_t dispatches[OP_COUNT] = {0};
    for (unsigned pc = FLASH_WORDS; pc-- > 0;) {
        Op *op = &ops[pc];
        Handler best = op->single;
        unsigned reach = WORDS_OF[op->kind];
        for (unsigned i = first[op->single]; i; i = next[i]) {
            unsigned words = match(&SEQUENCE_TABLE[i - 1], op);
            int saved = dispatches[pc + reach] - dispatches[pc + words];
            if (words && (saved > 0 || (saved == 0 && words > reach))) {
                best = SEQUENCE_TABLE[i - 1].handler;
                reach = words;
            }
        }
        Handler loop = loop_handler(op, flash, pc);
        op->dispatch = interpreter_dispatch(loop == HANDLE__ ? best : loop);
        bool never_falls_through = op->kind == OP_RJMP || op->kind == OP_JMP || op->kind == OP_RET;
        dispatches[pc] = loop != HANDLE__ ? 0 : never_falls_through ? 1 : dispatches[pc + reach] + 1;
    }
}

void link_program(Op *ops, const uint8_t *flash, bool plain) {
    for (unsigned pc = 0; pc < OP_COUNT; pc++) {
        ops[pc].single = pc < FLASH_WORDS ? single_handler(&ops[pc], plain) : HANDLE_WRAP;
        ops[pc].dispatch = interpreter_dispatch(ops[pc].single);
    }
    if (!plain)
        fuse(ops, flash);
}
