"""New objects take the places of old ones, which are then gone.

To use one that is gone is a fault. So these rules write only the body of one function, which runs while no
local names an object, and which clears the references after each.
"""

from ..kinds import SHORTEST, Code, Int, List, Object, has_objects, size_of
from ..observing import reported
from ..writer import indented, listed, rehoming
from .lists import position
from .objects import constructed
from .truths import condition


def _pool(w):
    pool = w.pick(
        each
        for each in w.globals
        if isinstance(each.kind, List) and isinstance(each.kind.element, Object) and not each.kind.refers
    )
    return Code(pool.name, pool.kind)


def _new(w, kind):
    with w.without("resize"):
        return constructed(w, kind, w.depth - 1)


@rehoming(weight=3)
def spawn(w):
    pool, name = _pool(w), w.name()
    new, call = _new(w, pool.kind.element), w.pick(["append({})", "insert(0, {})", "insert(-1, {})"])
    room = [f"if {pool}.is_full():", f"    del {pool}[{w.between(-3, 2)}]"]
    room += [f"{w.spelled(each, storing=True)} = None" for each in w.references]
    if w.chance(0.5):
        return [*room, f"{pool}.{call.format(new)}"]
    first = new.kind.given[0]  # the name follows its object
    moved = [f"{name} = {new}", f"{pool}.{call.format(name)}", f"{name}.{first} ^= 1"]
    return [*room, *moved, *reported(w, Code(name, new.kind))]


@rehoming()
def take_out(w):
    pool = _pool(w)
    popped = Code(f"{pool}.pop({w.pick(['', position(w, pool, 1)])})", pool.kind.element)
    return [f"if len({pool}) > {SHORTEST}:", *indented(reported(w, popped))]


@rehoming()
def replace_item(w):
    pool = _pool(w)
    return [f"{pool}[{position(w, pool, 1)}] = {_new(w, pool.kind.element)}"]


@rehoming()
def replace_all(w):
    pool = _pool(w)
    with w.inside(pool.kind.bound, may_bind=False), w.without("call"):
        counter = w.local(Int(0, pool.kind.bound - 1))
        new = constructed(w, pool.kind.element, 1)
    return [f"{pool}[:] = [{new} for {counter} in range({w.between(SHORTEST, pool.kind.bound)})]"]


@rehoming()
def cull(w):
    pool = _pool(w)
    with w.inside(pool.kind.bound), w.without("resize"):
        item = w.local(pool.kind.element)
        test = f"if len({pool}) > {SHORTEST} and {condition(w, w.depth)}:"
    return [f"for {item} in {pool}{w.pick(['', '[:]'])}:", f"    {test}", f"        {pool}.remove({item})"]


@rehoming(weight=4)
def replace_list(w):
    variable = w.pick(each for each in w.globals if isinstance(each.kind, Object))
    name, kind = w.pick(each for each in variable.kind.fields.items() if isinstance(each[1], List))
    w.need(not has_objects(kind))
    w.reserve(size_of(kind))
    values = [w.fitted(kind.element, 1) for _ in range(w.between(SHORTEST, kind.bound))]
    return [f"{w.spelled(variable)}.{name} = [{listed(values)}]"]


@rehoming(weight=3)
def replace_global_or_field(w):
    variable = w.pick(each for each in w.globals if isinstance(each.kind, Object))
    parts = [each for each in variable.kind.fields.items() if isinstance(each[1], Object)]
    name, kind = w.pick([(None, variable.kind), *parts, *parts])
    place = f"{w.spelled(variable)}.{name}" if name else w.spelled(variable, storing=True)
    if "+" in kind.operators and w.chance(0.5):
        return [f"{place} = {place} + {w.value(kind, 1)}"]
    return [f"{place} = {_new(w, kind)}"]
