"""What lowering learns of a whole cart, and needs to know from the start.

`self.x = 0` in one function and `self.x += speed` in another together decide the type of `x`. So the cart is
lowered again for as long as a pass has `changed` a fact. Facts only ever widen, so the passes end.
"""

import ast
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

from arduboy_sim.values.types import NONE, ChoiceType, Keeping, Type

from ...source import Location
from ..first_state import FirstObjects
from ..loader import Package


@dataclass(eq=False)
class Cell:
    """A global, a field of a class and its relatives, or a parameter, with all that it has been given.

    `adders` are the functions that `+=` to it, and `setters` those that store a constant. It `varies` if it
    is changed in any other way.
    """

    name: str
    at: Location | None = None
    type: Type = NONE
    is_declared: bool = False
    is_empty: bool = True
    is_used: bool = False
    keeping: Keeping = field(default_factory=Keeping)
    adders: set[object] = field(default_factory=set)
    setters: set[object] = field(default_factory=set)
    varies: bool = False
    classes: dict[Any, str] = field(default_factory=dict)

    @property
    def is_a_count(self) -> bool:
        """A score or a count of frames, which nothing takes back down as it grows."""
        return bool(self.adders) and not self.varies and self.adders.isdisjoint(self.setters)


class Facts:
    def __init__(self, package: Package) -> None:
        self.changed = False
        self.alphabet = ""
        """The characters beyond ASCII that the cart's texts have."""
        self.first = FirstObjects(package)
        self.cells: dict[Hashable, Cell] = {}
        self.codes: dict[Hashable, int] = {}
        """The number of each function and class that is a value at run time."""
        self.tags: dict[Hashable, int] = {}
        """The number of each class within its family, once those are known."""
        self.stored: set[tuple[Any, str]] = set()
        """The attributes of plain classes that functions set."""
        self.constructed: set[type] = set()
        self.with_twins: set[type] = set()
        """The RomStruct classes with two equal objects, so that `==` must read fields."""
        self.scripts: dict[Hashable, Any] = {}
        """The class of each kind of generator object."""
        self.tallies: dict[int, dict[Any, Any]] = {}
        """The dicts whose values functions set, by `id`."""
        self.rows: dict[int, Any] = {}
        """By the `id` of a constant list of objects: the Array that has become their home."""
        self.list_items: dict[ast.AST, set[type | str]] = {}
        """By the statement that makes a list with no bound: the classes or types that are added to it."""
        self.is_refused = False
        """Whether the cart is sure to be refused, so that what follows from a refusal can be left out."""
        self.unknown: set[str] = set()
        """The attributes and globals that would have been given the result of a refused function."""

    def learn(self, known: set[Any], item: Hashable) -> None:
        self.changed |= item not in known
        known.add(item)

    def choice(self, members: Iterable[Hashable]) -> ChoiceType:
        distinct = dict.fromkeys(members)
        for each in distinct:
            if each is not None:
                self.codes.setdefault(each, len(self.codes) + 1)
        return ChoiceType(tuple(sorted(distinct, key=lambda each: self.codes.get(each, 0))), self.codes)
