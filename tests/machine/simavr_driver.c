/* Runs a flash image from standard input on simavr.
 *
 *   simavr_driver state END   runs to the byte address END; writes the data space, SREG and the cycle count
 *   simavr_driver play SECONDS   taps A once a second; prints the CPU seconds that it took
 *
 * simavr's SPI takes 100 us a byte, so for `play` it is replaced with the chip's 17 cycles. No display is
 * attached, which flatters simavr a little. */
#include <simavr/avr_ioport.h>
#include <simavr/sim_avr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CLOCK_HZ = 16000000, SPSR = 0x4D, SPDR = 0x4E, SPIF = 0x80, SPI_CYCLES = 17 };

static void do_not_wait(avr_t *avr, avr_cycle_count_t cycles) {
    (void)avr, (void)cycles;
}

static avr_cycle_count_t spi_done(avr_t *avr, avr_cycle_count_t when, void *unused) {
    (void)when, (void)unused;
    avr->data[SPSR] |= SPIF;
    return 0;
}

static void spi_send(avr_t *avr, avr_io_addr_t address, uint8_t value, void *unused) {
    (void)address, (void)value;
    avr->data[SPSR] &= ~SPIF;
    avr_cycle_timer_register(avr, SPI_CYCLES, spi_done, unused);
}

static void set_pin(avr_t *avr, char port, int pin, int level) {
    avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(port), pin), level);
}

static int run_until(avr_t *avr, avr_cycle_count_t cycle, avr_flashaddr_t end) {
    while (avr->cycle < cycle && avr->pc != end) {
        int state = avr_run(avr);
        if (state == cpu_Done || state == cpu_Crashed)
            return 0;
    }
    return 1;
}

static int play(avr_t *avr, int seconds) {
    avr->io[AVR_DATA_TO_IO(SPDR)].w.c = spi_send;
    avr->run_cycle_limit = CLOCK_HZ / 1000; /* by default it leaves its inner loop after each instruction */
    clock_t start = clock();
    for (int tenth = 0; tenth < 10 * seconds; tenth++) {
        for (int pin = 4; pin < 8; pin++)
            set_pin(avr, 'F', pin, 1);
        set_pin(avr, 'B', 4, 1);
        set_pin(avr, 'E', 6, tenth % 10 != 9);
        if (!run_until(avr, (tenth + 1ull) * CLOCK_HZ / 10, -1))
            return 1;
    }
    printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    return 0;
}

static int write_state(avr_t *avr, avr_flashaddr_t end) {
    if (!run_until(avr, CLOCK_HZ, end))
        return 1;
    uint8_t sreg = 0;
    for (int bit = 0; bit < 8; bit++)
        sreg |= (avr->sreg[bit] != 0) << bit;
    fwrite(avr->data, 1, avr->ramend + 1, stdout);
    printf("%c%llu", sreg, (unsigned long long)avr->cycle);
    return 0;
}

int main(int argc, char **argv) {
    avr_t *avr = avr_make_mcu_by_name("atmega32u4");
    if (argc != 3 || avr_init(avr))
        return 2;
    avr->frequency = CLOCK_HZ;
    avr->sleep = do_not_wait;
    avr->log = LOG_NONE;
    avr->codeend = fread(avr->flash, 1, avr->flashend + 1, stdin);
    return strcmp(argv[1], "play") ? write_state(avr, atoi(argv[2])) : play(avr, atoi(argv[2]));
}
