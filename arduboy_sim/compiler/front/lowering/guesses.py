"""Guesses, from how a number is made, what its type must allow for. The type that it gets is checked."""

from collections.abc import Mapping

from arduboy_sim.values.types import I16, I32, U16, U32, IntType

from ... import ir

LARGE, WIDE, HUGE, SIGNED, COPIED = "large", "wide", "huge", "signed", "copied"
Traits = frozenset[str]
"""WIDE if something of 32 bits or a large constant went into it, HUGE if that was a u32, LARGE if
a u16 did, COPIED if it may be that very u16, and SIGNED if it may well be negative."""


def _traits(wide: bool, signed: bool) -> Traits:
    return frozenset([WIDE] * wide + [SIGNED] * signed)


def traits_of_type(type_: IntType) -> Traits:
    found = _traits(type_.bits == 32, type_.signed and not type_.seems_natural)
    return found | {HUGE} if type_ == U32 else found | {LARGE, COPIED} if type_ == U16 else found


def if_past_an_i16(traits: Traits) -> Traits:
    """For a number that has come a long way: only its size is passed on."""
    return traits if traits & {WIDE, COPIED} else frozenset()


def traits_of(value: ir.Expr, of_locals: Mapping[ir.Local, Traits]) -> Traits:
    match value:
        case ir.Const(value=int(number)):
            found = _traits(not I16.low <= number <= I16.high, number < 0)
            return found | {HUGE} if number > I32.high else found
        case ir.Call(type=IntType() as type_):  # such as a count, which is seldom so large
            return traits_of_type(type_) - {COPIED}
        case ir.Expr(type=IntType() as type_):
            return traits_of_type(type_)
        case ir.Expr(type=ir.AnyInt()):
            return _from_parts(value, of_locals)
        case ir.Read(variable=ir.Variable()) | ir.Field() | ir.Index() if isinstance(
            value.type, ir.OptionalInt
        ):
            return _traits(True, True)
        case ir.Expr(type=ir.OptionalInt()):
            return if_past_an_i16(_from_parts(value, of_locals)) - {HUGE}
    return frozenset()


def _goes_far(way: str, value: ir.Expr, of_locals: Mapping[ir.Local, Traits]) -> bool:
    """Whether it may pass 16 bits downwards, for "min", or upwards, for "max"."""
    if isinstance(value, ir.Binary) and value.operator in ("min", "max"):
        sides = (_goes_far(way, each, of_locals) for each in (value.left, value.right))
        return any(sides) if value.operator == way else all(sides)
    return traits_of(value, of_locals) >= ({WIDE, SIGNED} if way == "min" else {WIDE})


def _from_parts(value: ir.Expr, of_locals: Mapping[ir.Local, Traits]) -> Traits:
    match value:
        case ir.Read(variable=ir.Local() as local):
            return of_locals.get(local, frozenset())
        case ir.After():
            return traits_of(value.result, of_locals)
        case ir.Call(target=ir.Function() as function):
            return function.result_traits[0]
    parts = [traits_of(each, of_locals) for each in ir.operands(value)]
    if isinstance(value, ir.Binary | ir.Unary) and value.operator not in ("min", "max", "abs"):
        parts = [each - {COPIED} for each in parts]
    found = frozenset[str]().union(*parts)
    match getattr(value, "operator", None):
        case "%":
            return parts[1]
        case "&":  # a negative mask, such as ~7, keeps the high bits
            keeps = any(isinstance(each, ir.Const) and each.value < 0 for each in ir.operands(value))
            return parts[0] & parts[1] | (found & {WIDE, HUGE} if keeps else set())
        case "min":
            found = found - {LARGE, COPIED, WIDE, HUGE} | parts[0] & parts[1]
            return found | {WIDE} if _goes_far("min", value, of_locals) else found
        case "max" if not any(_goes_far(way, value, of_locals) for way in ("min", "max")):
            return found - {WIDE, HUGE}
        case "max" if HUGE in found:
            return found - {SIGNED} | parts[0] & parts[1]
        case "abs":
            return found - {SIGNED}
        case "-" | "~":
            return found | {SIGNED}
    return found
