/* Follows calls and returns with a shadow stack. A return ends every call made from deeper in the stack, so
 * longjmp and jumps by push-and-return do not confuse it. */
#include "cpu/interpreter.h"
#include "machine.h"

#include <stdlib.h>

bool profiler_start(Machine *m) {
    free(m->profiler);
    m->profiler = calloc(1, sizeof *m->profiler);
    if (m->profiler)
        m->profiler->node_count = 1;
    return m->profiler;
}

void profiler_unwind(Profiler *profiler) {
    profiler->current = profiler->depth = 0;
}

static void enter(Profiler *profiler, uint16_t target, uint16_t sp) {
    CallNode *nodes = profiler->nodes, *caller = &nodes[profiler->current];
    unsigned child = caller->first_child;
    while (child && nodes[child].target != target)
        child = nodes[child].next_sibling;
    if (profiler->depth == PROFILER_DEPTH || (!child && profiler->node_count == PROFILER_NODES))
        return;
    if (!child) {
        child = profiler->node_count++;
        nodes[child] =
            (CallNode){.target = target, .parent = profiler->current, .next_sibling = caller->first_child};
        caller->first_child = child;
    }
    nodes[child].calls++;
    profiler->current = child;
    profiler->entry_sp[profiler->depth++] = sp;
}

static void leave(Profiler *profiler, uint16_t sp) {
    while (profiler->depth && profiler->entry_sp[profiler->depth - 1] < sp) {
        profiler->depth--;
        profiler->current = profiler->nodes[profiler->current].parent;
    }
}

static void charge(Profiler *profiler, unsigned pc, uint64_t cycles) {
    profiler->cycles_at[pc] += cycles;
    profiler->nodes[profiler->current].cycles += cycles;
}

void profiler_step(Machine *m) {
    unsigned pc = m->cpu.pc;
    uint64_t start = m->cycle;
    interpret(m, start + 1);
    charge(m->profiler, pc, m->cycle - start);
    const Op *op = &m->ops[pc];
    bool makes_room = op->kind == OP_RCALL && op->k == 1; /* compilers push two bytes with `rcall .+0` */
    if ((op->kind == OP_CALL || op->kind == OP_RCALL || op->kind == OP_ICALL) && !makes_room)
        enter(m->profiler, m->cpu.pc, m->cpu.sp);
    else if (op->kind == OP_RET || op->kind == OP_RETI)
        leave(m->profiler, m->cpu.sp);
}

void profiler_interrupt(Machine *m, unsigned cycles, bool at_vector) {
    const Op *op = &m->ops[m->cpu.pc];
    if (at_vector)
        enter(m->profiler, m->cpu.pc + (op->kind == OP_JMP || op->kind == OP_RJMP ? op->k : 0), m->cpu.sp);
    charge(m->profiler, m->cpu.pc, cycles);
}
