/* The chip's version of noise.c. */
#include "function.inc"

/* r25:r24 = (r25:r24 ^ r25) * factor. Spoils r0, r1 and r19. */
.macro scramble factor
    eor r24, r25
    ldi r19, lo8(\factor)
    mul r25, r19
    mov r25, r0
    mul r24, r19
    add r25, r1
    ldi r19, hi8(\factor)
    mov r1, r24
    mov r24, r0
    mul r1, r19
    add r25, r0
.endm

/* voxel_hash(x r24, z r22, seed r20). Spoils only r0, r19 and Z. */
function voxel_hash
    movw r30, r24
    rcall stir_row
    add r24, r30
    adc r25, r31
stir:
    scramble 0x9E3B
    scramble 0x6D2B
    clr r1
    ret
end voxel_hash

/* r25:r24 = what the row z (r22) adds to x, given the seed (r20). */
function stir_row
    movw r24, r22
    add r24, r20
    adc r25, r21
    rcall stir
    eor r24, r20
    eor r25, r21
    ret
end stir_row

/* r24 = from r30 towards r25, as far as the coordinate r24 is through its cell of the size r18. */
function ease
    mov r19, r18
1:  lsl r24
    lsl r19
    brne 1b
    mul r24, r24
    mov r31, r1
    mov r19, r24
    com r19
    mul r24, r19
    mul r24, r1
    lsl r0
    rol r1
    add r31, r1
    mul r30, r31
    clr r19
    sub r19, r0
    sbc r30, r1
    mul r25, r31
    add r19, r0
    adc r30, r1
    mov r24, r30
    clr r1
    ret
end ease

/* r24 = the noise at x (X) on the row z (r22). */
function along_x
    rcall stir_row
    mov r19, r18
    neg r19
    and r19, r26
    add r24, r19
    adc r25, r27
    movw r30, r24
    rcall stir
    mov r19, r25
    movw r24, r30
    mov r30, r19
    add r24, r18
    adc r25, r1
    rcall stir
    mov r24, r26
    rjmp ease
end along_x

/* voxel_noise(x r24, z r22, seed r20, size r18) */
function voxel_noise
    movw r26, r24
    push r22
    mov r19, r18
    neg r19
    and r22, r19
    rcall along_x
    push r24
    add r22, r18
    adc r23, r1
    rcall along_x
    mov r25, r24
    pop r30
    pop r24
    rjmp ease
end voxel_noise
