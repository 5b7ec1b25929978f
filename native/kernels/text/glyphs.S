/* The chip's versions of the functions in glyphs.c, in well under half the flash that the C would take. */
#include "function.inc"

#define FIRST_GLYPH 32

/* The colour is in the two lowest bits of STYLE, where the drawing functions look for it. */
#define STYLE r14
#define CENTER_BIT 2
#define ALIGN_BITS 0x0C

.macro scale_of register
    mov \register, STYLE
    swap \register
    andi \register, 0x0F
.endm

/* draw_text(screen r24, x r22, y r20, text r18, font r16, style r14) */
function draw_text
    .irp register, r10, r11, r12, r13
    push \register
    .endr
1:  movw r30, r18
2:  movw r12, r30
    call read_character
    cpi r26, FIRST_GLYPH
    brcc 2b
    sub r12, r18
    sbc r13, r19
    movw r10, r12
    .irp register, r26, r30, r31, r22, r23
    push \register
    .endr
    call draw_glyphs
    movw r30, r16
    adiw r30, 1
    lpm r0, Z                       ; the line height
    scale_of r18
    mul r0, r18
    add r20, r0
    adc r21, r1
    clr r1
    .irp register, r23, r22, r19, r18, r26
    pop \register
    .endr
    tst r26
    brne 1b
    .irp register, r13, r12, r11, r10
    pop \register
    .endr
    ret
end draw_text

/* draw_glyphs(screen r24, x r22, y r20, text r18, font r16, style r14, length r12, count r10)
 * Returns with the screen and y where they were. x is kept in Y. */
#define COLUMNS r2 /* and r3: the font's */
#define SCALE r4
#define LEFT r5   /* columns of this glyph */
#define COLUMN r6 /* and r7: the address of the next one */
#define TEXT r8   /* and r9 */
#define TOP r12   /* and r13 */
#define WIDTH r15
function draw_glyphs
    .irp register, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, r13, r15, r16, r17, r28, r29
    push \register
    .endr
    movw TEXT, r18
    movw r28, r22
    scale_of r18
    mov SCALE, r18
    movw r30, r16
    lpm WIDTH, Z+                   ; the advance, for now
    adiw r30, 1
    lpm COLUMNS, Z+
    lpm r3, Z

    mov r18, STYLE
    andi r18, ALIGN_BITS
    breq 2f
    mul r12, WIDTH                  ; Z = (length * advance - 1) * scale
    movw r26, r0
    mul r13, WIDTH
    add r27, r0
    sbiw r26, 1
    mul r26, SCALE
    movw r30, r0
    mul r27, SCALE
    add r31, r0
    clr r1
    sbrs STYLE, CENTER_BIT
    rjmp 1f
    lsr r31
    ror r30
1:  sub r28, r30
    sbc r29, r31
2:  movw TOP, r20
    dec WIDTH
    rjmp .Lnext_glyph

.Lglyph:
    movw r30, TEXT
    rcall read_character
    movw TEXT, r30
    subi r26, FIRST_GLYPH
    mul r26, WIDTH
    movw COLUMN, COLUMNS
    add COLUMN, r0
    adc r7, r1
    clr r1
    mov LEFT, WIDTH
.Lcolumn:
    movw r30, COLUMN
    lpm r16, Z+
    movw COLUMN, r30
    ldi r18, 1
    cpse SCALE, r18
    rjmp .Lscaled
    movw r22, r28
    movw r20, TOP
    mov r18, STYLE
    call draw_column
.Lnext_column:
    add r28, SCALE
    adc r29, r1
    dec LEFT
    brne .Lcolumn
    add r28, SCALE
    adc r29, r1
.Lnext_glyph:
    sec
    sbc r10, r1
    sbc r11, r1
    brcc .Lglyph

    movw r20, TOP
    .irp register, r29, r28, r17, r16, r15, r13, r12, r11, r10, r9, r8, r7, r6, r5, r4, r3, r2
    pop \register
    .endr
    ret

.Lscaled:                           ; a square for each pixel
    push TOP
    push r13
3:  lsr r16
    push r16
    brcc 4f
    movw r22, r28
    movw r20, TOP
    mov r18, SCALE
    clr r19
    movw r16, r18
    call fill_rectangle
4:  add TOP, SCALE
    adc r13, r1
    pop r16
    tst r16
    brne 3b
    pop r13
    pop TOP
    rjmp .Lnext_column
end draw_glyphs

/* r26 = text_char(Z++), as in progmem.h */
    .type read_character, @function
read_character:
    sbrc r31, 7
    rjmp 1f
    lpm r26, Z+
    ret
1:  andi r31, 0x7F
    ld r26, Z+
    ori r31, 0x80
    ret
end read_character
