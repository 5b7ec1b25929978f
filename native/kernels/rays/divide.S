/* Eight steps of long division, for cast.S and walls.S. */
#include "rays.inc"

/* QUOTIENT, REST = divmod(REST * 256, DIVISOR), where REST < DIVISOR <= 32,768. Spoils nothing else.
 * Call it again for the next byte of the quotient. */
function divide_byte
    .rept 8
    lsl REST_L
    rol REST_H
    cp REST_L, DIVISOR_L
    cpc REST_H, DIVISOR_H
    brcs 1f
    sub REST_L, DIVISOR_L
    sbc REST_H, DIVISOR_H
1:  rol QUOTIENT
    .endr
    com QUOTIENT
    ret
end divide_byte
