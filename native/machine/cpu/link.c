/* Every word of flash gets a handler of its own, so a jump may land in the middle of a fused sequence. */
#include "link.h"

#include "../chip/bus.h"
#include "interpreter.h"
#include "loops.h"

#include <string.h>

typedef struct {
    uint16_t handler;
    uint8_t parts[LONGEST_SEQUENCE];
} Sequence;

/* clang-format off */
#define PARTS(x, a, b, c, d, e, f, g, h) {x##_##a, x##_##b, x##_##c, x##_##d, x##_##e, x##_##f, x##_##g, x##_##h}
#define AS_SEQUENCE(...) {PADDED(SEQUENCE_NAME, HANDLE, __VA_ARGS__), PADDED(PARTS, HANDLE, __VA_ARGS__)},
/* clang-format on */
static const Sequence SEQUENCE_TABLE[] = {SEQUENCES(AS_SEQUENCE)};

static Handler load_handler(const Op *op) {
    if (bus_reads_plainly(op->k))
        return (Handler)op->kind;
    if (op->kind != OP_IN)
        return HANDLE_SLOW;
    if (op->k == SPL || op->k == SPH)
        return HANDLE_IN_SP;
    if (op->k == SPSR || op->k == SPDR)
        return op->k == SPSR ? HANDLE_IN_SPSR : HANDLE_IN_SPDR;
    return op->k == SREG ? HANDLE_IN_SREG : op->k == TCNT0 ? HANDLE_IN_TCNT0 : HANDLE_SLOW;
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

static bool always_jumps(Kind kind) {
    return kind == OP_RJMP || kind == OP_JMP || kind == OP_RCALL || kind == OP_CALL;
}

static Handler single_handler(const Op *op, bool plain) {
    Kind kind = op->kind;
    bool touches_memory_or_jumps = kind >= OP_LDD && kind <= OP_RET;
    bool has_target = always_jumps(kind) || (kind >= OP_BREQ && kind <= OP_BRBC);
    if (kind == OP_SBIS && op->d == TIFR0 && !plain) /* with IN_TCNT0, this is Arduino's micros() */
        return HANDLE_SBIS_TIFR0;
    if (kind >= OP_SBI || (plain && touches_memory_or_jumps) || (has_target && op[op->k].kind == OP_EMPTY))
        return HANDLE_SLOW;
    if (kind == OP_LDS || kind == OP_IN)
        return load_handler(op);
    return kind == OP_STS || kind == OP_OUT ? store_handler(op) : (Handler)kind;
}

static bool skips(const Op *op) {
    return op->kind == OP_CPSE || op->kind == OP_SBRC || op->kind == OP_SBRS || op->kind == OP_SBIS;
}

/* What one handler could run from `pc`: on past branches and skips, and through jumps that are sure. */
static void follow(const Op *ops, unsigned pc, uint8_t *path) {
    memset(path, HANDLE__, LONGEST_SEQUENCE);
    for (unsigned i = 0, after_skip = false; i < LONGEST_SEQUENCE && pc < FLASH_WORDS; i++) {
        const Op *op = &ops[pc];
        path[i] = op->single;
        pc += always_jumps(op->kind) && !after_skip ? (unsigned)op->k : WORDS_OF[op->kind];
        if (after_skip && skips(op)) /* whether a jump after these is sure depends on the run */
            break;
        after_skip = skips(op);
    }
}

/* The sequence's length, or 0 if the path does not start with it. */
static unsigned match(const Sequence *sequence, const uint8_t *path) {
    unsigned length = 0;
    for (; length < LONGEST_SEQUENCE && sequence->parts[length] != HANDLE__; length++)
        if (path[length] != sequence->parts[length])
            return 0;
    return length;
}

/* Gives each word the longest sequence that starts there. */
static void fuse(Op *ops) {
    uint16_t first[HANDLE__] = {0}, next[LENGTH(SEQUENCE_TABLE) + 1]; /* chains by first part, from 1 */
    for (unsigned i = LENGTH(SEQUENCE_TABLE); i > 0; i--) {
        next[i] = first[SEQUENCE_TABLE[i - 1].parts[0]];
        first[SEQUENCE_TABLE[i - 1].parts[0]] = (uint16_t)i;
    }
    for (unsigned pc = 0; pc < FLASH_WORDS; pc++) {
        uint8_t path[LONGEST_SEQUENCE];
        follow(ops, pc, path);
        Handler best = ops[pc].single, loop = loop_handler(&ops[pc]);
        for (unsigned i = first[ops[pc].single], longest = 1; i; i = next[i]) {
            unsigned length = match(&SEQUENCE_TABLE[i - 1], path);
            if (length > longest) {
                best = SEQUENCE_TABLE[i - 1].handler;
                longest = length;
            }
        }
        ops[pc].dispatch = interpreter_dispatch(loop == HANDLE__ ? best : loop);
    }
}

void link_program(Op *ops, bool plain) {
    for (unsigned pc = 0; pc < OP_COUNT; pc++) {
        ops[pc].single = pc < FLASH_WORDS ? single_handler(&ops[pc], plain) : HANDLE_WRAP;
        ops[pc].dispatch = interpreter_dispatch(ops[pc].single);
    }
    if (!plain)
        fuse(ops);
}
