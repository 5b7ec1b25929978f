"""Gives each number in a function its range and its width, and a checked type to the locals that need one.

A local without an annotation is exact wherever it has a bound. Otherwise it is checked as an i16 if it grows
in a `while` loop, or as 32 bits if it grows in `for` loops. Where such a range would take an expression past
32 bits, the function is tried again with narrower locals before it is refused.
"""

import ast
from dataclasses import replace

from arduboy_sim.errors import CartError
from arduboy_sim.values.types import I16, I32, U32, IntType, NumberType, narrowest

from .. import ir
from ..ir.verifier import Stage, is_verifying, verify
from ..source import Location
from .ranges import find_ranges
from .tables import Tables
from .widths import TooWideError, choose_widths

_SIGNED, _NATURAL = replace(I32, inferred=True), replace(U32, inferred=True)
_TRIES = ((2**63, U32), (2**31, I32), (2**31, I16), (0, I16))
"""The largest sum that is taken exactly, and the type of a local that `for` loops take further."""


def settle_numbers(function: ir.Function, tables: Tables) -> list[str]:
    """Returns warnings."""
    refusals = []
    for largest_sum, widest in _TRIES:
        typed: dict[ir.Local, bool] = {}  # and whether only `for` loops make it grow
        try:
            _attempt(function, tables, typed, largest_sum, widest)
            break
        except CartError as refusal:
            refusals.append(refusal)
            for local in typed:
                local.type = ir.AnyInt(_mixed_with(local))
            _make_limits_signed(function)
    else:
        raise refusals[0]
    narrowed = [local for local, counted in typed.items() if counted and widest == I16]
    if typed:
        _add_checks(function, typed)
    if is_verifying():
        verify(function, Stage.WIDTHS)
    return [
        each.at.message(
            f"`{each.name}` is taken to be an i16, so that what is made from it fits 32 bits; "
            f"say what it is, as in `{each.name}: u16 = 0`"
        )
        for each in narrowed
    ]


def _attempt(
    function: ir.Function, tables: Tables, typed: dict[ir.Local, bool], largest_sum: int, widest: IntType
) -> None:
    natural = _NATURAL if widest == U32 else _SIGNED  # for a wide value that is never negative
    while True:
        while unbounded := find_ranges(function, tables, largest_sum):
            for local, counted, may_be_negative in unbounded:
                wide = I32 if widest == U32 and may_be_negative else widest
                chosen = wide if counted else I16
                local.type = replace(chosen, mixed_with=_mixed_with(local), inferred=True)
                typed[local] = counted
        if is_verifying() and not typed:
            verify(function, Stage.RANGES)
        try:
            return choose_widths(function)
        except TooWideError as error:
            if not (function.infers and _limit(function, error.culprit, natural)):
                raise


def _limit(
    function: ir.Function, culprit: ir.Expr | ir.Local, natural: IntType, seen: tuple[ir.Local, ...] = ()
) -> bool:
    """Has a value, or all that a local is given, checked as 32 bits. False if the source lacks the value."""
    assignments = (each for each in function.nodes if isinstance(each, ir.Assign) and each.local is culprit)
    wide = {each.value: each.subject for each in assignments if narrowest(*each.value.range) in (None, U32)}
    limit = natural if culprit.range[0] >= 0 else _SIGNED
    if limit is _NATURAL:
        wide = {value: subject for value, subject in wide.items() if not narrowest(*value.range)}
    if isinstance(culprit, ir.Read) and isinstance(culprit.variable, ir.Local) and not culprit.at:
        return culprit.variable not in seen and _limit(
            function, culprit.variable, natural, (*seen, culprit.variable)
        )
    if isinstance(culprit, ir.Expr) and not culprit.at:
        parts = (
            each for each in ir.children(culprit) if isinstance(each, ir.Expr) and hasattr(each, "range")
        )
        return any(_limit(function, each, natural, seen) for each in parts if not narrowest(*each.range))
    limited = False
    for parent in function.nodes:
        for child in ir.children(parent):
            if isinstance(child, ir.Expr) and (child is culprit or child in wide):
                subject = wide.get(child) or ir.Subject("this", _source_of(child))
                if subject.at:
                    ir.replace_child(parent, child, _checked_as(limit, child, subject))
                    limited = True
    ir.define(function, function.body)
    return limited or any(_limit(function, each, natural, seen) for each in wide if not each.at)


def _source_of(value: ir.Expr) -> Location | None:
    if value.at and isinstance(value.at.node, ast.expr):
        return value.at
    return _source_of(value.result) if isinstance(value, ir.After) else None


def _checked_as(limit: IntType, value: ir.Expr, subject: ir.Subject) -> ir.Expr:
    assert isinstance(value.type, NumberType)
    if isinstance(value, ir.Check) and isinstance(value.rule, ir.NotZero):  # it must stay next to its `//`
        value.operand = _checked_as(limit, value.operand, subject)
        return value
    return ir.Convert(value.type, ir.Convert(limit, ir.Check(value, ir.Fits(limit), subject)))


def _make_limits_signed(function: ir.Function) -> None:
    for node in function.nodes:
        if isinstance(node, ir.Convert) and node.type is _NATURAL and isinstance(node.operand, ir.Check):
            node.type, node.operand.rule = _SIGNED, ir.Fits(_SIGNED)


def _mixed_with(local: ir.Local) -> frozenset[type]:
    """A type that the author did not write must not turn a flag into a plain number."""
    assert isinstance(local.type, NumberType)
    return local.type.mixed_with


def _add_checks(function: ir.Function, typed: dict[ir.Local, bool]) -> None:
    for node in function.nodes:
        if isinstance(node, ir.Assign) and node.local in typed:
            assert node.subject is not None
            check = ir.Check(node.value, ir.Fits(node.local.type), node.subject)
            check.range, check.held = node.value.range, node.value.held
            node.value = check
    ir.define(function, function.body)
