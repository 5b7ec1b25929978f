/* Runs of instructions that share one handler, and so one dispatch. They are the ones that saved the most
 * dispatches in traces of community games. Any list is correct: this one only sets the speed, and the time
 * that the interpreter takes to compile. */
#pragma once

/* clang-format off */
#ifndef SEQUENCES
#define SEQUENCES(X)                                                                                         \
    X(ADC, ADC, ADC, ADC) X(ADC, ADC, ADC, ADC, DEC, BRNE) X(ADC, ADC, CP, CPC, BRCS) X(ADC, ADC, DEC, BRNE) \
    X(ADC, BRCC) X(ADD, ADC) X(ADD, ADC, ADC) X(ADD, ADC, ADC, ADC) X(ADD, ADC, ADC, ADC, DEC, BRNE)         \
    X(ADD, ADC, ADD, ADC) X(ADD, ADC, CPSE, RJMP) X(ADD, ADC, DEC, BRNE) X(ADD, ADC, DEC, BRPL)              \
    X(ADD, ADC, LPM) X(ADD, ADC, LPM, SUBI, SBCI) X(ADD, ADC, MOVW, ADD, ADC) X(ADD, ADC, MOVW, SUBI, SBCI)  \
    X(ADD, ADC, SUBI, SBCI) X(ADD, DEC, BRPL) X(ADD, DEC, BRPL, AND, BREQ) X(ADD, STS, LDS, LDS, ADC, STS)   \
    X(ADIW, ADC, ADC) X(ADIW, LDD, SBIW) X(ADIW, MOVW, CPI, CPC, BRLT) X(ADIW, RJMP) X(ADIW, STD, STD)       \
    X(AND, AND) X(AND, AND, OR) X(AND, BREQ) X(AND, BREQ, CPI, BRGE) X(AND, BREQ, LDD, OR, RJMP)             \
    X(AND, BRNE) X(AND, LDD, OR, STD) X(ANDI, EOR) X(ANDI, MUL, MOVW, EOR, ADD) X(ASR, ROR)                  \
    X(ASR, ROR, DEC, BRNE) X(ASR, ROR, DEC, BRPL) X(ASR, ROR, ROR, ROR, DEC, BRNE) X(BREQ, CPI, BREQ, ROR)   \
    X(BREQ, RJMP) X(COM, AND, RJMP) X(COM, COM) X(COM, COM, STD, STD) X(COM, LDD, AND)                       \
    X(COM, LDD, AND, STD, RET) X(CP, BRCC) X(CP, BRCC, MOVW, ADD, ADC, LPM) X(CP, BRCS) X(CP, BREQ)          \
    X(CP, BRNE) X(CP, CPC, BRCS) X(CP, CPC, BREQ) X(CP, CPC, BRGE) X(CP, CPC, BRGE, CPI, CPC, BRCC)          \
    X(CP, CPC, BRGE, MOV, MOVW, MOVW) X(CP, CPC, BRLT) X(CP, CPC, BRNE) X(CP, CPC, CPC, CPC)                 \
    X(CP, CPC, CPC, CPC, BRCS) X(CP, CPC, CPC, CPC, BREQ, CALL) X(CP, LDI, CPC, BRNE) X(CPC, CPC)            \
    X(CPC, CPC, BRCS) X(CPI, BRCC) X(CPI, BRCS) X(CPI, BREQ) X(CPI, BRGE) X(CPI, BRNE) X(CPI, CPC, BRCC)     \
    X(CPI, CPC, BRCC, CPI, CPC, BRCC) X(CPI, CPC, BRCS) X(CPI, CPC, BREQ) X(CPI, CPC, BRLT)                  \
    X(CPI, CPC, BRNE) X(CPI, CPC, CPC, CPC, BRCC) X(CPI, LDI, CPC, BRNE) X(CPSE, RJMP) X(DEC, BRNE)          \
    X(DEC, BRPL) X(EOR, EOR) X(EOR, INC) X(IN_SP, IN_SP) X(IN_SPSR, SBRS)                                    \
    X(IN_SREG, CLI, LDS, LDS, LDS, LDS) X(IN_SREG, CLI, OUT_SPH, OUT_SREG, OUT_SPL) X(LDD, AND)              \
    X(LDD, AND, BREQ) X(LDD, AND, OR, STD) X(LDD, COM, AND, OR, ST_INC) X(LDD, CPI, BRNE) X(LDD, CPSE)       \
    X(LDD, LDD) X(LDD, LDD, ADD, ADC) X(LDD, LDD, LDD, LDD) X(LDD, LDD, STD, CALL)                           \
    X(LDD, LDD, SUBI, SBCI, STD, STD) X(LDD, OR) X(LDD, OR, STD) X(LDD, OR, ST_INC) X(LDD, ORI, BREQ)        \
    X(LDD, OUT_SPDR, CPSE) X(LDD, OUT_SPDR, CPSE, MOV) X(LDD, OUT_SPDR, ST_INC) X(LDD, RJMP) X(LDD, STD)     \
    X(LDD, SUBI, STD) X(LDI, ADD, ADC) X(LDI, ADD, CPI, BRCC) X(LDI, ASR, ROR, DEC, BRNE) X(LDI, CP, CPC)    \
    X(LDI, CP, CPC, BRCC) X(LDI, CP, CPC, BRNE) X(LDI, CPC) X(LDI, CPI, CPC, BRNE)                           \
    X(LDI, DEC, BRNE, NOP, SUBI, RJMP) X(LDI, LDI) X(LDI, LDI, CALL) X(LDI, LDI, LDI) X(LDI, LDI, LDI, LDI)  \
    X(LDI, LDI, LDI, MUL) X(LDI, LDI, RJMP) X(LDI, LDI, SBRC) X(LDI, LDI, SBRC, LDI, SBRC)                   \
    X(LDI, LDI, SBRC, LDI, SBRC, ADD) X(LDI, MOV, LDI) X(LDI, MOVW, MOV, RJMP)                               \
    X(LDI, MOVW, MOVW, LDI, LDI, CALL) X(LDI, OR, OR, OR, BREQ, RJMP) X(LDI, RJMP) X(LDI, SUB, SBC)          \
    X(LDI, SUB, SBC, LDD, RJMP) X(LDI, SUB, SBC, LDI, AND, EOR) X(LDI, SUB, SBC, LDI, SUB, SBC)              \
    X(LDI, SUB, SBC, RJMP) X(LDI, SUB, SBC, SUBI, SBCI, RJMP) X(LDS, AND, BREQ) X(LDS, LDS)                  \
    X(LDS, LDS, ADD, ADC) X(LDS, LDS, LDS, LDS) X(LD_INC, CALL) X(LD_INC, IN_SPSR, SBRS)                     \
    X(LD_INC, LDD, SBIW) X(LD_INC, LD_INC) X(LD_INC, ST_INC, DEC, BRNE) X(LPM, LDI)                          \
    X(LPM, MUL, MOVW, MUL, ADD, EOR) X(LPM_INC, LPM_INC, AND, BREQ) X(LSR, DEC)                              \
    X(LSR, DEC, LDD, LDD, ADD, ADC) X(LSR, MOV, EOR, ROR, ROR) X(LSR, ROR) X(LSR, ROR, ROR, ROR)             \
    X(LSR, SUBI, ADD, ADC, CPSE, RJMP) X(MOV, ADD) X(MOV, ADD, MOV, MOVW, LDI, CALL) X(MOV, ADD, SBC)        \
    X(MOV, ANDI) X(MOV, LDD) X(MOV, LDI) X(MOV, LSR, LSR, LSR) X(MOV, LSR, LSR, LSR, LDI) X(MOV, MOV)        \
    X(MOV, MOV, ADD, SBC) X(MOV, MOV, CALL) X(MOV, MOV, MOV) X(MOV, MOV, MOV, MOV) X(MOV, MOVW, MOVW)        \
    X(MOV, RJMP) X(MOV, SUB) X(MOV, SUB, CP, BRCC) X(MOVW, ADD, ADC) X(MOVW, ADD, ADC, LPM) X(MOVW, ADIW)    \
    X(MOVW, ANDI, EOR) X(MOVW, ANDI, EOR, ADD, ANDI) X(MOVW, CALL) X(MOVW, CPI, CPC, BRLT) X(MOVW, EOR)      \
    X(MOVW, LDD) X(MOVW, LDD, AND, OR, STD) X(MOVW, LDD, OR, STD) X(MOVW, LDI) X(MOVW, LDI, ADD, ADC)        \
    X(MOVW, LDI, CP, CPC, BRLT) X(MOVW, LPM) X(MOVW, LPM, ADIW, LPM) X(MOVW, MOV)                            \
    X(MOVW, MOV, SUB, CP, BRCC) X(MOVW, MOV, SUB, CP, BRCC, LDD) X(MOVW, MOVW) X(MOVW, MOVW, CALL)           \
    X(MOVW, MOVW, LDI) X(MOVW, RJMP) X(MOVW, SBIW) X(MOVW, SBRS, RJMP) X(MOVW, STD) X(MOVW, SUB, SBC)        \
    X(MOVW, SUBI, SBCI) X(MUL, ADD, ADC, EOR) X(MUL, ADD, MUL, ADD, EOR) X(MUL, MOVW)                        \
    X(MUL, MOVW, ANDI, EOR, ADD, ANDI) X(MUL, MOVW, EOR) X(MUL, MOVW, MUL, ADD, EOR) X(NOP, NOP, NOP)        \
    X(OR, BRNE) X(OR, OR) X(OR, STD, RET) X(OUT_SPDR, CP, CPC, BRNE) X(OUT_SPDR, LDI, CPI, CPC, BRNE)        \
    X(OUT_SPDR, NOP, IN_SPSR, SBRS) X(OUT_SREG, MOV, MOV, MOV, EOR) X(OUT_SREG, POP, POP) X(POP, POP)        \
    X(POP, POP, POP, POP, POP) X(POP, POP, POP, RET) X(POP, POP, RET) X(POP, RET) X(PUSH, PUSH)              \
    X(PUSH, PUSH, IN_SREG, PUSH, EOR) X(PUSH, PUSH, PUSH) X(PUSH, PUSH, PUSH, PUSH, PUSH)                    \
    X(PUSH, PUSH, PUSH, PUSH, PUSH, PUSH) X(SBC, SBC) X(SBIW, SBRC) X(SBIW, SBRC, RJMP) X(SBRC, ADD)         \
    X(SBRC, RJMP) X(SBRC, SWAP) X(SBRS, RJMP) X(STD, RET) X(STD, RJMP) X(STD, SBIW) X(STD, STD)              \
    X(STD, STD, LDD, LDD) X(STD, STD, SBRC) X(STD, STD, STD, CALL) X(STD, SUBI, SBCI, RJMP) X(STS, STS)      \
    X(STS, STS, STS, STS) X(ST_INC, BRNE) X(ST_INC, ST_INC, ST_INC, ST_INC, INC, BRNE)                       \
    X(ST_INC, SUBI, SBCI, BRCC) X(SUB, SBC) X(SUB, SBC, SBC, SBC) X(SUB, SBC, SBC, SBC, CPI, SBCI)           \
    X(SUBI, BRCS) X(SUBI, SBC) X(SUBI, SBCI) X(SUBI, SBCI, ADIW) X(SUBI, SBCI, CPI, CPC, BRNE)               \
    X(SUBI, SBCI, LDD, LDD) X(SUBI, SBCI, LDD, OR, SBRS) X(SUBI, SBCI, LDD, OR, SBRS, EOR)                   \
    X(SUBI, SBCI, LDD, SBRS) X(SUBI, SBCI, LDD, SBRS, RJMP) X(SUBI, SBCI, MOV, SUB, CP, BRCS)                \
    X(SUBI, SBCI, RJMP) X(SUBI, SBCI, SUBI, SBCI, SUBI)
#endif
/* clang-format on */
