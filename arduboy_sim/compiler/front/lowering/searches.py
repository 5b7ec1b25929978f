"""Lowers `in`, and the searches behind `index` and `count`.

`in` takes the cheapest form that its container allows:

    x in (1, 5, 9)          x == 1 or x == 5 or x == 9
    x in range(3, 8)        x >= 3 and x < 8
    x in TABLE              a loop that stops at the first match
"""

import operator
from collections.abc import Callable

from arduboy_sim.values.types import BOOL, TEXT, EnumType, StructType

from ... import ir
from .choice import LONGEST_CHAIN
from .constants import constant, is_fixed, is_sequence
from .conversions import as_tuple, is_number
from .equality import compare, matches
from .folding import fold
from .forms import Items, after, again
from .merging import inner_type
from .operators import binary, logic
from .optionals import unwrapped
from .scope import Scope
from .sequences import loop_over, range_of, sequence_of
from .specials import refuse_special_methods
from .tables import items_of


def refuse_longer_text(scope: Scope, sought: ir.Expr) -> None:
    is_letter = isinstance(sought, ir.Const) and isinstance(sought.value, str) and len(sought.value) == 1
    if not (is_letter or sought.type == ir.CHAR):
        scope.refuse("a str is searched for one character, as in `name[i] in VOWELS`, not for a longer str")


def scan(
    scope: Scope, container: ir.Expr, wanted: ir.Expr, on_match: Callable[[ir.Expr], list[ir.Stmt]]
) -> list[ir.Stmt]:
    """Runs `on_match(index)` for each item that equals `wanted`."""
    items = sequence_of(scope, container)
    if container.type == TEXT:
        refuse_longer_text(scope, wanted)
    setup = list(items.setup)
    wanted = scope.pin(wanted, setup)

    def look(index: ir.Expr) -> list[ir.Stmt]:
        return [ir.If(matches(scope, items.item(index), again(wanted)), on_match(again(index)), [])]

    before, loop = loop_over(scope, range_of(scope, constant(0), items.length(), constant(1)), look)
    return [*setup, *before, loop]


def position_in(scope: Scope, container: ir.Expr, wanted: ir.Expr, if_absent: int) -> ir.Expr:
    found = scope.temporary(ir.INT, "found")
    loop = scan(scope, container, wanted, lambda index: [ir.Assign(found, index), ir.Break()])
    return ir.After([ir.Assign(found, constant(if_absent)), *loop], ir.Read(found))


def contains(scope: Scope, value: ir.Expr, container: ir.Expr) -> ir.Expr:
    """`value in container`."""
    if result := scope.overloaded("contains", container, value):
        return result
    if (
        isinstance(value, ir.Const)
        and isinstance(container, ir.Const)
        and is_fixed(container)
        and not isinstance(value.type, StructType)
    ):
        return fold(scope, operator.contains, container, value)
    if container.type == TEXT:
        refuse_longer_text(scope, value)
    setup: list[ir.Stmt] = []
    value = scope.pin(value, setup)
    container = unwrapped(container)
    if isinstance(container.type, EnumType) and container.type.is_flag:
        refuse_special_methods(scope, "contains", container)
        if inner_type(value.type) != container.type:
            scope.refuse(f"only a {container.type} can be in a {container.type}; test the bits with `&`")
        return after(setup, compare(scope, "==", binary(scope, "&", value, container), again(value)))
    if isinstance(container, ir.Const) and isinstance(container.value, set | frozenset | dict):
        refuse_special_methods(scope, "key", value)
        container = constant(tuple(sorted(items_of(scope, container.value), key=repr)))
    is_range = isinstance(container, ir.Const) and isinstance(container.value, range)
    short = (
        isinstance(container, ir.Const) and is_sequence(container) and len(container.value) <= LONGEST_CHAIN
    )
    if isinstance(container, Items) or (short and not is_range):
        choices = scope.pin(as_tuple(scope, container), setup)
        assert isinstance(choices, Items)
        order = -1 if isinstance(value.type, StructType) else 1  # Python asks the item's `__eq__` first
        tests = [matches(scope, *(again(value), each)[::order]) for each in choices.items]
        return after(setup, logic("or", tests))
    sequence = sequence_of(scope, container)
    match sequence.bounds:
        case (start, stop, ir.Const(value=1)) if is_number(value):
            tests = [compare(scope, ">=", value, start), compare(scope, "<", again(value), stop)]
            return after([*setup, *sequence.setup], logic("and", tests))
    found = scope.temporary(BOOL, "found")

    def look(item: ir.Expr) -> list[ir.Stmt]:
        return [ir.If(matches(scope, item, value), [ir.Assign(found, constant(True)), ir.Break()], [])]

    before, loop = loop_over(scope, sequence, look)
    return ir.After([*setup, *before, ir.Assign(found, constant(False)), loop], ir.Read(found))
