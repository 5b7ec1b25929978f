/* Every piece of code that the interpreter can dispatch to. */
#pragma once

#include "decode.h"
#include "sequences.h"

/* X(name, words, cycles): instructions on I/O registers that are too busy to leave the interpreter for. */
/* clang-format off */
#define IO_INSTRUCTIONS(X)                                                                                   \
    X(IN_SREG, 1, 1) X(OUT_SREG, 1, 1) X(IN_SP, 1, 1) X(OUT_SPL, 1, 1) X(OUT_SPH, 1, 1)                      \
    X(IN_SPSR, 1, 1) X(IN_SPDR, 1, 1) X(OUT_SPDR, 1, 1) X(IN_TCNT0, 1, 1) X(SBIS_TIFR0, 1, 1)

/* X(name): heads of loops that are run in closed form; see loops.h. */
#define LOOPS(X) X(DELAY_LOOP) X(SPI_WAIT)

/* PADDED calls `macro` with `first` and exactly LONGEST_SEQUENCE parts, of which the unused ones are `_`. */
enum { LONGEST_SEQUENCE = 8 };
#define PADDED(macro, first, ...) FIRST_PARTS(macro, first, __VA_ARGS__, _, _, _, _, _, _, _, _)
#define FIRST_PARTS(macro, first, a, b, c, d, e, f, g, h, ...) macro(first, a, b, c, d, e, f, g, h)
#define SEQUENCE_NAME(prefix, a, b, c, d, e, f, g, h) prefix##_##a##_##b##_##c##_##d##_##e##_##f##_##g##_##h

#define AS_HANDLER(name, words, cycles) HANDLE_##name,
#define AS_LOOP_HANDLER(name) HANDLE_##name,
#define AS_SEQUENCE_HANDLER(...) PADDED(SEQUENCE_NAME, HANDLE, __VA_ARGS__),
#define AS_SIZES(name, words, cycles) WORDS_##name = words, CYCLES_##name = cycles,

/* A fast instruction's Handler has the number of its Kind. */
typedef enum {
    FAST_INSTRUCTIONS(AS_HANDLER)
    IO_INSTRUCTIONS(AS_HANDLER)
    HANDLE_SLOW, /* leave it to cpu_step */
    HANDLE_WRAP, /* past the end of flash */
    HANDLE__,    /* fills the unused places in a sequence */
    LOOPS(AS_LOOP_HANDLER)
    SEQUENCES(AS_SEQUENCE_HANDLER)
    HANDLER_COUNT
} Handler;

enum { FAST_INSTRUCTIONS(AS_SIZES) IO_INSTRUCTIONS(AS_SIZES) WORDS__ = 0, CYCLES__ = 0 };
/* clang-format on */
