"""Every input of each 8-bit operation, against the boolean formulas of the instruction set manual."""

import numpy as np
import pytest

from tests.machine.assembler import board

C, Z, N, V, S, H = (1 << bit for bit in range(6))
# Each of C and Z both ways, and the flags that must be left alone both set and clear.
SREGS = (0x00, 0x7F, 0x3D, 0x42)
A, B = np.mgrid[0:256, 0:256]


def bit(value, n):
    return value >> n & 1


def flags(sreg, result, *, v, c=None, h=None, z=None):
    n = bit(result, 7)
    given = {N: n, V: v, S: n ^ v, Z: result == 0 if z is None else z, C: c, H: h}
    for mask, value in given.items():
        if value is not None:
            sreg = sreg & ~mask | (value & 1) * mask
    return sreg


def add(d, r, sreg, carry):
    result = (d + r + carry) % 256
    carries = d & r | r & ~result | ~result & d
    overflow = d & r & ~result | ~d & ~r & result
    return result, flags(sreg, result, v=bit(overflow, 7), c=bit(carries, 7), h=bit(carries, 3))


def subtract(d, r, sreg, chained, keep=False):
    result = (d - r - (sreg & C if chained else 0)) % 256
    borrows = ~d & r | r & result | result & ~d
    overflow = d & ~r & ~result | ~d & r & result
    z = (result == 0) & (bool(sreg & Z) or not chained)
    return d if keep else result, flags(
        sreg, result, v=bit(overflow, 7), c=bit(borrows, 7), h=bit(borrows, 3), z=z
    )


def logic(result, sreg, **others):
    return result, flags(sreg, result, **{"v": 0, **others})


def shift(d, sreg, top):
    result = d >> 1 | top << 7
    return logic(result, sreg, v=bit(result, 7) ^ bit(d, 0), c=bit(d, 0))


def negate(d, sreg):
    result = -d % 256
    return logic(result, sreg, v=result == 0x80, c=result != 0, h=bit(result | d, 3))


BINARY = {
    "add": lambda s: add(A, B, s, 0),
    "adc": lambda s: add(A, B, s, s & C),
    "sub subi": lambda s: subtract(A, B, s, False),
    "sbc sbci": lambda s: subtract(A, B, s, True),
    "cp cpi": lambda s: subtract(A, B, s, False, keep=True),
    "cpc": lambda s: subtract(A, B, s, True, keep=True),
    "and andi": lambda s: logic(A & B, s),
    "or ori": lambda s: logic(A | B, s),
    "eor": lambda s: logic(A ^ B, s),
}
UNARY = {
    "com": lambda s: logic(255 - B, s, c=1),
    "neg": lambda s: negate(B, s),
    "inc": lambda s: logic((B + 1) % 256, s, v=B == 0x7F),
    "dec": lambda s: logic((B - 1) % 256, s, v=B == 0x80),
    "lsr": lambda s: shift(B, s, 0),
    "asr": lambda s: shift(B, s, bit(B, 7)),
    "ror": lambda s: shift(B, s, s & C),
    "swap": lambda s: (B % 16 * 16 + B // 16, s),
}


def sweep(body, results, rows=256, columns=256):
    """Runs `body(b)` for each b, with a in r20. Gives each of `results` and SREG by [sreg, a, b]."""
    stores = "".join(f"st X+,{register};" for register in [*results, "r2"])
    cases = "".join(f"{body(b)}; in r2,SREG; {stores}" for b in range(columns))
    machine = board(f"top: sbis GPIOR0,0; rjmp top; cbi GPIOR0,0; ldi r26,0; ldi r27,1; {cases} jmp top")
    memory, size = machine.memory, columns * (len(results) + 1)
    output = bytearray()
    for sreg in SREGS:
        for a in range(rows):
            memory[20], memory[21], memory[0x3E] = a, sreg, 1
            machine.run_cycles(5_000)
            output += memory[0x100 : 0x100 + size]
    return np.moveaxis(np.frombuffer(output, np.uint8).reshape(len(SREGS), rows, columns, -1), -1, 0)


def check(observed, formula):
    for index, sreg in enumerate(SREGS):
        for seen, expected in zip(observed, formula(sreg), strict=True):
            rows, columns = seen[index].shape
            assert (seen[index] == np.broadcast_to(expected, A.shape)[:rows, :columns]).all()


@pytest.mark.parametrize(("name", "formula"), [(n, f) for names, f in BINARY.items() for n in names.split()])
def test_two_operands(name, formula):
    def body(b):
        return f"mov r17,r20; ldi r18,{b}; out SREG,r21; {name} r17,{b if name.endswith('i') else 'r18'}"

    check(sweep(body, ["r17"]), formula)


@pytest.mark.parametrize("name", UNARY)
def test_one_operand(name):
    check(sweep(lambda b: f"ldi r17,{b}; out SREG,r21; {name} r17", ["r17"], rows=1), UNARY[name])


@pytest.mark.parametrize("name", ["mul", "muls", "mulsu", "fmul", "fmuls", "fmulsu"])
def test_multiplication(name):
    def formula(sreg):
        d = A.astype(np.int8).astype(int) if name.endswith(("s", "su")) else A
        r = B.astype(np.int8).astype(int) if name.endswith("s") else B
        result = (d * r << name.startswith("f")) % 65536
        return result % 256, result // 256, sreg & ~(C | Z) | bit(d * r, 15) | (result == 0) * Z

    check(sweep(lambda b: f"ldi r18,{b}; out SREG,r21; {name} r20,r18", ["r0", "r1"]), formula)


@pytest.mark.parametrize("high", [0x00, 0x7F, 0x80, 0xFF])
@pytest.mark.parametrize("name", ["adiw", "sbiw"])
def test_word_arithmetic(name, high):
    def formula(sreg):
        result = (high * 256 + A + (B if name == "adiw" else -B)) % 65536
        rose, fell = bit(~high, 7) & bit(result, 15), bit(high, 7) & bit(~result, 15)
        v, c = (rose, fell) if name == "adiw" else (fell, rose)
        return result % 256, result // 256, flags(sreg, result // 256, v=v, c=c, z=result == 0)

    def body(k):
        return f"mov r24,r20; ldi r25,{high}; out SREG,r21; {name} r24,{k}"

    check(sweep(body, ["r24", "r25"], columns=64), formula)
