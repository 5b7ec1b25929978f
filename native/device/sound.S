/* Steps through melodies once a tick, in an interrupt, so that slow frames do not bend the rhythm.
 * Timer3 toggles the speaker's pin by itself. arduboy_sim/sdk/board.py does the same in host mode.
 *
 * A melody is in flash. Each note is its ticks (a byte), then Timer3's top for its pitch (a word; 0 is a
 * rest), and a zero ends it. There are two voices: an effect, and the looping music that it covers. */
#include "function.inc"
#include "registers.h"

/* A voice */
#define TICKS 0 /* of this note, still to play */
#define TOP 1
#define NEXT 3 /* the address of the next note, or 0 */
#define VOICE_SIZE 5
/* The music is followed by the effect, and then by the address of the music's first note. */
#define EFFECT VOICE_SIZE
#define MUSIC_START (2 * VOICE_SIZE)

    .section .bss.voices, "aw", @nobits
    .type voices, @object
voices:
    .skip MUSIC_START + 2
end voices

/* void sound_start(void) */
function sound_start
    ldi r24, BIT(OCIE1A) | BIT(OCIE1B)
    sts TIMSK1, r24
    ret
end sound_start

/* void tone_start(uint16_t top, uint8_t ticks) */
function tone_start
    cli
    sts voices + EFFECT + TICKS, r22
    sts voices + EFFECT + TOP, r24
    sts voices + EFFECT + TOP + 1, r25
    sts voices + EFFECT + NEXT, r1
    sts voices + EFFECT + NEXT + 1, r1
    sei
    ret
end tone_start

/* void effect_start(const uint8_t *melody) */
function effect_start
    cli
    sts voices + EFFECT + TICKS, r1
    sts voices + EFFECT + NEXT, r24
    sts voices + EFFECT + NEXT + 1, r25
    sei
    ret
end effect_start

/* void music_start(const uint8_t *melody) */
function music_start
    ldi r30, lo8(voices)
    ldi r31, hi8(voices)
    cli
    std Z+TICKS, r1
    std Z+NEXT, r1
    std Z+NEXT+1, r1
    std Z+MUSIC_START, r24
    std Z+MUSIC_START+1, r25
    sei
    ret
end music_start

function sound_interrupt
    push r24
    in r24, IO(SREG)
    .irp register, r24, r25, r26, r27, r28, r29, r30, r31
    push \register
    .endr

    ldi r28, lo8(voices)
    ldi r29, hi8(voices)
    rcall advance_voice
    brcc 1f
    ldd r24, Y+MUSIC_START
    std Y+NEXT, r24
    ldd r24, Y+MUSIC_START+1
    std Y+NEXT+1, r24
    rcall advance_voice
1:  movw r26, r24
    adiw r28, EFFECT
    rcall advance_voice
    brcc 2f
    movw r24, r26

2:  ldi r28, lo8(TCCR3A)
    clr r29
    ldd r26, Y+OCR3AL-TCCR3A
    ldd r27, Y+OCR3AH-TCCR3A
    cp r24, r26
    cpc r25, r27
    breq 4f
    std Y+OCR3AH-TCCR3A, r25
    std Y+OCR3AL-TCCR3A, r24
    std Y+TCNT3H-TCCR3A, r29        ; a count already past the new top would run on for 33 ms
    std Y+TCNT3L-TCCR3A, r29
    or r24, r25
    breq 3f
    ldi r24, BIT(COM3A0)
    ldi r25, CTC_AT_2_MHZ
3:  st Y, r24                       ; or, for silence, zero in both
    std Y+TCCR3B-TCCR3A, r25

4:  .irp register, r31, r30, r29, r28, r27, r26, r25, r24
    pop \register
    .endr
    out IO(SREG), r24
    pop r24
    reti
end sound_interrupt

/* Moves the voice at Y on by a tick, and returns its top in r25:r24. Sets carry, and returns 0, if it has
 * ended. Spoils Z. */
    .type advance_voice, @function
advance_voice:
    ldd r24, Y+TICKS
    subi r24, 1
    brcc 1f
    ldd r30, Y+NEXT
    ldd r31, Y+NEXT+1
    sbiw r30, 0
    breq 2f
    lpm r24, Z+
    subi r24, 1
    brcs 2f
    lpm r25, Z+
    std Y+TOP, r25
    lpm r25, Z+
    std Y+TOP+1, r25
    std Y+NEXT, r30
    std Y+NEXT+1, r31
1:  std Y+TICKS, r24
    ldd r24, Y+TOP
    ldd r25, Y+TOP+1
    ret
2:  clr r24
    clr r25
    sec
    ret
end advance_voice
