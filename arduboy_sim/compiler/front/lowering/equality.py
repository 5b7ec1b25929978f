"""Comparisons: of numbers, of strs, of tuples and tables by their items, and of references by identity.

Only numbers, strs and addresses are compared on the chip. All else is written out in terms of those: `(a, b)
< (c, d)` becomes `a < c or (a == c and b < d)`.
"""

import ast

from arduboy_sim.values.annotations import or_none
from arduboy_sim.values.objects import alive, is_frozen, is_plain_class
from arduboy_sim.values.types import (
    BOOL,
    NONE,
    TEXT,
    ArrayType,
    EnumType,
    OptionalType,
    RomStructType,
    RomType,
    StructType,
)

from ... import ir
from .constants import at_run_time, constant, is_sequence
from .conversions import (
    as_tuple,
    class_of_sequence,
    convert,
    element_of,
    field_of,
    is_number,
    is_record,
    length_of,
    number,
)
from .folding import fold
from .forms import Items, after, again, discard, is_none
from .letters import code_point
from .merging import NULLABLE, common_type, inner_type, mismatch
from .operators import PYTHON, logic, negation, split_offset
from .optionals import is_present, unwrapped
from .scope import Scope, node_of
from .specials import overrides, refuse_special_methods

_THIS = ir.Subject("this")


def compare(scope: Scope, symbol: str, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    if result := scope.overloaded(symbol, left, right):
        return result
    if isinstance(left, ir.Const) and isinstance(right, ir.Const) and not isinstance(left.type, NULLABLE):
        return fold(scope, PYTHON[symbol], left, right)
    if isinstance(left, ir.Const) and not isinstance(right, ir.Const):
        symbol, left, right = ir.MIRRORED[symbol], right, left
    refuse_special_methods(scope, symbol, left, right)
    if symbol not in ("==", "!="):
        left, right = unwrapped(left), unwrapped(right)
    elif any(isinstance(each.type, OptionalType) for each in (left, right)):
        return _optionals_equal(scope, symbol, left, right)
    if is_number(left) and is_number(right):
        return _compare_numbers(symbol, left, right)
    if left.type == ir.CHAR and isinstance(right, ir.Const) and right.type == TEXT and len(right.value) == 1:
        return ir.Compare(
            symbol, left if right.value.isascii() else code_point(scope, left), constant(ord(right.value))
        )
    if left.type == right.type == ir.CHAR:
        return ir.Compare(symbol, left, right)
    if symbol not in ("==", "!=") and all(class_of_sequence(each) is tuple for each in (left, right)):
        return _in_order(scope, symbol, left, right)
    if symbol not in ("==", "!=") and TEXT in (left.type, right.type):
        scope.refuse("the chip does not put strs in order; compare their first letters, as in `a[0] < b[0]`")
    if symbol not in ("==", "!=") and isinstance(left.type, StructType):
        scope.refuse(f"{left.type} has no order; give its class a `__lt__`, or use a `key=`")
    if symbol not in ("==", "!="):
        number(scope, left)
        number(scope, right)
    if {left.type, right.type} <= {TEXT, ir.CHAR}:
        # None points at the reset vector, which reads as no text that a cart can have.
        return ir.Compare(symbol, *(convert(scope, each, or_none(TEXT), _THIS) for each in (left, right)))
    if NONE in (left.type, right.type) and not any(isinstance(each, Items) for each in (left, right)):
        return identical(scope, symbol, left, right)
    if any(isinstance(each, Items) or is_sequence(each) or is_record(each.type) for each in (left, right)):
        same = _sequences_equal(scope, left, right)
    elif any(isinstance(each.type, ArrayType | RomType) for each in (left, right)):
        scope.refuse("`==` does not compare elements; write all(a == b for a, b in zip(...)), or use `is`")
    elif isinstance(left.type, RomStructType) and left.type == right.type:
        same = _records_equal(scope, left, right)
    else:
        if isinstance(left.type, StructType) and not is_plain_class(left.type.cls):
            scope.warn(
                f"this asks whether they are the same {left.type}, not whether their fields are equal; "
                "write `is` if you mean that, or else compare the fields"
            )
        return identical(scope, symbol, left, right)
    return same if symbol == "==" else negation(same)


def _in_order(scope: Scope, symbol: str, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    """Of two tuples, the first items that differ decide."""
    setup: list[ir.Stmt] = []
    first = as_tuple(scope, scope.pin(left, setup))
    second = as_tuple(scope, scope.pin(right, setup), len(first.items))
    *pairs, last = zip(first.items, second.items, strict=True)
    result = compare(scope, symbol, *last)
    for one, other in reversed(pairs):
        same = logic("and", [compare(scope, "==", again(one), again(other)), result])
        result = logic("or", [compare(scope, symbol[0], one, other), same])
    return after([*setup, *first.setup, *second.setup], result)


def matches(scope: Scope, item: ir.Expr, wanted: ir.Expr) -> ir.Expr:
    """As `in` and `index` compare: an object matches itself, whatever its `__eq__` says."""
    if not (
        isinstance(item.type, StructType) and any(overrides(each, "__eq__") for each in item.type.classes)
    ):
        warnings = dict(scope.warnings)
        result = compare(scope, "==", item, wanted)
        scope.warnings = warnings if _is_from_a_list(item) else scope.warnings
        return result
    setup: list[ir.Stmt] = []
    item = scope.pin(item, setup)
    same = (
        identical(scope, "==", again(item), again(wanted))
        if common_type(item.type, wanted.type)
        else constant(False)
    )
    return after(setup, logic("or", [same, compare(scope, "==", item, wanted)]))


def _is_from_a_list(item: ir.Expr) -> bool:
    """There it is usual to look for the very same object."""
    return isinstance(item, ir.Call) or (isinstance(item, ir.Index) and getattr(item.type, "optional", False))


def identical(scope: Scope, symbol: str, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    """`is` (as "==") or `is not` (as "!=")."""
    if result := scope.overloaded("is", left, right):
        return result if symbol == "==" else negation(result)
    for each in (left, right) if NONE not in (left.type, right.type) else ():
        if (
            isinstance(each.type, StructType)
            and is_frozen(each.type.cls)
            and isinstance(scope.node, ast.Compare)
            and not scope.source.is_sdk
            and any(isinstance(op, ast.Is | ast.IsNot) for op in scope.node.ops)
        ):
            scope.refuse(
                f"a frozen {each.type} is copied wherever it is stored, so `is` means nothing; write `==`"
            )
        if isinstance(each.type, StructType) and not each.type.in_flash:
            scope.adapt(node_of(each), "alive", alive)
    if isinstance(left, ir.Const) and isinstance(right, ir.Const):
        return constant((left.value is right.value) == (symbol == "=="))
    if any(is_none(each) and not isinstance(each, ir.Const) for each in (left, right)):
        setup: list[ir.Stmt] = []
        left, right = scope.pin(left, setup), scope.pin(right, setup)
        return after(setup, identical(scope, symbol, left, right))
    shared = common_type(at_run_time(scope, left).type, at_run_time(scope, right).type)
    with_none = NONE in (left.type, right.type)
    if any(each.type == NONE and not isinstance(each, ir.Const) for each in (left, right)):
        scope.refuse("this gives None, and there is no value to use")
    if shared and (inner_type(shared) == BOOL or isinstance(inner_type(shared), EnumType)):
        return ir.Compare(symbol, convert(scope, left, shared, _THIS), convert(scope, right, shared, _THIS))
    if with_none and (shared is None or isinstance(shared, OptionalType)):
        return _optionals_equal(scope, symbol, left, right)
    if shared is None:
        scope.refuse(f"{mismatch(left.type, right.type)} are never equal; compare values of one type")
    is_a_tuple = is_record(shared) or getattr(shared, "stands_for", None)
    if not with_none and (is_a_tuple or not isinstance(shared, NULLABLE)):
        scope.refuse(f"`is` depends on how Python stores {'a tuple' if is_a_tuple else shared}; write `==`")
    return ir.Compare(symbol, left, right)


def _optionals_equal(scope: Scope, symbol: str, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    """`==` or `!=`, where a side is None or a number that may be."""
    if left.type == right.type:
        return ir.Compare(symbol, left, right)
    setup: list[ir.Stmt] = []
    sides = [scope.pin(each, setup) for each in (left, right)]

    def present(side: ir.Expr) -> ir.Expr:
        return is_present(again(side)) if isinstance(side.type, OptionalType) else constant(side.type != NONE)

    same = logic("and", [negation(present(each)) for each in sides])
    if NONE not in (left.type, right.type):
        equal = compare(scope, "==", *(unwrapped(again(each)) for each in sides))
        same = logic("or", [logic("and", [*map(present, sides), equal]), same])
    return after(setup, same if symbol == "==" else negation(same))


def _compare_numbers(symbol: str, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    """Moves constants to the right, where they cost nothing and widen nothing."""
    if isinstance(right, ir.Const):
        left, amount = split_offset(left)
        right = constant(ir.INT.encode(right.value) - amount)
        if right.value == 0 and isinstance(left, ir.Binary) and left.operator == "-":
            return ir.Compare(symbol, left.left, left.right)
    return ir.Compare(symbol, left, right)


def _sequences_equal(scope: Scope, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    classes = [class_of_sequence(each) for each in (left, right)]
    if object in classes:
        scope.refuse("this is a tuple at some times and not at others; make them all tuples")
    if classes[0] and classes[1] and classes[0] is not classes[1]:
        scope.warn(
            f"{classes[0].__name__} and {classes[1].__name__} are never equal, whatever they hold; "
            "write all(a == b for a, b in zip(...))"
        )
        return after([*discard(left), *discard(right)], constant(False))
    setup: list[ir.Stmt] = []
    sides = [scope.pin(each, setup) for each in (left, right)]
    rows = [side for side, given in zip(sides, (left, right), strict=True) if may_be_none(given)]
    same = logic("and", [*(is_row(again(each)) for each in rows), _items_equal(scope, sides)])
    if len(rows) == 2:
        same = logic("or", [same, logic("and", [negation(is_row(again(each))) for each in rows])])
    return after(setup, same)


def may_be_none(row: ir.Expr) -> bool:
    """A row of a table that has been through a local or a choice."""
    return isinstance(row.type, NULLABLE) and not isinstance(row, ir.Index | ir.Const)


def is_row(row: ir.Expr) -> ir.Expr:
    return ir.Compare("!=", row, constant(None))


def _items_equal(scope: Scope, sides: list[ir.Expr]) -> ir.Expr:
    tests = []
    if isinstance(sides[0].type, RomType):
        sides.reverse()
    first = as_tuple(scope, sides[0])
    if isinstance(sides[1].type, RomType):  # a row of a ragged table
        tests.append(compare(scope, "==", length_of(again(sides[1])), constant(len(first.items))))
        if isinstance(tests[0], ir.Const) and not tests[0].value:
            return tests[0]
    second = as_tuple(scope, sides[1], len(first.items))
    tests += [compare(scope, "==", *pair) for pair in zip(first.items, second.items, strict=True)]
    return after([*first.setup, *second.setup], logic("and", tests))


def _records_equal(scope: Scope, left: ir.Expr, right: ir.Expr, outer: tuple[type, ...] = ()) -> ir.Expr:
    """Two RomStructs by their fields. Where no two in the cart are equal, their addresses tell."""
    assert isinstance(left.type, RomStructType)
    cls = left.type.cls
    refuse_special_methods(scope, "==", left)
    if isinstance(left, ir.Const) and isinstance(right, ir.Const):
        return fold(scope, PYTHON["=="], left, right)
    scope.functions.compared.add(cls)
    if cls not in scope.functions.facts.with_twins:
        return identical(scope, "==", left, right)
    if cls in outer:
        scope.refuse(f"`==` would have to follow a chain of {cls.__name__}s; use `is`, or compare a field")
    return _unless_same_or_none(scope, left, right, (*outer, cls))


def _unless_same_or_none(scope: Scope, left: ir.Expr, right: ir.Expr, outer: tuple[type, ...]) -> ir.Expr:
    setup: list[ir.Stmt] = []
    sides = [scope.pin(each, setup) for each in (left, right)]
    same = ir.Compare("==", again(sides[0]), again(sides[1]))
    if any(isinstance(each, ir.Const) and each.value is None for each in sides):
        return after(setup, same)
    present = [identical(scope, "!=", again(each), constant(None)) for each in sides]
    return after(setup, logic("or", [same, logic("and", [*present, _parts_equal(scope, sides, outer)])]))


def _parts_equal(scope: Scope, pinned: list[ir.Expr], outer: tuple[type, ...]) -> ir.Expr:
    """Whether two structs, or two tables, hold the same."""

    def equal(one: ir.Expr, other: ir.Expr) -> ir.Expr:
        if isinstance(one.type, RomStructType):
            return _records_equal(scope, one, other, outer)
        if isinstance(one.type, NULLABLE):
            return _unless_same_or_none(scope, one, other, outer)
        return compare(scope, "==", one, other)

    type_ = pinned[0].type
    if isinstance(type_, StructType | RomStructType):
        fields = ([field_of(again(each), name) for each in pinned] for name in type_.cls._fields_)
        return logic("and", [equal(*pair) for pair in fields])
    setup: list[ir.Stmt] = []
    length = scope.pin(length_of(again(pinned[0])), setup)
    same, index = scope.temporary(BOOL, "same"), scope.temporary(ir.INT, "i")
    step = ir.Assign(same, equal(*(element_of(again(each), ir.Read(index)) for each in pinned)))
    stop = ir.If(ir.Not(ir.Read(same)), [ir.Break()], [])
    loop = ir.For(index, constant(0), length, constant(1), [stop, step], [])
    start = ir.Assign(same, compare(scope, "==", again(length), length_of(again(pinned[1]))))
    return ir.After([*setup, start, loop], ir.Read(same))
