"""The Python face of the emulated hardware: firmware files, the running board, snapshots."""

from .clock import CLOCK_HZ, SAMPLE_RATE, TICKS_PER_SECOND, tick_start
from .faults import Fault, FaultKind
from .files import load_firmware
from .firmware import EEPROM_SIZE, FLASH_SIZE, RAM_END, RAM_START, Firmware, Symbol
from .hexfile import encode_hex
from .machine import Frame, Machine
from .noise import adc_noise
from .package import encode_package
from .profile import Call, Profile

__all__ = [
    "CLOCK_HZ",
    "EEPROM_SIZE",
    "FLASH_SIZE",
    "RAM_END",
    "RAM_START",
    "SAMPLE_RATE",
    "TICKS_PER_SECOND",
    "Call",
    "Fault",
    "FaultKind",
    "Firmware",
    "Frame",
    "Machine",
    "Profile",
    "Symbol",
    "adc_noise",
    "encode_hex",
    "encode_package",
    "load_firmware",
    "tick_start",
]
