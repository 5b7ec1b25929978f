/* Runs of instructions that share one handler, and so one dispatch. They are the ones that saved the most
 * dispatches in traces of community games. Any list is correct: this one only sets the speed, and the time
 * that the interpreter takes to compile. `_` fills the unused places. */
#pragma once

enum { LONGEST_SEQUENCE = 6 };

/* clang-format off */
#ifndef SEQUENCES
#define SEQUENCES(X)                                                                                         \
    X(ADC, ADC, ADC, ADC, _, _) X(ADC, ADC, ADC, ADC, DEC, BRNE) X(ADC, ADC, CP, CPC, BRCS, _)               \
    X(ADC, ADC, DEC, BRNE, _, _) X(ADC, BRCC, _, _, _, _) X(ADD, ADC, _, _, _, _) X(ADD, ADC, ADC, _, _, _)  \
    X(ADD, ADC, ADC, ADC, _, _) X(ADD, ADC, ADC, ADC, DEC, BRNE) X(ADD, ADC, ADD, ADC, _, _)                 \
    X(ADD, ADC, CPSE, RJMP, _, _) X(ADD, ADC, DEC, BRNE, _, _) X(ADD, ADC, DEC, BRPL, _, _)                  \
    X(ADD, ADC, LPM, _, _, _) X(ADD, ADC, LPM, SUBI, SBCI, _) X(ADD, ADC, MOVW, ADD, ADC, _)                 \
    X(ADD, ADC, MOVW, SUBI, SBCI, _) X(ADD, ADC, SUBI, SBCI, _, _) X(ADD, DEC, BRPL, _, _, _)                \
    X(ADD, DEC, BRPL, AND, BREQ, _) X(ADD, STS, LDS, LDS, ADC, STS) X(ADIW, ADC, ADC, _, _, _)               \
    X(ADIW, LDD, SBIW, _, _, _) X(ADIW, MOVW, CPI, CPC, BRLT, _) X(ADIW, RJMP, _, _, _, _)                   \
    X(ADIW, STD, STD, _, _, _) X(AND, AND, _, _, _, _) X(AND, AND, OR, _, _, _) X(AND, BREQ, _, _, _, _)     \
    X(AND, BREQ, CPI, BRGE, _, _) X(AND, BREQ, LDD, OR, RJMP, _) X(AND, BRNE, _, _, _, _)                    \
    X(AND, LDD, OR, STD, _, _) X(ANDI, EOR, _, _, _, _) X(ANDI, MUL, MOVW, EOR, ADD, _)                      \
    X(ASR, ROR, _, _, _, _) X(ASR, ROR, DEC, BRNE, _, _) X(ASR, ROR, DEC, BRPL, _, _)                        \
    X(ASR, ROR, ROR, ROR, DEC, BRNE) X(BREQ, CPI, BREQ, ROR, _, _) X(BREQ, RJMP, _, _, _, _)                 \
    X(COM, AND, RJMP, _, _, _) X(COM, COM, _, _, _, _) X(COM, COM, STD, STD, _, _)                           \
    X(COM, LDD, AND, _, _, _) X(COM, LDD, AND, STD, RET, _) X(CP, BRCC, _, _, _, _)                          \
    X(CP, BRCC, MOVW, ADD, ADC, LPM) X(CP, BRCS, _, _, _, _) X(CP, BREQ, _, _, _, _)                         \
    X(CP, BRNE, _, _, _, _) X(CP, CPC, BRCS, _, _, _) X(CP, CPC, BREQ, _, _, _) X(CP, CPC, BRGE, _, _, _)    \
    X(CP, CPC, BRGE, CPI, CPC, BRCC) X(CP, CPC, BRGE, MOV, MOVW, MOVW) X(CP, CPC, BRLT, _, _, _)             \
    X(CP, CPC, BRNE, _, _, _) X(CP, CPC, CPC, CPC, _, _) X(CP, CPC, CPC, CPC, BRCS, _)                       \
    X(CP, CPC, CPC, CPC, BREQ, CALL) X(CP, LDI, CPC, BRNE, _, _) X(CPC, CPC, _, _, _, _)                     \
    X(CPC, CPC, BRCS, _, _, _) X(CPI, BRCC, _, _, _, _) X(CPI, BRCS, _, _, _, _) X(CPI, BREQ, _, _, _, _)    \
    X(CPI, BRGE, _, _, _, _) X(CPI, BRNE, _, _, _, _) X(CPI, CPC, BRCC, _, _, _)                             \
    X(CPI, CPC, BRCC, CPI, CPC, BRCC) X(CPI, CPC, BRCS, _, _, _) X(CPI, CPC, BREQ, _, _, _)                  \
    X(CPI, CPC, BRLT, _, _, _) X(CPI, CPC, BRNE, _, _, _) X(CPI, CPC, CPC, CPC, BRCC, _)                     \
    X(CPI, LDI, CPC, BRNE, _, _) X(CPSE, RJMP, _, _, _, _) X(DEC, BRNE, _, _, _, _)                          \
    X(DEC, BRPL, _, _, _, _) X(EOR, EOR, _, _, _, _) X(EOR, INC, _, _, _, _) X(IN_SP, IN_SP, _, _, _, _)     \
    X(IN_SPSR, SBRS, _, _, _, _) X(IN_SREG, CLI, LDS, LDS, LDS, LDS)                                         \
    X(IN_SREG, CLI, OUT_SPH, OUT_SREG, OUT_SPL, _) X(LDD, AND, _, _, _, _) X(LDD, AND, BREQ, _, _, _)        \
    X(LDD, AND, OR, STD, _, _) X(LDD, COM, AND, OR, ST_INC, _) X(LDD, CPI, BRNE, _, _, _)                    \
    X(LDD, CPSE, _, _, _, _) X(LDD, LDD, _, _, _, _) X(LDD, LDD, ADD, ADC, _, _)                             \
    X(LDD, LDD, LDD, LDD, _, _) X(LDD, LDD, STD, CALL, _, _) X(LDD, LDD, SUBI, SBCI, STD, STD)               \
    X(LDD, OR, _, _, _, _) X(LDD, OR, STD, _, _, _) X(LDD, OR, ST_INC, _, _, _) X(LDD, ORI, BREQ, _, _, _)   \
    X(LDD, OUT_SPDR, CPSE, _, _, _) X(LDD, OUT_SPDR, CPSE, MOV, _, _) X(LDD, OUT_SPDR, ST_INC, _, _, _)      \
    X(LDD, RJMP, _, _, _, _) X(LDD, STD, _, _, _, _) X(LDD, SUBI, STD, _, _, _) X(LDI, ADD, ADC, _, _, _)    \
    X(LDI, ADD, CPI, BRCC, _, _) X(LDI, ASR, ROR, DEC, BRNE, _) X(LDI, CP, CPC, _, _, _)                     \
    X(LDI, CP, CPC, BRCC, _, _) X(LDI, CP, CPC, BRNE, _, _) X(LDI, CPC, _, _, _, _)                          \
    X(LDI, CPI, CPC, BRNE, _, _) X(LDI, DEC, BRNE, NOP, SUBI, RJMP) X(LDI, LDI, _, _, _, _)                  \
    X(LDI, LDI, CALL, _, _, _) X(LDI, LDI, LDI, _, _, _) X(LDI, LDI, LDI, LDI, _, _)                         \
    X(LDI, LDI, LDI, MUL, _, _) X(LDI, LDI, RJMP, _, _, _) X(LDI, LDI, SBRC, _, _, _)                        \
    X(LDI, LDI, SBRC, LDI, SBRC, _) X(LDI, LDI, SBRC, LDI, SBRC, ADD) X(LDI, MOV, LDI, _, _, _)              \
    X(LDI, MOVW, MOV, RJMP, _, _) X(LDI, MOVW, MOVW, LDI, LDI, CALL) X(LDI, OR, OR, OR, BREQ, RJMP)          \
    X(LDI, RJMP, _, _, _, _) X(LDI, SUB, SBC, _, _, _) X(LDI, SUB, SBC, LDD, RJMP, _)                        \
    X(LDI, SUB, SBC, LDI, AND, EOR) X(LDI, SUB, SBC, LDI, SUB, SBC) X(LDI, SUB, SBC, RJMP, _, _)             \
    X(LDI, SUB, SBC, SUBI, SBCI, RJMP) X(LDS, AND, BREQ, _, _, _) X(LDS, LDS, _, _, _, _)                    \
    X(LDS, LDS, ADD, ADC, _, _) X(LDS, LDS, LDS, LDS, _, _) X(LD_INC, CALL, _, _, _, _)                      \
    X(LD_INC, IN_SPSR, SBRS, _, _, _) X(LD_INC, LDD, SBIW, _, _, _) X(LD_INC, LD_INC, _, _, _, _)            \
    X(LD_INC, ST_INC, DEC, BRNE, _, _) X(LPM, LDI, _, _, _, _) X(LPM, MUL, MOVW, MUL, ADD, EOR)              \
    X(LPM_INC, LPM_INC, AND, BREQ, _, _) X(LSR, DEC, _, _, _, _) X(LSR, DEC, LDD, LDD, ADD, ADC)             \
    X(LSR, MOV, EOR, ROR, ROR, _) X(LSR, ROR, _, _, _, _) X(LSR, ROR, ROR, ROR, _, _)                        \
    X(LSR, SUBI, ADD, ADC, CPSE, RJMP) X(MOV, ADD, _, _, _, _) X(MOV, ADD, MOV, MOVW, LDI, CALL)             \
    X(MOV, ADD, SBC, _, _, _) X(MOV, ANDI, _, _, _, _) X(MOV, LDD, _, _, _, _) X(MOV, LDI, _, _, _, _)       \
    X(MOV, LSR, LSR, LSR, _, _) X(MOV, LSR, LSR, LSR, LDI, _) X(MOV, MOV, _, _, _, _)                        \
    X(MOV, MOV, ADD, SBC, _, _) X(MOV, MOV, CALL, _, _, _) X(MOV, MOV, MOV, _, _, _)                         \
    X(MOV, MOV, MOV, MOV, _, _) X(MOV, MOVW, MOVW, _, _, _) X(MOV, RJMP, _, _, _, _)                         \
    X(MOV, SUB, _, _, _, _) X(MOV, SUB, CP, BRCC, _, _) X(MOVW, ADD, ADC, _, _, _)                           \
    X(MOVW, ADD, ADC, LPM, _, _) X(MOVW, ADIW, _, _, _, _) X(MOVW, ANDI, EOR, _, _, _)                       \
    X(MOVW, ANDI, EOR, ADD, ANDI, _) X(MOVW, CALL, _, _, _, _) X(MOVW, CPI, CPC, BRLT, _, _)                 \
    X(MOVW, EOR, _, _, _, _) X(MOVW, LDD, _, _, _, _) X(MOVW, LDD, AND, OR, STD, _)                          \
    X(MOVW, LDD, OR, STD, _, _) X(MOVW, LDI, _, _, _, _) X(MOVW, LDI, ADD, ADC, _, _)                        \
    X(MOVW, LDI, CP, CPC, BRLT, _) X(MOVW, LPM, _, _, _, _) X(MOVW, LPM, ADIW, LPM, _, _)                    \
    X(MOVW, MOV, _, _, _, _) X(MOVW, MOV, SUB, CP, BRCC, _) X(MOVW, MOV, SUB, CP, BRCC, LDD)                 \
    X(MOVW, MOVW, _, _, _, _) X(MOVW, MOVW, CALL, _, _, _) X(MOVW, MOVW, LDI, _, _, _)                       \
    X(MOVW, RJMP, _, _, _, _) X(MOVW, SBIW, _, _, _, _) X(MOVW, SBRS, RJMP, _, _, _)                         \
    X(MOVW, STD, _, _, _, _) X(MOVW, SUB, SBC, _, _, _) X(MOVW, SUBI, SBCI, _, _, _)                         \
    X(MUL, ADD, ADC, EOR, _, _) X(MUL, ADD, MUL, ADD, EOR, _) X(MUL, MOVW, _, _, _, _)                       \
    X(MUL, MOVW, ANDI, EOR, ADD, ANDI) X(MUL, MOVW, EOR, _, _, _) X(MUL, MOVW, MUL, ADD, EOR, _)             \
    X(NOP, NOP, NOP, _, _, _) X(OR, BRNE, _, _, _, _) X(OR, OR, _, _, _, _) X(OR, STD, RET, _, _, _)         \
    X(OUT_SPDR, CP, CPC, BRNE, _, _) X(OUT_SPDR, LDI, CPI, CPC, BRNE, _)                                     \
    X(OUT_SPDR, NOP, IN_SPSR, SBRS, _, _) X(OUT_SREG, MOV, MOV, MOV, EOR, _) X(OUT_SREG, POP, POP, _, _, _)  \
    X(POP, POP, _, _, _, _) X(POP, POP, POP, POP, POP, _) X(POP, POP, POP, RET, _, _)                        \
    X(POP, POP, RET, _, _, _) X(POP, RET, _, _, _, _) X(PUSH, PUSH, _, _, _, _)                              \
    X(PUSH, PUSH, IN_SREG, PUSH, EOR, _) X(PUSH, PUSH, PUSH, _, _, _) X(PUSH, PUSH, PUSH, PUSH, PUSH, _)     \
    X(PUSH, PUSH, PUSH, PUSH, PUSH, PUSH) X(SBC, SBC, _, _, _, _) X(SBIW, SBRC, _, _, _, _)                  \
    X(SBIW, SBRC, RJMP, _, _, _) X(SBRC, ADD, _, _, _, _) X(SBRC, RJMP, _, _, _, _)                          \
    X(SBRC, SWAP, _, _, _, _) X(SBRS, RJMP, _, _, _, _) X(STD, RET, _, _, _, _) X(STD, RJMP, _, _, _, _)     \
    X(STD, SBIW, _, _, _, _) X(STD, STD, _, _, _, _) X(STD, STD, LDD, LDD, _, _) X(STD, STD, SBRC, _, _, _)  \
    X(STD, STD, STD, CALL, _, _) X(STD, SUBI, SBCI, RJMP, _, _) X(STS, STS, _, _, _, _)                      \
    X(STS, STS, STS, STS, _, _) X(ST_INC, BRNE, _, _, _, _) X(ST_INC, ST_INC, ST_INC, ST_INC, INC, BRNE)     \
    X(ST_INC, SUBI, SBCI, BRCC, _, _) X(SUB, SBC, _, _, _, _) X(SUB, SBC, SBC, SBC, _, _)                    \
    X(SUB, SBC, SBC, SBC, CPI, SBCI) X(SUBI, BRCS, _, _, _, _) X(SUBI, SBC, _, _, _, _)                      \
    X(SUBI, SBCI, _, _, _, _) X(SUBI, SBCI, ADIW, _, _, _) X(SUBI, SBCI, CPI, CPC, BRNE, _)                  \
    X(SUBI, SBCI, LDD, LDD, _, _) X(SUBI, SBCI, LDD, OR, SBRS, _) X(SUBI, SBCI, LDD, OR, SBRS, EOR)          \
    X(SUBI, SBCI, LDD, SBRS, _, _) X(SUBI, SBCI, LDD, SBRS, RJMP, _) X(SUBI, SBCI, MOV, SUB, CP, BRCS)       \
    X(SUBI, SBCI, RJMP, _, _, _) X(SUBI, SBCI, SUBI, SBCI, SUBI, _)
#endif
/* clang-format on */
