/* The chip's versions of the functions in pixels.c. All leave r25:r24 as it is, which glyphs.S relies on. */
#include "function.inc"
#include "paint.inc"

/* draw_pixel(screen r24, x r22, y r20, color r18). Spoils only r0, r19 and Z, which line.S relies on. */
function draw_pixel
    cpi r22, 128
    cpc r23, r1
    brcc 1f
    cpi r20, 64
    cpc r21, r1
    brcc 1f
    locate r22, r20
    row_bit r19, r20
    ld r0, Z
    paint r0, r19, r18
    st Z, r0
1:  ret
end draw_pixel

/* draw_column(screen r24, x r22, y r20, color r18, bits r16) */
function draw_column
    cpi r22, 128
    cpc r23, r1
    brcc 2f
    subi r20, -8                    ; from here on, y is in the lower of the two pages
    sbci r21, -1
    cpi r20, 64 + 8
    cpc r21, r1
    brcc 2f
    row_bit r19, r20
    andi r20, 0xF8
    ldi r21, 16
    mul r20, r21
    movw r30, r0
    or r30, r22
    add r30, r24
    adc r31, r25
    mul r16, r19
    cpi r20, 64
    breq 1f
    ld r19, Z
    paint r19, r1, r18
    st Z, r19
1:  clr r1
    tst r20
    breq 2f
    subi r30, 128
    sbci r31, 0
    ld r19, Z
    paint r19, r0, r18
    st Z, r19
2:  ret
end draw_column

/* fill_rectangle(screen r24, x r22, y r20, width r18, height r16, color r14) */
#define WIDTH r18
#define HEIGHT r19
#define BIT r21
#define BITS r20
#define LEFT r22
function fill_rectangle
    ldi r26, 128
    rcall clip_span
    breq 5f
    mov r0, r22
    mov r27, r18
    movw r22, r20
    movw r18, r16
    ldi r26, 64
    rcall clip_span
    breq 5f
    mov HEIGHT, r18
    mov WIDTH, r27
    locate r0, r22
    row_bit BIT, r22

1:  ldi BITS, 0xFF                  ; a whole page?
    cpi BIT, 1
    brne 2f
    subi HEIGHT, 8
    brcc 3f
    subi HEIGHT, -8
2:  clr BITS
21: or BITS, BIT
    dec HEIGHT
    breq 3f
    lsl BIT
    brne 21b
3:  movw r26, r30
    mov LEFT, WIDTH
4:  ld r0, X
    paint r0, BITS, r14
    st X+, r0
    dec LEFT
    brne 4b
    subi r30, -128
    sbci r31, -1
    ldi BIT, 1
    tst HEIGHT
    brne 1b
5:  ret
end fill_rectangle

/* Cuts the span that starts at r23:r22 and is r19:r18 long to 0..r26. Sets the zero flag if none is left. */
    .type clip_span, @function
clip_span:
    sbrc r19, 7
    rjmp 3f
    sbrs r23, 7
    rjmp 1f
    add r18, r22
    adc r19, r23
    brmi 3f
    clr r22
    clr r23
1:  cp r22, r26
    cpc r23, r1
    brcc 3f
    sub r26, r22
    cp r18, r26
    cpc r19, r1
    brcs 2f
    mov r18, r26
2:  tst r18
    ret
3:  sez
    ret
end clip_span
