"""Arithmetic. Each result's range holds all that Python can give, and all that the compiler may assume."""

from itertools import product
from operator import add, lshift, mul, sub

from ..kinds import I32, INFERRED, U32, Code, Int, hull
from ..literals import integer, known
from ..writer import expression, listed

CORNERS = {"+": add, "-": sub, "*": mul, "<<": lshift}


def combined(left, symbol, right):
    a, b = left.kind, right.kind
    both = hull(a, b)
    size = 1 << max(both.high, ~both.low).bit_length()
    if symbol in CORNERS:
        ends = [CORNERS[symbol](*pair) for pair in product((a.low, a.high), (b.low, b.high))]
    elif symbol == ">>":
        ends = [a.low >> b.low, a.high >> b.low, a.low >> b.high, a.high >> b.high]
    elif symbol == "//":
        ends = [a.low, a.high, 0, *([-a.low, -a.high] if b.low < 0 else [])]
    elif symbol == "%":
        ends = [b.low, b.high, 0]
    else:
        ends = [-size if both.low < 0 else 0, size - 1]
    if INFERRED in (a, b) and max(ends) > I32.high:  # what has no type may have become an i32
        ends.append(-1)
    return Code(f"({left} {symbol} {right})", Int(min(ends), max(ends)))


def _alike(w, count, depth):
    """Numbers that one type holds together."""
    kind = U32 if w.chance(0.2) else I32
    return [w.fit(w.number(depth), kind) for _ in range(count)]


def _of_either_sign(w, count, depth):
    if w.chance(0.8):
        return _alike(w, count, depth)
    return [w.fit(w.number(depth), w.pick([I32, U32])) for _ in range(count)]


def _operands_of_division(w, depth):
    left, right = _of_either_sign(w, 2, depth)
    if w.chance(0.5):
        return left, Code(f"({right} or 1)", hull(right.kind, Int(1, 1)))
    divisor = w.pick([integer(w, w.pick(w.integers)), 2 ** w.between(0, 17), w.between(-10, 10)]) or 3
    return left, known(divisor)


@expression(Int, weight=8)
def sum_or_difference(w, kind, depth):
    return combined(w.number(depth), w.pick("+-"), w.number(depth))


@expression(Int, weight=6)
def multiplication(w, kind, depth):
    left = w.number(depth)
    return combined(left, "*", left if w.chance(0.1) else w.number(depth))


@expression(Int, weight=4)
def bitwise(w, kind, depth):
    return combined(w.number(depth), w.pick("&|^"), w.number(depth))


@expression(Int, weight=3)
def division(w, kind, depth):
    left, right = _operands_of_division(w, depth)
    return combined(left, w.pick(["//", "%"]), right)


@expression(Int, weight=0.5)
def quotient_and_remainder(w, kind, depth):
    left, right = _operands_of_division(w, depth)
    both = hull(combined(left, "//", right).kind, combined(left, "%", right).kind)
    w.need(I32.holds(both) or U32.holds(both))
    return Code(f"divmod({left}, {right})[{w.pick([0, 1])}]", both)


@expression(Int, weight=3)
def shift(w, kind, depth):
    count = known(w.between(0, 33)) if w.chance(0.6) else w.within(0, w.pick([1, 7, 15, 31, 63]), depth)
    return combined(w.whole(depth), w.pick(["<<", ">>"]), count)


@expression(Int, weight=0.5)
def power(w, kind, depth):
    if w.chance(0.4):
        exponent = w.within(0, w.pick([7, 15, 31]), depth)
        return Code(f"(2 ** {exponent})", Int(1, 2**exponent.kind.high))
    base, exponent = w.whole(depth), w.between(0, 3)
    most = max(-base.kind.low, base.kind.high) ** exponent
    return Code(f"({base} ** {exponent})", Int(-most if base.kind.low < 0 else 0, most))


@expression(Int, weight=2)
def unary(w, kind, depth):
    symbol = w.pick(["-", "~", "+", "abs", "int"])
    operand = w.whole(depth)
    low, high = operand.kind.low, operand.kind.high
    ranges = {"-": Int(-high, -low), "~": Int(~high, ~low), "abs": Int(0, max(high, -low))}
    return Code(f"({symbol}({operand}))", ranges.get(symbol, Int(low, high)))


@expression(Int, weight=2)
def wrapping(w, kind, depth):
    type_ = w.pick(w.integers)
    return Code(f"{type_}({w.number(depth + 1)})", type_)


@expression(Int, weight=2)
def least_or_greatest(w, kind, depth):
    numbers, name = _of_either_sign(w, w.pick([2, 2, 3]), depth), w.pick(["min", "max"])
    both = hull(*(each.kind for each in numbers))
    if not (I32.holds(both) or U32.holds(both)):
        both = I32 if name == "min" else U32
    return Code(f"{name}({listed(numbers)})", both)


@expression(Int)
def number_and_or(w, kind, depth):
    left, right = _alike(w, 2, depth)
    return Code(f"({left} {w.pick(['and', 'or'])} {right})", hull(left.kind, right.kind))


@expression(Int, weight=2)
def truth_as_number(w, kind, depth):
    truth = Code(w.truth(depth).text, Int(0, 1))
    if w.chance(0.3):
        return Code(f"{w.pick(['int', 'u8', 'abs'])}({truth})", truth.kind)
    return combined(truth, w.pick("+-*&|^"), w.number(depth))


def assigning(w, variable, depth):
    w.need(w.scope.may_bind)
    return Code(f"({variable.name} := {w.fitted(variable.kind, depth)})", variable.kind)


@expression(Int, weight=2)
def walrus(w, kind, depth):
    variable = w.pick(each for each in w.scope.locals if each.assignable and isinstance(each.kind, Int))
    operands = w.some([Code(variable.name, variable.kind), assigning(w, variable, depth)], 2, 2)
    if w.chance(0.4):
        return assigning(w, variable, depth)
    return combined(operands[0], w.pick("+-^"), operands[1])


@expression(Int, weight=0.5)
def named_constant(w, kind, depth):
    number = known(integer(w, w.pick(w.integers)))
    return Code(w.constant(number), number.kind)
