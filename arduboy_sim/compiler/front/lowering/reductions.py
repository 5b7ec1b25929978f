"""Lowers the built-in functions that boil an iterable down to one value: any, all, sum, min, max and next.

Each becomes a loop with a temporary, and a generator expression becomes that loop's body, so no iterator
is ever made:

    any(each.alive for each in ships)       found = False
                                            for each in ships:
                                                found = each.alive
                                                if found: break
"""

import ast
from functools import partial, reduce

from arduboy_sim.values.types import BOOL, NONE, OptionalType, StructType, TupleType

from ... import ir
from .builtins import builtin
from .choice import choose
from .constants import any_value, at_run_time, constant
from .conversions import number, runtime_value, truth
from .equality import compare
from .expressions import lower_test
from .forms import Items, after, again
from .loops import each_item, key_of
from .merging import any_of, classes_of, loosened
from .operators import binary, logic, negation
from .scope import Scope
from .specials import refuse_special_methods
from .steps import is_fraction


def _search(wanted: bool, scope: Scope, iterable: ast.expr, /) -> ir.Expr:
    """any() looks for a true item, and all() for a false one."""
    found = scope.temporary(BOOL, "found")

    def look(item: ir.Expr, _: int) -> list[ir.Stmt]:
        return [ir.Assign(found, truth(scope, item) if wanted else negation(truth(scope, item)))]

    setup, loop = each_item(scope, iterable, look, lambda: ir.Read(found), lower_test)
    return ir.After(
        [ir.Assign(found, constant(False)), *setup, loop],
        ir.Read(found) if wanted else ir.Not(ir.Read(found)),
    )


builtin("any")(partial(_search, True))
builtin("all")(partial(_search, False))


# A generator's first iterable is evaluated at once, and the rest of it only after the call's other arguments.


@builtin("sum")
def _sum(scope: Scope, iterable: ast.expr, /, start: ast.expr | None = None) -> ir.Expr:
    total = scope.temporary(ir.INT, "total")

    def add(item: ir.Expr, depth: int) -> list[ir.Stmt]:
        if is_fraction(item):
            scope.refuse(
                "sum() adds whole numbers on the chip; for fractions, write a loop with `total += x`"
            )
        refuse_special_methods(scope, "right of +", item)
        scope.note_given(total, item)
        return [ir.Accumulate(total, number(scope, item), depth)]

    setup, loop = each_item(scope, iterable, add)
    first = start and scope.pin(scope.lower(start), setup)
    result = binary(scope, "+", first, ir.Read(total)) if first else ir.Read(total)
    if first and classes_of(first.type):  # with nothing to add, Python gives the start itself
        result = ir.Convert(any_of(first.type, ir.INT), result)
    return ir.After([ir.Assign(total, constant(0)), *setup, loop], result)


class _NotAnIntegerError(Exception):
    pass


def _extreme(
    name: str,
    scope: Scope,
    first: ast.expr,
    /,
    *others: ast.expr,
    key: ast.expr | None = None,
    default: ast.expr | None = None,
) -> ir.Expr:
    if key:
        source = ast.copy_location(ast.Tuple([first, *others], ast.Load()), first) if others else first
        return _extreme_by(name, scope, source, key, default)
    if others:
        if default:
            scope.refuse(f"{name}() of several values takes no default", default)
        values = [scope.lower(each) for each in (first, *others)]
        if isinstance(values[0].type, StructType | TupleType):
            return _extreme_by(
                name, scope, ast.copy_location(ast.Tuple([first, *others], ast.Load()), first), None, None
            )
        return reduce(partial(binary, scope, name), values)
    best, seen = scope.temporary(ir.INT, "best"), scope.temporary(BOOL, "seen")
    optional: list[bool] = []

    def look(item: ir.Expr, _: int) -> list[ir.Stmt]:
        body: list[ir.Stmt] = []
        optional.append(isinstance(item.type, OptionalType))
        if is_fraction(item) or isinstance(item.type, StructType | TupleType):
            raise _NotAnIntegerError
        item = scope.pin(number(scope, item), body)
        best.type = loosened(item.type)
        scope.note_given(best, item)
        better = choose(scope, ir.Read(seen), binary(scope, name, ir.Read(best), item), again(item))
        return [*body, ir.Assign(best, better), ir.Assign(seen, constant(True))]

    try:
        setup, loop = each_item(scope, first, look)
    except _NotAnIntegerError:
        return _extreme_by(name, scope, first, None, default)
    result: ir.Expr = ir.Read(best)
    if default:
        result = choose(scope, ir.Read(seen), result, scope.pin(scope.lower(default), setup))
    elif any(optional):  # Python compares nothing if None is the only item
        result = ir.Check(result, ir.NotNone(), ir.Subject(f"the result of {name}()", scope.at))
    return after(
        [ir.Assign(seen, constant(False)), ir.Assign(best, any_value(best.type)), *setup, loop], result
    )


def _extreme_by(
    name: str, scope: Scope, source: ast.expr, key: ast.expr | None, default: ast.expr | None
) -> ir.Expr:
    """The first item with the least key, or the greatest."""
    seen, best = scope.temporary(BOOL, "seen"), list[ir.Expr]()

    def look(item: ir.Expr, _: int) -> list[ir.Stmt]:
        body: list[ir.Stmt] = []
        item = scope.pin(runtime_value(scope, item), body)
        rank = scope.pin(runtime_value(scope, key_of(scope, key, again(item)) if key else again(item)), body)
        taken: list[ir.Stmt] = [ir.Assign(seen, constant(True))]
        best.extend(_copy_of(scope, again(each), taken) for each in (item, rank))
        is_better = compare(scope, "<" if name == "min" else ">", rank, again(best[1]))
        return [*body, ir.If(logic("or", [ir.Not(ir.Read(seen)), is_better]), taken, [])]

    setup, loop = each_item(scope, source, look)
    result = (
        choose(scope, ir.Read(seen), best[0], scope.pin(scope.lower(default), setup)) if default else best[0]
    )
    unset = [ir.Assign(each, any_value(each.type)) for each in ir.locals_read(ir.walk(best))]
    return after([ir.Assign(seen, constant(False)), *unset, *setup, loop], result)


def _copy_of(scope: Scope, value: ir.Expr, body: list[ir.Stmt]) -> ir.Expr:
    if isinstance(value, Items):
        return Items([_copy_of(scope, each, body) for each in value.items], [], value.named)
    local = scope.temporary(value.type, "best")
    scope.note_given(local, value)
    body.append(ir.Assign(local, value))
    return ir.Read(local)


builtin("min")(partial(_extreme, "min"))
builtin("max")(partial(_extreme, "max"))


@builtin("next")
def _next(scope: Scope, generator: ast.expr, default: ast.expr | None = None, /) -> ir.Expr:
    if not isinstance(generator, ast.GeneratorExp):
        values = [scope.lower(each) for each in (generator, default) if each]
        return scope.overloaded("next", *values) or scope.refuse(
            f"next() takes a generator, not {at_run_time(scope, values[0]).type}"
        )
    found = scope.temporary(BOOL, "found")
    first: list[ir.Local] = []

    def take(item: ir.Expr, _: int) -> list[ir.Stmt]:
        item = runtime_value(scope, item)
        if isinstance(item, Items) or item.type == NONE:
            given = "None" if item.type == NONE else "a tuple"
            scope.refuse(f"next() cannot give {given}; find its index, or write a `for` loop")
        first.append(scope.temporary(loosened(item.type), "first"))
        scope.note_given(first[0], item)
        return [ir.Assign(first[0], item), ir.Assign(found, constant(True))]

    setup, loop = each_item(scope, generator, take, lambda: ir.Read(found))
    result: ir.Expr = ir.Read(first[0])
    if default:
        result = choose(scope, ir.Read(found), result, scope.pin(scope.lower(default), setup))
    return after([ir.Assign(found, constant(False)), *setup, loop], result)
