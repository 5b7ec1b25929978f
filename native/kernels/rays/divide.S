/* Eight steps of long division, for cast.S and walls.S. */
#include "rays.inc"

/* QUOTIENT, REST = divmod(REST * 256 + QUOTIENT, DIVISOR), where REST < DIVISOR <= 32,768.
 * Spoils nothing else. The carry of each trial subtraction is shifted in as the dividend is shifted out. */
function divide_byte
    lsl QUOTIENT
    .rept 8
    rol REST_L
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
