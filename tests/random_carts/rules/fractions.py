"""Fractions. No operation has only constants, since those are Python's own floats."""

import re
from itertools import product

from .. import access
from ..kinds import BOOL, FRACTIONS, I32, U32, WORKING, Bool, Code, Fixed, Int, Text
from ..literals import known
from ..writer import expression, listed, statement
from .assignments import target
from .truths import ORDERS

CONSTANTS = [
    0.5,
    0.75,
    0.125,
    1.5,
    2.0,
    0.9,
    0.3,
    0.1,
    1 / 3,
    0.999,
    3.14159,
    10.0625,
    1 / 32,
    1 / 512,
    100.7,
]


def fraction(w, most, depth):
    """One that lies within `most` of zero."""
    return w.fit(w.value(w.kind(Fixed), depth), Fixed(-most, most))


def _varying(code):
    """What never changes is a constant to the compiler, so a zero that it cannot see is added."""
    return Code(f"({code} + trace[0] % 1)", code.kind)


def _constant(w, most):
    number = w.pick(each for each in CONSTANTS if each < most) * w.pick([1, 1, -1])
    return Code(f"({number})", Fixed(number - 0.001, number + 0.001))


def _operand(w, most, depth):
    """A fraction, a whole number or a constant."""
    form = w.pick([fraction, fraction, "whole", "constant"])
    if form == "whole":
        return w.within(-most, most, depth)
    return _constant(w, most) if form == "constant" else fraction(w, most, depth)


def _factor(w, most, depth):
    """A constant factor rounds in a way of its own, and the oracle knows only literals for constants."""
    code = _operand(w, most, depth)
    return code if _is_literal(code) else _varying(code)


def _is_literal(code):
    return re.fullmatch(r"\(*-?[\d_.]+\)*", code.text)


def _divisor(w, depth):
    """It is at least a half from zero."""
    forms = [
        lambda: known(w.pick([2, 3, 4, 7, 10, 16, 256, 1000, -1, -8])),
        lambda: w.pick([0.5, 0.75, 0.9, 1.5, 3.14159, "(-2.5)"]),
        lambda: f"({w.within(-128, 255, depth)} or 1)",
        lambda: f"({w.pick(['', '-'])}(abs({fraction(w, 3000, depth)}) + 0.5))",
    ]
    return w.pick(forms)()


def _around(*codes):
    return Fixed(min(each.kind.low for each in codes), max(each.kind.high for each in codes))


@expression(Fixed, weight=5)
def fraction_sum(w, kind, depth):
    left, right = w.some([fraction(w, 16000, depth), _operand(w, 16000, depth)], 2, 2)
    most = sum(max(-each.kind.low, each.kind.high) for each in (left, right))
    return Code(f"({left} {w.pick('+-')} {right})", Fixed(-most, most))


@expression(Fixed, weight=5)
def fraction_product(w, kind, depth):
    first = _varying(fraction(w, w.pick([4, 128, 2048, 8000]), depth))
    most = int(32000 / max(-first.kind.low, first.kind.high, 1))
    left, right = w.some([first, _factor(w, most, depth)], 2, 2)
    ends = [a * b for a, b in product((left.kind.low, left.kind.high), (right.kind.low, right.kind.high))]
    return Code(f"({left} * {right})", Fixed(min(*ends, 0), max(*ends, 0)))


@expression(Fixed, weight=3)
def fraction_quotient(w, kind, depth):
    left = _varying(fraction(w, w.pick([60, 1000, 16000]), depth))
    most = 2 * max(-left.kind.low, left.kind.high) + 1
    return Code(f"({left} {w.pick(['/', '/', '/', '//'])} {_divisor(w, depth)})", Fixed(-most, most))


@expression(Fixed)
def ratio(w, kind, depth):
    number = access.read(w, I32, depth)
    return Code(f"({_varying(w.fit(number, Int(-128, 127)))} / {_divisor(w, depth)})", Fixed(-256, 256))


@expression(Fixed, weight=2)
def fraction_unary(w, kind, depth):
    value = fraction(w, WORKING.high, depth)
    most = max(-value.kind.low, value.kind.high)
    return Code(f"({w.pick(['-', 'abs'])}({value}))", Fixed(-most, most))


@expression(Fixed, weight=2)
def fraction_choice(w, kind, depth):
    values = w.some([fraction(w, 32000, depth), w.pick([_constant(w, 200), fraction(w, 32000, 0)])], 2, 2)
    return Code(f"{w.pick(['min', 'max'])}({listed(values)})", _around(*values))


@expression(Int, weight=3)
def fraction_to_whole(w, kind, depth):
    name = w.pick(["int", "round", "math.floor", "math.ceil", "math.trunc"])
    return Code(f"{name}({fraction(w, WORKING.high, depth)})", Int(-32768, 32768))


@expression(Bool, weight=2)
def fraction_comparison(w, kind, depth):
    left, right = w.some([fraction(w, WORKING.high, depth), _operand(w, 32000, depth)], 2, 2)
    if not (_is_literal(left) or _is_literal(right)):  # what is worked out from constants would be rounded
        left, right = (_varying(each) if "(" in each.text else each for each in (left, right))
    return Code(
        f"(not {fraction(w, 9, depth)})" if w.chance(0.1) else f"({left} {w.pick(ORDERS)} {right})", BOOL
    )


@expression(Int, weight=0.3)
def whole_root(w, kind, depth):
    w.spend(10)
    return Code(f"math.isqrt({w.fit(w.number(depth), U32)})", Int(0, 65535))


@expression(Int, weight=0.5)
def clamped(w, kind, depth):
    low, high = w.within(-128, 0, depth), w.within(0, 1000, depth)
    return Code(f"clamp({w.signed(depth)}, {low}, {high})", I32)


@statement(weight=2)
def shown_fraction(w, depth):
    value = access.read(w, w.kind(Fixed), 0)
    if value.kind not in FRACTIONS[:2] or w.chance(0.7):
        value = _varying(fraction(w, WORKING.high, w.depth))
        layout = w.pick(["", "", "+", "8", "+09", "<7", " "])
        value = Code(f"{value}:{layout}.{w.between(0, 4)}f", Text(12))
    else:
        w.need(any(value.text == w.spelled(each) for each in w.globals))
    w.need(not set(value.text) & set('"\\#'))
    w.reserve(32)
    w.spend(20)
    return [f'emit(checksum(f"{{{value}}}"))']


@statement(weight=4)
def fraction_update(w, depth):
    """The place is made small first."""
    place, _ = target(w, -1, w.kind(Fixed))
    w.need(place.kind in FRACTIONS)
    symbol = w.pick("+-*/")
    with w.without("call"):
        operand = _divisor(w, 1) if symbol == "/" else (_factor if symbol == "*" else _operand)(w, 4, w.depth)
    return [f"{place} = {w.fit(place, Fixed(-30, 30))}", f"{place} {symbol}= {operand}"]


@statement()
def whole_or_constant_stored(w, depth):
    place, declared = target(w, w.depth, w.kind(Fixed))
    w.need(declared)
    return [f"{place} = {_constant(w, 128) if w.chance(0.5) else w.within(-128, 127, w.depth)}"]
