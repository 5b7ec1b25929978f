/* The block operations that the compiler calls for, as in the C library. */
#include "function.inc"

function memset
    movw r26, r24
    rjmp 2f
1:  st X+, r22
2:  subi r20, 1
    sbci r21, 0
    brcc 1b
    ret
end memset

function memcpy
    movw r26, r24
    movw r30, r22
    rjmp 2f
1:  ld r0, Z+
    st X+, r0
2:  subi r20, 1
    sbci r21, 0
    brcc 1b
    ret
end memcpy

function memmove
    cp r22, r24
    cpc r23, r25
    brcs 1f
    jmp memcpy
1:  movw r26, r24
    movw r30, r22
    add r26, r20
    adc r27, r21
    add r30, r20
    adc r31, r21
    rjmp 3f
2:  ld r0, -Z
    st -X, r0
3:  subi r20, 1
    sbci r21, 0
    brcc 2b
    ret
end memmove
