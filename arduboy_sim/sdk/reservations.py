"""Which bytes of EEPROM the cart has claimed, as the budget reads them. Build time only. Not for carts."""

from typing import Final, NamedTuple

from arduboy_sim.errors import CartError

FIRST_ADDRESS: Final = 16  # the bytes below are the system's
END_ADDRESS: Final = 1024
CAPACITY: Final = END_ADDRESS - FIRST_ADDRESS


class Reservation(NamedTuple):
    name: str
    address: int
    size: int

    def __str__(self) -> str:
        return f"{self.name} (bytes {self.address} to {self.address + self.size - 1})"


RESERVED: Final[list[Reservation]] = []


def reserve(name: str, address: int, size: int) -> None:
    """Records a claim. One that takes the total past CAPACITY is left for the budget to report and refuse."""
    claim = Reservation(name, address, size)
    if size < 1:
        raise CartError(f"{name} needs a size of 1 or more, not {size}")
    if size + sum(other.size for other in RESERVED) <= CAPACITY:
        if not FIRST_ADDRESS <= address <= END_ADDRESS - size:
            raise CartError(f"{claim} is outside a game's EEPROM, bytes {FIRST_ADDRESS} to {END_ADDRESS - 1}")
        for other in RESERVED:
            if address < other.address + other.size and other.address < address + size:
                raise CartError(f"{claim} overlaps {other} in EEPROM; give each an `address` of its own")
    RESERVED.append(claim)
