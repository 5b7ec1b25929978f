"""The state of lowering one function, and the dispatch from syntax to the code that lowers it.

`Scope.lower` turns an expression into IR. It evaluates nothing, so to use the result twice would run the
expression twice. `pin` assigns it to a temporary, in a list of statements that must run first. `again` gives
another use of what was pinned, and `after` joins those statements to the final value:

    setup = []
    x = scope.pin(scope.lower(node), setup)
    return after(setup, binary(scope, "*", x, again(x)))
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, NoReturn, TypeVar

from arduboy_sim.errors import CartError
from arduboy_sim.values.types import NONE, BoolType, IntType, TextType, TupleType, Type

from ... import ir
from ...failures import our_fault
from ...source import Location
from .forms import Items, discard, is_none
from .functions import Functions
from .guesses import Traits, traits_of
from .merging import loosened
from .refusals import REFUSED, UnknownResultError

Handler = TypeVar("Handler", bound=Callable[..., Any])
_HANDLERS: dict[type, Callable[..., Any]] = {}


class Unpacked(NamedTuple):
    locals: list[ir.Local]
    type: TupleType


Binding = ir.Local | Unpacked | ir.Const
"""What a name stands for: a local, the locals of a tuple's items, or a constant."""


class Pause:
    """To register the handler that gives a `yield`'s statements, and then its value."""


def lowers(*kinds: type) -> Callable[[Handler], Handler]:
    """Registers `handler(scope, node)` for kinds of syntax."""

    def register(handler: Handler) -> Handler:
        _HANDLERS.update(dict.fromkeys(kinds, handler))
        return handler

    return register


Overload = Callable[["Scope", str, Sequence[ir.Expr]], ir.Expr | None]
_OVERLOADS: list[Overload] = []
_LOOK_AHEAD = 20
_GIVERS = (ast.Return, ast.Yield, ast.YieldFrom)
_PLAIN = frozenset([IntType, BoolType, TextType, ir.AnyInt])


def overloads(handler: Overload) -> Overload:
    """Registers `handler(scope, operation, values)`, which gives None unless those values are its concern.

    An operation is a symbol such as "+" or "<", or the name of a special method, such as "len" or "getitem".
    """
    _OVERLOADS.append(handler)
    return handler


def node_of(value: ir.Expr) -> Any:
    """The syntax that a value came from, if it has any of its own."""
    return value.at and value.at.node


def as_written(value: ir.Expr, name: str) -> ir.Subject:
    """Has host mode check a value at the expression that gives it, if there is one."""
    node = node_of(value)
    is_read = isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store)
    return ir.Subject(name, value.at if is_read else None)


def _first(scope: "Scope", operation: str, values: Sequence[ir.Expr]) -> ir.Expr | None:
    return next(filter(None, (handler(scope, operation, values) for handler in _OVERLOADS)), None)


class Scope:
    """`hints` has the types that earlier tries found locals to need. `retyped` asks for another try."""

    def __init__(self, functions: Functions, function: ir.Function, hints: dict[str, Type]) -> None:
        assert function.python is not None
        self.functions, self.function = functions, function
        self.hints = hints
        self.retyped = False
        self.namespace = function.python.__globals__
        self.source = function.at.source
        self.node: Any = function.at.node
        self.statement: ast.stmt | None = None
        self.rest_of_block: list[ast.stmt] = []
        """The statement being lowered, and the next few."""
        self.survey = functions.survey(function.at.node)
        self.globals = self.survey.globals
        self.names: dict[str, Binding] = {}
        self.annotated: dict[str, Type] = {}
        self.settled: set[str] = set(hints)
        self.refusals: list[CartError] = []
        self.lost_a_result = False
        """Whether a refused statement has a `return` or a `yield` in it."""
        self.warnings: dict[ast.AST, str] = {}
        self.adapters: list[ir.Adapter] = []
        self.traits: defaultdict[ir.Local, Traits] = defaultdict(frozenset)
        self.paused: dict[ast.AST, ir.Expr | None] = {}
        """The value of each `yield` whose statements have been written."""
        self.products: dict[ir.Expr, Any] = {}
        """How each product or quotient of fractions was made."""
        self.pinned: dict[ir.Local, ir.Assign] = {}
        self.comparing: tuple[type, ...] = ()
        self.counts_below: dict[ir.Local, int] = {}
        self.room: int | None = None
        """The capacity of the List that the expression being lowered is for."""
        self.runs_at_once: ast.AST | None = None
        """The call, if any, whose generator is run where it is made."""
        self.anchor: tuple[ast.AST, ir.Local, str] | None = None
        """A call, with the local and the field that it is assigned to."""
        self._unknown: set[str] = set()  # the locals that a refused statement would have set

    @property
    def at(self) -> Location:
        return Location(self.source, self.node)

    def refuse(self, problem: str, node: ast.AST | None = None) -> NoReturn:
        raise Location(self.source, node or self.node).error(problem)

    def refuse_on_trial(self) -> None:
        """What only `print` or `assert` does must teach the compiler nothing. Host mode watches it."""
        if self.functions.is_on_trial:
            self.refuse("this is left to host mode")

    def warn(self, problem: str, node: ast.AST | None = None) -> None:
        if not self.source.is_sdk:
            self.warnings[node or self.node] = problem

    def overloaded(self, operation: str, *values: ir.Expr) -> ir.Expr | None:
        """The operation on values that are more than integers: objects, fractions, Lists..."""
        if all(type(each.type) in _PLAIN for each in values):
            return None if operation != "/" else _first(self, operation, values)
        return _first(self, operation, values)

    def adapt(self, node: ast.AST | None, name: str, function: Callable[[Any], Any]) -> bool:
        """Has host mode pass the value of an expression through a function. False if there is no such one."""
        if not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            return False
        self.adapters.append(ir.Adapter(Location(self.source, node), name, function))
        return True

    @contextmanager
    def setting(self, name: str, value: Any) -> Iterator[None]:
        outer = getattr(self, name)
        setattr(self, name, value)
        try:
            yield
        finally:
            setattr(self, name, outer)

    def bind(self, name: str, type_: Type, locals_: list[ir.Local]) -> None:
        self.names[name] = Unpacked(locals_, type_) if isinstance(type_, TupleType) else locals_[0]

    def rebinds(self, local: ir.Local) -> None:
        """An `__init__` that stores its object tells its caller where that has gone."""
        function = self.function
        if (
            function.at.node.name == "__init__"
            and local is function.parameters[0]
            and not function.returns_self
        ):
            function.returns_self = self.retyped = True

    @contextmanager
    def looking_at(self, at: Location) -> Iterator[None]:
        """For what may be refused in another module."""
        with self.setting("source", at.source), self.pointing_at(at.node):
            yield

    @contextmanager
    def pointing_at(self, node: ast.AST) -> Iterator[None]:
        outer, self.node = self.node, node
        try:
            yield
        finally:
            self.node = outer

    def _dispatch(self, node: ast.AST) -> Any:
        outer, self.node = self.node, node
        try:
            if type(node) not in _HANDLERS:
                self.refuse(REFUSED.get(type(node).__name__, "this is not part of the cart language"))
            return _HANDLERS[type(node)](self, node)
        except (CartError, RecursionError):
            raise
        except Exception as error:
            raise self.at.error(our_fault(error)) from error
        finally:
            self.node = outer

    def lower(self, node: ast.expr) -> ir.Expr:
        result: ir.Expr = self._dispatch(node)
        result.at = Location(self.source, node)
        if type(result) is ir.Const and isinstance(result.value, defaultdict):
            self.functions.default_dicts.note_use(result.value, result.at)
        return result

    def block(self, nodes: list[ast.stmt]) -> list[ir.Stmt]:
        """Lowers statements, up to the first that control cannot pass."""
        body: list[ir.Stmt] = []
        for position, node in enumerate(nodes):
            self.rest_of_block = nodes[position : position + _LOOK_AHEAD]
            for statement in self._statement(node):
                statement.at = statement.at or Location(self.source, node)
                body.append(statement)
            if ir.ends(body):
                break
        return body

    def _statement(self, node: ast.stmt) -> list[ir.Stmt]:
        """Lowering goes on after a refusal, so that one build shows all but those that it causes."""
        self.statement = node
        try:
            statements: list[ir.Stmt] = [*self._pause(node), *self._dispatch(node)]
        except CartError as error:
            if not self.functions.goes_on_in(self.source):
                raise
            part = node.test if isinstance(node, ast.If | ast.While) else node
            names = [each for each in ast.walk(part) if isinstance(each, ast.Name)]
            self.lost_a_result |= any(isinstance(each, _GIVERS) for each in ast.walk(part))
            error = self._traced(error, part)
            if not any(each.id in self._unknown for each in names):
                self.refusals.append(error)
            if isinstance(node, ast.If | ast.While):  # these may tell what the test needs to know
                self.block(node.body)
                self.block(node.orelse)
            else:
                self._unknown |= {each.id for each in names if isinstance(each.ctx, ast.Store)} - self.globals
            return []
        return statements

    def _traced(self, error: CartError, part: ast.AST) -> CartError:
        """Follows the result of a refused function through the attributes and globals that it is put in."""
        facts = self.functions.facts
        read, stored = set[str](), set[str]()
        for each in ast.walk(part):
            if isinstance(each, ast.Attribute | ast.Name):
                name = each.attr if isinstance(each, ast.Attribute) else each.id
                if (
                    isinstance(each, ast.Attribute)
                    or name in self.globals
                    or not self.survey.times_bound[name]
                ):
                    (stored if isinstance(each.ctx, ast.Store) else read).add(name)
        follows = any(isinstance(each, ast.Name) and each.id in self._unknown for each in ast.walk(part))
        if not (
            isinstance(error, UnknownResultError) or read & facts.unknown or (follows and facts.is_refused)
        ):
            return error
        for name in stored:
            facts.learn(facts.unknown, name)
        return UnknownResultError(str(error))

    def _pause(self, statement: ast.stmt) -> list[ir.Stmt]:
        """A `yield` that a statement starts with is a statement of its own."""
        node = statement.test if isinstance(statement, ast.If) else getattr(statement, "value", None)
        node = node.operand if isinstance(node, ast.UnaryOp) else node
        if isinstance(statement, ast.AugAssign) or not isinstance(node, ast.Yield | ast.YieldFrom):
            return []
        with self.pointing_at(node):
            body, self.paused[node] = _HANDLERS[Pause](self, node)
        return list(body)

    def annotation(self, node: ast.expr) -> Type:
        assert self.function.python is not None
        return self.functions.annotation(self.function.python, Location(self.source, node))

    def temporary(self, type_: Type, name: str = "t") -> ir.Local:
        return ir.Local(name, type_, self.at, temporary=True)

    def note_given(self, local: ir.Local, value: ir.Expr) -> None:
        """What can be guessed of `value` now holds for `local` too."""
        self.traits[local] |= traits_of(value, self.traits)

    def _is_passed_again(self, local: ir.Local) -> bool:
        """A generator gets its arguments at each call, so one that it never sets needs no copy."""
        is_number = isinstance(local.type, IntType)
        return is_number and local in self.function.parameters and self.survey.times_bound[local.name] == 1

    def pin(self, value: ir.Expr, setup: list[ir.Stmt], stable_locals: bool = True) -> ir.Expr:
        """Evaluates `value` now, in `setup`. The result can be cloned for each use.

        A local is left as it is if `stable_locals` says that nothing assigns one before the last use.
        """
        local = (
            value.variable if isinstance(value, ir.Read) and isinstance(value.variable, ir.Local) else None
        )
        if local and self.function.generator and self._is_passed_again(local):
            return value
        if isinstance(value, ir.Const) or (
            local and (local.temporary or (stable_locals and not self.survey.has_walrus))
        ):
            return value
        if isinstance(value, Items):
            setup += value.setup
            return Items([self.pin(each, setup, stable_locals) for each in value.items], [], value.named)
        if is_none(value):
            setup += discard(value)
            return ir.Const(NONE, None)
        if value.type == NONE:
            self.refuse("this gives None, and there is no value to use", node_of(value))
        if isinstance(value, ir.After) and isinstance(value.type, ir.StaticType):
            setup += value.body
            return self.pin(value.result, setup)
        if isinstance(value.type, ir.StaticType) and (held := self.overloaded("value", value)):
            return self.pin(held, setup)
        if isinstance(value.type, ir.StaticType):
            self.refuse(f"a {value.type} cannot be kept or passed; use it where it is made", node_of(value))
        temporary = self.temporary(loosened(value.type))
        temporary.at = value.at or temporary.at
        self.note_given(temporary, value)
        if temporary.type != value.type and isinstance(temporary.type, ir.Fraction):
            value, value.at = ir.Convert(temporary.type, value), value.at
        self.pinned[temporary] = ir.Assign(temporary, value)
        setup.append(self.pinned[temporary])
        pinned = ir.Read(temporary)
        pinned.at = value.at
        return pinned
