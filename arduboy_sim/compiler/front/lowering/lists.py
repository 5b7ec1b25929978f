"""Lowers a List's items and methods, and `sort`. sdk/lists.py has how one is laid out, and the rest."""

import ast
import inspect
from collections.abc import Callable
from collections.abc import Sequence as Values
from functools import partial
from typing import Any

from arduboy_sim.values.handing_over import taken_out
from arduboy_sim.values.types import NONE, ArrayType, FixedType, NumberType, PlaceType, StructType, Type

from ... import ir
from ..variables import evaluate
from .arguments import bind, call_function
from .constants import constant, is_sequence
from .constructors import scratch
from .conversions import as_tuple, convert, element_of, field_of, loaded, number, truth
from .equality import compare
from .folding import work_out
from .forms import Builtin, Comprehension, Items, NoValue, Sequence, Stream, after, again, discard
from .handing_over import twin_of
from .loops import each_item, key_of
from .merging import class_in, is_list
from .operators import binary, negation
from .places import swap_elements
from .scope import Scope, node_of, overloads
from .searches import position_in
from .sequences import loop_over, lower_iterable, range_of, sequence_of
from .tallies import Guard
from .writes import store

_ITEM = ir.Subject("an item of this List")


def call_method(scope: Scope, items: ir.Expr, name: str, *values: ir.Expr) -> ir.Expr:
    return call_function(scope, getattr(class_in(items), name), [again(items), *values], {})


def count_of(items: ir.Expr) -> ir.Expr:
    return field_of(again(items), "_count")


def _element_at(scope: Scope, items: ir.Expr, position: ir.Expr) -> ir.Expr:
    if class_in(items)._HOLDS:
        return call_method(scope, items, "_at", position)
    return element_of(field_of(again(items), "_items"), position, to_store=True)


def _item_at(scope: Scope, items: ir.Expr, position: ir.Expr) -> ir.Expr:
    return loaded(scope, _element_at(scope, items, position))


def _put(
    scope: Scope, items: ir.Expr, position: ir.Expr, value: ir.Expr, copied: bool = False
) -> list[ir.Stmt]:
    """The value is evaluated before the position."""
    element = class_in(items)._fields_["_items"].element
    return store(scope, _element_at(scope, items, position), value, _ITEM, copied, element)


def append(scope: Scope, items: ir.Expr, value: ir.Expr, copied: bool = False) -> list[ir.Stmt]:
    return _put(scope, items, call_method(scope, items, "_grow"), value, copied)


@overloads
def _operation(scope: Scope, operation: str, values: Values[ir.Expr]) -> ir.Expr | None:
    base = values[0]
    if operation == "getattr" and isinstance(base.type, ArrayType) and values[1].value == "sort":  # type: ignore[attr-defined]
        return Builtin(base, partial(_call, sort, base))
    if (
        operation in ("==", "!=")
        and any(is_list(each.type) for each in values)
        and all(each.type != NONE for each in values)
    ):
        same = _equal(scope, *values)
        return same if operation == "==" else negation(same)
    if not is_list(base.type):
        return None
    if operation == "getattr":
        name = values[1].value  # type: ignore[attr-defined]
        if name in ("append", "extend", "insert"):
            _refuse_if_passing(scope, base)
        return Builtin(base, partial(_call, _METHODS[name], base)) if name in _METHODS else None
    if operation not in _OPERATIONS:
        return None
    setup: list[ir.Stmt] = []
    if operation == "setitem":
        element, value = class_in(base)._fields_["_items"].element, values[2]
        if isinstance(element, FixedType):  # while it can be seen whether this is a product
            value = convert(scope, value, element, _ITEM)
        if class_in(base)._IS_PASSING:  # which host mode has as Python's own list
            if isinstance(element, PlaceType):
                scope.refuse("an object in a list that an expression makes cannot be replaced; use a List")
            scope.adapt(node_of(base), "guard", partial(Guard, element))
        values = [base, values[1], scope.pin(value, setup)]
    items = scope.pin(base, setup, stable_locals=operation != "sequence")
    result = _OPERATIONS[operation](scope, items, *values[1:])
    if isinstance(result, Sequence):
        result.setup = setup
        return result
    return NoValue([*setup, *result], constant(None)) if isinstance(result, list) else after(setup, result)


def _equal(scope: Scope, *values: ir.Expr) -> ir.Expr:
    setup: list[ir.Stmt] = []
    items, other = sorted(
        (scope.pin(each, setup) for each in values), key=lambda each: not is_list(each.type)
    )
    is_pythons = isinstance(other, ir.Const) and type(other.value) is list
    if not (is_pythons or is_list(other.type)) or any(getattr(each.type, "optional", 0) for each in values):
        scope.refuse(
            "a List can be compared only with a list, and neither may be None; compare them in a loop"
        )
    if is_pythons and not other.value:  # type: ignore[attr-defined]
        return after(setup, negation(_truth(scope, items)))
    return after(setup, call_method(scope, items, "_equals", other))


def _refuse_if_passing(scope: Scope, items: ir.Expr) -> None:
    if class_in(items)._IS_PASSING:
        scope.refuse(
            "a list that an expression makes has room for just its own items; to add to one, make it with "
            f"`List({class_in(items)._fields_['_items'].element}, 8)`"
        )


def _sequence(scope: Scope, items: ir.Expr) -> Sequence:
    capacity = class_in(items).capacity
    return Sequence([], lambda: count_of(items), partial(_item_at, scope, items), live=True, most=capacity)


def _truth(scope: Scope, items: ir.Expr) -> ir.Expr:
    has_some = ir.Compare("!=", count_of(items), constant(0))
    is_optional = getattr(items.type, "optional", False)
    return (
        ir.Logic("and", ir.Compare("!=", again(items), constant(None)), has_some) if is_optional else has_some
    )


def _position(scope: Scope, items: ir.Expr, index: ir.Expr) -> ir.Expr:
    return call_method(scope, items, "_position", number(scope, index))


def _set(scope: Scope, items: ir.Expr, index: ir.Expr, value: ir.Expr) -> list[ir.Stmt]:
    return _put(scope, items, _position(scope, items, index), value)


def _add_all(scope: Scope, items: ir.Expr, source: ir.Expr, clears: bool) -> list[ir.Stmt]:
    """All of `source` is worked out before `items` changes, unless it is a generator that adds to them."""
    _refuse_if_passing(scope, items)
    if not clears and isinstance(stream := scope.overloaded("iter", source), Stream):
        return [*stream.setup, ir.While(stream.step, append(scope, items, stream.yielded), [])]
    body: list[ir.Stmt] = []
    clear = discard(call_method(scope, items, "clear")) if clears else []
    if isinstance(source, Items) or (is_sequence(source) and len(source.value) < 4):  # type: ignore[attr-defined]
        parts = scope.pin(as_tuple(scope, source), body)
        return [
            *body,
            *clear,
            *(step for each in as_tuple(scope, parts).items for step in append(scope, items, each)),
        ]
    is_passing = is_list(source.type) and class_in(source)._IS_PASSING
    if not (is_passing or is_sequence(source)):
        with scope.setting("room", class_in(items).capacity):
            source = scope.overloaded("list", source) or source
    are_new = is_list(source.type) and class_in(source)._HOLDS and not isinstance(source, ir.Read)
    source = scope.pin(source, body)
    if clears and class_in(items)._HOLDS and is_list(source.type) and not class_in(source)._HOLDS:
        _refuse_strangers(scope, items)
        return [*body, *discard(call_method(scope, items, "_arrange", source))]
    setup, loop = loop_over(
        scope, sequence_of(scope, source), lambda item: append(scope, items, item, are_new)
    )
    return [*body, *setup, *clear, loop]


def _refuse_strangers(scope: Scope, items: ir.Expr) -> None:
    """A List that holds objects can be given only its own, so the expression must name it."""
    match scope.statement:
        case ast.Assign([ast.Subscript(target) | target], value) if not isinstance(
            value, ast.Name | ast.Call
        ):
            if ast.unparse(target) not in map(ast.unparse, ast.walk(value)):
                element = class_in(items)._fields_["_items"].element
                scope.refuse(
                    "these objects are stored elsewhere; to share them, "
                    f"write `List({element}, 8, refers=True)`"
                )


def _source(scope: Scope, items: ir.Expr, node: ast.expr) -> ir.Expr:
    """What a List is filled from. A comprehension there has the List's own bound, if it has none itself."""
    with scope.setting("room", class_in(items).capacity):
        if isinstance(node, ast.GeneratorExp):
            return scope.overloaded("list", Comprehension(node, node)) or scope.lower(node)
        return lower_iterable(scope, node)


def _refill(scope: Scope, items: ir.Expr, value: ir.Expr) -> list[ir.Stmt]:
    if not isinstance(value, Comprehension):
        return _add_all(scope, items, value, True)
    return _filtered(scope, items, value) or _add_all(scope, items, _source(scope, items, value.node), True)


def _filtered(scope: Scope, items: ir.Expr, value: Comprehension) -> list[ir.Stmt] | None:
    """`bullets[:] = [b for b in bullets if b.alive]` is done in place, unless its test reads the List."""
    target = value.target.value if isinstance(value.target, ast.Subscript) else value.target
    match value.node:
        case ast.ListComp(ast.Name(id=name), [ast.comprehension(ast.Name(id=bound), source)]) if (
            name == bound
        ):
            if ast.unparse(source) != ast.unparse(target) or not ir.is_repeatable(scope.lower(source)):
                return None
        case _:
            return None
    kept = scope.temporary(ir.INT, "kept")
    keep = ir.After([], constant(None))
    setup, loop = each_item(scope, value.node, lambda *_: [ir.Evaluate(keep)], lengths=[])
    if looks_at([each.test for each in loop.body if isinstance(each, ir.If)], class_in(items)):
        return None
    move = discard(call_method(scope, items, "_exchange", ir.Read(kept), ir.Read(loop.counter)))
    keep.body.append(ir.If(ir.Compare("!=", ir.Read(kept), ir.Read(loop.counter)), move, []))
    keep.body.append(ir.Accumulate(kept, constant(1), 1))
    count = count_of(items)
    assert isinstance(count.type, NumberType)
    return [
        ir.Assign(kept, constant(0)),
        *setup,
        loop,
        ir.Store(ir.Convert(count.type, ir.Read(kept)), count),
    ]


def looks_at(nodes: list[ir.Expr], cls: type) -> bool:
    """Whether these, or what they call, may read the order of such a List's items, or change it."""
    pending, seen = ir.walk(nodes), set()
    for node in pending:
        if isinstance(node, ir.Field) and class_in(node.base) is cls:
            return True
        if isinstance(node, ir.Call) and isinstance(node.target, ir.Function) and node.target not in seen:
            seen.add(node.target)
            pending += node.target.nodes
    return False


def _changes_the_game(node: ir.Node) -> bool:
    """Filling a list that an expression makes does not."""
    target = node.target if isinstance(node, ir.Store | ir.Keep) else node
    while isinstance(target, ir.Index | ir.Field):
        target = target.base
    owner = target.arguments[0] if isinstance(target, ir.Call) and target.arguments else target
    return ir.changes_memory(node) and not (
        isinstance(owner, ir.Expr) and getattr(class_in(owner), "_IS_PASSING", False)
    )


def _call(
    lower: Callable[..., ir.Expr | list[ir.Stmt]], base: ir.Expr, scope: Scope, node: ast.Call
) -> ir.Expr:
    named = {str(each.arg): each.value for each in node.keywords}
    try:
        inspect.signature(lower).bind(scope, base, *node.args, **named)
    except TypeError as error:
        scope.refuse(f"{ast.unparse(node.func)}(): {error}")
    setup: list[ir.Stmt] = []
    result = lower(scope, scope.pin(base, setup), *node.args, **named)
    return NoValue([*setup, *result], constant(None)) if isinstance(result, list) else after(setup, result)


def _append(scope: Scope, items: ir.Expr, value: ast.expr, /) -> list[ir.Stmt]:
    return append(scope, items, scope.lower(value))


def _insert(scope: Scope, items: ir.Expr, index: ast.expr, value: ast.expr, /) -> list[ir.Stmt]:
    body: list[ir.Stmt] = []
    position = scope.pin(number(scope, scope.lower(index)), body)
    return [*body, *_put(scope, items, call_method(scope, items, "_open", position), scope.lower(value))]


def _extend(scope: Scope, items: ir.Expr, source: ast.expr, /) -> list[ir.Stmt]:
    whole = _source(scope, items, source)
    if isinstance(source, ast.GeneratorExp) and looks_at([whole], class_in(items)):
        setup, loop = each_item(scope, source, lambda item, _: append(scope, items, item))
        return [*setup, loop]
    return _add_all(scope, items, whole, False)


def remove(scope: Scope, method: Any, values: list[ir.Expr], named: dict[str, ir.Expr]) -> ir.Expr:
    """A number is sought right here, as the method would guess one type of number for all Lists."""
    items, wanted = bind(scope, method, values, named).values()
    if isinstance(wanted.type, PlaceType):
        return call_function(scope, method, values, named)
    setup: list[ir.Stmt] = []
    items = scope.pin(items, setup, stable_locals=False)
    return after(setup, call_method(scope, items, "_remove", position_in(scope, again(items), wanted, 0)))


def _pop(scope: Scope, items: ir.Expr, index: ast.expr | None = None, /) -> ir.Expr:
    """An object leaves with its value, so that it can be given another home."""
    item = call_method(scope, items, "pop", *([number(scope, scope.lower(index))] if index else []))
    is_used = not (isinstance(scope.statement, ast.Expr) and scope.statement.value is scope.node)
    if not (is_used and class_in(items)._HOLDS and isinstance(item.type, StructType)) or _has_a_generator(
        item.type, set()
    ):
        return item
    scope.adapt(scope.node, "taken out", taken_out)
    return twin_of(scope, item)


def _has_a_generator(type_: Type, seen: set[type]) -> bool:
    classes = set(type_.classes) - seen if isinstance(type_, StructType) else set()
    inside = (each for cls in classes for each in cls._fields_.values())
    return any(hasattr(cls, "_function_") for cls in classes) or any(
        _has_a_generator(each, seen | classes) for each in inside
    )


def _copy(scope: Scope, items: ir.Expr, /) -> ir.Expr:
    return scope.overloaded("list", items) or items


def sort(
    scope: Scope, items: ir.Expr, /, *, key: ast.expr | None = None, reverse: ast.expr | None = None
) -> list[ir.Stmt]:
    """By insertion, which is stable, small, and quick for what was in order a frame ago."""
    backwards = truth(scope, scope.lower(reverse)) if reverse else constant(False)
    if not isinstance(backwards, ir.Const):
        scope.refuse("`reverse` is True or False; choose between two sorts with `if`", reverse)
    sequence = sequence_of(scope, again(items))

    def rank(position: ir.Expr, body: list[ir.Stmt]) -> ir.Expr:
        item = scope.pin(sequence.item(position), body)
        result = key_of(scope, key, item) if key else item
        if any(map(_changes_the_game, ir.walk([result]))) or (
            is_list(items.type) and looks_at([result], class_in(items))
        ):
            scope.refuse(
                "the chip works a key out many times, so it must change nothing, nor read what is sorted", key
            )
        return scope.pin(result, body)

    def sink(position: ir.Expr) -> list[ir.Stmt]:
        body: list[ir.Stmt] = []
        before = binary(scope, "-", again(position), constant(1))
        ranks = [rank(again(each), body) for each in (position, before)]
        is_misplaced = truth(scope, compare(scope, "<", *(ranks[::-1] if backwards.value else ranks)))
        if is_list(items.type):
            swap = discard(call_method(scope, items, "_exchange", before, position))
        else:
            swap = swap_elements(scope, again(items), before, position)
        return [*body, ir.If(negation(is_misplaced), [ir.Break()], []), *swap]

    def insert(last: ir.Expr) -> list[ir.Stmt]:
        setup, loop = loop_over(scope, range_of(scope, last, constant(0), constant(-1)), sink)
        return [*setup, loop]

    setup, loop = loop_over(scope, range_of(scope, constant(1), sequence.length(), constant(1)), insert)
    return [*sequence.setup, *setup, loop]


def _argument(scope: Scope, node: ast.expr) -> ir.Expr:
    """`tuple[u8, u8]` is a type here, not an element."""
    if isinstance(node, ast.Subscript) and getattr(scope.lower(node.value), "value", None) is tuple:
        return constant(work_out(scope, partial(evaluate, node, scope.namespace)))
    return scope.lower(node)


def new_list(scope: Scope, node: ast.Call) -> ir.Expr:
    """`List(Bullet, 8)` inside a function."""
    given = [_argument(scope, each) for each in (*node.args[:2], *(each.value for each in node.keywords))]
    if len(node.args) > 3 or not all(isinstance(each, ir.Const) for each in given):
        scope.refuse(
            "a List's bound is fixed when the cart is built; give it the most that it will hold, "
            "as in List(Bullet, 8)"
        )
    values = [each.value for each in given]  # type: ignore[attr-defined]
    try:
        template = scope.functions.package.sdk.lists.List(
            *values[:2], **dict(zip((str(each.arg) for each in node.keywords), values[2:], strict=True))
        )
    except (TypeError, ValueError) as error:
        scope.refuse(str(error))
    return scratch(
        scope,
        template,
        [],
        lambda items: [step for each in node.args[2:] for step in _extend(scope, items, each)],
    )


_OPERATIONS: dict[str, Callable[..., ir.Expr | list[ir.Stmt]]] = {
    "sequence": _sequence,
    "len": lambda _, items: count_of(items),
    "bool": _truth,
    "getitem": lambda scope, items, index: _item_at(scope, items, _position(scope, items, index)),
    "setitem": _set,
    "delitem": lambda scope, items, index: discard(
        call_method(scope, items, "_remove", _position(scope, items, index))
    ),
    "refill": _refill,
    "+=": lambda scope, items, source: _add_all(scope, items, source, False),
}
_METHODS: dict[str, Callable[..., ir.Expr | list[ir.Stmt]]] = {
    "append": _append,
    "insert": _insert,
    "extend": _extend,
    "pop": _pop,
    "copy": _copy,
    "sort": sort,
}
