/* Charges every awake cycle to an instruction and to a node in the tree of calls. */
#pragma once

#include "base.h"
#include "registers.h"

/* Calls past either limit are charged to their caller. */
enum { PROFILER_NODES = 0x8000, PROFILER_DEPTH = 256 };

typedef struct {
    uint64_t cycles, calls;
    uint16_t target; /* in words */
    uint16_t parent, first_child, next_sibling;
} CallNode;

typedef struct {
    uint64_t cycles_at[FLASH_WORDS];
    CallNode nodes[PROFILER_NODES]; /* the first is the root */
    unsigned node_count, current, depth;
    uint16_t entry_sp[PROFILER_DEPTH];
} Profiler;

/* False when out of memory. */
bool profiler_start(Machine *m);

/* Runs one instruction. */
void profiler_step(Machine *m);

/* The CPU has just spent `cycles` on waking or on reaching a vector. */
void profiler_interrupt(Machine *m, unsigned cycles, bool at_vector);

/* Forgets the calls in progress. */
void profiler_unwind(Profiler *profiler);
