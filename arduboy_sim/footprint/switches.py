"""Recognises a jump through a table, and finds every index that it can be made with.

avr-gcc compares the index with the table's length, and runs straight from that test to an IJMP.
Following each index by itself from the comparison gives each target.
"""

from collections.abc import Iterator
from itertools import takewhile

from .effects import STRAIGHT, apply
from .instructions import Code, Instruction
from .state import CARRY, State

_LONGEST_DISPATCH = 32  # instructions; a shared prologue, which also ends in IJMP, has 27
_LONGEST_RUN = 4
_LARGEST_TABLE = 1024
GUARD_OPENINGS = frozenset({"mov", "movw", "cp", "cpi", "sbiw"})


def runs_into_indirect_jump(code: Code, address: int) -> bool:
    for _ in range(_LONGEST_DISPATCH):
        instruction = code[address]
        if instruction.op == "jmp":
            address = instruction.k
        elif instruction.op in STRAIGHT:
            address += instruction.size
        else:
            return instruction.op == "ijmp"
    return False


def split_on_index(code: Code, address: int, state: State) -> Iterator[tuple[int, State]]:
    """If a table's guard starts at `address`: where each index goes, and lastly where all others do.

    A guard is a comparison and a branch on carry, after any moves that keep a copy of the index.
    """
    moves = _run_of(code, address, ("mov", "movw"))
    address += 2 * len(moves)
    first = code[address]
    if first.op not in ("cp", "cpi", "sbiw"):
        return
    compares = [first, *_run_of(code, address + 2, ("cpc",))]
    following = address + 2 * len(compares) + 2
    branch = code[following - 2]
    if branch.op not in ("brbs", "brbc") or branch.d != CARRY:
        return
    below, otherwise = (branch.k, following) if branch.op == "brbs" else (following, branch.k)
    if not runs_into_indirect_jump(code, below):
        return

    index = [compare.d for compare in compares]
    limit = [compare.k if compare.r is None else state.trusting_r1(compare.r) for compare in compares]
    if first.op == "sbiw":
        index.insert(1, first.d + 1)
        limit.insert(1, 0)
    read = {compare.r for compare in compares}
    moved = {move.d + half for move in moves for half in range(1 + (move.op == "movw"))}
    digits = [byte for byte in limit if isinstance(byte, int)]
    length = int.from_bytes(bytes(digits), "little")
    if digits != limit or length > _LARGEST_TABLE:
        return
    if len(set(index)) < len(index) or read & set(index) or moved & {*index, *read}:
        return

    for value in range(length + 1):
        case = state.copy()
        case.registers[1] = state.trusting_r1(1) if 1 in read else state.registers[1]
        if value < length:
            for register, byte in zip(index, value.to_bytes(len(index), "little"), strict=True):
                case.registers[register] = byte
        for instruction in (*moves, *compares):
            apply(case, instruction, code.flash)
        yield below if value < length else otherwise, case


def _run_of(code: Code, address: int, ops: tuple[str, ...]) -> list[Instruction]:
    following = (code[address + 2 * n] for n in range(_LONGEST_RUN))
    return list(takewhile(lambda instruction: instruction.op in ops, following))
