/* simavr_screen TICKS: runs a flash image from standard input on simavr, wired to simavr's own SSD1306 with
 * no button held, and writes the display's 1,024 bytes after each sixtieth of a second.
 *
 * simavr's SPI takes 100 us a byte where the chip's takes 1 us, so here it delivers each byte at once. */
#include <simavr/avr_ioport.h>
#include <simavr/parts/ssd1306_virt.h>
#include <simavr/sim_avr.h>
#include <stdio.h>
#include <stdlib.h>

enum { CLOCK_HZ = 16000000, SPSR = 0x4D, SPDR = 0x4E, SPIF = 0x80 };

static ssd1306_t display;

static void do_not_wait(avr_t *avr, avr_cycle_count_t cycles) {
    (void)avr, (void)cycles;
}

static void spi_send(avr_t *avr, avr_io_addr_t address, uint8_t value, void *unused) {
    (void)address, (void)unused;
    avr->data[SPSR] |= SPIF;
    avr_raise_irq(display.irq + IRQ_SSD1306_SPI_BYTE_IN, value);
}

int main(int argc, char **argv) {
    avr_t *avr = avr_make_mcu_by_name("atmega32u4");
    if (argc != 2 || avr_init(avr))
        return 2;
    avr->frequency = CLOCK_HZ;
    avr->sleep = do_not_wait;
    avr->log = LOG_NONE;
    avr->codeend = fread(avr->flash, 1, avr->flashend + 1, stdin);
    avr->io[AVR_DATA_TO_IO(SPDR)].w.c = spi_send;

    ssd1306_wiring_t wiring = {.chip_select = {'D', 6}, .data_instruction = {'D', 4}, .reset = {'D', 7}};
    ssd1306_init(avr, &display, 128, 64);
    ssd1306_connect(&display, &wiring);

    for (int tick = 1; tick <= atoi(argv[1]); tick++) {
        while (avr->cycle < (uint64_t)tick * CLOCK_HZ / 60) {
            int state = avr_run(avr);
            if (state == cpu_Done || state == cpu_Crashed)
                return 1;
        }
        fwrite(display.vram, 1, sizeof display.vram, stderr); /* simavr chatters on standard output */
    }
    return !ssd1306_get_flag(&display, SSD1306_FLAG_DISPLAY_ON);
}
