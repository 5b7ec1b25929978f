"""Start-up, which must leave a real Arduboy able to be flashed again."""

from arduboy_sim.machine import Machine
from tests.device.programs import boot, build, seen, updates, variable

DOWN = 0x10
BOOT_KEY = slice(0x800, 0x802)
UDCON, UDIEN, SREG, WDTCSR = 0xE0, 0xE2, 0x5F, 0x60
WDE = 0x08


def test_holding_down_asks_for_the_bootloader_before_any_of_the_cart_runs():
    machine = Machine(build(start="for (;;) buffer[0] = 1"))
    machine.buttons = DOWN
    machine.run_cycles(159_999)
    assert machine.memory[BOOT_KEY] != b"\x77\x77"
    machine.run_cycles(3_000)
    assert machine.memory[BOOT_KEY] == b"\x77\x77"
    assert machine.memory[WDTCSR] == WDE  # a reset, after the shortest time
    assert machine.memory[SREG] & 0x80 == 0
    assert variable(machine, "buffer")[0] != 1


def test_the_cart_starts_after_the_watchdog_reset_once_down_is_released():
    machine = Machine(build())
    machine.buttons = DOWN
    machine.run_ticks(5)
    assert machine.frames == 0
    machine.buttons = 0
    machine.run_ticks(60)
    assert updates(machine) >= 58


def test_down_pressed_after_the_check_reaches_the_first_update():
    machine = boot()
    machine.run_cycles(163_000)
    machine.buttons = DOWN
    machine.run_ticks(1)
    assert seen(machine) == [DOWN]


def test_usb_is_detached_and_the_led_is_off():
    machine = boot()
    machine.run_ticks(1)
    assert (machine.memory[UDCON], machine.memory[UDIEN], machine.led) == (1, 0, (0, 0, 0))


def test_variables_get_their_values_whatever_ram_held():
    machine = boot(
        frame="static volatile uint8_t data[300] = {5, [299] = 9}; buffer[0] = data[0] + data[299]"
    )
    machine.memory[0x100:0xB00] = b"\xa5" * 0xA00
    machine.run_ticks(1)
    assert machine.screen_ram == bytes([14]) + bytes(1023)
