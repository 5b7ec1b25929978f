/* The chip's version of voxel_kind in window.c. */
#include "function.inc"
#include "window.h"

/* voxel_kind(window r24, kinds r22, level r20). Spoils only r22 to r25 and Z, which rays.S relies on. */
function voxel_kind
1:  movw r30, r24
    lsl r22
    brcc 2f
    add r30, r22                    ; a patch
    adc r31, r1
    ld r23, Z+
    ld r22, Z
    mov r30, r23
    swap r30
    andi r30, 15
    andi r23, 15
    cp r20, r30
    brlo 1b
    breq 3f
    cpi r23, ASM_COAL
    brsh 1b
3:  mov r24, r23
    ret

2:  subi r30, lo8(-(WINDOW_BOTTOM))   ; plain ground
    sbci r31, hi8(-(WINDOW_BOTTOM))
    ld r23, Z
    add r23, r20                    ; y
    lsr r22
    mov r25, r22
    andi r25, HEIGHT_BITS
    subi r25, -ASM_LOWEST_GROUND
    sub r25, r23                    ; depth
    brmi 5f
    ldi r24, ASM_STONE
    cpi r25, SOIL_DEPTH + 1
    brsh 4f
    ldi r24, ASM_GRASS
    sbrc r22, SURFACE_SHIFT + 1
    subi r24, -2
    sbrc r22, SURFACE_SHIFT         ; sand and stone go on below the surface
    rjmp 6f
    cpse r25, r1
    ldi r24, ASM_DIRT
4:  ret
5:  ldi r24, ASM_LEAVES
    cpi r23, ASM_SEA_LEVEL + 1
    brge 4b
    ldi r24, ASM_WATER
    ret
6:  inc r24
    ret
end voxel_kind
