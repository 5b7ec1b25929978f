/* Names every piece of hardware state, so that a snapshot does not depend on how the structs are laid out. */
#pragma once

#include "base.h"

/* `count` unsigned numbers of `width` bytes each, at `offset` in the Machine. None may exceed `max`. */
typedef struct {
    const char *name;
    size_t offset, width, count;
    uint64_t max;
} StateField;

/* NULL past the last. */
const StateField *state_field(size_t index);

/* Rebuilds all that follows from the fields, after they have been written. */
void state_restored(Machine *m);
