"""Each sort of operator on every pair of types, at the values where a cast that is missing would show."""

from itertools import product

import pytest

from arduboy_sim.values.types import I8, I16, I32, U8, U16, U32
from tests.compiler.harness import agreed_output

pytestmark = pytest.mark.usefixtures("unverified")

TYPES = (U8, I8, U16, I16, U32, I32)
SEE = """
trace: u32 = 0
def see(number: u32) -> None:
    global trace
    trace = u32(trace * 33 + number)
def read(text: str) -> u32:
    for letter in text:
        see(ord(letter))
    return len(text)
"""


def tables():
    for each in TYPES:
        middle = -1 if each.signed else each.high // 2 + 1
        yield f"{each}s = Array({each}, {[each.low, each.high, middle, 1, 7]})"


def assert_modes_agree(folder, loops):
    """Each of `loops` is a heading, and the expressions to work out under it. It reports one checksum."""
    functions = [
        f"def f{number}() -> None:\n    {heading}\n"
        + "".join(f"            see(u32({each}))\n" for each in expressions)
        + "    emit(i32(trace))"
        for number, (heading, expressions) in enumerate(loops)
    ]
    calls = "".join(f"    f{number}()\n" for number in range(len(loops)))
    source = "\n".join([SEE, *tables(), *functions, f"def setup() -> None:\n{calls}"])
    assert len(set(agreed_output(folder, source))) == len(loops)


def test_two_numbers(tmp_path):
    expressions = [
        "a - b",
        "a * b",
        "a & b",
        "a < b",
        "a // (b or 3)",
        "a % (b or 3)",
        "min(a, b)",
        "max(a, b)",
    ]
    heading = "for a in {}s:\n        for b in {}s:"
    assert_modes_agree(tmp_path, [(heading.format(*pair), expressions) for pair in product(TYPES, repeat=2)])


def test_one_number(tmp_path):
    expressions = [
        *("-a", "~a", "abs(a)", "u8(abs(a))", "a * a", "a // 3", "a % 3", "a // 4", "a % 4"),
        *("i8(a)", "u8(a)", "i16(a)", "u16(a)", "a - (n - 1 - n * n)", "u8(a + a) if n & 1 else i8(a + a)"),
        *("a << n", "a >> n", "u8(a >> n)", "u16(a << min(n, 16))", "a << min(n, 32)"),
        *("a >> min(n, 8)", "a >> min(n, 16)", "a >> min(n, 32)", "a << 16", "u16(a << 16)", "a >> 32"),
        *("i8(a) // -4", "i8(a) % -4", "u8(a << n * 256)", "(i8(a) if n & 1 else u16(a)) * 3"),
    ]
    heading = "for a in {}s:\n        for n in (0, 1, 7, 8, 15, 16, 31, 32, 33):"
    assert_modes_agree(tmp_path, [(heading.format(each), expressions) for each in TYPES])


def test_a_loop_ends_at_the_end_of_a_type(tmp_path):
    """The counter goes one step past its last value, which must not wrap."""
    expressions = [
        "sum(u8(i) for i in range(a - n, a + 1))",
        "sum(u8(i) for i in range(a + n, a - 1, -1))",
        "sum(u8(i) for i in range(max(a - 9, 0), a, n + 1))",
        "sum(u8(i) for i in range(a, a + n - 2, n * 2 - 3))",
    ]
    heading = "for a in {}s:\n        for n in range(4):"
    assert_modes_agree(tmp_path, [(heading.format(each), expressions) for each in TYPES[:4]])


def test_formats(tmp_path):
    formats = ("", "4", "<4", "^5", "*=6", "05", "+", " 3", ",", "+09x", "X", "o", "b")
    expressions = [f"read(f'{{a:{each}}}')" for each in formats]
    assert_modes_agree(tmp_path, [(f"for a in {each}s:", expressions) for each in TYPES])
