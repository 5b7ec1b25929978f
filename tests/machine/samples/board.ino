// Reports over Serial what the Arduino core sees of the board, then plays a tone.
#include <EEPROM.h>

const uint8_t SPEAKER = 5, FLOATING = A4, BUTTON_A = 7;
const int STARTS_AT = 100, TEXT_AT = 200;

void report(const char *name, unsigned long value) {
    Serial.print(name);
    Serial.print('=');
    Serial.println(value);
}

void setup() {
    pinMode(BUTTON_A, INPUT_PULLUP);
    Serial.begin(9600);
    while (!Serial) {
    }

    report("first noise", analogRead(FLOATING));
    unsigned long start = micros();
    int noise = analogRead(FLOATING);
    report("conversion us", micros() - start);
    report("second noise", noise);

    uint8_t starts = EEPROM.read(STARTS_AT) + 1;
    report("earlier starts", starts);
    start = millis();
    EEPROM.write(STARTS_AT, starts);
    EEPROM.put(TEXT_AT, "ten bytes");
    eeprom_busy_wait();
    report("eeprom ms", millis() - start);

    start = micros();
    delay(250);
    report("delay us", micros() - start);
}

void loop() {
    if (digitalRead(BUTTON_A) == LOW) {
        report("pressed ms", millis());
        tone(SPEAKER, 440, 1500);
        delay(2000);
    }
}
