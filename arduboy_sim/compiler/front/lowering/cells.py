"""Globals and fields whose type the cart leaves out.

Such a *cell* takes the narrowest type that holds all that it is given. The result of arithmetic counts as an
i16, and is checked as one, unless something of 32 bits went into it. A cell that is only ever added to, as a
score is, gets 32 bits.
"""

import ast
import dataclasses
import inspect
from collections.abc import Hashable, Iterator
from typing import Any

from arduboy_sim.values.annotations import or_none
from arduboy_sim.values.objects import (
    as_inherited,
    as_member,
    is_frozen,
    is_plain_class,
    is_private,
    is_stored,
    table_of,
)
from arduboy_sim.values.types import (
    FIXED16_16,
    I16,
    I32,
    NONE,
    OPEN,
    TEXT,
    U16,
    U32,
    FixedType,
    IntType,
    NumberType,
    OptionalType,
    OwnMethod,
    PlaceType,
    TupleType,
    Type,
    is_left_open,
    narrowest,
)

from ... import ir
from ...source import Location
from ..variables import cell_type, evaluate
from .constants import constant, is_sequence
from .conversions import as_tuple, named_class, runtime_value
from .facts import Cell
from .forms import Items
from .guesses import COPIED, HUGE, SIGNED, WIDE, traits_of
from .merging import class_in, classes_of, common_type, inner_type, is_arithmetic, is_exactly, mismatch
from .scope import Scope, node_of
from .unbounded import refuse_list


def held_value(scope: Scope, value: ir.Expr) -> ir.Expr:
    """`value` in a form that a cell can hold."""
    if named_class(value):
        scope.functions.facts.learn(scope.functions.facts.constructed, named_class(value))
    return runtime_value(scope, value)


def type_for(scope: Scope, value: ir.Expr) -> Type:
    """The type that a cell needs for this one value."""
    type_ = value.type
    if isinstance(value, Items):
        return TupleType(tuple(type_for(scope, each) for each in value.items), value.named)
    if (
        isinstance(type_, ir.OptionalInt)
        and not ir.keeping_of(ir.unchecked(value))
        and not isinstance(getattr(value, "variable", None), ir.Variable)
    ):
        is_wide = WIDE in traits_of(value, scope.traits)
        return ir.OptionalInt(ir.INT) if is_wide else OptionalType(_inferred(I16, type_))
    if isinstance(value, ir.Const) and type_ == ir.INT:
        return _inferred(width := narrowest(value.value, value.value) or I32, type_, width)
    if type_ == ir.INT or (type_ == U16 and isinstance(value, ir.Call)):
        traits = traits_of(value, scope.traits)
        if WIDE in traits:
            width = U32 if traits & {HUGE, SIGNED} == {HUGE} else I32
        else:
            width = I16 if COPIED not in traits else I32 if SIGNED in traits else U16
        return dataclasses.replace(_inferred(width, type_), seems_natural=SIGNED not in traits)
    return _inferred(type_, type_) if isinstance(type_, IntType) else TEXT if type_ == ir.CHAR else type_


def at_least(node: ast.expr, namespace: dict[str, Any]) -> IntType | None:
    """What the `i32` in `list[i32]` or `dict[str, i32]` asks of items whose type is otherwise worked out."""
    last = node.slice if isinstance(node, ast.Subscript) else None
    last = last.elts[-1] if isinstance(last, ast.Tuple) and last.elts else last
    item = namespace.get(last.id) if isinstance(last, ast.Name) else None
    return _inferred(item, item) if isinstance(item, IntType) else None


def _inferred(width: IntType, *origins: Type) -> IntType:
    is_natural = all(
        getattr(each, "seems_natural", False) or getattr(each, "low", -1) >= 0
        for each in origins
        if each != ir.INT
    )
    classes = frozenset[type]().union(*map(classes_of, origins))
    return IntType(width.bits, width.signed, classes, inferred=True, seems_natural=is_natural)


def widest(first: Type, second: Type) -> Type | None:
    """The type of a cell that holds both."""
    if NONE in (first, second) or isinstance(first, OptionalType) or isinstance(second, OptionalType):
        others = [
            I32 if isinstance(each, ir.OptionalInt) else inner_type(each)
            for each in (first, second)
            if each != NONE
        ]
        inner = widest(others[0], others[-1]) if others else NONE
        if isinstance(inner, IntType):
            return or_none(inner) if inner.bits < 32 else ir.OptionalInt(ir.INT)
        return inner and common_type(inner, NONE)
    if (
        isinstance(first, TupleType)
        and isinstance(second, TupleType)
        and len(first.items) == len(second.items)
    ):
        items = tuple(filter(None, map(widest, first.items, second.items)))
        named = first.named if first.named is second.named else None
        return TupleType(items, named) if len(items) == len(first.items) else None
    if is_arithmetic(first) and is_arithmetic(second) and (first != second or isinstance(first, IntType)):
        assert isinstance(first, NumberType) and isinstance(second, NumberType)
        return _inferred(
            narrowest(min(first.low, second.low), max(first.high, second.high)) or I32, first, second
        )
    declared = {
        each for each in (first, second) if isinstance(each, FixedType) and not isinstance(each, ir.Fraction)
    }
    if declared and all(each in declared or is_arithmetic(each) for each in (first, second)):
        return declared.pop() if len(declared) == 1 else FIXED16_16
    return common_type(first, second)


def widen(scope: Scope, cell: Cell, given: Type, value: ir.Expr) -> None:
    """A cell that has been given nothing yet has no type, which is not the same as holding None."""
    wanted = given if cell.is_empty else widest(cell.type, given)
    if wanted is None:
        scope.refuse(
            f"{cell.name} has one type on the chip, not {mismatch(cell.type, given)}; "
            "use another name for each",
            node_of(value),
        )
    scope.functions.facts.changed |= cell.is_used and not is_exactly(wanted, cell.type)
    cell.type, cell.is_empty = wanted, False


def feed(scope: Scope, cell: Cell, value: ir.Expr) -> ir.Expr:
    """Makes the cell's type hold `value`, and returns that in the form for it."""
    if cell.is_declared:
        return value
    if (isinstance(value, ir.Const) and isinstance(value.value, list)) or getattr(
        class_in(value), "_IS_PASSING", False
    ):
        refuse_list(scope, value, cell.name.strip("`"), cell.classes)
    if isinstance(cell.type, TupleType) and is_sequence(value):
        value = as_tuple(scope, value)
    value = held_value(scope, value)
    widen(scope, cell, _at_rest(scope, cell, type_for(scope, value), cell.type, value), value)
    return value


def _at_rest(scope: Scope, cell: Cell, given: Type, current: Type, value: ir.Expr) -> Type:
    """A fraction is kept only with steps that the cart has asked for."""
    if isinstance(given, TupleType):
        if any(isinstance(each, TupleType | PlaceType) for each in given.items):
            scope.refuse("a tuple that is stored holds numbers, strs and sprites; for more, write a class")
        before = current.items if isinstance(current, TupleType) else ()
        pairs = zip(given.items, (*before, *[NONE] * len(given.items)), strict=False)
        return TupleType(tuple(_at_rest(scope, cell, *pair, value) for pair in pairs), given.named)
    if not isinstance(given, ir.Fraction):
        return given
    if isinstance(inner_type(current), FixedType) and not given.declared:
        return inner_type(current)
    if not given.declared:
        name = cell.name.strip("`")
        scope.refuse(
            f"the chip has no floats, so {cell.name} needs a type that holds fractions, as in "
            f"`{name}: fixed = 0.0`; for a whole number, divide with `//` or take int()",
            node_of(value),
        )
    return given.declared


def note_store(scope: Scope, cell: Cell, value: ir.Expr) -> None:
    adds = isinstance(scope.statement, ast.AugAssign) and isinstance(scope.statement.op, ast.Add)
    if adds and SIGNED not in traits_of(value, scope.traits):
        cell.adders.add(scope.function.python)
    elif isinstance(value, ir.Const):
        cell.setters.add(scope.function.python)
    else:
        cell.varies = True


def widen_counts(cells: dict[Hashable, Cell]) -> bool:
    """Only a whole pass can tell that nothing else changes a cell. True if any is now wider."""
    counts = [
        each
        for each in cells.values()
        if each.is_a_count and isinstance(each.type, IntType) and not each.is_declared
    ]
    narrow = [each for each in counts if each.type.size() < 4]
    for each in narrow:
        each.type = _inferred(I32, each.type)
    return bool(narrow)


def first_value(scope: Scope, owner: object, value: Any) -> ir.Expr:
    member = as_member(owner, value)
    return (
        ir.Const(scope.functions.facts.choice([member]), member)
        if isinstance(member, OwnMethod)
        else constant(value)
    )


def cell_of_variable(scope: Scope, variable: ir.Variable) -> Cell | None:
    """None for one with a declared type. Otherwise this brings the variable's type up to date."""
    facts = scope.functions.facts
    if variable.name not in facts.cells:
        if variable.type != OPEN:
            return None
        cell = Cell(f"`{variable.key}`", variable.at)
        with scope.looking_at(variable.at):
            feed(scope, cell, constant(variable.namespace[variable.key]))
        facts.cells[variable.name] = cell
    cell = facts.cells[variable.name]
    variable.type, variable.keeping = cell.type, cell.keeping if isinstance(cell.type, PlaceType) else None
    return cell


def root_class(cls: Any) -> Any:
    return next(each for each in reversed(cls.__mro__) if is_private(each))


def relatives(cls: Any) -> Iterator[Any]:
    yield cls
    for each in cls.__subclasses__():
        if is_private(each):
            yield from relatives(each)


def has_cell(cls: Any, name: str) -> bool:
    """Whether a field's type is the compiler's to work out, as a Struct's mostly is not."""
    return is_plain_class(cls) or is_left_open(getattr(cls, "_declared_", {}).get(name, NONE))


def cell_of_field(scope: Scope, cls: Any, name: str) -> Cell:
    """A class shares it with all its relatives, but for those below one that declares another type."""
    facts = scope.functions.facts
    owner, at = _declaration(scope, cls, name)
    if (owner, name) not in facts.cells:
        cell = Cell(f"`self.{name}`", at or scope.at)
        if at:
            try:
                declared = cell_type(evaluate(at.node, scope.functions.package.namespace_of(at.source)))
            except Exception as error:
                raise at.error(str(error)) from None
            cell.type, cell.is_declared, cell.is_empty = (
                (NONE, False, True) if declared == OPEN else (declared, True, False)
            )
        cell.keeping.may_hold = not is_frozen(owner)
        for each in (each for each in relatives(owner) if _declaration(scope, each, name)[0] is owner):
            default = (
                getattr(each, "_defaults_", {}).get(name)
                if not is_plain_class(each)
                else inspect.getattr_static(each, name, cell)
            )
            if (
                default is not cell
                and not isinstance(default, dataclasses.Field | property)
                and not (is_plain_class(each) and inspect.isfunction(default))
            ):
                cell.keeping.refers |= is_stored(default)
                _start_with(scope, cell, constant(default))
            if is_plain_class(each) and inspect.isfunction(default):
                feed(scope, cell, first_value(scope, each, as_inherited(each, name)))
            for instance in facts.first.of_class[each]:
                if name in table_of(instance):
                    cell.classes[each] = name
                    _start_with(scope, cell, first_value(scope, instance, table_of(instance)[name]))
        facts.cells[owner, name] = cell
    cell = facts.cells[owner, name]
    cell.classes[cls] = name
    publish(cell)
    return cell


def _start_with(scope: Scope, cell: Cell, value: ir.Expr) -> None:
    if isinstance(value, ir.Const) and cell.at:
        scope.functions.variables.warn_of_rounding(cell.type, value.value, cell.at)
    feed(scope, cell, value)


def publish(cell: Cell) -> None:
    """Gives the classes that use a cell its type as it now is."""
    for cls, name in cell.classes.items():
        if cell.type != NONE:
            cls._fields_[name], cls._keeping_[name] = cell.type, cell.keeping


def _declaration(scope: Scope, cls: Any, name: str) -> tuple[Any, Location | None]:
    """The class that annotates an attribute, in its body or as `self.x: fixed = 0`, and the annotation."""
    for each in filter(is_plain_class, cls.__mro__):
        if at := scope.functions.annotations_of(each).get(name):
            return each, at
    return root_class(cls), None


def use(scope: Scope, cell: Cell) -> None:
    """From here on, a change of the cell's type calls for another pass."""
    cell.is_used = True
    scope.function.infers |= not cell.is_declared
