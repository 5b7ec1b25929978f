/* Runs of instructions that share one handler, and so one dispatch. A run may go on past a branch or a skip,
 * and through a jump or a call. These saved the most dispatches in traces of community games and the bundled
 * carts. Any list is correct: this one only sets the speed, and the time that the interpreter takes to
 * compile. */
#pragma once

/* clang-format off */
#ifndef SEQUENCES
#define SEQUENCES(X)                                                                                         \
    X(ADC, ADC) X(ADC, ADC, ADC, ADC, ADC, ADC, ADC) X(ADC, ADC, ADC, ADC, DEC, BRNE)                        \
    X(ADC, ADC, ADC, CP, CPC, BRCS, SUB, SBC) X(ADC, ADC, CP, CPC, BRCS)                                     \
    X(ADC, ADC, CP, CPC, CPC, CPC, BRCS) X(ADC, ADC, DEC, BRNE) X(ADC, BRCC) X(ADC, COM, RET) X(ADD, ADC)    \
    X(ADD, ADC, ADC, ADC, DEC, BRNE, RET) X(ADD, ADC, ADC, ADC, DEC, BRPL)                                   \
    X(ADD, ADC, ADC, ADC, MOVW, MOVW, LDI) X(ADD, ADC, ADD, ADC) X(ADD, ADC, CPSE, RJMP)                     \
    X(ADD, ADC, DEC, BRNE) X(ADD, ADC, DEC, BRPL) X(ADD, ADC, LPM) X(ADD, ADC, RJMP, DEC, BRMI) X(ADD, BRCC) \
    X(ADD, BRCS) X(ADD, BRNE) X(ADD, DEC, BRPL) X(ADD, DEC, BRPL, AND, BREQ, LDD, OR) X(ADD, SBC)            \
    X(ADD, STS, LDS, LDS, ADC, STS) X(ADIW, LDD, SBIW) X(ADIW, MOVW, CPI, CPC, BRLT) X(ADIW, RJMP)           \
    X(ADIW, RJMP, CP, CPC, BRGE) X(ADIW, RJMP, CP, CPC, BRLT) X(ADIW, STD, SBIW) X(AND, AND)                 \
    X(AND, AND, OR, BREQ) X(AND, BREQ) X(AND, BRNE) X(AND, EOR) X(ANDI, ANDI) X(ANDI, EOR)                   \
    X(ANDI, EOR, ADD, ANDI, ADD, ADC, LPM) X(ANDI, MUL, MOVW, EOR, ADD) X(ASR, ROR) X(ASR, ROR, DEC, BRNE)   \
    X(ASR, ROR, DEC, BRPL) X(BREQ, CPI, BREQ, ROR) X(BREQ, LPM, LPM, RJMP, RJMP) X(BRMI, LDD)                \
    X(CALL, CPI, CPC, BRCC, CPI, CPC, BRCC) X(CALL, OUT_SPDR, NOP) X(CALL, PUSH, PUSH)                       \
    X(CALL, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH) X(CALL, SUB, SUB, LDI, RJMP) X(COM, AND) X(COM, ANDI)        \
    X(COM, COM) X(COM, COM, STD, STD) X(COM, LDD, AND) X(COM, LDD, AND, STD, RET) X(CP, BRCC) X(CP, BRCS)    \
    X(CP, BRCS, CP, CPC, BRCC, LSR, ROR, LSR) X(CP, BREQ) X(CP, BRLT) X(CP, BRNE) X(CP, CPC, BRCC)           \
    X(CP, CPC, BRCS) X(CP, CPC, BREQ) X(CP, CPC, BRGE) X(CP, CPC, BRGE, MOV, MOVW, MOVW)                     \
    X(CP, CPC, BRGE, MOV, MOVW, MOVW, LDI, LDI) X(CP, CPC, BRLT) X(CP, CPC, BRNE) X(CP, CPC, CPC, CPC)       \
    X(CP, CPC, CPC, CPC, BREQ, CALL) X(CPC, CPC) X(CPI, BRCC) X(CPI, BRCS) X(CPI, BREQ) X(CPI, BRGE)         \
    X(CPI, BRNE) X(CPI, CPC) X(CPI, CPC, BRCC) X(CPI, CPC, BRCS) X(CPI, CPC, BREQ) X(CPI, CPC, BRLT)         \
    X(CPI, CPC, BRNE) X(CPSE, RJMP) X(DEC, BREQ) X(DEC, BREQ, ADD, ADC, LPM) X(DEC, BRMI) X(DEC, BRNE)       \
    X(EOR, ADD, ADC) X(EOR, EOR) X(EOR, INC) X(EOR, LDD, INC, STD) X(INC, RJMP) X(IN_SP, IN_SP)              \
    X(IN_SPDR, RET) X(IN_SREG, CLI) X(IN_SREG, CLI, LDS, LDS, LDS, LDS, IN_TCNT0, SBIS_TIFR0)                \
    X(IN_SREG, CLI, LDS, LDS, LDS, LDS, OUT_SREG) X(JMP, PUSH, PUSH, IN_SREG, PUSH, EOR) X(LDD, ADD)         \
    X(LDD, AND) X(LDD, AND, BREQ) X(LDD, CP, BRCC) X(LDD, CPI, BRNE) X(LDD, CPSE, OR, ADD, BREQ, RJMP)       \
    X(LDD, CPSE, RJMP) X(LDD, LDD) X(LDD, LDD, ADD, ADC) X(LDD, LDD, ADIW, STD, STD) X(LDD, LDD, LDD)        \
    X(LDD, LDD, OR, OR, MUL, EOR, EOR, ST_INC) X(LDD, LDD, STD) X(LDD, LDD, SUBI, SBCI, STD, STD)            \
    X(LDD, LDI) X(LDD, LD_INC, MUL, MOV, LDD, MUL, EOR, OR) X(LDD, MOVW, MOVW) X(LDD, OR) X(LDD, OR, STD)    \
    X(LDD, OR, ST_INC) X(LDD, ORI, BREQ) X(LDD, OUT_SPDR, CPSE, MOV, SBIW, SBRC, RJMP)                       \
    X(LDD, OUT_SPDR, ST_INC, CP, CPC) X(LDD, RJMP, CPSE, RJMP, LDD) X(LDD, RJMP, DEC, BRPL)                  \
    X(LDD, SBRS, OR, SBRS, EOR) X(LDD, STD) X(LDI, ADD) X(LDI, ADD, ADC) X(LDI, CP, CPC, BRCC)               \
    X(LDI, CP, CPC, BRNE) X(LDI, CPC) X(LDI, CPC, BRNE) X(LDI, CPI, CPC, BRNE) X(LDI, CPSE, RJMP)            \
    X(LDI, DEC, BRNE, NOP, SUBI, RJMP) X(LDI, EOR) X(LDI, LDI) X(LDI, LDI, LDI) X(LDI, LDI, LDI, MUL, MOVW)  \
    X(LDI, LDI, RJMP, DEC, BRPL) X(LDI, LDI, SBRC, LDI, SBRC, ADD, SBRC, SWAP) X(LDI, MOV) X(LDI, MOV, MOV)  \
    X(LDI, MOVW) X(LDI, MOVW, MOV, RJMP, DEC, BRPL) X(LDI, MOVW, MOVW) X(LDI, MUL) X(LDI, MUL, MOVW)         \
    X(LDI, OR, OR, OR, BREQ, RJMP) X(LDI, RJMP) X(LDI, SUB, SBC) X(LDI, SUB, SBC, LDD, RJMP)                 \
    X(LDI, SUB, SBC, LDI, CP, CPC, BRNE) X(LDI, SUB, SBC, RJMP) X(LDI, SUB, SBC, RJMP, MOV, SUB, CP, BRCC)   \
    X(LDS, AND, BREQ) X(LDS, LDS) X(LDS, LDS, LDS, LDS) X(LDS, LDS, MOVW, SUB, SBC, SBRC, RJMP)              \
    X(LD_INC, CALL, OUT_SPDR, NOP) X(LD_INC, LDD) X(LD_INC, LDD, SBIW) X(LD_INC, LD_INC)                     \
    X(LPM, AND, CP, ROR, ADD, ADC, ADC) X(LPM, LDI) X(LPM, RJMP, RJMP) X(LPM_INC, LPM_INC)                   \
    X(LPM_INC, MUL, MOVW, EOR) X(LSR, DEC) X(LSR, DEC, LDD, LDD, ADD, ADC, CPSE, RJMP)                       \
    X(LSR, LDD, SUBI, STD) X(LSR, LSR) X(LSR, MOV, EOR, ROR, ROR, ADD, ADC) X(LSR, ROR)                      \
    X(LSR, ROR, RJMP, DEC, BRMI) X(LSR, ROR, ROR, ROR) X(LSR, SUBI) X(MOV, ADD) X(MOV, ADD, MOV, MOVW, LDI)  \
    X(MOV, ADD, SBC) X(MOV, AND, BREQ) X(MOV, AND, BRNE, SUB, SBC, BRPL) X(MOV, ANDI) X(MOV, CALL)           \
    X(MOV, CPSE, RJMP) X(MOV, EOR) X(MOV, EOR, MOV, EOR) X(MOV, LDD) X(MOV, LDI) X(MOV, LSR, LSR, LSR)       \
    X(MOV, LSR, LSR, LSR, LDI, ANDI, EOR) X(MOV, MOV) X(MOV, MOV, ADD, SBC) X(MOV, MOV, MOV)                 \
    X(MOV, MOV, MOVW) X(MOV, MOVW) X(MOV, MOVW, MOVW) X(MOV, OR) X(MOV, RJMP) X(MOV, RJMP, DEC, BRPL)        \
    X(MOV, SUB) X(MOV, SUB, CP, BRCC) X(MOVW, ADD, ADC) X(MOVW, ADD, ADC, LDI, LDI, RJMP, DEC, BRPL)         \
    X(MOVW, ADD, ADC, LPM) X(MOVW, ADIW) X(MOVW, CPI, CPC, BRLT) X(MOVW, EOR) X(MOVW, LDD) X(MOVW, LDD, AND) \
    X(MOVW, LDI) X(MOVW, LDI, CP, CPC, BRLT) X(MOVW, LD_INC, MOVW) X(MOVW, LPM) X(MOVW, MOV)                 \
    X(MOVW, MOV, SUB, CP, BRCC) X(MOVW, MOVW) X(MOVW, MOVW, ADD, ADC, ADC, ADC, LDI) X(MOVW, MOVW, SUB, SBC) \
    X(MOVW, SBIW) X(MOVW, STD) X(MOVW, SUB, SBC) X(MOVW, SUBI, SBCI) X(MUL, ADD) X(MUL, ADD, ADC)            \
    X(MUL, ADD, ADC, ADC) X(MUL, ADD, EOR) X(MUL, MOV) X(MUL, MOVW) X(MUL, MOVW, MUL, ADD, EOR, STD, STD)    \
    X(MUL, MOVW, MUL, ADD, MUL, ADD, EOR) X(NOP, LDD, OUT_SPDR, ST_INC, COM, LDI) X(NOP, NOP)                \
    X(NOP, NOP, NOP, NOP) X(OR, BREQ) X(OR, BRNE) X(OR, OR) X(OR, STD) X(OR, STD, AND, BREQ)                 \
    X(OR, STD, SUBI, SBCI, SUBI, BRNE) X(OR, ST_INC) X(OUT_SPDR, CP, CPC, BRNE)                              \
    X(OUT_SPDR, LDI, CPI, CPC, BRNE) X(OUT_SPDR, MUL, MUL, MUL, SUBI, SBCI, CP)                              \
    X(OUT_SPH, OUT_SREG, OUT_SPL) X(OUT_SREG, MOV, MOV, MOV, EOR) X(POP, OUT_SREG, POP, POP) X(POP, POP)     \
    X(POP, POP, POP, POP, POP, POP) X(POP, POP, POP, RET) X(POP, POP, RET) X(POP, RET)                       \
    X(PUSH, MOVW, LPM, ADIW, LPM) X(PUSH, PUSH) X(PUSH, PUSH, PUSH, PUSH)                                    \
    X(PUSH, PUSH, PUSH, PUSH, PUSH, PUSH) X(RCALL, ADD) X(RCALL, MOVW, ADD, ADC, LD_INC, LDD, EOR)           \
    X(RJMP, DEC, BRPL) X(RJMP, MOVW) X(RJMP, STD) X(RJMP, STD, RET) X(RJMP, SUBI) X(RJMP, SUBI, BRCS)        \
    X(RJMP, SUBI, SBCI) X(ROR, ROR) X(SBC, SBC) X(SBC, SBC, CPI, SBCI, CPC, CPC, BRCS) X(SBIW, BREQ)         \
    X(SBIW, BRNE) X(SBIW, SBRC, RJMP, ST_INC, BRNE) X(SBRC, DEC) X(SBRC, LDI, SBRC, ADD, SBRC, SWAP)         \
    X(SBRC, OR) X(SBRC, RCALL) X(SBRC, RJMP) X(SBRC, RJMP, CPI, LDI, CPC, BRNE)                              \
    X(SBRC, RJMP, MOV, RJMP, CPSE, RJMP, CPSE, RJMP) X(SBRS, RJMP) X(STD, EOR) X(STD, LDD, LDD, ADC)         \
    X(STD, LDD, LDD, EOR, SBRS, RJMP, COM, NEG) X(STD, RET) X(STD, STD) X(STD, STD, MOVW)                    \
    X(STD, SUBI, SBCI, RJMP) X(STS, STS) X(STS, STS, STS, STS) X(ST_INC, DEC, BRNE) X(ST_INC, ST_INC)        \
    X(ST_INC, ST_INC, ST_INC, ST_INC) X(ST_INC, ST_INC, ST_INC, ST_INC, INC, BRNE)                           \
    X(ST_INC, SUBI, SBCI, BRCC) X(SUB, CP, BRCC) X(SUB, SBC) X(SUB, SBC, SBC, SBC, LDS) X(SUBI, BRNE)        \
    X(SUBI, SBC) X(SUBI, SBCI) X(SUBI, SBCI, AND, BREQ, LDD, OR) X(SUBI, SBCI, CPI, CPC, BRNE)               \
    X(SUBI, SBCI, LDD, OR, SBRS, EOR, STD, RET) X(SUBI, SBCI, LDD, SBRS, RJMP, OR) X(SUBI, SBCI, RJMP)
#endif
/* clang-format on */
