"""Guesses, from how a number is made, what its type must allow for. The type that it gets is checked."""

from collections.abc import Mapping

from arduboy_sim.values.types import I16, I32, U16, IntType

from ... import ir

LARGE, WIDE, HUGE, SIGNED, COPIED = "large", "wide", "huge", "signed", "copied"
Traits = frozenset[str]
"""WIDE if something of 32 bits or a large constant went into it, HUGE if that was a u32, LARGE if
a u16 did, COPIED if it may be that very u16, and SIGNED if it may well be negative."""


def traits_of(value: ir.Expr, of_locals: Mapping[ir.Local, Traits]) -> Traits:
    def traits(wide: bool, signed: bool) -> Traits:
        return frozenset([WIDE] * wide + [SIGNED] * signed)

    match value:
        case ir.Const(value=int(number)):
            found = traits(not I16.low <= number <= I16.high, number < 0)
            return found | {HUGE} if number > I32.high else found
        case ir.Expr(type=IntType() as type_):
            found = traits(type_.bits == 32, type_.signed and not type_.seems_natural)
            if type_ == U16:
                return found | ({LARGE} if isinstance(value, ir.Call) else {LARGE, COPIED})
            return found | {HUGE} if type_.high > I32.high else found
        case ir.Expr(type=ir.AnyInt()):
            pass
        case _:
            return traits(False, False)
    match value:
        case ir.Read(variable=ir.Local() as local):
            return of_locals.get(local, frozenset())
        case ir.After():
            return traits_of(value.result, of_locals)
        case ir.Call(target=ir.Function() as function):
            return function.result_traits
    parts = [traits_of(each, of_locals) for each in ir.operands(value)]
    if isinstance(value, ir.Binary | ir.Unary):
        parts = [each - {COPIED} for each in parts]
    found = frozenset[str]().union(*parts)
    match getattr(value, "operator", None):
        case "%":
            return parts[1]
        case "&":
            return parts[0] & parts[1]
        case "min":
            return found - {LARGE, WIDE, HUGE} | parts[0] & parts[1]
        case "max" if HUGE in found:
            return found - {SIGNED} | parts[0] & parts[1]
        case "abs":
            return found - {SIGNED}
        case "-" | "~":
            return found | {SIGNED}
    return found
