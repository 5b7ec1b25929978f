/* The Arduboy FX's W25Q128 flash chip. Its select line may be PD1, PD2 (the dev kit) or PE2 (the Mini).
 * Not modelled: write protection, the security registers, and suspending an erase. */
#pragma once

#include "../base.h"

enum { FX_SIZE = 1 << 24, FX_PAGE = 256, FX_SECTOR = 4096, FX_SECTORS = FX_SIZE / FX_SECTOR };

/* What is lost with the power. */
typedef struct {
    uint8_t high_pins;      /* a bit for each select line that is high */
    uint8_t selecting_pins; /* and for each that has been driven low since */
    uint8_t command;
    uint8_t position; /* bytes since it was selected; stops counting past the longest header */
    uint32_t address;
    bool write_enabled, powered_down;
    uint64_t busy_until;
    uint8_t page[FX_PAGE]; /* waits to be programmed */
} FxBus;

typedef struct {
    FxBus bus;
    uint64_t writes;
    bool loaded;                  /* with the firmware's own data or save area */
    bool read_blank;              /* the game has read a sector that nothing was ever put in */
    bool changed[FX_SECTORS];     /* since the firmware's own data was loaded */
    uint8_t *sectors[FX_SECTORS]; /* NULL while erased */
} Fx;

void fx_power_on(Fx *fx);
void fx_free(Fx *fx);

/* A sector's bytes, made on first use. NULL when out of memory. */
uint8_t *fx_sector(Fx *fx, unsigned index);

void fx_reset_pins(Machine *m);

/* Whether a read has had its address. */
bool fx_ignores_input(const Fx *fx);

/* Whether each further byte will do nothing but read the next address. */
bool fx_streaming(const Fx *fx);

/* A port register has changed. */
void fx_watch_pins(Machine *m);
uint8_t fx_exchange(Machine *m, uint8_t byte, uint64_t cycle);
