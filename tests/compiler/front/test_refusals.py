"""Each construct outside the language is refused at its line, with a caret and what to write instead."""

import re
from textwrap import indent

import pytest

from arduboy_sim.compiler.cart import load_cart
from arduboy_sim.errors import CartError
from tests.compiler.harness import write_cart

WORLD = """
import dataclasses
import math
import random as python_random
import numpy

class Side(IntEnum):
    LEFT = 0

class Mood(Enum):
    GLAD = 1

class Word(StrEnum):
    YES = "yes"

class Dot(Struct):
    x: u8
    name: str

class Odd(Struct):
    x: u8
    def __bool__(self) -> bool: return False

class Plain: ...

dots = Array(Dot, 4)
numbers = Array(u8, 4)
odd = Odd()
TABLE = Rom(u8, [1, 2])
DOTS = Rom(Dot, [Dot()])
RATIO = 0.5
LIST = [1, 2]
GRID = [[0] * 3 for _ in range(2)]
NUMPY = numpy.uint8(3)
n: u8 = 0
wide: u32 = 0
text: str = ""
still = 0

def change() -> u8:
    global n, wide, text
    n = wide = 0
    text = ""
    return 0

def take(dot: Dot, count: u8 = 0) -> None: ...
def keep(name: str) -> None: dots[0].name = name
def copy_of(dot: Dot) -> Dot: return dot if n else Dot(dot.x)
"""

# The body of `setup`, what the caret points at, and part of the message.
IN_A_FUNCTION = [
    ("x = float(n)", "float(n)", "no floats"),
    ("x = math.exp(n)", "math.exp(n)", "build a table at module level"),
    ("numbers[0] = n / 2", "n / 2", "take int() or round() of it"),
    ("numbers[0] = RATIO", "RATIO", "divide with `//`"),
    ("x = f'{n / 2}'", "n / 2", "say how many places"),
    ("x = sum(i / 2 for i in numbers)", "sum(i / 2 for i in numbers)", "write a loop"),
    ("x = (n / 3) ** 2", "(n / 3) ** 2", "write `x * x`"),
    ("x = n / 2 << 1", "n / 2 << 1", "needs whole numbers"),
    ("x = Plain().size", "Plain().size", "set it in `__init__`"),
    ("x = Plain(1)", "Plain(1)", "has no `__init__` that takes arguments"),
    ("Plain.count = n", "Plain.count", "keep `count` in a global"),
    ("x = List(u8, n)", "List(u8, n)", "bound is fixed when the cart is built"),
    ("dots.sort(key=lambda dot: change())", "lambda dot: change()", "it must change nothing"),
    ("GRID[n][0] = 1", "GRID = [[0] * 3 for _ in range(2)]", "write `GRID = Array(Array(u8, 3), 2)`"),
    ("x = numbers[::2]", "numbers[::2]", "loop over the indexes"),
    ("x: float = 0", "float", "write `fixed`"),
    ("x = python_random.gauss(0, 1)", "python_random.gauss(0, 1)", "the chip has randint"),
    ("x = NUMPY + n", "NUMPY", "convert it with int()"),
    ("LIST.append(n)", "LIST = [1, 2]", "write `LIST = List(int, 8, [...])`"),
    ("LIST[0] = n", "LIST = [1, 2]", "or `Array(int, [...])` if its length never changes"),
    ("x = {1: n}", "{1: n}", "make one at module level"),
    ("x = {n}", "{n}", "a set needs a heap"),
    ("numbers.append(1)", "numbers.append", "an Array has a fixed length"),
    ("x = Array(u8, n)", "Array(u8, n)", "length is fixed when the cart is built"),
    ("x = Rom(u8, (1, 2))", "Rom(u8, (1, 2))", "make this Rom at module level"),
    ("x, *rest = 1, 2, 3", "*rest", "write them out"),
    ("del numbers[0]", "numbers[0]", "only an item of a List"),
    ("raise ValueError", "raise ValueError", "no exceptions"),
    ("try: pass\nfinally: pass", "try: pass", "test for the case with `if`"),
    ("with odd: pass", "with odd: pass", "call the two halves"),
    ("def inner() -> None: ...", "def inner() -> None: ...", "define it at module level"),
    ("x = lambda: 1", "lambda: 1", "write a `def` at module level"),
    ("class Inner: ...", "class Inner: ...", "move this to module level"),
    ("import os", "import os", "top of the file"),
    ("x = (i for i in numbers)", "(i for i in numbers)", "write `[...]`"),
    ("setup()", "setup()", "recursion (setup -> setup)"),
    ("change", "change", "to call it, add ()"),
    ("dots[0] = dots[1]", "dots[1]", "use copy_from() or swap()"),
    ("dots[0].y = 1", "dots[0].y", "Dot has no field `y`"),
    ("TABLE[0] = 1", "TABLE[0]", "in flash, and cannot be changed"),
    ("DOTS[n].x = 1", "DOTS[n].x", "in flash, and cannot be changed"),
    ("x = dots[0] if n else DOTS[0]", "dots[0] if n else DOTS[0]", "in flash and one in RAM"),
    ("x = numbers[4]", "numbers[4]", "index 4 is outside the 4 elements"),
    ("x = numbers[-5]", "numbers[-5]", "index -5 is outside"),
    ("x = numbers[0, 1]", "numbers[0, 1]", "write grid[y][x]"),
    ("x = numbers == numbers", "numbers == numbers", "does not compare elements"),
    ("x = n // 0", "n // 0", "always divides by zero"),
    ("x = 3 ** n", "3 ** n", "multiply in a loop"),
    ("x = n is 3", "n is 3", "write `==`"),
    ("numbers[0] = wide * wide // 3", "wide * wide", "does not fit 32 bits"),
    ("if wide + 1 > wide: pass", "wide + 1", "may be from 1 to 4,294,967,296"),
    ("x = wide * 2\nif x: pass", "x", "keep only its low bits with u32(...)"),
    ("x: bool = n", "n", "compare it, as in `x != 0`"),
    ("x: Side = n", "n", "write Side(...)"),
    ("x: u8 = text", "text", "`x` is u8, but this is str"),
    ("x = n\nx = text", "x", "`x` has one type on the chip"),
    ("x = n\nx: u8 = 1", "x: u8 = 1", "annotate a local once"),
    ("x: u32 | None = None", "u32 | None", "set a value aside"),
    ("x: u8 = None", "None", "declare it as `u8 | None`"),
    ("x = Mood(n) + 1", "Mood(n)", "take its .value, or derive it from IntEnum"),
    ("x = Mood(n) == 1", "Mood(n) == 1", "Mood and int are never equal"),
    ("x = f'{Mood(n)}'", "Mood(n)", "take its .name"),
    ("x: Word = Word.YES", "Word", "derive it from just Enum, IntEnum or IntFlag"),
    ("x = random.sample(1, n)", "random.sample", "it has word, byte, below, between"),
    ("x = numbers.index(n, 1)", "numbers.index(n, 1)", "too many positional arguments"),
    ("x = next(numbers)", "next(numbers)", "takes a generator, not"),
    ("still += 1", "still", "write `global still` first"),
    ("x = missing", "missing", "`missing` is not defined"),
    ("take()", "take()", "missing a required argument: 'dot'"),
    ("take(n)", "n", "`dot` of take() is Dot, but this is u8"),
    ("take(None)", "None", "declare it as `Dot | None`"),
    ("x = take(dots[0]) + 1", "take(dots[0])", "a number is needed here, not None"),
    ("return 1", "return 1", "give it a result type"),
    ("x, y = 1, n, 3", "1, n, 3", "2 values are needed here, not 3"),
    ("screen.text(0, 0, 'Жук')", "'Жук'", "no font has a glyph for 'Ж'"),
    ("screen.text(0, 0, n)", "n", "is str, but this is u8"),
    ("x = text.upper()", "text.upper()", "prepare the text at module level"),
    ("x = text * 2", "text * 2", "write an f-string"),
    ("x = f'{n:.2e}'", "f'{n:.2e}'", "cannot format `.2e`"),
    ("dots[0].name = f'{n}'", "f'{n}'", "write the f-string where it is drawn"),
    ("keep(f'{n}')", "f'{n}'", "write the f-string where it is drawn"),
    ("global text\nx = text\ntext = f'{n}'\nkeep('' if x else '')", "x", "take a copy first"),
    ("global text\ntext = f'{n}'\nkeep(text)", "text", "cannot be kept in a field or an element"),
    ("global text\nx = f'{text}, {text}'\ntext += '*'", "text += '*'", "may grow past 1,024 characters"),
    ("x = text[::n]", "::n", "loop over the indexes"),
    ("x = ''.join(chr(i) for i in numbers)", "''.join(chr(i) for i in numbers)", "add characters one by one"),
    ("x = '{}'.format(n)", "'{}'.format(n)", "use an f-string"),
    ("x = ''\nfor i in numbers: x += '*'", "x += '*'", "draw the text piece by piece"),
    ("x = dots[0]\nwhile n: x = copy_of(x)", "copy_of(x)", "change it with copy_from()"),
    ("old = dots[0]\nwhile n:\n new = Dot()\n new.x = old.x\n old = new", "old", "overwrites the last"),
    ("assert change() == 0", "change()", "firmware leaves assert out"),
    ("print(change())", "change()", "firmware leaves print() out"),
    ("match dots[0]:\n case Dot(1): pass", "Dot(1)", "test the rest with `if`"),
]

# What follows the world, what the caret points at, and part of the message.
AT_MODULE_LEVEL = [
    ("def f(*x: u8) -> None: ...\ndef setup(): f(1)", "x: u8", "name each"),
    ("def a() -> None: b()\ndef b() -> None: a()\ndef setup(): a()", "a()", "recursion (a -> b -> a)"),
    ("LIMIT: u8 = 256\ndef setup(): x = LIMIT", "LIMIT: u8 = 256", "256 does not fit `LIMIT`"),
    ("class Bad(Struct): x: float", "class Bad(Struct): x: float", "Bad.x: the chip has no floats"),
    ("@dataclasses.dataclass\nclass Bad(Struct): x: u8", "dataclasses.dataclass", "leave @dataclass out"),
    ("p = Plain()\ndef setup():\n global p\n p = 1", "1", "`p` has one type on the chip, not Plain and u8"),
    ("BAD = Rom(u8, [1, 300])", "Rom(u8, [1, 300])", "element 1 of this Rom: 300 does not fit"),
    ("BAD = Array(u8, 10**9)", "Array(u8, 10**9)", "the most that one can take is 32,767"),
    ("BAD = 1 // 0", "1 // 0", "ZeroDivisionError"),
    ("BAD = (1", "(", "'(' was never closed"),
]


def refusal(path):
    """The message's first line, the line that it names, and what its caret points at."""
    with pytest.raises(CartError) as caught:
        load_cart(path)
    heading, code, caret = str(caught.value).splitlines()[:3]
    line = int(re.match(rf"{re.escape(str(path))}:(\d+):\d+: ", heading)[1])
    assert path.read_text(encoding="utf-8").splitlines()[line - 1].strip() == code.strip()
    return heading, code[caret.index("^") : len(caret)]


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize(
    ("body", "pointed_at", "message"), IN_A_FUNCTION, ids=[row[0] for row in IN_A_FUNCTION]
)
def test_in_a_function(tmp_path, body, pointed_at, message):
    heading, marked = refusal(write_cart(tmp_path, f"{WORLD}\ndef setup() -> None:\n{indent(body, '    ')}"))

    assert message in heading
    assert marked == pointed_at


@pytest.mark.parametrize(("source", "pointed_at", "message"), AT_MODULE_LEVEL)
def test_at_module_level(tmp_path, source, pointed_at, message):
    heading, marked = refusal(write_cart(tmp_path, f"{WORLD}\n{source}"))

    assert message in heading
    assert marked == pointed_at


def test_what_no_entry_point_reaches_may_be_any_python(tmp_path):
    source = "def squares():\n    return [i / 2 for i in range(3)]\nTABLE = Rom(u8, map(int, squares()))"

    assert list(load_cart(write_cart(tmp_path, source)).modules["cart"].TABLE) == [0, 0, 1]


def test_one_build_shows_every_refusal_but_none_that_another_causes(tmp_path):
    source = """
    def half(x: u8) -> u8:
        return {x}

    def setup() -> None:
        speed = float(half(3))
        doubled = speed * 2
        emit(doubled)
        if half(4):
            del doubled
            raise ValueError
        assert any(half(i) / 2 for i in range(3))
    """
    with pytest.raises(CartError) as caught:
        load_cart(write_cart(tmp_path, source))

    assert re.findall(r"cart.py:(\d+):\d+: (\S+)", str(caught.value)) == [
        ("5", "a"),
        ("8", "the"),
        ("13", "firmware"),
    ]
