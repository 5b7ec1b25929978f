/* The SSD1306 OLED, on SPI at 8 MHz. */
#include "function.inc"
#include "registers.h"

    .section .progmem.data.display_commands, "a", @progbits
    .type display_commands, @object
display_commands:
    .byte 0xD5, 0xF0                ; the fastest refresh
    .byte 0x8D, 0x14                ; charge pump on
    .byte 0xA1, 0xC8                ; column 0 of page 0 at the top left
    .byte 0x81, 0xCF                ; contrast
    .byte 0xD9, 0xF1                ; precharge
    .byte 0x20, 0x00                ; horizontal addressing
    .byte 0xAF                      ; on
display_commands_end:
end display_commands

function display_start
    ldi r30, lo8(display_commands)
    ldi r31, hi8(display_commands)
1:  lpm r0, Z+
    out IO(SPDR), r0
2:  in r0, IO(SPSR)
    sbrs r0, SPIF
    rjmp 2b
    cpi r30, lo8(display_commands_end)
    brne 1b
    sbi IO(PORTD), OLED_DC          ; only pixels from here on
    ret
end display_start

/* void display_send(uint8_t buffer[1024]): sends the buffer and leaves it black.
 *
 * Bytes go out unpolled, 18 cycles apart: one cycle sooner and the write would be lost. The last byte
 * is still on its way at the return. */
function display_send
    movw r30, r24
    subi r25, -4
1:  ld r0, Z                        ; 2
    out IO(SPDR), r0                ; 1
    st Z+, r1                       ; 2
    cp r30, r24                     ; 1
    cpc r31, r25                    ; 1
    breq 3f                         ; 1
    lpm                             ; 3, to pass the time
    lpm                             ; 3
    rjmp 2f                         ; 2
2:  rjmp 1b                         ; 2
3:  ret
end display_send
