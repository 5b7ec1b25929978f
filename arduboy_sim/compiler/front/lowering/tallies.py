"""A dict whose keys never change but whose values do, such as an inventory. On the chip it is an Array."""

import ast
from collections.abc import Sequence as Values
from functools import partial
from typing import Any, cast

from arduboy_sim.values import Array
from arduboy_sim.values.objects import checked
from arduboy_sim.values.types import IntType, NumberType, ReferenceType, Type

from ... import ir
from .cells import at_least, feed, note_store, use, widen
from .choice import choose
from .constants import constant
from .conversions import element_of
from .dicts import by_code, look_up
from .expressions import spread
from .facts import Cell
from .forms import Builtin, Items, NoValue, Sequence, after, again
from .operators import binary
from .scope import Scope, node_of, overloads
from .searches import contains
from .sequences import sequence_of
from .writes import store


class Guard:
    """What host mode stores through, so that a new key or a value that does not fit is a fault."""

    def __init__(self, type_: Type, table: Any) -> None:
        self._type, self._table = type_, table

    def __getitem__(self, key: Any) -> Any:
        return self._table[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(self._table, dict) and key not in self._table:
            raise KeyError(f"{key!r} is a new key, but a dict has only the keys that it was made with")
        self._table[key] = checked(self._type, value, f"an item of this {type(self._table).__name__}")


@overloads
def _operation(scope: Scope, operation: str, values: Values[ir.Expr]) -> ir.Expr | None:
    facts, base = scope.functions.facts, values[0]
    if not (isinstance(base, ir.Const) and isinstance(table := base.value, dict)):
        return None
    if operation == "setitem" and id(table) not in facts.tallies:
        scope.refuse_on_trial()
        if type(table) is not dict or id(table) not in facts.first.seen or not table:
            scope.refuse(
                "a dict that changes is a plain one, made at module level with all its keys, "
                "as in {Item.KEY: 0}"
            )
        facts.tallies[id(table)], facts.changed = table, True
    if id(table) not in facts.tallies:
        return None
    if operation == "getitem":
        return element_of(_array(scope, table), _position(scope, table, values[1]))
    if operation == "setitem":
        cell = _cell(scope, table)
        note_store(scope, cell, values[2])
        value = feed(scope, cell, values[2])
        scope.adapt(node_of(base), "guard", partial(Guard, cell.type))
        target = element_of(_array(scope, table), _position(scope, table, values[1]))
        return NoValue(store(scope, target, value, ir.Subject(cell.name)), constant(None))
    if operation == "getattr" and (name := values[1].value) in ("get", "items", "values"):  # type: ignore[attr-defined]
        return Builtin(base, partial(_method, table, name))
    return None


def _cell(scope: Scope, table: dict[Any, Any]) -> Cell:
    cells = scope.functions.facts.cells
    if id(table) not in cells:
        if any(isinstance(each, float) for each in table.values()):
            scope.refuse(
                "a dict that changes cannot start with fractions; write a class with `fixed` fields, "
                "or Array(fixed, [...])"
            )
        cell = Cell("a value of this dict")
        for each in table.values():
            feed(scope, cell, constant(each))
        if isinstance(cell.type, IntType) and (least := _annotated(scope, table)):
            widen(scope, cell, least, constant(table))
        cells[id(table)] = cell
    use(scope, cell := cells[id(table)])
    return cell


def _annotated(scope: Scope, table: dict[Any, Any]) -> Type | None:
    package = scope.functions.package
    for name, module in package.own_modules().items():
        for node in package.sources[name].tree.body:
            if isinstance(node, ast.AnnAssign) and vars(module).get(ast.unparse(node.target)) is table:
                return at_least(node.annotation, vars(module))
    return None


def _array(scope: Scope, table: dict[Any, Any]) -> ir.Expr:
    type_, images = _cell(scope, table).type, scope.functions.tallies
    if not isinstance(type_, NumberType | ReferenceType):
        scope.refuse(
            f"the values of a dict that changes are numbers, strs or functions, not {type_}; write a class"
        )
    if id(table) not in images or images[id(table)][1]._type_.element != type_:
        try:
            images[id(table)] = table, Array(cast(Any, type_), list(table.values()))
        except OverflowError:
            scope.refuse("no one type of 32 bits holds all that this dict's values may be")
    return constant(images[id(table)][1])


def _position(scope: Scope, table: dict[Any, Any], key: ir.Expr) -> ir.Expr:
    positions = {each: position for position, each in enumerate(table)}
    if isinstance(key, ir.Const):
        if key.value not in positions:
            scope.refuse(f"this dict has no key {key.value!r}, and cannot grow; make it with all its keys")
        return constant(positions[key.value])
    coded = by_code(positions, key.type)
    if coded and len({code - position for code, position in coded.items()}) == 1:
        index = binary(scope, "-", ir.Convert(ir.INT, key), constant(min(coded)))
        return ir.Check(index, ir.InRange(len(table)), ir.Subject("the key"))
    return look_up(scope, positions, key)


def _method(table: dict[Any, Any], name: str, scope: Scope, node: ast.Call) -> ir.Expr:
    given, array = spread(scope, node.args), _array(scope, table)
    if node.keywords or len(given) not in ((1, 2) if name == "get" else (0,)):
        scope.refuse(f"{name}() does not take these arguments")
    if name == "get":
        setup: list[ir.Stmt] = []
        key, default = (scope.pin(each, setup) for each in (*given, constant(None))[:2])
        is_there = contains(scope, again(key), constant(tuple(table)))
        if isinstance(is_there, ir.Const) and not is_there.value:
            return after(setup, default)
        return after(setup, choose(scope, is_there, element_of(array, _position(scope, table, key)), default))
    keys = sequence_of(scope, constant(tuple(table))) if name == "items" else None

    def item(index: ir.Expr) -> ir.Expr:
        value = element_of(again(array), index)
        return Items([keys.item(again(index)), value]) if keys else value

    return Sequence(keys.setup if keys else [], lambda: constant(len(table)), item)
