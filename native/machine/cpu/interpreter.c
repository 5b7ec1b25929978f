/* Threaded dispatch over decoded instructions, with the PC, SP, flags and time in locals.
 *
 * A handler runs one instruction or a fused sequence. It starts only if its last instruction would start in
 * time; otherwise the instructions are taken singly, so an interrupt comes exactly where it would on the
 * chip. Without GNU C's label addresses the same handlers are the cases of a switch. */
#if defined(__GNUC__) && !defined(__clang__)
/* These passes would merge the handlers' jumps, or keep the flags in vector registers. */
#pragma GCC optimize("O2", "no-crossjumping", "no-gcse", "no-tree-vectorize", "no-tree-tail-merge")
#endif

#include "interpreter.h"

#include "../chip/spi_stream.h"
#include "../machine.h"
#include "instructions.h"
#include "loops.h"

/* clang-format off */
#if GNU_EXTENSIONS
#define HANDLER(name) handle_##name:
#define SEQUENCE_HANDLER(...) PADDED(SEQUENCE_NAME, handle, __VA_ARGS__):
#define DISPATCH goto *op->dispatch.label
#define DISPATCH_SINGLE goto *LABELS[op->single]
#else
#define HANDLER(name) case HANDLE_##name:
#define SEQUENCE_HANDLER(...) case PADDED(SEQUENCE_NAME, HANDLE, __VA_ARGS__):
#define DISPATCH goto dispatch
#define DISPATCH_SINGLE { number = op->single; goto choose; }
#endif

/* A skip leaves its outcome for the step after it. Compilers turn that into a jump within the handler. */
#define STEP(name)                                                                                           \
    if (WORDS_##name != 0) {                                                                                 \
        Skip before = skip;                                                                                  \
        skip = NO_SKIP;                                                                                      \
        if (before == SKIP_TAKEN) left -= WORDS_##name; else { DO_##name left -= CYCLES_##name; }            \
        op += WORDS_##name;                                                                                  \
    }
#define FINISH if (skip == SKIP_TAKEN) JUMP(op + op[-1].k - 1, op[-1].k - 1) DISPATCH;
#define NEED_TIME(cycles) if (UNLIKELY(left <= (cycles))) goto short_of_time;
#define BEFORE(a, b) (CYCLES_##b != 0) * CYCLES_##a

#define SINGLE(name, words, cycles) HANDLER(name) { Skip skip = NO_SKIP; NEED_TIME(0) STEP(name) FINISH }
#define SEQUENCE(...) SEQUENCE_HANDLER(__VA_ARGS__) { Skip skip = NO_SKIP; PADDED(STEPS, _, __VA_ARGS__) FINISH }
#define STEPS(unused, a, b, c, d, e, f, g, h)                                                                \
    NEED_TIME(BEFORE(a, b) + BEFORE(b, c) + BEFORE(c, d) + BEFORE(d, e) + BEFORE(e, f) + BEFORE(f, g) +      \
              BEFORE(g, h))                                                                                  \
    STEP(a) STEP(b) STEP(c) STEP(d) STEP(e) STEP(f) STEP(g) STEP(h)

#define AS_LABEL(name, words, cycles) [HANDLE_##name] = &&handle_##name,
#define AS_LOOP_LABEL(name) AS_LABEL(name, 0, 0)
#define AS_SEQUENCE_LABEL(...)                                                                               \
    [PADDED(SEQUENCE_NAME, HANDLE, __VA_ARGS__)] = &&PADDED(SEQUENCE_NAME, handle, __VA_ARGS__),

/* No local lives across a call, so that the compiler is free to keep all of them in registers. */
#define SAVE_LOCALS                                                                                          \
    m->cpu.pc = (uint16_t)((size_t)(op - m->ops) % FLASH_WORDS); m->cpu.sp = (uint16_t)sp;                   \
    m->cpu.flags = flags; m->cycle = NOW;
#define LOAD_LOCALS                                                                                          \
    op = &m->ops[m->cpu.pc]; sp = m->cpu.sp; flags = m->cpu.flags; left = (int64_t)(m->cpu.limit - m->cycle);
#define RUN_LOOP(call)                                                                                       \
    NEED_TIME(0) SAVE_LOCALS m->cycle += (uint64_t)call; LOAD_LOCALS DISPATCH_SINGLE;

/* With `labels`, only hands out the table of its handlers. */
static bool run(Machine *m, const void *const **labels) {
#if GNU_EXTENSIONS
    static const void *const LABELS[HANDLER_COUNT] = {
        FAST_INSTRUCTIONS(AS_LABEL) IO_INSTRUCTIONS(AS_LABEL) AS_LOOP_LABEL(SLOW) AS_LOOP_LABEL(WRAP)
        LOOPS(AS_LOOP_LABEL) SEQUENCES(AS_SEQUENCE_LABEL)
    };
    if (UNLIKELY(labels)) {
        *labels = LABELS;
        return false;
    }
#endif
    const Op *op;
    unsigned sp;
    Flags flags;
    int64_t left; /* cycles until m->cpu.limit */
    LOAD_LOCALS

#if GNU_EXTENSIONS
    DISPATCH;
    {
#else
    (void)labels;
    unsigned number;
dispatch:
    number = op->dispatch.number;
choose:
    switch (number) {
#endif
        FAST_INSTRUCTIONS(SINGLE)
        IO_INSTRUCTIONS(SINGLE)
        SEQUENCES(SEQUENCE)
        HANDLER(DELAY_LOOP) RUN_LOOP(loop_delay(m->data, op, left))
        HANDLER(SPI_WAIT) {
            Skip skip = NO_SKIP;
            NEED_TIME(0) left -= loop_spi_wait(m, NOW, left);
            STEP(IN_SPSR) NEED_TIME(0) STEP(SBRS) FINISH
        }
        HANDLER(WRAP) op -= FLASH_WORDS; DISPATCH;
        HANDLER(SLOW) NEED_TIME(0)
    }

slow:
    SAVE_LOCALS
    cpu_step(m);
    if (m->cpu.yield || m->stop || cpu_interrupted(&m->cpu))
        return m->cpu.yield = false;
    m->cpu.limit = earlier(m->cpu.limit, m->events.next);
    LOAD_LOCALS
    DISPATCH;

short_of_time:
    if (left > 0)
        DISPATCH_SINGLE;
    SAVE_LOCALS
    return true;
}
/* clang-format on */

bool interpret(Machine *m, uint64_t limit) {
    m->cpu.limit = limit;
    return run(m, NULL);
}

Dispatch interpreter_dispatch(Handler handler) {
#if GNU_EXTENSIONS
    const void *const *labels;
    run(NULL, &labels);
    return (Dispatch){.label = labels[handler]};
#else
    return (Dispatch){.number = handler};
#endif
}
