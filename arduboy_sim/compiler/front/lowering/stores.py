"""Lowers a store to a global, an attribute or an element, whose type may be learnt from it."""

import ast
import inspect
from functools import partial
from types import ModuleType
from typing import Any

from arduboy_sim.values.objects import is_frozen, is_plain_class, kept
from arduboy_sim.values.types import (
    NONE,
    ArrayType,
    OwnMethod,
    PlaceType,
    RomStructType,
    RomType,
    StructType,
)

from ... import ir
from ...source import Location, targets_of
from .access import attribute, class_of, is_property, read_of
from .arguments import call_function
from .cells import cell_of_field, cell_of_variable, feed, has_cell, note_store, publish, root_class, use
from .constants import at_run_time, constant, is_sequence
from .conversions import field_of
from .dispatch import by_class, is_same_object
from .facts import Cell
from .forms import Cases, Comprehension, Items, Method, again, discard
from .merging import class_in, is_list
from .scope import Scope, node_of
from .specials import refuse_special_methods
from .subscripts import item_of
from .survey import iterated_by, loops_that_go_on
from .unbounded import refuse_list
from .writes import store


def store_global(
    scope: Scope, node: ast.expr, namespace: dict[str, Any], name: str, value: ir.Expr
) -> list[ir.Stmt]:
    variable = scope.functions.variables.find(namespace, name)
    if variable is None:
        scope.refuse(f"`{name}` cannot be changed from here; name its module, as in `state.{name}`", node)
    subject = ir.Subject(
        f"`{ast.unparse(node) if isinstance(node, ast.expr) else name}`", Location(scope.source, node)
    )
    cell = cell_of_variable(scope, variable)
    if not (body := _refill(scope, cell, read_of(variable), value)):
        value = _lowered(scope, value)
        if cell:
            value = _fed(scope, cell, value)
            cell_of_variable(scope, variable)
        body = discard(value) if variable.type == NONE else store(scope, read_of(variable), value, subject)
    if variable.keeping:
        keep = partial(kept, variable.namespace, None, name, variable.type, what=subject.name)
        scope.adapters.append(ir.Adapter(Location(scope.source, node), "kept", keep))
    return body


def _lowered(scope: Scope, value: ir.Expr) -> ir.Expr:
    return scope.lower(value.node) if isinstance(value, Comprehension) else value


def _fed(scope: Scope, cell: Cell, value: ir.Expr) -> ir.Expr:
    scope.refuse_on_trial()
    note_store(scope, cell, value)
    value = feed(scope, cell, value)
    use(scope, cell)
    return value


def _refill(scope: Scope, cell: Cell | None, target: ir.Expr, value: ir.Expr) -> list[ir.Stmt] | None:
    """A List that is given one of Python's lists takes its items."""
    is_passing = getattr(class_in(value), "_IS_PASSING", False)
    is_pythons = (
        is_passing or isinstance(value, Comprehension) or isinstance(getattr(value, "value", None), list)
    )
    if not (is_list(target.type) and is_pythons):
        return None
    if cell:
        use(scope, cell)
        cell.keeping.holds, cell.keeping.may_refer = True, False
        scope.functions.sole_homes.setdefault(cell.keeping, scope.at)
    _warn_if_looped_over(scope)
    result = scope.overloaded("refill", target, value)
    assert result is not None
    return discard(result)


def _warn_if_looped_over(scope: Scope) -> None:
    """Python's loop would go on through the old list, which the chip no longer has."""
    assert scope.statement is not None
    loops = loops_that_go_on(scope.function.at.node, scope.statement)
    looped_over = {ast.unparse(each) for loop in loops for each in iterated_by(loop.iter)}
    for name in looped_over.intersection(map(ast.unparse, targets_of(scope.statement))):
        scope.warn(
            f"this replaces `{name}` inside a loop over it, and to go on with that loop is a fault; "
            f"loop over a copy, `{name}[:]`",
            scope.statement,
        )


def store_part(
    scope: Scope, node: Any, base: ir.Expr, index: ir.Expr | None, value: ir.Expr
) -> list[ir.Stmt]:
    what = f"`{ast.unparse(node)}`"
    if index is None:
        if isinstance(base, ir.Const) and isinstance(base.value, ModuleType):
            return store_global(scope, node, vars(base.value), node.attr, value)
        if any(map(is_frozen, getattr(base.type, "classes", [getattr(base, "value", None)]))):
            scope.refuse(f"{base.type} is frozen; make a new one, or leave `frozen=True` out")
        refuse_special_methods(scope, "write", base)
        return store_attribute(scope, base, node.attr, value, what)
    value = _lowered(scope, value)
    if done := scope.overloaded("setitem", base, index, value):
        return discard(done)
    refuse_unless_writable(scope, base)
    if not isinstance(base.type, ArrayType):
        scope.refuse(f"{base.type} has no items to set; give its class a `__setitem__`")
    target = item_of(scope, base, index, to_store=True)
    return store(scope, target, value, ir.Subject(what))


def _is_own_method(base: ir.Expr, value: ir.Expr) -> bool:
    """Or a choice between two methods of `base`."""
    if isinstance(value, Method | Cases) and value.own:
        return is_same_object(value.own[0], base)
    return isinstance(value, Cases) and [_is_own_method(base, each) for _, each in value.cases] == [True] * 2


def store_attribute(scope: Scope, base: ir.Expr, name: str, value: ir.Expr, what: str) -> list[ir.Stmt]:
    if isinstance(base, ir.Const) and isinstance(base.value, type):
        scope.refuse(f"a class cannot be changed while the cart runs; keep `{name}` in a global")
    if (
        isinstance(base, ir.Const)
        and is_plain_class(type(base.value))
        and not property_of(type(base.value), name)
    ):
        at_run_time(scope, base)
    if isinstance(value, Method | Cases) and _is_own_method(base, value):
        if not value.own:
            assert isinstance(value, Cases)
            steps = [store_attribute(scope, again(base), name, each, what) for _, each in value.cases]
            return [*value.setup, ir.If(value.cases[0][0], *steps)]
        value = ir.Const(scope.functions.facts.choice([OwnMethod(value.own[1])]), OwnMethod(value.own[1]))
    if not (isinstance(base.type, StructType) and base.type.kinds):
        return _set(scope, base, name, value, what)

    def way(cls: Any) -> object:
        if member := property_of(cls, name):
            return member
        return _cell(scope, cls, name) or cls._fields_.get(name)

    body: list[ir.Stmt] = []
    ways = {way(each) for each in base.type.classes}
    if len(ways) > 1:
        value = scope.pin(_lowered(scope, value), body)
    setup, cases = by_class(scope, base, way, name)
    *tested, (_, last) = [
        (test, _set(scope, each, name, again(value), f"{what} of {each.type}"))
        if len(ways) > 1
        else (test, _set(scope, each, name, value, what))
        for test, each in cases
    ]
    for test, statements in reversed(tested):
        last = [ir.If(test, statements, last)]
    return [*body, *setup, *last]


def _cell(scope: Scope, cls: Any, name: str) -> Cell | None:
    if not has_cell(cls, name):
        return None
    scope.refuse_on_trial()
    scope.functions.facts.learn(scope.functions.facts.stored, (root_class(cls), name))
    return cell_of_field(scope, cls, name)


def _set(scope: Scope, base: ir.Expr, name: str, value: ir.Expr, what: str) -> list[ir.Stmt]:
    """All the classes of `base` set this attribute alike."""
    cls = class_of(base) or type(base.value if isinstance(base, ir.Const) else None)
    if member := property_of(cls, name):
        if not member.fset:
            scope.refuse(f"`{name}` is a property with no setter; add one with @{name}.setter")
        setup: list[ir.Stmt] = []
        value = scope.pin(_lowered(scope, value), setup)
        return [*setup, *discard(call_function(scope, member.fset, [base, value], {}))]
    refuse_unless_writable(scope, base)
    if isinstance(base.type, StructType) and (cell := _cell(scope, cls, name)):
        if cell.type != NONE and (refill := _refill(scope, cell, field_of(base, name), value)):
            return refill
        value = _fed(scope, cell, _lowered(scope, value))
        publish(cell)
        if cell.type == NONE:
            return [*discard(value), *discard(base)]
    elif name not in getattr(cls, "_fields_", ()):
        scope.refuse(f"{base.type} has no field `{name}`; declare it in the class, as in `{name}: u8`")
    target = field_of(base, name, to_store=True)
    return _refill(scope, None, target, value) or store(
        scope, target, _lowered(scope, value), ir.Subject(what)
    )


def property_of(cls: Any, name: str) -> property | None:
    """The property of the cart's own that this attribute is, if it is one."""
    member = inspect.getattr_static(cls, name, None)
    return member if is_property(member) and name not in getattr(cls, "_declared_", ()) else None


def part_of(scope: Scope, node: Any, base: ir.Expr, index: ir.Expr | None) -> ir.Expr:
    if index is None and isinstance(base.type, StructType):
        for cls in (
            each for each in base.type.classes if is_plain_class(each) and not property_of(each, node.attr)
        ):
            _cell(scope, cls, node.attr)
    return attribute(scope, base, node.attr) if index is None else item_of(scope, base, index)


def refuse_unless_writable(scope: Scope, base: ir.Expr) -> None:
    if (
        getattr(base.type, "stands_for", None) is list
        and isinstance(base, ir.Index)
        and isinstance(base.base, ir.Const)
    ):
        rows = next(each for each, rom in scope.functions.tables.values() if rom is base.base.value)
        refuse_list(scope, constant(rows), ast.unparse(getattr(node_of(base), "value", ast.Name("grid"))))
    if isinstance(base.type, RomType | RomStructType) or getattr(base.type, "in_flash", False):
        scope.refuse(
            f"this {base.type} is in flash, and cannot be changed; use an Array, or copy_from() it to RAM"
        )
    if isinstance(base, Items) or isinstance(getattr(base, "value", None), tuple):
        scope.refuse("a tuple cannot be changed; make a new one, or use an Array")
    if is_sequence(base):
        refuse_list(scope, base)
    if not isinstance(base.type, PlaceType):
        scope.refuse(
            f"this {base.type} cannot be changed on the chip; keep what changes in a Struct or an Array"
        )
