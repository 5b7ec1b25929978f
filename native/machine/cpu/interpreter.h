/* The inner loop. */
#pragma once

#include "handlers.h"

/* Runs each instruction that starts before `limit`, or before an event that one of them schedules.
 * Returns false, early, when the CPU has slept, returned from an interrupt or been asked for one, or when the
 * machine must stop. */
bool interpret(Machine *m, uint64_t limit);

Dispatch interpreter_dispatch(Handler handler);
