"""A fraction as the count of steps that it is held as, and back.

A `fixed` has steps of 1/16, so 2.5 is held as 40. Its *point* is 4: the number of bits after the binary
point. To go to finer steps is a shift left. To go to coarser ones rounds, which a store does to the nearest.
"""

import math
from functools import partial

from arduboy_sim.values.types import FIXED, FIXED16_16, I32, FixedType, NumberType

from ... import ir
from .forms import after, again
from .merging import joined, working
from .scope import Scope, node_of

FINEST = FIXED16_16.point


def whole(number: int) -> ir.Const:
    return ir.Const(ir.INT, number)


def is_float(value: ir.Expr) -> bool:
    return isinstance(value, ir.Const) and type(value.value) is float


def is_fraction(value: ir.Expr) -> bool:
    return isinstance(value.type, FixedType) or is_float(value)


def as_fraction(scope: Scope, value: ir.Expr) -> ir.Expr:
    """A float constant at the nearest of the finest steps, and with no finer a step than it needs."""
    if not (isinstance(value, ir.Const) and is_float(value)) or isinstance(value.type, FixedType):
        return value
    if math.isinf(value.value):
        scope.refuse("the chip has no infinity; start from None, or from 32767", node_of(value))
    if not abs(value.value) < 2**15:
        scope.refuse("a fraction must lie within 32,767 of zero; for more, use integers", node_of(value))
    near = FIXED16_16.checked(value.value, "this")
    result = ir.Const(ir.Fraction(32, point_of(near), exact=near == value.value), near)
    result.at = value.at
    return result


def point_of(number: float) -> int:
    return number.as_integer_ratio()[1].bit_length() - 1


def operand(scope: Scope, value: ir.Expr, point: int | None = None) -> ir.Expr:
    """A number for work in steps of `2 ** -point`, or its own. Host mode rounds and bounds it likewise."""
    value = as_fraction(scope, value)
    type_, point = value.type, working(value.type).point if point is None else point
    if isinstance(type_, ir.Fraction) or not isinstance(type_, FixedType):
        is_adapted = scope.adapt(
            node_of(value), f"fraction-{point}", partial(ir.Fraction(32, point).bounded, what="this")
        )
        if (
            not is_adapted
            and isinstance(type_, ir.Fraction)
            and not (type_.exact or isinstance(value, ir.Read))
        ):
            scope.refuse(
                "this is not a multiple of 1/65,536, so it must be rounded; write fixed16_16() round it"
            )
    return value


def steps_of(value: ir.Expr, point: int) -> ir.Expr:
    """As an integer that counts steps of `2 ** -point`, which are no coarser than its own."""
    assert isinstance(value.type, NumberType)
    shift = point - working(value.type).point
    if isinstance(value, ir.Const):
        return whole(value.type.encode(value.value) << shift)
    is_made = (
        isinstance(value, ir.Convert) and isinstance(value.type, ir.Fraction) and value.operand.type == ir.INT
    )
    steps = (
        value.operand
        if isinstance(value, ir.Convert) and is_made and _is_narrow(value)
        else ir.Convert(ir.INT, value)
    )
    return ir.Binary(ir.INT, "<<", steps, whole(shift)) if shift else steps


def _is_narrow(value: ir.Expr) -> bool:
    """Whether it is a constant added to a fraction of 16 bits, which cannot pass 32."""
    match value:
        case ir.Convert(operand=ir.Binary(operator="+" | "-", left=left, right=ir.Const())):
            inner = left.left if isinstance(left, ir.Binary) and left.operator == "<<" else left
            return isinstance(inner, ir.Convert) and getattr(inner.operand.type, "bits", 32) == 16
    return False


def from_steps(type_: FixedType, steps: ir.Expr) -> ir.Expr:
    return ir.Convert(type_, steps)


def toward_zero(scope: Scope, steps: ir.Expr, shift: int) -> ir.Expr:
    """`steps / 2 ** shift`."""
    if shift == 0:
        return steps
    setup: list[ir.Stmt] = []
    held = scope.pin(ir.Convert(I32, steps), setup)
    nudge = ir.Choose(ir.INT, ir.Compare("<", again(held), whole(0)), whole(~(-1 << shift)), whole(0))
    return after(
        setup, ir.Binary(ir.INT, ">>", ir.Convert(I32, ir.Binary(ir.INT, "+", held, nudge)), whole(shift))
    )


def _nearest(steps: ir.Expr, shift: int) -> ir.Expr:
    """`x + 0.3` stays at the steps of `x`, as only the constant needs rounding."""
    half = 1 << shift - 1
    match steps:
        case ir.Binary(
            operator="+" | "-" as symbol,
            left=ir.Binary(operator="<<", left=coarse, right=ir.Const(value=places)),
            right=ir.Const(value=amount),
        ) if places == shift:
            return ir.Binary(
                ir.INT, "+", coarse, whole((amount if symbol == "+" else -amount) + half >> shift)
            )
    halves = ir.Binary(ir.INT, ">>", steps, whole(shift - 1))
    return ir.Binary(ir.INT, ">>", ir.Binary(ir.INT, "+", halves, whole(1)), whole(1))


def warn_of_rounding(scope: Scope, value: ir.Expr, type_: FixedType) -> None:
    """Of a constant that is stored in, or added to, a fraction of this type."""
    if isinstance(value, ir.Const) and (problem := type_.rounding_warning(value.value)):
        scope.warn(problem, node_of(value))


def warn_if_rounded_apart(scope: Scope, sides: list[ir.Expr]) -> None:
    """As in `speed == TOP[level]` after `speed = TOP[level]`, where the store has rounded one side."""
    coarse, fine = sorted((working(each.type) for each in sides), key=lambda each: each.point)
    constants = [each.value for each in sides if isinstance(each, ir.Const)]
    if fine.mixed and any(each * 2**FIXED.point % 1 for each in constants):
        scope.warn("two types of fraction meet here, and each rounds this constant its own way; use one type")
    elif coarse.declared and coarse.declared.point == coarse.point < fine.point and not fine.declared:
        scope.warn(
            f"one side has been rounded to a {coarse.declared} and the other has not, so they may never be "
            f"equal; round that too, with {coarse.declared}(...)"
        )


def stored_as(scope: Scope, value: ir.Expr, type_: FixedType, subject: ir.Subject) -> ir.Expr:
    """An integer or a fraction, at the nearest of this type's steps."""
    if ir.always_fits(value.type, type_) and not isinstance(value, ir.Const):
        return value
    at, point = value.at, type_.point
    if isinstance(value, ir.Const) and not isinstance(type_, ir.Fraction):
        warn_of_rounding(scope, value, type_)
        try:
            steps: ir.Expr = whole(type_.encode(type_.checked(value.value, subject.name)))
        except OverflowError as error:
            scope.refuse(str(error), node_of(value))
    else:
        value = as_fraction(scope, value)
        if not isinstance(type_, ir.Fraction) and (
            product := scope.overloaded("stored", value, ir.Const(type_, 0))
        ):
            value = product
        own = working(value.type).point
        steps = steps_of(value, point) if own <= point else _nearest(steps_of(value, own), own - point)
    result = ir.Convert(
        type_, ir.Check(from_steps(joined(value.type, point=point), steps), ir.Fits(type_), subject)
    )
    result.at = at
    return result
