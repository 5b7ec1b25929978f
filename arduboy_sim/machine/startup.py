"""Finds where static data ends in a bare flash image, by reading avr-gcc's start-up loops."""

import re

# Both loops (copy .data, clear .bss) close with: st X+, rN; cpi r26, lo8(end); cpc r27, rHIGH; brne.
_LOOP_END = re.compile(rb"[\x0d\x1d]\x92([\xa0-\xaf][\x30-\x3f])([\xb0-\xbf])\x07[\xd9\xe1\xc9]\xf7")
_LOOP_REACH = 32  # bytes before that, in which `ldi rHIGH, hi8(end)` stands


def find_static_end(flash: bytes) -> int | None:
    """One past the last byte of .data and .bss, or None if the start-up code is of another make."""
    ends = []
    for loop in _LOOP_END.finditer(flash):
        high_register = loop[2][0] & 0x0F
        for at in range(loop.start() - 2, max(loop.start() - _LOOP_REACH, 0), -2):
            if flash[at + 1] >> 4 == 0xE and flash[at] >> 4 == high_register:
                ends.append(_constant(flash[at : at + 2]) << 8 | _constant(loop[1]))
                break
    return max(ends[:2], default=None)


def _constant(instruction: bytes) -> int:
    return (instruction[1] & 0x0F) << 4 | instruction[0] & 0x0F
