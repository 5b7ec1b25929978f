"""Lowers `yield`, and the making and running of generators.

A generator function is compiled as one that is called again for each `next`, with its frame and the same
arguments. `for` and `yield from` keep both among their own locals. Any other generator becomes an object, of
a class made here, whose fields are the frame and the arguments; it is stored and mixed like any other object.

In `self.script = self.patrol()`, the object is inside its own argument. It keeps no pointer to that, which
would be left behind when a new object moves into its List, but finds it from its own address.
"""

import ast
import inspect
from collections.abc import Hashable
from collections.abc import Sequence as Values
from typing import Any

from arduboy_sim.values.objects import enlist
from arduboy_sim.values.scripts import Script
from arduboy_sim.values.types import BOOL, I32, NONE, FixedType, StructType, TupleType, Type

from ... import ir
from .arguments import call_instance, pinned_as, prepare
from .bodies import FRAME_TYPE
from .cells import publish, root_class, widen
from .choice import choose, first_of
from .constants import constant
from .constructors import scratch
from .conversions import field_of, loaded
from .dispatch import by_class
from .facts import Cell
from .forms import GeneratorStart, Items, Sequence, Stream, after, again
from .functions import identity, instance_key
from .merging import class_in, inner_type
from .results import yielding
from .scope import Pause, Scope, lowers, overloads
from .writes import store


@lowers(Pause)
def _pause(scope: Scope, node: ast.Yield | ast.YieldFrom) -> tuple[list[ir.Stmt], ir.Expr | None]:
    if isinstance(node, ast.Yield):
        return yielding(scope, scope.lower(node.value) if node.value else constant(None)), constant(None)
    with scope.setting("runs_at_once", node.value):
        value = scope.lower(node.value)
        stream = scope.overloaded("iter", value)
    if not isinstance(stream, Stream):
        scope.refuse(
            f"`yield from` takes a generator on the chip, not {value.type}; write a `for` loop that yields"
        )
    return [*stream.setup, ir.While(stream.step, yielding(scope, stream.yielded), [])], stream.returned


@lowers(ast.Yield, ast.YieldFrom)
def _paused(scope: Scope, node: ast.expr) -> ir.Expr:
    if node not in scope.paused:
        scope.refuse(
            "a `yield` must start its statement; write `result = yield from ...` on a line of its own"
        )
    if (result := scope.paused[node]) is None and not isinstance(scope.statement, ast.Expr):
        scope.refuse(
            "only a generator that is called right here has a result; call it, or keep the result in a field"
        )
    return result or constant(None)


def is_script(type_: Type) -> bool:
    return isinstance(type_, StructType) and all(hasattr(each, "_function_") for each in type_.classes)


@overloads
def _operation(scope: Scope, operation: str, values: Values[ir.Expr]) -> ir.Expr | None:
    value = values[0]
    if isinstance(value, ir.Const) and isinstance(value.value, Script) and not is_script(value.type):
        if operation not in ("value", "iter", "next"):
            return None
        value = _from_module_level(scope, value.value)
        if operation == "value":
            return value
    if isinstance(value, GeneratorStart):
        if operation == "iter":
            return _run_here(scope, value)
        return value if scope.node is scope.runs_at_once else _as_object(scope, value)
    if not is_script(value.type):
        return None
    if operation == "sequence":
        return items_yielded(_run_object(scope, value))
    if operation == "iter":
        return _run_object(scope, value)
    if operation != "next":
        return None
    stream = _run_object(scope, value)
    default = scope.pin(values[1], stream.setup) if values[1:] else None
    more = scope.pin(stream.step, stream.setup)
    return after(stream.setup, choose(scope, more, stream.yielded, default) if default else stream.yielded)


def items_yielded(stream: Stream) -> Sequence:
    return Sequence(
        stream.setup,
        lambda: constant(I32.high),
        lambda _: again(stream.yielded),
        is_iterator=True,
        step=stream.step,
    )


def _script_class(scope: Scope, key: Hashable, function: Any, **notes: Any) -> Any:
    scope.refuse_on_trial()
    scripts = scope.functions.facts.scripts
    if key not in scripts:
        namespace = {
            "__module__": function.__module__,
            "__qualname__": f"{function.__qualname__}.{len(scripts):04}",
        }
        cls = scripts[key] = type(f"{function.__qualname__}()", (), namespace | notes)
        enlist(cls).cls._fields_[ir.FRAME] = FRAME_TYPE
    return scripts[key]


def _new(scope: Scope, cls: Any, setup: list[ir.Stmt], arguments: dict[str, ir.Expr]) -> ir.Expr:
    def put_arguments(place: ir.Expr) -> list[ir.Stmt]:
        fields = ((field_of(again(place), name, True), value) for name, value in arguments.items())
        return [
            step for field, value in fields for step in store(scope, field, value, ir.Subject("the argument"))
        ]

    return scratch(scope, object.__new__(cls), setup, put_arguments)


def _resume(scope: Scope, script: ir.Expr, start: GeneratorStart) -> Stream:
    """`script` and the arguments are repeatable."""
    target = scope.functions.instance(scope.at, start.function, start.bound)
    assert target.generator is not None and isinstance(script.type, StructType)
    scope.functions.frames.setdefault(class_in(script), []).append(target)
    target.generator.is_kept |= is_script(script.type)
    frame = ir.Field(FRAME_TYPE, script, ir.FRAME)
    results = call_instance(
        scope, target, {ir.FRAME: frame, **start.given}, {ir.FRAME: FRAME_TYPE, **start.bound}
    )
    assert isinstance(results, Items)
    more, *rest = results.items

    def take(type_: Type) -> ir.Expr:
        if isinstance(type_, TupleType):
            return Items([rest.pop(0) for _ in type_.items], [], type_.named)
        return constant(None) if type_ == NONE else rest.pop(0)

    return Stream(
        [], ir.After(results.setup, more), take(target.generator.yields), take(target.generator.returns)
    )


def _run_here(scope: Scope, start: GeneratorStart) -> Stream:
    setup: list[ir.Stmt] = []
    given = {
        name: pinned_as(scope, each, start.bound[name], setup, False) for name, each in start.given.items()
    }
    key = instance_key(start.function, start.bound)
    script = scope.pin(_new(scope, _script_class(scope, (ir.FRAME, key), start.function), [], {}), setup)
    stream = _resume(scope, script, GeneratorStart(start.function, given, start.bound))
    stream.setup = setup
    return stream


def _fractions_in(type_: Type | ir.Const) -> Hashable:
    """A field that held both whole numbers and fractions would turn the one into the other."""
    if isinstance(type_, TupleType):
        return tuple(map(_fractions_in, type_.items))
    return not isinstance(type_, ir.Const) and isinstance(inner_type(type_), FixedType)


def _class_for(
    scope: Scope, start: GeneratorStart, anchor: tuple[str, str] | None
) -> tuple[Any, dict[str, ir.Expr]]:
    """The class of such a generator, and what goes into its fields. `anchor` is a parameter and a field."""
    fixed = {name: each for name, each in start.bound.items() if isinstance(each, ir.Const)}
    owner = anchor and root_class(start.bound[anchor[0]].cls)
    constants = ((name, identity(each.value)) for name, each in fixed.items())
    key = start.function, anchor, owner, *map(_fractions_in, start.bound.values()), *constants
    cls = _script_class(
        scope,
        key,
        start.function,
        _function_=staticmethod(start.function),
        _anchor_=anchor,
        _cells_={},
        _fixed_=fixed,
    )
    arguments = {}
    for name in (each for each in start.given if each not in fixed):
        cell = cls._cells_.setdefault(name, Cell(f"`{name}` of {start.function.__name__}()"))
        cell.keeping.may_hold, cell.is_used = False, True
        widen(scope, cell, start.bound[name], start.given[name])
        if not anchor or name != anchor[0]:
            cell.classes[cls] = f"_{name}"
            publish(cell)
            arguments[f"_{name}"] = start.given[name]
    return cls, arguments


def _as_object(scope: Scope, start: GeneratorStart) -> ir.Expr:
    anchor = None
    if scope.anchor and scope.anchor[0] is scope.node:
        _, local, field = scope.anchor
        owners = (name for name, each in start.given.items() if ir.locals_read([each]) == [local])
        anchor = next(((name, field) for name in owners if isinstance(start.bound[name], StructType)), None)
    setup: list[ir.Stmt] = []
    start.given = {
        name: pinned_as(scope, each, start.bound[name], setup) for name, each in start.given.items()
    }
    scope.adapt(scope.node, "script", Script.around)
    cls, arguments = _class_for(scope, start, anchor)
    return _new(scope, cls, setup, arguments)


def _from_module_level(scope: Scope, script: Script) -> ir.Expr:
    if script._type_ is None:
        arguments: dict[str, ir.Expr] = {name: constant(each) for name, each in script._arguments_.items()}
        cls, fields = _class_for(scope, _call_of(scope, script._function_, arguments), None)
        vars(script).update({name: script._arguments_[name[1:]] for name in fields}, _type_=StructType(cls))
        scope.functions.facts.first.of_class[cls].append(script)
    return constant(script)


def _run_object(scope: Scope, value: ir.Expr) -> Stream:
    """Each kind of generator that it may be is a case."""
    setup: list[ir.Stmt] = []
    value = scope.pin(value, setup, stable_locals=False)
    before, cases = by_class(scope, value, lambda cls: cls, "__next__")
    streams = [(test, _resume(scope, again(each), _start_of(scope, each))) for test, each in cases]
    if len(streams) == 1:
        return Stream([*setup, *before], streams[0][1].step, streams[0][1].yielded, None)
    more, step = scope.temporary(BOOL, "more"), list[ir.Stmt]()
    results = [(test, after([ir.Assign(more, each.step)], each.yielded)) for test, each in streams]
    yielded = scope.pin(first_of(scope, results), step)
    return Stream([*setup, *before], ir.After(step, ir.Read(more)), yielded, None)


def _start_of(scope: Scope, script: ir.Expr) -> GeneratorStart:
    """The call that made it, with the arguments as its fields have them."""
    cls = class_in(script)
    arguments: dict[str, ir.Expr] = {}
    for name in inspect.signature(cls._function_).parameters:
        if name in cls._fixed_:
            arguments[name] = ir.clone(cls._fixed_[name])
        elif cls._anchor_ and name == cls._anchor_[0]:
            arguments[name] = ir.Owner(cls._cells_[name].type, again(script), cls._anchor_[1])
        else:
            publish(cls._cells_[name])
            arguments[name] = loaded(scope, field_of(again(script), f"_{name}"))
    return _call_of(scope, cls._function_, arguments)


def _call_of(scope: Scope, function: Any, arguments: dict[str, ir.Expr]) -> GeneratorStart:
    """There is an argument for each parameter, in their order."""
    positional = [arguments.pop(each) for each in list(arguments)[: function.__code__.co_argcount]]
    return GeneratorStart(function, *prepare(scope, function, positional, arguments))
