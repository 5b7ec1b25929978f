"""The nodes of the IR: a typed tree with Python's meaning, in far fewer forms.

Each node lists in `parts` the fields that hold other nodes, in the order in which they are evaluated, and
every traversal goes by that list. What analysis finds out, such as `range`, has no default: reading it too
early raises AttributeError.

A new kind of node joins `Expression` or `Stmt` below. mypy then names each pass that does not handle it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, ClassVar, Literal, NamedTuple, cast

from arduboy_sim.values.foreign import Foreign
from arduboy_sim.values.types import BOOL, NONE, TEXT, IntType, Keeping, NumberType, PlaceType, Type

from ..source import Location
from .checks import Rule, Subject
from .types import INT

FRAME = "_frame_"
"""The field of a generator object that is its frame."""

Range = tuple[int, int]
BinaryOperator = Literal["+", "-", "*", "//", "%", "<<", ">>", "&", "|", "^", "min", "max", "wrap"]
"""`wrap` counts a negative index from the end of a table whose length is on the right."""
UnaryOperator = Literal["-", "~", "abs"]
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


@dataclass(eq=False)
class Variable:
    """A module's name for state: a number or reference that functions rebind, a Struct or an Array.

    A str that is given text from the stack keeps a copy: analysis sets `buffer` to its most characters.
    One that functions rebind to objects has a `keeping`.
    """

    name: str
    type: Type
    namespace: dict[str, Any]
    key: str
    at: Location
    buffer: int | None = None
    keeping: Keeping | None = None

    @property
    def layout(self) -> Type:
        return self.keeping.layout(self.type) if self.keeping else self.type


@dataclass(eq=False)
class Local:
    """A parameter, a local or a temporary. Analysis sets a number's `range` and `held`, as for an Expr."""

    name: str
    type: Type
    at: Location
    temporary: bool = False
    range: Range = field(init=False, repr=False)
    held: IntType = field(init=False, repr=False)


class Node:
    """`at` is set where a node has a place of its own in the source. `effect` is `has_effect`'s memory."""

    parts: ClassVar[tuple[str, ...]]
    at: Location | None = None
    effect: bool | None = None


class Expr(Node):
    """Analysis sets a number's `range`, and `held`: the type it is computed in.

    Where `held` cannot hold the range, only those low bits are computed, because no others matter.
    """

    type: Type
    range: Range
    held: IntType


@dataclass(eq=False)
class Const(Expr):
    parts = ()
    type: Type
    value: Any


@dataclass(eq=False)
class Read(Expr):
    parts = ()
    variable: Local | Variable

    def __post_init__(self) -> None:
        self.type = self.variable.type


@dataclass(eq=False)
class Field(Expr):
    parts = ("base",)
    type: Type
    base: Expr
    name: str


@dataclass(eq=False)
class Index(Expr):
    parts = ("base", "index")
    type: Type
    base: Expr
    index: Expr


@dataclass(eq=False)
class Length(Expr):
    """The length of a str or a Rom, where it is not a constant."""

    parts = ("base",)
    base: Expr
    type = INT


@dataclass(eq=False)
class Unary(Expr):
    parts = ("operand",)
    operator: UnaryOperator
    operand: Expr
    type = INT


@dataclass(eq=False)
class Binary(Expr):
    parts = ("left", "right")
    type: Type
    operator: BinaryOperator
    left: Expr
    right: Expr


@dataclass(eq=False)
class Compare(Expr):
    """Numbers by value; with `==` and `!=`, also strs by content and other references by identity."""

    parts = ("left", "right")
    operator: str
    left: Expr
    right: Expr
    type = BOOL


@dataclass(eq=False)
class Not(Expr):
    parts = ("operand",)
    operand: Expr
    type = BOOL


@dataclass(eq=False)
class Logic(Expr):
    """Of two bools. The right one is evaluated only if the left does not decide."""

    parts = ("left", "right")
    operator: Literal["and", "or"]
    left: Expr
    right: Expr
    type = BOOL


@dataclass(eq=False)
class Choose(Expr):
    parts = ("test", "then", "otherwise")
    type: Type
    test: Expr
    then: Expr
    otherwise: Expr


@dataclass(eq=False)
class Convert(Expr):
    """A number as another type. It wraps into an IntType, and must fit any other."""

    parts = ("operand",)
    type: NumberType
    operand: Expr


@dataclass(eq=False)
class Check(Expr):
    """Gives its operand. It is a fault if that breaks `rule`. A `tested` one needs the whole value."""

    parts = ("operand",)
    tested = False
    operand: Expr
    rule: Rule
    subject: Subject

    def __post_init__(self) -> None:
        self.type, self.at = self.operand.type, self.operand.at


@dataclass(eq=False)
class After(Expr):
    """Runs statements, then gives a result."""

    parts = ("body", "result")
    body: list[Stmt]
    result: Expr

    def __post_init__(self) -> None:
        self.type = self.result.type


@dataclass(eq=False)
class Call(Expr):
    """`arguments` are in the order of evaluation; `positions` gives each one's parameter."""

    parts = ("arguments",)
    type: Type
    target: Function | Foreign
    arguments: list[Expr]
    positions: list[int]


@dataclass(eq=False)
class Scratch(Expr):
    """A new struct or array on the stack, which starts as a copy of `template`."""

    parts = ()
    type: PlaceType
    template: Any


@dataclass(eq=False)
class Keep(Expr):
    """Stores an object, or None, in a global, a field or an element, and gives it as it is there.

    The target may be a call that gives an element's memory.
    A new object `moves` in, and one that has a home is referred to: analysis finds which. One that is
    `copied` moves in whatever it is, as nothing could tell.
    """

    parts = ("value", "target")
    value: Expr
    target: Expr
    copied: bool = False
    moves: bool = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.type = self.value.type


@dataclass(eq=False)
class Owner(Expr):
    """The object whose field `name` holds `inner`."""

    parts = ("inner",)
    type: Type
    inner: Expr
    name: str


@dataclass(eq=False)
class Piece(Node):
    """One value of an f-string, with the parts of its format specification."""

    parts = ("value",)
    value: Expr
    style: str = "d"
    width: int = 0
    fill: str = " "
    align: str = ">"
    sign: str = ""
    grouped: bool = False


@dataclass(eq=False)
class MadeText(Expr):
    """Base of the nodes that make a str on the stack. Analysis sets `size`, its most characters."""

    parts = ("pieces",)
    pieces: list[Piece]
    size: int = field(init=False, repr=False)
    type = TEXT


class Format(MadeText):
    """An f-string."""


class Slice(MadeText):
    """A copy of part of a str. The pieces are the str, the start and the stop."""


class Replace(MadeText):
    """`str.replace`. The pieces are the str, the constant that is sought, and what takes its place."""


@dataclass(eq=False)
class Assign(Node):
    """`subject` is for the check that analysis adds if the local turns out to need a type."""

    parts = ("value",)
    local: Local
    value: Expr
    subject: Subject | None = None


@dataclass(eq=False)
class Accumulate(Node):
    """Adds to the total of a `sum`, inside `depth` loops of that sum."""

    parts = ("value",)
    local: Local
    value: Expr
    depth: int


@dataclass(eq=False)
class Unpack(Node):
    """Takes the results of a function that returns a tuple."""

    parts = ("call",)
    locals: list[Local]
    call: Call


@dataclass(eq=False)
class Store(Node):
    """Sets a global, a field or an element. As in Python, the value is evaluated first."""

    parts = ("value", "target")
    value: Expr
    target: Expr


@dataclass(eq=False)
class Copy(Node):
    parts = ("target", "source")
    target: Expr
    source: Expr
    swap: bool = False


@dataclass(eq=False)
class Evaluate(Node):
    parts = ("value",)
    value: Expr


@dataclass(eq=False)
class If(Node):
    parts = ("test", "then", "otherwise")
    test: Expr
    then: list[Stmt]
    otherwise: list[Stmt]


@dataclass(eq=False)
class While(Node):
    parts = ("test", "body", "otherwise")
    test: Expr
    body: list[Stmt]
    otherwise: list[Stmt]


@dataclass(eq=False)
class For(Node):
    """A loop over a range. The body assigns no local of `counter`, `stop` or `step`.

    `stop` is evaluated each time round, so that a loop over a List sees it grow and shrink.
    """

    parts = ("start", "stop", "step", "body", "otherwise")
    counter: Local
    start: Expr
    stop: Expr
    step: Expr
    body: list[Stmt]
    otherwise: list[Stmt]


@dataclass(eq=False)
class Break(Node):
    parts = ()


@dataclass(eq=False)
class Continue(Node):
    parts = ()


@dataclass(eq=False)
class Return(Node):
    """Analysis sets `sites`: the stack memory that each value may lie in."""

    parts = ("values",)
    values: list[Expr]
    sites: list[list[Site]] = field(init=False, repr=False)


@dataclass(eq=False)
class Yield(Node):
    """Returns from a generator, whose next call goes on from here.

    Analysis sets `referents`, the stack memory that each local may refer to, and `saved`: where in the
    generator's frame each local that is still wanted waits, or else the one site that it points to.
    """

    parts = ("values",)
    values: list[Expr]
    sites: list[list[Site]] = field(init=False, repr=False)
    referents: dict[Local, frozenset[Any]] = field(init=False, repr=False)
    saved: dict[Local, int | Site] = field(init=False, repr=False)


@dataclass(eq=False)
class NoResult(Node):
    """The end of a function that should have returned a value. Getting here is a fault."""

    parts = ()


Expression = (
    Const
    | Read
    | Field
    | Index
    | Length
    | Unary
    | Binary
    | Compare
    | Not
    | Logic
    | Choose
    | Convert
    | Check
    | After
    | Call
    | Scratch
    | Keep
    | Owner
    | Format
    | Slice
    | Replace
)
Simple = Assign | Accumulate | Unpack | Store | Copy | Evaluate | Return | Yield | NoResult
"""The statements that hold no others, and do not jump within a loop."""
Loop = While | For
Stmt = Simple | If | Loop | Break | Continue

Site = tuple[Expr, ...]
"""Stack memory for a Scratch or a MadeText: the calls that hand it down, if any, then that node."""


def kind_of(node: Expr) -> Expression:
    """`node`, for a `match` that mypy holds to every kind. The lowering's own forms never leave it."""
    return cast("Expression", node)


class Adapter(NamedTuple):
    """Host mode passes the value of an expression through `function`. Those with one `name` do the same."""

    at: Location
    name: str
    function: Callable[[Any], Any]


@dataclass(eq=False)
class Generator:
    """What a generator function has besides. Its first parameter is its frame: the bytes that it keeps.

    Its results are whether it has yielded, the items of what it `yields`, and those of what it `returns`.
    Analysis sets the frame's `size`, and where in it each of the `sites` lies that must outlast a yield.
    """

    yields: Type
    returns: Type
    is_kept: bool = False  # in an object, so that it may be asked for more once it has ended
    size: int = field(init=False, repr=False)
    sites: dict[Site, int] = field(init=False, repr=False)


@dataclass(eq=False)
class Function:
    """A Python function for one set of places: each array length, and flash or RAM, gets its own.

    `host_only` has each `print` and `assert` that firmware leaves out without knowing what it does.
    In one that `infers`, numbers without a type take part, so a value past 32 bits is checked, not refused.
    Analysis sets the last three: the sites whose memory the caller provides, those that a local refers to,
    and for a result that may lie in many sites, the one that it is copied to.
    """

    name: str
    at: Location
    python: FunctionType | None
    parameters: list[Local] = field(default_factory=list)
    results: list[Local] = field(default_factory=list)
    result_type: Type = NONE
    body: list[Stmt] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)  # all that are under the body
    host_only: list[Location] = field(default_factory=list)
    adapters: list[Adapter] = field(default_factory=list)
    generator: Generator | None = None
    infers: bool = False
    result_traits: defaultdict[int, frozenset[str]] = field(default_factory=lambda: defaultdict(frozenset))
    returns_self: bool = False  # as an `__init__` does that stores its object somewhere
    writes: bool = True
    returned_sites: list[Site] = field(init=False, repr=False)
    kept_sites: set[Site] = field(init=False, repr=False)
    gathered: dict[Local, Site] = field(init=False, repr=False)
