"""`a if test else b`, and picking one of several values by an index."""

from arduboy_sim.values.types import NONE, TupleType

from ... import ir
from .constants import constant, is_sequence
from .conversions import as_tuple, convert, element_of, runtime_value
from .equality import compare
from .forms import Items, NoValue, after, again, discard, is_none
from .merging import common_type, mismatch
from .operators import negation
from .scope import Scope
from .tables import as_table

LONGEST_CHAIN = 8
"""So many values are tested one by one. More go into a table, or are halved."""


def choose(scope: Scope, test: ir.Expr, then: ir.Expr, otherwise: ir.Expr) -> ir.Expr:
    """`then if test else otherwise`."""
    if isinstance(test, ir.Const):
        return then if test.value else otherwise
    tables = [each.value for each in (then, otherwise) if isinstance(each, ir.Const) and is_sequence(each)]
    if len({len(each) for each in tables}) == 2:  # as rows of one table, they get one type of element
        return element_of(as_table(scope, constant(tuple(tables))), negation(test))
    if then.type == otherwise.type == NONE:
        if isinstance(then, ir.Const) and isinstance(otherwise, ir.Const) and not ir.has_effect(test):
            return then
        form = ir.After if is_none(then) and is_none(otherwise) else NoValue
        return form([ir.If(test, discard(then), discard(otherwise))], constant(None))
    then, otherwise = runtime_value(scope, then), runtime_value(scope, otherwise)
    type_ = common_type(then.type, otherwise.type)
    if type_ is None:
        scope.refuse(f"a value has one type on the chip, not {mismatch(then.type, otherwise.type)}; use `if`")
    then, otherwise = (convert(scope, each, type_, ir.Subject("this")) for each in (then, otherwise))
    if not isinstance(type_, TupleType):
        return ir.Choose(type_, test, then, otherwise)
    results = tuple_locals(scope, type_)
    branches = [_assign_items(scope, results, each) for each in (then, otherwise)]
    return Items([ir.Read(each) for each in results], [ir.If(test, *branches)], type_.named)


def first_of(scope: Scope, cases: list[tuple[ir.Expr, ir.Expr]]) -> ir.Expr:
    """The value of the first case whose test holds. The last test is taken to."""
    result = cases[-1][1]
    for test, value in reversed(cases[:-1]):
        result = choose(scope, test, value, result)
    return result


def tuple_locals(scope: Scope, type_: TupleType) -> list[ir.Local]:
    if any(isinstance(each, TupleType) for each in type_.items):
        scope.refuse("a tuple inside a tuple can only be a constant; make it flat, or use a Struct")
    if NONE in type_.items:
        scope.refuse("an item of this tuple is always None; leave it out")
    return [scope.temporary(each) for each in type_.items]


def _assign_items(scope: Scope, locals_: list[ir.Local], value: ir.Expr) -> list[ir.Stmt]:
    parts = as_tuple(scope, value)
    for local, item in zip(locals_, parts.items, strict=True):
        scope.note_given(local, item)
    return [*parts.setup, *map(ir.Assign, locals_, parts.items)]


def pick(scope: Scope, items: list[ir.Expr], index: ir.Expr) -> ir.Expr:
    """`items[index]`, of values that have been pinned."""
    setup: list[ir.Stmt] = []
    index = scope.pin(index, setup)

    def among(start: int, stop: int) -> ir.Expr:
        if stop - start == 1:
            return again(items[start])
        if stop - start <= LONGEST_CHAIN:
            middle, test = start + 1, compare(scope, "==", again(index), constant(start))
        else:
            middle = (start + stop) // 2
            test = compare(scope, "<", again(index), constant(middle))
        if isinstance(test, ir.Const):
            return among(start, middle) if test.value else among(middle, stop)
        return choose(scope, test, among(start, middle), among(middle, stop))

    return after(setup, among(0, len(items)))
