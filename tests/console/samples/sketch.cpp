// Globals of many types, and a fault when A is pressed.
#include <avr/io.h>
#include <util/delay.h>

struct Base {
    int8_t depth;
};
struct Thing : Base {
    int16_t position[2];
    uint8_t low : 3;
    int8_t middle : 4;
    uint16_t wide : 11;
    float weight;
};

Thing things[2];
enum class Mood : int8_t { Sad = -2, Glad = 1 };
volatile Mood mood = Mood::Sad;
volatile char hero[6] = "Robin";
bool alive = true;
static volatile int32_t debt = -70000;
volatile int16_t total;
namespace Game {
uint16_t score = 500;
}

__attribute__((noinline)) void scribble() { *(volatile uint8_t *)0x2000 = 1; }

int main() {
    PORTE |= _BV(PE6);
    things[1].depth = -3;
    things[1].position[1] = -300;
    things[1].low = 5;
    things[1].middle = -2;
    things[1].wide = 1234;
    things[1].weight = 1.5f;
    for (;;) {
        static volatile uint8_t turns;
        turns++;
        total = things[0].middle + things[0].wide + debt + alive + Game::score;
        if (!(PINE & _BV(PE6)))
            scribble();
        _delay_ms(10);
    }
}
