/* SREG's arithmetic flags, kept in the form in which the arithmetic leaves them and picked out when read. */
#pragma once

#include "../base.h"
#include "../registers.h"

typedef struct {
    unsigned carry;   /* C, as 0 or 1 */
    unsigned nonzero; /* Z is set when the low byte is 0 */
    unsigned carries; /* H is bit 4: operand ^ operand ^ result shows the carry into each bit */
    int exact;        /* the signed result before it wraps: S is its sign, N its bit 7, V bit 7 ^ bit 8 */
} Flags;

ALWAYS_INLINE unsigned flags_pack(Flags flags) {
    unsigned exact = (unsigned)flags.exact;
    return flags.carry | !(uint8_t)flags.nonzero << 1 | (exact >> 5 & SREG_N) |
           ((exact >> 4 ^ exact >> 5) & SREG_V) | (flags.exact < 0) << 4 | (flags.carries << 1 & SREG_H);
}

ALWAYS_INLINE Flags flags_unpack(unsigned sreg) {
    int low_bits = (sreg << 5 & 0x80) | ((sreg << 6 ^ sreg << 5) & 0x100);
    return (Flags){sreg & SREG_C, ~sreg & SREG_Z, sreg >> 1, low_bits - (int)(sreg & SREG_S) * 0x20};
}

ALWAYS_INLINE uint8_t alu_add(Flags *flags, uint8_t a, uint8_t b, unsigned carry) {
    unsigned sum = a + b + carry;
    *flags = (Flags){sum >> 8, sum, a ^ b ^ sum, (int8_t)a + (int8_t)b + (int)carry};
    return (uint8_t)sum;
}

/* `nonzero` is that of the lower bytes, for the instructions that can clear Z but not set it. */
ALWAYS_INLINE uint8_t alu_subtract(Flags *flags, uint8_t a, uint8_t b, unsigned borrow, unsigned nonzero) {
    uint32_t difference = (uint32_t)a - b - borrow;
    *flags = (Flags){difference >> 31, difference | nonzero, a ^ b ^ difference,
                     (int8_t)a - (int8_t)b - (int)borrow};
    return (uint8_t)difference;
}

/* For logic, INC and DEC, which leave C and H alone. */
ALWAYS_INLINE uint8_t alu_result(Flags *flags, int exact) {
    flags->nonzero = (unsigned)exact;
    flags->exact = exact;
    return (uint8_t)exact;
}

ALWAYS_INLINE uint8_t alu_shift_right(Flags *flags, uint8_t a, unsigned top_bit) {
    flags->carry = a & 1;
    return alu_result(flags, (int)(a >> 1 | top_bit) - (a & 1) * 0x100);
}

ALWAYS_INLINE unsigned alu_add_word(Flags *flags, unsigned a, int b) {
    unsigned sum = a + (unsigned)b;
    flags->carry = sum >> 16 & 1;
    flags->nonzero = sum | sum >> 8;
    flags->exact = ((int16_t)a + b) >> 8;
    return sum;
}

ALWAYS_INLINE unsigned alu_product(Flags *flags, int product, unsigned shift) {
    unsigned result = (unsigned)product << shift;
    flags->carry = (unsigned)product >> 15 & 1;
    flags->nonzero = result | result >> 8;
    return result;
}
