/* The chip's version of draw_sprite in sprite.c.
 *
 * Each page of the sprite lands on two pages of the screen, the upper at Y and the lower at X; multiplying
 * by SHIFT splits a byte between them. The common cases have loops of their own. */
#include "draw/paint.inc"
#include "function.inc"

/* Bits of STYLE. The first three are the caller's. */
#define FLIP_X 0
#define FLIP_Y 1
#define INVERT 2
#define MASKED 3

#define UPPER r13 /* the screen's byte at Y */
#define COUNT r14
#define EDGE r15
#define STYLE r16
#define HIDDEN r17  /* columns off the screen */
#define VISIBLE r18 /* and on it */
#define PAGES r19   /* of the sprite, still to draw */
#define PAGE r20    /* of the screen, at X */
#define SHIFT r21
#define BLACK r22
#define MASK r23
#define LOWER r23 /* the screen's byte at X, once MASK is used up */

/* Puts BLACK and MASK over the screen's two bytes, read from `lower` and `upper`. */
.macro blend lower, upper
    mul MASK, SHIFT
    ld UPPER, \upper
    ld LOWER, \lower
    or UPPER, r0
    or LOWER, r1
    mul BLACK, SHIFT
    eor UPPER, r0
    eor LOWER, r1
.endm

/* draw_sprite(screen r24, x r22, y r20, sprite r18, frame r16, style r14) */
function draw_sprite
    .irp register, r13, r14, r15, r16, r17, r28, r29
    push \register
    .endr
    movw r30, r18
    lpm HIDDEN, Z+                  ; the width, for now
    lpm PAGES, Z+                   ; the height
    lpm r0, Z+
    cp r16, r0
    brcc .Lnothing
    lpm EDGE, Z+
    lpm r0, Z+
    lpm r31, Z
    mov r30, r0

    dec PAGES
    sbrs r14, FLIP_Y
    rjmp 1f
    add r20, PAGES                  ; the first page goes at the bottom: y + height - 8
    adc r21, r1
    subi r20, 7
    sbci r21, 0
1:  lsr PAGES
    lsr PAGES
    lsr PAGES
    inc PAGES
    subi r21, -2                    ; between -512 and 511, page numbers fit a byte
    cpi r21, 4
    brcc .Lnothing
    subi r21, 2
    mov r0, r20
    .rept 3
    lsr r21
    ror r20
    .endr
    inc PAGE
    row_bit SHIFT, r0

    mov VISIBLE, HIDDEN
    clr r28                         ; the columns to skip at the start of each page
    tst r23
    breq 2f
    inc r23
    brne .Lnothing
    add VISIBLE, r22
    brcc .Lnothing
    breq .Lnothing
    sub r28, r22
    clr r22
2:  ldi r23, 128
    cp r22, r23
    brcs 3f
.Lnothing:
    rjmp .Ldone
3:  sub r23, r22
    cp r23, VISIBLE
    brcc 4f
    mov VISIBLE, r23
4:  sbrs r14, FLIP_X
    rjmp 5f
    add r22, VISIBLE                ; the screen is filled from the right, so what is cut there comes first
    neg r28
    add r28, HIDDEN
    sub r28, VISIBLE
5:  add r24, r22
    adc r25, r1

    clr r29                         ; Z += (frame * pages * width + skipped) * (2 if masked else 1)
    mul PAGES, HIDDEN
    movw r26, r0
    mul r26, r16
    add r28, r0
    adc r29, r1
    mul r27, r16
    add r29, r0
    sub HIDDEN, VISIBLE
    mov STYLE, r14
    andi STYLE, (1 << MASKED) - 1
    tst EDGE
    brne 6f
    ori STYLE, 1 << MASKED
    lsl r28
    rol r29
6:  add r30, r28
    adc r31, r29

.Lpage:
    mov COUNT, VISIBLE
    cpi PAGE, 9
    brcc .Lskip_page
    ldi r22, 128
    mul PAGE, r22
    movw r26, r24
    add r26, r0
    adc r27, r1
    movw r28, r26
    cpi PAGE, 1
    brcc 1f
    rjmp .Lgeneral                  ; over the top edge: Y = X, and only the lower byte is stored
1:  subi r28, 128
    sbci r29, 0
    sbrc PAGE, 3
    movw r26, r28                   ; over the bottom edge: X = Y, and the upper byte is stored last
    cpi STYLE, 1 << MASKED | 1 << FLIP_X
    breq .Lmirrored
    cpi STYLE, 1 << MASKED
    brne .Lother
    cpi SHIFT, 1
    breq .Laligned

.Lshifted:                          ; 25 cycles a column
    lpm BLACK, Z+
    lpm MASK, Z+
    blend X, Y
    st X+, LOWER
    st Y+, UPPER
    dec COUNT
    brne .Lshifted

.Lnext_page:
    mov COUNT, HIDDEN
.Lskip:
    clr r1
    add r30, COUNT
    adc r31, r1
    sbrc STYLE, MASKED              ; if not, carry is clear
    add r30, COUNT
    adc r31, r1
    inc PAGE
    sbrc STYLE, FLIP_Y
    subi PAGE, 2
    dec PAGES
    brne .Lpage
.Ldone:
    .irp register, r29, r28, r17, r16, r15, r14, r13
    pop \register
    .endr
    ret

.Lskip_page:
    add COUNT, HIDDEN
    rjmp .Lskip

.Laligned:                          ; 15 cycles a column
    lpm BLACK, Z+
    lpm MASK, Z+
    ld UPPER, Y
    or UPPER, MASK
    eor UPPER, BLACK
    st Y+, UPPER
    dec COUNT
    brne .Laligned
    rjmp .Lnext_page

.Lmirrored:                         ; 25 cycles a column
    lpm BLACK, Z+
    lpm MASK, Z+
    blend -X, -Y
    st X, LOWER
    st Y, UPPER
    dec COUNT
    brne .Lmirrored
    rjmp .Lnext_page

.Lother:
    mov r22, EDGE                   ; opaque, in whole pages, and plain?
    com r22
    or r22, STYLE
    brne .Lgeneral
    cpi SHIFT, 1
    breq .Lcopy
.Lopaque:                           ; 23 cycles a column
    lpm BLACK, Z+
    ldi MASK, 0xFF
    blend X, Y
    st X+, LOWER
    st Y+, UPPER
    dec COUNT
    brne .Lopaque
    rjmp .Lnext_page

.Lcopy:                             ; 9 cycles a column
    lpm BLACK, Z+
    com BLACK
    st Y+, BLACK
    dec COUNT
    brne .Lcopy
    rjmp .Lnext_page

.Lgeneral:
    lpm BLACK, Z+
    ldi MASK, 0xFF
    cpi PAGES, 1
    brne 1f
    mov MASK, EDGE
1:  sbrc STYLE, MASKED
    lpm MASK, Z+
    sbrc STYLE, INVERT
    eor BLACK, MASK
    sbrs STYLE, FLIP_Y
    rjmp 2f
    mov r0, BLACK                   ; passing the bits through carry reverses each into the other's register
    mov BLACK, MASK
    lsl BLACK
    .rept 8
    ror r0
    rol BLACK
    .endr
    mov MASK, r0
2:  sbrs STYLE, FLIP_X
    rjmp 3f
    sbiw r26, 1
    sbiw r28, 1
3:  blend X, Y
    st X, LOWER
    tst PAGE
    breq 4f
    st Y, UPPER
4:  sbrc STYLE, FLIP_X
    rjmp 5f
    adiw r26, 1
    adiw r28, 1
5:  dec COUNT
    brne .Lgeneral
    rjmp .Lnext_page
end draw_sprite
