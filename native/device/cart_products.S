/* r25:r22 = r25:r24 * r23:r22, for cart_support.h. A negative factor is 65,536 less than its bits read as
 * unsigned, so the signed products subtract the other factor from the top half. */
#include "function.inc"

/* Leaves the factors in r21:r20 and r19:r18. */
.macro unsigned_product
    movw r20, r24
    movw r18, r22
    clr r26
    mul r20, r18
    movw r22, r0
    mul r21, r19
    movw r24, r0
    mul r20, r19
    add r23, r0
    adc r24, r1
    adc r25, r26
    mul r21, r18
    add r23, r0
    adc r24, r1
    adc r25, r26
    clr r1
.endm

.macro if_negative top, other_low, other_high
    sbrc \top, 7
    sub r24, \other_low
    sbrc \top, 7
    sbc r25, \other_high
.endm

function py_multiply_u16_u16
    unsigned_product
    ret
end py_multiply_u16_u16

function py_multiply_i16_u16
    unsigned_product
    if_negative r21, r18, r19
    ret
end py_multiply_i16_u16

function py_multiply_i16_i16
    unsigned_product
    if_negative r21, r18, r19
    if_negative r19, r20, r21
    ret
end py_multiply_i16_i16
