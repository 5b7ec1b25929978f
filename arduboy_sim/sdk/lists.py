"""List: a list with a bound, so that it needs no heap.

Numbers, tuples and references lie in `_items` in their order. Objects must stay where they are, since
something may refer to one. So each has a slot in `_items`, and `_order` says which slot is at each position:

    _order  2 0 3 | 1        a List of three, and then its free slot
    _items  b - a c

Each entry is kept XORed with its position, so that zeroed memory is an empty List. A slot that is given up
goes to the very end, which leaves a removed object whole for as long as can be.

The methods without a remark are compiled. The compiler writes the rest out where they are called.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from types import GenericAlias, new_class
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, cast, overload

from arduboy_sim.values import Array, Struct, i16, u8, u16
from arduboy_sim.values.annotations import or_none, storable_from
from arduboy_sim.values.handing_over import taken_out
from arduboy_sim.values.memory import successor
from arduboy_sim.values.objects import alive
from arduboy_sim.values.types import PlaceType, StructType, Type

T = TypeVar("T")
MOST_OBJECTS = 255


class List(Struct, Generic[T]):
    """`List(Bullet, 8)` is an empty list that can hold eight Bullets. `items` are its first ones.

    With `refers=True` it refers to objects that are stored elsewhere, and has no room for any of its own.
    """

    _descriptor_ = StructType
    _is_list_: ClassVar[bool] = True
    _HOLDS: ClassVar[bool]
    _IS_PASSING: ClassVar[bool]  # made by a comprehension or the like, and Python's own list in host mode
    capacity: ClassVar[int]
    _count: int
    _order: Array[int]
    _items: Array[Any]

    if not TYPE_CHECKING:
        __class_getitem__ = classmethod(GenericAlias)

    def __new__(cls, element: Any = None, capacity: int = 0, /, *_: object, refers: bool = False) -> Self:
        if cls is not List:
            if "capacity" not in vars(cls):
                raise TypeError(f"{cls.__name__} cannot derive from List; give it a field that is one")
            return super().__new__(cls)
        if element is None or not isinstance(capacity, int) or capacity < 1:
            raise TypeError("a List takes a type and the most that it will hold, as in List(Bullet, 8)")
        type_ = element._type_ if isinstance(element, Array | List) else storable_from(element)
        made: Self = super().__new__(list_class(or_none(type_) if refers else type_, capacity))
        return made

    @overload
    def __init__(
        self, element: type[T], capacity: int, items: Iterable[T] = (), /, *, refers: bool = False
    ) -> None: ...
    @overload
    def __init__(
        self, element: Any, capacity: int, items: Iterable[T] = (), /, *, refers: bool = False
    ) -> None: ...
    def __init__(self, element: Any, capacity: int, items: Any = (), /, *, refers: bool = False) -> None:
        self.extend(items)

    def is_full(self) -> bool:
        return self._count >= self.capacity

    def pop(self, index: i16 = -1) -> T:
        position = self._position(index)
        item: T = self[position]
        self._remove(position)
        return item

    def remove(self, value: T) -> None:
        self._remove(self.index(value))

    def clear(self) -> None:
        self._count = 0

    def reverse(self) -> None:
        for low in range(self._count // 2):
            self._exchange(low, self._count - 1 - low)

    def swap(self, first: i16, second: i16) -> None:  # type: ignore[override]
        """As `items[first], items[second] = items[second], items[first]`."""
        self._exchange(self._position(first), self._position(second))

    def __delitem__(self, index: i16) -> None:
        if isinstance(index, slice):
            self.clear()
        else:
            self._remove(self._position(index))

    def _position(self, index: i16) -> u16:
        assert -self._count <= index < self._count, f"index {index} is outside a List of {self._count}"
        return index + self._count if index < 0 else index

    def _slot(self, position: u16) -> int:
        return self._order[position] ^ u8(position) if self._HOLDS else position

    def _at(self, position: u16) -> Any:
        return self._items[self._slot(position)]

    def _exchange(self, first: u16, second: u16) -> None:
        if self._HOLDS:
            moved = u8(first ^ second)
            self._order[first], self._order[second] = self._order[second] ^ moved, self._order[first] ^ moved
        else:
            self._items[first], self._items[second] = self._items[second], self._items[first]

    def _remove(self, position: u16) -> None:
        last = self.capacity - 1 if self._HOLDS else self._count - 1
        for each in range(position, last):
            self._exchange(each, each + 1)
        if self._count:
            self._count -= 1

    def _grow(self) -> int:
        """The position of a new last item. On the chip, a List that is full loses its last one."""
        assert self._count < self.capacity, (
            f"this List is full at {self.capacity}; ask is_full(), or raise the bound"
        )
        last = min(self._count, self.capacity - 1)
        self._count = last + 1
        return last

    def _open(self, index: i16) -> int:
        """The position of a new item before that index."""
        position = max(index + self._count, 0) if index < 0 else min(index, self._count)
        self._grow()
        for each in reversed(range(position, self._count - 1)):
            self._exchange(each, each + 1)
        return min(position, self.capacity - 1)

    def _equals(self, other: Any) -> bool:
        return len(self) == len(other) and all(self[at] in (other[at],) for at in range(self._count))

    def _arrange(self, wanted: Any) -> None:
        """Keeps just these of its objects, in this order."""
        kept: u8 = 0
        for item in wanted:
            for position in range(kept, self._count):
                if self._at(position) is item:
                    self._exchange(kept, position)
                    kept += 1
                    break
        assert kept == len(wanted), (
            "a List can be given new objects, or its own, each once; to share, use refers=True"
        )
        self._count = kept

    # From here on is host mode's version of what the compiler writes out.

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[T]:
        position = 0
        while position < self._count:
            yield self._at(position)
            position += 1

    def __reversed__(self) -> Iterator[T]:
        return map(self.__getitem__, reversed(range(self._count)))

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int) and not -self._count <= index < self._count:
            raise IndexError(f"index {index} is outside a List of {self._count}")
        return list(self)[index] if isinstance(index, slice) else self._at(self._position(index))

    @overload
    def __setitem__(self, index: int, value: T) -> None: ...
    @overload
    def __setitem__(self, index: slice, value: Iterable[T]) -> None: ...
    def __setitem__(self, index: Any, value: Any) -> None:
        if not isinstance(index, slice):
            self._items[self._slot(self._position(index))] = value
            return
        items: list[Any] = list(self)
        items[index] = value
        if self._HOLDS and any(each._parent_ is self._items for each in items):
            self._arrange(items)
        else:
            self.clear()
            self.extend(items)

    def _refilled_(self, items: Iterable[T]) -> Self:
        """`bullets = [...]` makes a new list in Python, so this one must not be used afterwards."""
        self[:] = items
        made: Self = successor(self)
        return made

    def __contains__(self, value: object) -> bool:
        return alive(value) in list(self)

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, List | list) else NotImplemented

    __hash__ = Struct.__hash__

    def __iadd__(self, items: Iterable[T]) -> Self:
        self.extend(items)
        return self

    def __add__(self, other: Iterable[T]) -> list[T]:
        return [*self, *other]

    def __radd__(self, other: Iterable[T]) -> list[T]:
        return [*other, *self]

    def __mul__(self, times: int) -> list[T]:
        return list(self) * times

    __rmul__ = __mul__

    def _homeless(self, value: Any) -> Any:
        """Module level can move an object that it has taken out of another List."""
        owner = getattr(getattr(value, "_parent_", None), "_parent_", None) if self._HOLDS else None
        return (
            taken_out(value)
            if isinstance(owner, List) and not any(each is value for each in owner)
            else value
        )

    def append(self, value: T) -> None:
        value = self._homeless(value)
        self._items[self._slot(self._grow())] = value

    def insert(self, index: int, value: T) -> None:
        value = self._homeless(value)
        self._items[self._slot(self._open(index))] = value

    def extend(self, items: Iterable[T]) -> None:
        for each in list(items) if items is self else items:
            self.append(each)

    def copy(self) -> list[T]:
        return list(self)

    def count(self, value: T) -> int:
        return list(self).count(value)

    def index(self, value: T) -> int:
        return list(self).index(value)

    def sort(self, *, key: Callable[[T], Any] | None = None, reverse: bool = False) -> None:
        self[:] = sorted(self, key=key, reverse=reverse)  # type: ignore[type-var, arg-type]

    def __repr__(self) -> str:
        return repr(list(self))


def list_class(element: Type, capacity: int, is_passing: bool = False) -> Any:
    """The Struct for such a List."""
    holds = isinstance(element, PlaceType) and not element.optional
    if holds and capacity > MOST_OBJECTS:
        raise TypeError(f"a List holds at most {MOST_OBJECTS} objects")
    return _list_class(element, capacity, is_passing, holds, getattr(element, "optional", False))


@cache
def _list_class(element: Type, capacity: int, is_passing: bool, holds: bool, _: bool) -> Any:
    namespace = {
        "__module__": __name__,
        "__annotations__": {"_count": u8 if capacity < 256 else u16},
        **({"_order": Array(u8, capacity)} if holds else {}),
        "_items": Array._vacant_(element, capacity)
        if isinstance(element, PlaceType)
        else Array(cast(Any, element), capacity),
        "capacity": capacity,
        "_HOLDS": holds,
        "_IS_PASSING": is_passing,
    }
    return new_class(f"List({element}, {capacity})", (List,), {}, lambda body: body.update(namespace))
