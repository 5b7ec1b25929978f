/* Runs of instructions that get one handler between them. */
#pragma once

enum { LONGEST_SEQUENCE = 6 };

/* clang-format off */
#define SEQUENCES(X) \
    X(ADD, ADC, _, _, _, _) \
    X(CP, CPC, _, _, _, _)
/* clang-format on */
