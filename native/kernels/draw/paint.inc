/* Assembly macros for anything that draws. The screen is 8 pages of 128 bytes; a byte is 8 pixels of one
 * column, with its lowest bit on top. */

/* Paints the pixels `bits` of the register `byte` in a Color: 0 black, 1 white, 2 invert. */
.macro paint byte, bits, color
    sbrs \color, 1
    or \byte, \bits
    sbrs \color, 0
    eor \byte, \bits
.endm

/* bit = 1 << (y & 7), for a register from r16 up */
.macro row_bit bit, y
    ldi \bit, 1
    sbrc \y, 1
    ldi \bit, 4
    sbrc \y, 0
    lsl \bit
    sbrc \y, 2
    swap \bit
.endm

/* Points Z at the byte that holds the pixel (x, y) of the screen at r25:r24. The pixel must be on it. */
.macro locate x, y
    mov r30, \y
    swap r30
    mov r31, r30
    andi r30, 0x80
    andi r31, 3
    or r30, \x
    add r30, r24
    adc r31, r25
.endm
