"""The blocks that differ from the generated world, kept in a pool of five-byte records in the EEPROM.

The table leads to chunks of 16 x 64 x 16 blocks, and each chunk to its sub-chunks of 4 x 1 x 4:

    chunk       next | x | z | high bits of x and z | first sub-chunk
    sub-chunk   next | place in the chunk, and a kind | y | 16 bits: the blocks that were changed to that kind
    free        next

A "link" is the address of any byte that holds a record's number, or NONE.
"""

from typing import Final

from arduboy_sim.sdk import Array, eeprom, i8, u8, u16

from . import journal, layout
from .journal import read, write

NONE: Final = 0xFF
CHUNK_KEY_SIZE: Final = 3
SUB_CHUNK_KEY_SIZE: Final = 2
ERASE_STEPS: Final = layout.POOL_RECORDS + 1 + layout.TABLE_SIZE
# Offsets in a record
KEY: Final = 1
CHANGED: Final = 3
FIRST_SUB_CHUNK: Final = 4

key: Final = Array(u8, CHUNK_KEY_SIZE)


def follow(link: u16) -> u16:
    """The address of the record that a link leads to, or 0. That is also the record's link to the next."""
    number = read(link)
    return 0 if number == NONE else layout.POOL + number * layout.RECORD_SIZE


def find(link: u16, key_size: u8) -> u16:
    """The link to the record that has `key`, or the link that ends the list."""
    while record := follow(link):
        matched: u8 = 0
        while read(record + KEY + matched) == key[matched]:
            matched += 1
            if matched == key_size:
                return link
        link = record
    return link


def find_chunk(x: u16, z: u16) -> u16:
    key[0] = u8(x // 16)
    key[1] = u8(z // 16)
    key[2] = x // 4096 * 16 + z // 4096
    return find(layout.TABLE + (key[0] + key[1] * 5) % layout.TABLE_SIZE, CHUNK_KEY_SIZE)


def place_in_chunk(x: u8, z: u8) -> u8:
    return x % 16 // 4 * 64 + z % 16 // 4 * 16


def bit_in_sub_chunk(x: u8, z: u8) -> u16:
    return 1 << (z % 4 * 4 + x % 4)


def move(source: u16, target: u16) -> None:
    """Takes the record at one link out of its list, and puts it in at another."""
    number, record = read(source), follow(source)
    write(source, read(record))
    write(record, read(target))
    write(target, number)


def provide(link: u16, key_size: u8, blank: u8) -> u16:
    """The record at a link that `find` gave, taken from the pool if it is new. 0 if the pool is empty."""
    if not follow(link) and (record := follow(layout.FREE_LIST)):
        move(layout.FREE_LIST, link)
        for index in range(layout.RECORD_SIZE - KEY):
            write(record + KEY + index, key[index] if index < key_size else blank)
    return follow(link)


def toggle(x: u16, y: u8, z: u16, kind: u8) -> bool:
    """Notes that a block was changed to a kind, or takes that note back. False if there is no room."""
    chunk_link = find_chunk(x, z)
    chunk = provide(chunk_link, CHUNK_KEY_SIZE, NONE)
    if not chunk:
        return False
    key[0] = place_in_chunk(u8(x), u8(z)) + kind
    key[1] = y
    link = find(chunk + FIRST_SUB_CHUNK, SUB_CHUNK_KEY_SIZE)
    sub_chunk = provide(link, SUB_CHUNK_KEY_SIZE, 0)
    if not sub_chunk:
        return False
    changed = journal.read_word(sub_chunk + CHANGED) ^ bit_in_sub_chunk(u8(x), u8(z))
    journal.write_word(sub_chunk + CHANGED, changed)
    if not changed:
        move(link, layout.FREE_LIST)
        if not follow(chunk + FIRST_SUB_CHUNK):
            move(chunk_link, layout.FREE_LIST)
    return True


def apply(x: u16, z: u16, bottom: i8, blocks: Array[u8]) -> None:
    """Makes the edits in a column of blocks that starts at the height `bottom`."""
    chunk = follow(find_chunk(x, z))
    if not chunk:
        return
    place, bit = place_in_chunk(u8(x), u8(z)), bit_in_sub_chunk(u8(x), u8(z))
    record: u16 = chunk + FIRST_SUB_CHUNK
    while record := follow(record):
        kind = read(record + KEY) ^ place
        if kind < 16:
            level = u8(read(record + KEY + 1) - bottom)
            if level < len(blocks) and journal.read_word(record + CHANGED) & bit:
                blocks[level] = kind


def room() -> u8:
    """How many records are free."""
    count: u8 = 0
    link: u16 = layout.FREE_LIST
    while link := follow(link):
        count += 1
    return count


def erase(step: u8) -> None:
    """Steps 0 to ERASE_STEPS - 1 empty the table and free every record. They do not use the journal."""
    if step >= layout.POOL_RECORDS:
        link: u16 = layout.FREE_LIST - layout.POOL_RECORDS + step
        eeprom.write(link, 0 if link == layout.FREE_LIST else NONE)
    else:
        eeprom.write(
            layout.POOL + step * layout.RECORD_SIZE, step + 1 if step < layout.POOL_RECORDS - 1 else NONE
        )


def visit(link: u16, seen: Array[u8]) -> bool:
    """Ticks off the records of a list. False if one is outside the pool or was ticked off before."""
    while (number := read(link)) != NONE:
        bit: u8 = 1 << number % 8
        if number >= layout.POOL_RECORDS or seen[number // 8] & bit:
            return False
        seen[number // 8] |= bit
        link = follow(link)
    return True


def is_sound() -> bool:
    """Whether the lists can be trusted. All games share the EEPROM, so another may have written over them."""
    seen = Array(u8, (layout.POOL_RECORDS + 7) // 8)
    for head in range(layout.FREE_LIST, layout.POOL):
        if not visit(head, seen):
            return False
        chunk: u16 = head
        while head != layout.FREE_LIST and (chunk := follow(chunk)):
            if not visit(chunk + FIRST_SUB_CHUNK, seen):
                return False
    return True
