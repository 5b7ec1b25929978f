/* A device sees its select and D/C lines as they are on a byte's last clock. Slave mode, clock polarity and
 * clock phase are not modelled. */
#include "../machine.h"

static bool enabled(const Machine *m) {
    return (m->data[SPCR] & (SPE | MSTR)) == (SPE | MSTR);
}

static unsigned byte_cycles(const Machine *m) {
    static const uint8_t DIVIDERS[] = {4, 16, 64, 128};
    return 8u * DIVIDERS[m->data[SPCR] & SPR_BITS] >> (m->data[SPSR] & SPI2X);
}

static bool oled_listens(const Machine *m) {
    return !(m->data[PORTD] & OLED_CS);
}

static uint8_t in_wire_order(const Machine *m, uint8_t byte) {
    if (!(m->data[SPCR] & DORD))
        return byte;
    unsigned nibbles = (byte & 0x0F) << 4 | byte >> 4, pairs = (nibbles & 0x33) << 2 | (nibbles >> 2 & 0x33);
    return (uint8_t)((pairs & 0x55) << 1 | (pairs >> 1 & 0x55));
}

void spi_reset(Machine *m) {
    m->spi = (Spi){0};
    spi_plan(m);
}

void spi_restored(Machine *m) {
    m->spi.flags_seen &= SPIF | WCOL;
    spi_plan(m);
}

void spi_plan(Machine *m) {
    Spi *spi = &m->spi;
    bool interrupts = m->data[SPCR] & SPIE, pixels = oled_listens(m) && m->data[PORTD] & OLED_DC;
    bool usual = enabled(m) && !interrupts && spi->duration == byte_cycles(m);
    spi->streaming = usual && !(m->data[SPCR] & DORD) && !oled_listens(m) && fx_streaming(&m->fx);
    spi->room = pixels && usual && !m->fx.bus.selecting_pins ? oled_room(&m->oled) : 0;
    uint64_t due = spi->busy && interrupts ? spi_done_at(spi) : NEVER;
    if (pixels && spi->queued > spi->room)
        due = spi->started_at + spi->duration;
    events_schedule(&m->events, EVENT_SPI, due);
    interrupt_request(&m->cpu, VECTOR_SPI, interrupts && m->data[SPSR] & SPIF);
}

static void deliver(Machine *m, uint64_t cycle) {
    Spi *spi = &m->spi;
    uint8_t byte = in_wire_order(m, spi->queue[0]);
    spi->received = m->fx.bus.selecting_pins ? in_wire_order(m, fx_exchange(m, byte, cycle)) : 0;
    if (oled_listens(m) && m->data[PORTD] & OLED_DC)
        oled_write_data(m, &byte, 1, cycle);
    else if (oled_listens(m))
        oled_write_command(&m->oled, byte);
}

void spi_sync(Machine *m, uint64_t cycle) {
    Spi *spi = &m->spi;
    uint64_t arrival = spi->started_at + spi->duration;
    if (spi->queued > 1) {
        if (m->data[SPCR] & DORD)
            for (unsigned i = 0; i < spi->queued - 1u; i++)
                spi->queue[i] = in_wire_order(m, spi->queue[i]);
        oled_write_data(m, spi->queue, spi->queued - 1, spi->started_at);
        spi->queue[0] = spi->queue[spi->queued - 1];
        spi->queued = 1;
        spi->received = 0;
    }
    if (spi->queued && cycle >= arrival) {
        spi->queued = 0;
        deliver(m, arrival);
    } else if (spi->queued && m->oled.drawing && oled_listens(m) && m->data[PORTD] & OLED_DC) {
        m->oled.last_data_at = spi->started_at;
    }
    spi_note_done(spi, &m->data[SPSR], m->cycle);
    m->data[SPDR] = spi->received;
    spi_plan(m);
}

static void clear_seen_flags(Machine *m) {
    m->data[SPSR] &= ~m->spi.flags_seen;
    m->spi.flags_seen = 0;
}

uint8_t spi_read(Machine *m, unsigned address) {
    m->polling.disturbed |= address == SPDR || m->spi.busy || m->data[SPSR] & (SPIF | WCOL);
    if (address == SPSR && !(m->data[SPCR] & SPIE))
        return spi_read_status(&m->spi, &m->data[SPSR], m->cycle);
    spi_sync(m, m->cycle);
    if (address == SPSR)
        return spi_read_status(&m->spi, &m->data[SPSR], m->cycle);
    clear_seen_flags(m);
    interrupt_request(&m->cpu, VECTOR_SPI, m->data[SPCR] & SPIE && m->data[SPSR] & SPIF);
    return m->spi.received;
}

static void send(Machine *m, uint8_t byte) {
    Spi *spi = &m->spi;
    if (spi->queued || spi->busy) {
        clear_seen_flags(m);
        m->data[SPSR] |= WCOL;
        fault_report(m, FAULT_SPI_COLLISION, SPDR);
        return;
    }
    bool lost = spi->duration && m->cycle == spi_done_at(spi);
    bool harmless = m->fx.bus.selecting_pins && !oled_listens(m) && (!byte || fx_ignores_input(&m->fx));
    if (lost && !harmless)
        fault_report(m, FAULT_SPI_COLLISION, SPDR);
    spi_start(spi, &m->data[SPSR], m->cycle, lost ? 0 : byte);
    spi->duration = (uint16_t)byte_cycles(m);
}

void spi_write(Machine *m, unsigned address, uint8_t value) {
    spi_sync(m, m->cycle);
    if (address == SPCR)
        m->data[SPCR] = value;
    else if (address == SPSR)
        m->data[SPSR] = (m->data[SPSR] & ~SPI2X) | (value & SPI2X);
    else if (enabled(m))
        send(m, value);
    spi_plan(m);
}

void spi_acknowledge(Machine *m) {
    m->data[SPSR] &= ~SPIF;
    interrupt_request(&m->cpu, VECTOR_SPI, false);
}
