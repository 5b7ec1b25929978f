"""Which values can stand where: as numbers, as tests, as tuples, and in a place of a declared type.

`convert` is the gate through which every store, argument and result goes. It refuses a value of the wrong
kind, and puts a `Check` round one that may not fit. With `coins: u8`:

    coins = 3               fits, so it needs no check
    coins = coins + 1       check(coins + 1, fits u8)
    coins = "three"         refused
"""

import dataclasses
from typing import Any, TypeGuard

from arduboy_sim.values import Array, Rom
from arduboy_sim.values.types import (
    BOOL,
    NONE,
    TEXT,
    ArrayType,
    ChoiceType,
    EnumType,
    FixedType,
    IntType,
    NumberType,
    OptionalType,
    OwnMethod,
    PlaceType,
    RomStructType,
    RomType,
    StructType,
    TupleType,
    Type,
    accepts,
)

from ... import ir
from ..first_state import kinds_in
from .constants import at_run_time, constant, is_sequence
from .folding import fold
from .forms import Items, Loaded, after, again, discard, is_none, made
from .merging import NULLABLE, inner_type, is_arithmetic, mixture
from .optionals import is_present, rewrapped, unwrapped, wrapped
from .scope import Scope, as_written, node_of
from .specials import refuse_methods_of, refuse_special_methods
from .steps import as_fraction, is_float, is_fraction, stored_as
from .tables import as_table, builtin_class, is_member, items_of

LONGEST_TUPLE = 8
"""A longer constant tuple is kept in flash rather than in locals."""


def is_number(value: ir.Expr) -> bool:
    return is_arithmetic(value.type)


def number(scope: Scope, value: ir.Expr) -> ir.Expr:
    """`value` for arithmetic."""
    value = unwrapped(value)
    if not is_number(value) and at_run_time(scope, value):
        hint = "; ord() gives its code" if value.type == ir.CHAR else ""
        if isinstance(value.type, FixedType):
            scope.refuse(
                "a whole number is needed here, not a fraction; take int() or round() of it", node_of(value)
            )
        if isinstance(value.type, EnumType):
            hint = "; take its .value, or derive it from IntEnum"
        scope.refuse(f"a number is needed here, not {value.type}{hint}", node_of(value))
    return value


def truth(scope: Scope, value: ir.Expr) -> ir.Expr:
    """`bool(value)`."""
    type_ = value.type
    if result := scope.overloaded("bool", value):
        return result
    if isinstance(value, ir.Const) and not isinstance(type_, StructType):
        return fold(scope, bool, value)
    if is_none(value):
        return after(discard(value), constant(False))
    if type(value) is ir.After and isinstance(type_, ir.StaticType):
        return after(value.body, truth(scope, value.result))
    refuse_special_methods(scope, "bool", value)
    if _is_at_hand(value):
        return constant(True)
    if type_ == BOOL:
        return value
    if isinstance(type_, EnumType) and type_.is_coded:
        return ir.Compare(">=", value, constant(0))  # every member is true
    setup: list[ir.Stmt] = []
    if isinstance(type_, OptionalType):
        held = scope.pin(value, setup)
        return after(setup, ir.Logic("and", is_present(held), truth(scope, unwrapped(again(held)))))
    if type_ == TEXT or (isinstance(type_, RomType) and not type_.length):
        held = scope.pin(value, setup)
        start = element_of(again(held), constant(0)) if type_ == TEXT else ir.Length(again(held))
        filled = ir.Compare("!=", start, constant(0))
        return after(setup, ir.Logic("and", ir.Compare("!=", held, constant(None)), filled))
    if isinstance(type_, NULLABLE):
        return ir.Compare("!=", value, constant(None))
    if isinstance(type_, ChoiceType):
        return is_present(value)
    return ir.Compare("!=", number(scope, value), constant(0))


def _is_at_hand(value: ir.Expr) -> TypeGuard[ir.Const]:
    return isinstance(value, ir.Const) and value.value is not None


def field_of(base: ir.Expr, name: str, to_store: bool = False) -> ir.Expr:
    layout = base.type.layout if isinstance(base.type, RomStructType) else base.type
    assert isinstance(layout, StructType)
    type_ = layout.cls._fields_[name]
    if name in layout.cls._keeping_:
        return ir.Field(type_.record if isinstance(type_, TupleType) else type_, base, name)
    if _is_at_hand(base) and not to_store and (layout.in_flash or _is_fixed_place(type_)):
        return _known(getattr(base.value, name), type_)
    return ir.Field(_inside(type_, layout.in_flash), base, name)


def element_of(base: ir.Expr, index: ir.Expr, to_store: bool = False) -> ir.Expr:
    """An element of an Array, a Rom or a str. A constant index has been checked."""
    if not isinstance(base.type, ArrayType | RomType):
        return ir.Index(ir.CHAR, base, index)
    element, in_flash = base.type.element, isinstance(base.type, RomType) or base.type.in_flash
    if (
        _is_at_hand(base)
        and isinstance(index, ir.Const)
        and not to_store
        and (in_flash or _is_fixed_place(element))
    ):
        return _known(base.value[index.value], element)
    return ir.Index(_inside(element, in_flash), base, index)


def _known(value: Any, declared: Type) -> ir.Const:
    return ir.Const(declared, None) if value is None and isinstance(declared, NULLABLE) else constant(value)


def _is_fixed_place(declared: Type) -> bool:
    """Whether a field or an element is always the same memory, seen as the same class."""
    is_exact = not isinstance(declared, StructType) or _inside(declared, False) == StructType(declared.cls)
    return isinstance(declared, PlaceType) and not declared.optional and is_exact


def loaded(scope: Scope, cell: ir.Expr) -> ir.Expr:
    """What a global, a field or an element holds. A tuple is read item by item."""
    if not (isinstance(cell.type, StructType) and hasattr(cell.type.cls, "_tuple_")):
        return cell
    declared = ir.layout_of(cell)
    tuple_ = declared if isinstance(declared, TupleType) else cell.type.cls._tuple_
    setup: list[ir.Stmt] = []
    record = scope.pin(cell, setup)
    return Loaded(
        [ir.Field(each, again(record), f"item{i}") for i, each in enumerate(tuple_.items)],
        setup,
        tuple_.named,
        cell,
    )


def _inside(type_: Type, in_flash: bool) -> Type:
    if isinstance(type_, TupleType):
        return type_.record
    if isinstance(type_, StructType) and not (in_flash or type_.kinds):
        type_ = mixture(kinds_in(type_.cls), type_)
    return dataclasses.replace(type_, in_flash=in_flash) if isinstance(type_, PlaceType) else type_


def known_length(table: ir.Expr) -> int | None:
    if _is_at_hand(table):
        return len(table.value)
    return table.type.length if isinstance(table.type, ArrayType | RomType) else None


def length_of(table: ir.Expr) -> ir.Expr:
    """The length of an Array, a Rom or a str that has been pinned."""
    if (known := known_length(table)) is None and not isinstance(table.type, ArrayType):
        return ir.Length(table)
    return constant(known or 0)  # an Array without a length is only ever None


def is_record(type_: Type) -> bool:
    """Whether this is a row of a constant table of tuples."""
    return isinstance(type_, StructType) and hasattr(type_.cls, "_stands_for_")


def class_of_sequence(value: ir.Expr) -> Any:
    """What Python takes it for: `object` if that varies, and None if it is no sequence."""
    match value.type:
        case _ if isinstance(value, ir.Const) and is_sequence(value):
            return builtin_class(value.value)
        case RomType(stands_for=stands_for):
            return stands_for or Rom
        case StructType(cls=record):
            return getattr(record, "_stands_for_", None)
        case ArrayType():
            return Array
    return tuple if isinstance(value, Items) else None


def named_class(value: ir.Expr) -> Any:
    """The NamedTuple class of a constant, a row of a table or a tuple, if it has one."""
    if isinstance(value, ir.Const) and isinstance(value.value, tuple):
        return type(value.value) if hasattr(value.value, "_make") else None
    return getattr(value.type, "named", None) or getattr(getattr(value.type, "cls", None), "_named_", None)


def as_tuple(scope: Scope, value: ir.Expr, count: int | None = None) -> Items:
    """`value` item by item. Only a Rom can have a length that is not known; `count` is then taken for it."""
    setup: list[ir.Stmt] = []
    if isinstance(value, Items):
        result = value
    elif isinstance(value, ir.Const) and is_sequence(value):
        result = Items([constant(each) for each in items_of(scope, value.value)], [], named_class(value))
    elif isinstance(value.type, StructType) and is_record(value.type):
        row = scope.pin(value, setup, stable_locals=False)
        result = Items([field_of(again(row), name) for name in value.type.fields], setup, named_class(value))
    elif isinstance(value.type, ArrayType | RomType) and (length := value.type.length or count):
        table = scope.pin(value, setup, stable_locals=False)
        result = Items([loaded(scope, element_of(again(table), constant(i))) for i in range(length)], setup)
    else:
        scope.refuse(f"a tuple is needed here, not {value.type}", node_of(value))
    if count not in (None, len(result.items)):
        scope.refuse(f"{count} values are needed here, not {len(result.items)}", node_of(value))
    return result


def unpacked(scope: Scope, value: ir.Expr, count: int | None = None) -> Items:
    """As `as_tuple`, where Python would loop over the value."""
    if cls := named_class(value):
        refuse_methods_of(scope, "iter", cls)
    return as_tuple(scope, value, count)


def runtime_value(scope: Scope, value: ir.Expr) -> ir.Expr:
    """`value` in a form that locals can hold."""
    if named_class(value) in scope.functions.facts.constructed:
        value = as_tuple(scope, value)
    if isinstance(value, ir.After) and isinstance(value.type, ir.StaticType):
        return after(value.body, runtime_value(scope, value.result))
    if isinstance(value.type, ir.StaticType):
        if isinstance(value, ir.Const) and is_member(scope, value.value):
            choice = ir.Const(scope.functions.facts.choice([value.value]), value.value)
            choice.at = value.at
            return choice
        value = as_fraction(scope, value) if is_float(value) else scope.overloaded("value", value) or value
    if isinstance(value.type, ChoiceType) and not isinstance(value, ir.Const):
        refuse_own_methods(scope, value)
    if isinstance(value, ir.Const) and is_sequence(value):
        flat = not any(is_sequence(constant(each)) for each in value.value)
        if not (flat and type(value.value) is tuple and 0 < len(value.value) <= LONGEST_TUPLE):
            return as_table(scope, value)
        value = as_tuple(scope, value)
    if isinstance(value, Items):
        held = Items([runtime_value(scope, each) for each in value.items], value.setup, value.named)
        held.at = value.at
        return held
    if value.type == NONE and not is_none(value):
        scope.refuse("this gives None, and there is no value to use", node_of(value))
    return at_run_time(scope, value)


def refuse_own_methods(scope: Scope, value: ir.Expr) -> None:
    assert isinstance(value.type, ChoiceType)
    if any(isinstance(each, OwnMethod) for each in value.type.members):
        scope.refuse(
            "this field holds a method of its own object, which cannot be kept anywhere else; call it here",
            node_of(value),
        )


def as_str(value: ir.Expr) -> ir.Expr:
    """A character, for a str. Code 0 would end it there."""
    if value.type != ir.CHAR or isinstance(value, ir.Index):
        return value
    return ir.Check(value, ir.NotZero(), as_written(value, "the character's code"))


def or_subclass(declared: Type, value: ir.Expr) -> Type:
    """The type to convert to, where an object of a subclass stays what it is."""
    given = value.type
    if not (isinstance(declared, StructType) and isinstance(given, StructType)):
        return declared
    return given if all(issubclass(each, declared.classes) for each in given.classes) else declared


def convert(scope: Scope, value: ir.Expr, declared: Type, subject: ir.Subject) -> ir.Expr:
    """`value` for `subject`, whose type is `declared`. Whether a number fits is checked as it runs."""
    if isinstance(declared, TupleType):
        parts = as_tuple(scope, value, len(declared.items))
        if (given := class_of_sequence(value)) is not tuple:
            name = "list" if given is object else given.__name__
            scope.warn(f"this {name} is copied into a tuple, which Python would not do", node_of(value))
        pairs = enumerate(zip(parts.items, declared.items, strict=True))
        return Items(
            [
                convert(scope, each, type_, subject._replace(item=(i, len(parts.items))))
                for i, (each, type_) in pairs
            ],
            parts.setup,
            declared.named,
        )
    if isinstance(declared, ChoiceType) and value.type != NONE:
        value = runtime_value(scope, value)
        if not isinstance(value.type, ChoiceType):
            scope.refuse(f"{subject.name} is {declared}, but this is {value.type}", node_of(value))
        return value if value.type == declared else ir.Convert(declared, value)
    if isinstance(inner_type(declared), FixedType) and is_float(value):
        return _convert_number(scope, value, declared, subject)  # type: ignore[arg-type]
    if isinstance(declared, RomType) and isinstance(value, ir.Const) and is_sequence(value):
        value = as_table(scope, value)
    at_run_time(scope, value)
    if declared == TEXT and value.type == ir.CHAR:
        return made(ir.Format, [ir.Piece(as_str(value))], value.at)
    may_be_none = isinstance(declared, NULLABLE | ChoiceType) or getattr(declared, "optional", False)
    if is_none(value) and may_be_none:
        return after(discard(value), ir.Const(declared, None))
    if isinstance(declared, NumberType) and declared != ir.CHAR:
        return _convert_number(scope, value, declared, subject)
    if not accepts(declared, value.type):
        scope.refuse(f"{subject.name} is {declared}, but this is {value.type}", node_of(value))
    return _checked(value, declared, subject)


def _convert_number(scope: Scope, value: ir.Expr, declared: NumberType, subject: ir.Subject) -> ir.Expr:
    given, wanted, what = inner_type(value.type), inner_type(declared), subject.name
    if isinstance(wanted, FixedType) and (is_fraction(value) or is_arithmetic(value.type)):
        value = stored_as(scope, value, wanted, subject)
        return (
            wrapped(_as_declared(value, declared), declared) if isinstance(declared, OptionalType) else value
        )
    if given != wanted:
        if isinstance(given, FixedType) and isinstance(wanted, IntType):
            scope.refuse(
                f"{what} is {wanted}, but this is a fraction; take int() or round() of it", node_of(value)
            )
        if not is_arithmetic(given) or isinstance(wanted, FixedType | ChoiceType):
            advice = f"; to allow None, declare it as `{wanted} | None`" * (
                given == NONE and wanted == declared
            )
            scope.refuse(f"{what} is {wanted}, but this is {given}{advice}", node_of(value))
        if wanted == BOOL:
            scope.refuse(f"{what} is bool, but this is a number; compare it, as in `x != 0`", node_of(value))
        if isinstance(wanted, EnumType):
            scope.refuse(f"{what} is {wanted}, but this is {given}; write {wanted}(...)", node_of(value))
    if isinstance(declared, ir.OptionalInt) and subject.at is None:
        subject = as_written(value, what)
    value = _checked(value, declared, subject)
    if value.type == declared:
        return value
    if not isinstance(declared, OptionalType):
        return unwrapped(value)
    return (
        rewrapped(scope, value, declared)
        if isinstance(value.type, OptionalType)
        else wrapped(value, declared)
    )


def _as_declared(value: ir.Expr, declared: Type) -> ir.Expr:
    """Host mode tests a name for all that is ever stored in it, so the test must let None through."""
    if isinstance(value, ir.Convert) and isinstance(check := value.operand, ir.Check):
        check.rule = ir.Fits(declared)
    return value


def within_31_bits(scope: Scope, value: ir.Expr) -> ir.Expr:
    """For an expression whose number was put beside None at a point that has no place in the source."""
    if not isinstance(value.type, ir.OptionalInt):
        return value
    return ir.Check(value, ir.Fits(value.type), ir.Subject("this", scope.at))


def _checked(value: ir.Expr, declared: Type, subject: ir.Subject) -> ir.Expr:
    rule, wanted = ir.Fits(declared), inner_type(declared)
    if isinstance(value, ir.Const) and type(value.value) is int and isinstance(wanted, IntType):
        fits = wanted.low <= value.value <= wanted.high
    elif subject.item and isinstance(value, ir.Index):
        fits = False  # in host mode this also sees that the row which was given has as many items
    elif subject.at and isinstance(declared, ir.OptionalInt):
        fits = ir.always_fits(value.type, declared) and value.type != declared
    else:
        fits = ir.always_fits(value.type, declared)
    is_done = isinstance(value, ir.Check) and (value.rule, value.subject) == (rule, subject)
    return value if fits or is_done else ir.Check(value, rule, subject)
