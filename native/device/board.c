/* The small parts of the board: the RGB LED, the speaker's pins, and noise from an unconnected pin. */
#include <stdbool.h>

#include "registers.h"

#define ADC1_AGAINST_2_56_V 0xC1
#define ADC_CLOCK_500_KHZ 5 /* too fast for accuracy, which suits the purpose */

void led_set(bool red, bool green, bool blue) {
    uint8_t pins = PORTB | LED_PINS;
    if (red)
        pins &= ~BIT(LED_RED);
    if (green)
        pins &= ~BIT(LED_GREEN);
    if (blue)
        pins &= ~BIT(LED_BLUE);
    PORTB = pins;
}

void speaker_connect(bool connected) {
    DDRC = connected ? SPEAKER_PINS : 0;
}

bool speaker_is_connected(void) {
    return DDRC;
}

uint16_t noise_read(void) {
    ADMUX = ADC1_AGAINST_2_56_V;
    ADCSRA = BIT(ADEN) | BIT(ADSC) | ADC_CLOCK_500_KHZ;
    while (ADCSRA & BIT(ADSC)) {
    }
    uint16_t reading = ADC;
    ADCSRA = 0;
    return reading;
}
