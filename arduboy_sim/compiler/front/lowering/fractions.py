"""Arithmetic on fractions, as arithmetic on the integers that count their steps.

    x + 0.75        (x << 0) + 12               in steps of 1/16, those of `x`
    x * 0.75        x * 3                       in steps of 1/64, so that nothing is lost
    x * 0.9         x * 29491 / 8               in steps of 1/65,536, the finest

Only `*` and `/` ever round, toward zero. In host mode the values are floats, and an adapter round the right
operand makes those two round alike.
"""

import ast
import fractions
import math
import typing
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from arduboy_sim.values.types import I32, NONE, TEXT, U16, FixedType, IntType, OptionalType

from ... import ir
from .arguments import call_function
from .constants import constant
from .conversions import number
from .folding import fold
from .forms import Items, after, again
from .merging import inner_type, joined, working
from .operators import PYTHON, binary
from .optionals import unwrapped
from .scope import Scope, node_of, overloads
from .steps import (
    FINEST,
    as_fraction,
    from_steps,
    is_float,
    is_fraction,
    operand,
    steps_of,
    toward_zero,
    warn_if_rounded_apart,
    warn_of_rounding,
    whole,
)

_UNARY = ("neg", "pos", "abs", "bool", "int", "round", "floor", "ceil", "trunc")


@dataclass(frozen=True)
class _Factor:
    """The right operand of `*` or `/` in host mode."""

    point: int
    held: ir.Fraction
    value: Any

    def __rmul__(self, left: Any) -> Any:
        if not (isinstance(left, float) or isinstance(self.value, float)):
            return left * self.value
        return self._rounded(fractions.Fraction(left) * fractions.Fraction(self.value))

    def __rtruediv__(self, left: Any) -> float:
        if self.value == 0:
            raise ZeroDivisionError("division by zero")
        return self._rounded(fractions.Fraction(left) / fractions.Fraction(self.value))

    def _rounded(self, exact: fractions.Fraction) -> float:
        self.held.bounded(float(exact), "this")
        return math.ldexp(int(exact * 2**self.point), -self.point)


@dataclass(eq=False)
class _Product:
    """A `*` or a `/` that has been lowered, in case it is then stored and must be rounded for that."""

    symbol: str
    left: ir.Expr
    right: ir.Expr
    adapter: ir.Adapter


@overloads
def _operation(scope: Scope, operation: str, values: Sequence[ir.Expr]) -> ir.Expr | None:
    if operation == "stored":
        return _stored_product(scope, *values)
    if operation not in (*PYTHON, *_UNARY):
        return None
    present = [inner_type(each.type) for each in values]
    has_fraction = any(map(is_fraction, values)) or any(isinstance(each, FixedType) for each in present)
    if not (has_fraction or operation == "/"):
        return None
    if all(isinstance(each, ir.Const) for each in values):
        return _folded(scope, operation, values)
    may_be_none = any(isinstance(each.type, OptionalType) or each.type == NONE for each in values)
    if operation in ("==", "!=", "bool") and may_be_none:
        return None
    scope.function.infers = True
    given = [unwrapped(each) for each in values]
    for each in given:
        if not is_fraction(each):
            number(scope, each)
    if len(given) == 1:
        return _unary(scope, operation, operand(scope, given[0]))
    if operation in ("+", "-") and (declared := joined(*(each.type for each in given)).declared):
        for each in given:
            warn_of_rounding(scope, each, declared)
            _warn_of_small_factor(scope, each, declared)
    if operation in ir.MIRRORED:
        given = [_at_the_steps_of(scope, *pair) for pair in (given, given[::-1])]
    if operation in ("==", "!="):
        warn_if_rounded_apart(scope, given)
    given = [as_fraction(scope, each) for each in given]
    point = None if operation in ("*", "/", "**") else joined(*(each.type for each in given)).point
    return _binary(scope, operation, *(operand(scope, each, point) for each in given))


def _factors(product: _Product) -> list[float]:
    """What a product or a quotient multiplies by, where that is a constant."""
    sides = [product.left, product.right] if product.symbol == "*" else [product.right]
    known = [abs(each.value) for each in sides if isinstance(each, ir.Const) and each.value]
    return known if product.symbol == "*" else [1 / each for each in known]


def _warn_of_small_factor(scope: Scope, value: ir.Expr, type_: FixedType) -> None:
    """As in `x += speed * DT`, where DT is 1/60."""
    product = scope.products.get(value)
    if product and any(each < 2**-type_.point / 2 for each in _factors(product)):
        scope.warn(type_.too_coarse("this small change may be rounded a lot, or lost;"), node_of(value))


def _at_the_steps_of(scope: Scope, value: ir.Expr, other: ir.Expr) -> ir.Expr:
    """A constant is compared as it would be stored, so that `speed == 1.8` holds after `speed = 1.8`."""
    declared = working(other.type).declared
    if not (
        isinstance(value, ir.Const)
        and is_float(value)
        and math.isfinite(value.value)
        and declared
        and declared.point == working(other.type).point
    ):
        return value
    is_named = isinstance(node_of(value), ast.Name | ast.Attribute | ast.Subscript)
    if is_named and (value.value * 2**FINEST).is_integer():  # it may be a fraction that never changes
        return value
    near = declared.decode(declared.encode(value.value)) or value.value
    if near == value.value or not scope.adapt(node_of(value), f"compared as {near}", lambda _: near):
        return value
    result = constant(near)
    result.at = value.at
    return result


def _folded(scope: Scope, operation: str, values: Sequence[Any]) -> ir.Expr | None:
    """Constants are Python's own floats. One function must not be both that and rounded."""
    if operation in ("*", "/"):
        scope.adapt(node_of(values[1]), "factor as in Python", lambda value: value)
    if operation in ("round", "floor", "ceil", "trunc"):
        return fold(scope, round if operation == "round" else getattr(math, operation), *values)
    return None


def _warn_if_inexact(scope: Scope, *values: ir.Expr) -> None:
    """Where Python's floats could give another whole number, and no `fixed` has asked for that."""
    is_inexact = any(not (working(each.type).exact or isinstance(each, ir.Const)) for each in values)
    if is_inexact and not joined(*(each.type for each in values)).declared:
        scope.warn(
            "this is worked out in steps of 1/65,536, so it may be one less or more than with floats; "
            "multiply first and then divide with `//`, or say that it is meant with fixed16_16()"
        )


def _unary(scope: Scope, operation: str, value: ir.Expr) -> ir.Expr:
    type_ = working(value.type)
    point, steps = type_.point, steps_of(value, type_.point)
    match operation:
        case "pos":
            return value
        case "neg" | "abs":
            return from_steps(type_, ir.Unary("-" if operation == "neg" else "abs", steps))
        case "bool":
            return ir.Compare("!=", steps, whole(0))
    product = scope.products.get(value)
    if not (
        product
        and product.symbol == "/"
        and all(working(each.type).exact for each in (product.left, product.right))
    ):
        _warn_if_inexact(scope, value)
    if point == 0 or operation == "floor":
        return ir.Binary(ir.INT, ">>", steps, whole(point))
    if operation in ("int", "trunc"):
        return toward_zero(scope, steps, point)
    setup: list[ir.Stmt] = []
    held = scope.pin(steps, setup)
    floor, part = (
        ir.Binary(ir.INT, ">>", held, whole(point)),
        ir.Binary(ir.INT, "&", again(held), whole(~(-1 << point))),
    )
    if operation == "round":  # a half goes to the even side
        part = ir.Binary(ir.INT, "+", part, ir.Binary(ir.INT, "&", again(floor), whole(1)))
    goes_up = ir.Compare(">", part, whole(1 << point - 1 if operation == "round" else 0))
    return after(setup, ir.Binary(ir.INT, "+", floor, goes_up))


def _binary(scope: Scope, symbol: str, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    if symbol in ("*", "/"):
        return _product(scope, symbol, left, right, FINEST)
    if symbol == "**":
        return _power(scope, left, right)
    type_ = joined(left.type, right.type)
    first, second = (_from_i32(steps_of(each, type_.point)) for each in (left, right))
    if symbol in ir.MIRRORED:
        _warn_if_inexact(scope, left, right)
        return ir.Compare(symbol, first, second)
    if symbol not in ("+", "-", "%", "//", "min", "max"):
        scope.refuse(f"`{symbol}` needs whole numbers; take int() of the fraction, or use `*` and `/`")
    if symbol in ("+", "-"):
        result = from_steps(type_, ir.Binary(ir.INT, "+" if symbol == "+" else "-", first, second))
    else:
        result = from_steps(
            joined(type_, point=0) if symbol == "//" else type_, binary(scope, symbol, first, second)
        )
    result.at = scope.at
    return operand(scope, result) if isinstance(scope.node, ast.BinOp) else result


def _from_i32(steps: ir.Expr) -> ir.Expr:
    """An integer without a type may seem too wide once it is shifted, but it has been bounded."""
    is_shifted = isinstance(steps, ir.Binary) and isinstance(steps.left, ir.Convert)
    if not is_shifted or getattr(steps.left.operand.type, "bits", 32) < 32:  # type: ignore[attr-defined]
        return steps
    return ir.Convert(ir.INT, ir.Convert(I32, steps))


def _power(scope: Scope, base: ir.Expr, exponent: ir.Expr) -> ir.Expr:
    if not (
        isinstance(exponent, ir.Const) and exponent.value == 2 and 2 * working(base.type).point <= FINEST
    ):
        scope.refuse("write `x * x` for the square of this fraction, and math.sqrt(x) for its root")
    setup: list[ir.Stmt] = []
    steps = scope.pin(steps_of(base, working(base.type).point), setup)
    type_ = joined(base.type, point=2 * working(base.type).point)
    scope.adapt(scope.node, "fraction", partial(type_.checked, what="this"))
    return after(setup, from_steps(type_, ir.Binary(ir.INT, "*", steps, again(steps))))


def _stored_product(scope: Scope, value: ir.Expr, like: ir.Expr) -> ir.Expr | None:
    """So that `speed *= 0.9` comes to rest, where the nearest step would leave it creeping."""
    if (product := scope.products.get(value)) is None:
        _round_where_pinned(scope, value, like)
        return None
    if product.symbol == "*" and any(
        isinstance(each, ir.Const) and abs(each.value) > 1 for each in (product.left, product.right)
    ):
        return None  # or `speed *= 1.05` might never grow
    type_ = typing.cast(FixedType, like.type)
    if any(0 < 1 - each < 2**-type_.point / 2 for each in _factors(product)):
        scope.warn(type_.too_coarse("this takes a whole step even from a small value;"), node_of(value))
    scope.adapters.remove(product.adapter)
    return _product(scope, product.symbol, product.left, product.right, working(like.type).point)


def _round_where_pinned(scope: Scope, value: ir.Expr, like: ir.Expr) -> None:
    """In `vx, vy = vx * 0.9, vy * 0.9`, each product waits in a temporary before it is stored."""
    held = None
    while value not in scope.products:
        if isinstance(value, ir.Convert) and isinstance(value.operand.type, FixedType):
            value = value.operand
        elif isinstance(value, ir.After):
            value = value.result
        elif held := scope.pinned.get(getattr(value, "variable", None)):  # type: ignore[arg-type]
            value = held.value
        else:
            return
    direct = held and (held.value is value or getattr(held.value, "operand", None) is value)
    if held and direct and (rounded := _stored_product(scope, value, like)):
        type_ = working(held.local.type)
        held.value = from_steps(type_, steps_of(rounded, type_.point))


def _product(scope: Scope, symbol: str, left: ir.Expr, right: ir.Expr, finest: int) -> ir.Expr:
    """Rounded toward zero to `finest`, if it has finer steps than that."""
    points = [working(each.type).point for each in (left, right)]
    held = ir.Fraction(32, min(sum(points), FINEST) if symbol == "*" else FINEST)
    if not scope.adapt(node_of(right), f"factor to {finest}", partial(_Factor, finest, held)):
        scope.refuse(f"write this `{symbol}` of fractions out, with a name or a number on its right")
    adapter = scope.adapters[-1]
    first, second = steps_of(left, points[0]), steps_of(right, points[1])
    maths = scope.functions.package.sdk.maths
    if isinstance(second, ir.Const) and second.value == 0 and symbol == "/":
        scope.refuse("this always divides by zero")
    if symbol == "/" and not (isinstance(second, ir.Const) and abs(second.value).bit_count() == 1):
        second = (
            second
            if isinstance(second, ir.Const)
            else ir.Check(second, ir.NotZero(), ir.Subject("the divisor"))
        )
        shift = constant(finest + points[1] - points[0])
        steps = call_function(
            scope, maths._quotient, [ir.Convert(I32, first), ir.Convert(I32, second), shift], {}
        )
        natural, point = FINEST + 1, finest
    else:
        natural = sum(points)
        if isinstance(second, ir.Const) and symbol == "/":
            natural = points[0] - points[1] + abs(second.value).bit_length() - 1
            second = whole((1 if second.value > 0 else -1) << max(-natural, 0))
        natural = max(natural, 0)
        point = min(natural, finest)
        if natural <= FINEST or _is_short(left, right, second):
            steps = toward_zero(scope, ir.Binary(ir.INT, "*", first, second), natural - point)
        else:
            arguments: list[ir.Expr] = [
                ir.Convert(I32, first),
                ir.Convert(I32, second),
                constant(natural - point),
            ]
            steps = call_function(scope, maths._product, arguments, {})
    result = from_steps(
        joined(left.type, right.type, point=point, exact=natural <= point), ir.Convert(I32, steps)
    )
    scope.products[result] = _Product(symbol, left, right, adapter)
    return result


def _is_short(left: ir.Expr, right: ir.Expr, factor: ir.Expr) -> bool:
    """Whether the product of their steps surely fits 32 bits."""
    if isinstance(factor, ir.Const):
        is_narrow = isinstance(left.type, FixedType | IntType) and left.type.bits <= 16
        return bool(
            abs(factor.value) == 1
            or (is_narrow and abs(factor.value) < (2**15 if left.type == U16 else 2**16))
        )
    return all(isinstance(each.type, FixedType) and each.type.bits == 16 for each in (left, right))


def decimal(scope: Scope, value: ir.Expr, places: int | None, sign: str) -> ir.Expr:
    """The text of a fraction, with so many places, or else with all that it has."""
    maths, setup = scope.functions.package.sdk.maths, list[ir.Stmt]()
    if places is None and (isinstance(value.type, ir.Fraction) or working(value.type).point > 8):
        scope.refuse('say how many places to show, as in f"{x:.2f}"', node_of(value))
    if places is not None and places > 4:
        scope.refuse("a fraction shows at most 4 places", node_of(value))
    value = operand(scope, value, FINEST)
    steps = scope.pin(ir.Convert(I32, steps_of(value, FINEST)), setup)
    mark = ir.Choose(TEXT, ir.Compare("<", again(steps), whole(0)), constant("-"), constant(sign))
    if places is None:
        pieces = [ir.Piece(call_function(scope, maths._shortest, [steps], {}))]
    else:
        parts = call_function(scope, maths._places, [steps, constant(10**places)], {})
        assert isinstance(parts, Items)
        setup += parts.setup
        pieces = [ir.Piece(parts.items[0])]
        pieces += [ir.Piece(constant(".")), ir.Piece(parts.items[1], width=places, fill="0")] * (places > 0)
    text = ir.Format([ir.Piece(mark), *pieces])
    text.at = scope.at
    return after(setup, text)
