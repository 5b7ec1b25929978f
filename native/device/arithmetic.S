/* The multiplication and division that the compiler calls for. Division truncates, as in C.
 * A zero divisor gives a meaningless result, in the usual time. */
#include "function.inc"

/* r25:r22 = the low 32 bits of r25:r22 * r21:r18 */
function __mulsi3
    mul r22, r18
    movw r26, r0
    mul r24, r18
    movw r30, r0
    mul r25, r18
    add r31, r0
    mul r24, r19
    add r31, r0
    mul r23, r20
    add r31, r0
    mul r22, r21
    add r31, r0
    mul r23, r19
    add r30, r0
    adc r31, r1
    mul r22, r20
    add r30, r0
    adc r31, r1
    clr r21
    mul r23, r18
    add r27, r0
    adc r30, r1
    adc r31, r21
    mul r22, r19
    add r27, r0
    adc r30, r1
    adc r31, r21
    movw r22, r26
    movw r24, r30
    clr r1
    ret
end __mulsi3

/* The unsigned divisions shift the dividend into the remainder a bit at a time. The carry of each trial
 * subtraction is shifted in behind it, which leaves the quotient there, inverted. */

/* r24 / r22: quotient in r24, remainder in r25. Spoils r23. */
function __udivmodqi4
    clr r25
    ldi r23, 8
    lsl r24
1:  rol r25
    cp r25, r22
    brcs 2f
    sub r25, r22
2:  rol r24
    dec r23
    brne 1b
    com r24
    ret
end __udivmodqi4

/* r25:r24 / r23:r22: quotient in r23:r22, remainder in r25:r24. Spoils r21, r26 and r27. */
function __udivmodhi4
    clr r26
    clr r27
    ldi r21, 16
    cp r25, r22
    cpc r1, r23
    brcc 1f
    mov r26, r25                    ; the quotient fits a byte: skip eight steps
    mov r25, r24
    ldi r24, 0xFF
    ldi r21, 8
1:  sec
    rol r24
    rol r25
2:  rol r26
    rol r27
    cp r26, r22
    cpc r27, r23
    brcs 3f
    sub r26, r22
    sbc r27, r23
3:  rol r24
    rol r25
    dec r21
    brne 2b
    com r24
    com r25
    movw r22, r24
    movw r24, r26
    ret
end __udivmodhi4

/* r25:r22 / r21:r18: quotient in r21:r18, remainder in r25:r22. Spoils r0, r26, r27, r30 and r31. */
function __udivmodsi4
    ldi r26, 32
    mov r0, r26
    clr r26
    clr r27
    movw r30, r26
1:  cp r25, r18                     ; while a whole byte of the quotient is zero, skip its eight steps
    cpc r26, r19
    cpc r27, r20
    cpc r30, r21
    brcc 2f
    mov r31, r30
    mov r30, r27
    mov r27, r26
    mov r26, r25
    mov r25, r24
    mov r24, r23
    mov r23, r22
    ldi r22, -8
    add r0, r22
    ldi r22, 0xFF
    brne 1b
    rjmp 5f
2:  sec
    rol r22
    rol r23
    rol r24
    rol r25
3:  rol r26
    rol r27
    rol r30
    rol r31
    cp r26, r18
    cpc r27, r19
    cpc r30, r20
    cpc r31, r21
    brcs 4f
    sub r26, r18
    sbc r27, r19
    sbc r30, r20
    sbc r31, r21
4:  rol r22
    rol r23
    rol r24
    rol r25
    dec r0
    brne 3b
5:  com r22
    com r23
    com r24
    com r25
    movw r18, r22
    movw r20, r24
    movw r22, r26
    movw r24, r30
    ret
end __udivmodsi4

/* The signed divisions use the registers of the unsigned ones. They keep the remainder's sign in T, and
 * the quotient's in the top bit of a register. */

.macro negate16 high, low
    com \high
    neg \low
    sbci \high, -1
.endm

.macro negate32 top, third, second, low
    com \top
    com \third
    com \second
    neg \low
    sbci \second, -1
    sbci \third, -1
    sbci \top, -1
.endm

function __divmodqi4
    bst r24, 7
    mov r0, r24
    eor r0, r22
    sbrc r24, 7
    neg r24
    sbrc r22, 7
    neg r22
    call __udivmodqi4
    sbrc r0, 7
    neg r24
    brtc 1f
    neg r25
1:  ret
end __divmodqi4

function __divmodhi4
    bst r25, 7
    mov r0, r25
    eor r0, r23
    brtc 1f
    negate16 r25, r24
1:  tst r23
    brpl 2f
    negate16 r23, r22
2:  call __udivmodhi4
    brtc 3f
    negate16 r25, r24
3:  sbrs r0, 7
    ret
    negate16 r23, r22
    ret
end __divmodhi4

function __divmodsi4
    bst r25, 7
    mov r0, r25
    eor r0, r21
    push r0
    brtc 1f
    rcall negate_r25_r22
1:  sbrc r21, 7
    rcall negate_r21_r18
    call __udivmodsi4
    pop r0
    sbrc r0, 7
    rcall negate_r21_r18
    brts negate_r25_r22
    ret
end __divmodsi4
    .type negate_r25_r22, @function
negate_r25_r22:
    negate32 r25, r24, r23, r22
    ret
end negate_r25_r22
    .type negate_r21_r18, @function
negate_r21_r18:
    negate32 r21, r20, r19, r18
    ret
end negate_r21_r18
