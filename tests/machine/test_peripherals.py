"""Buttons, the LED, EEPROM, the ADC, the PLL, the watchdog, serial output and reset."""

import pytest

from arduboy_sim.machine import adc_noise
from tests.machine.assembler import board, read, run, wait, with_handler

MS = 16_000
WRITE = "set EEARH,{0}>>8; set EEARL,{0}&255; set EEDR,{1}; sbi EECR,2; sbi EECR,1;"
CONVERT = (
    "set ADCSRA,0xC7; lds r16,ADCSRA; sbrc r16,6; rjmp here-3; lds r2,ADCL; lds r3,ADCH; st X+,r2; st X+,r3;"
)


def cycles_until(machine, condition, limit=100_000):
    """How long the machine, asleep, takes to meet the condition."""
    start = machine.cycles
    for step in (100, 1):
        state = machine.save_state()
        count = 0
        while not condition() and machine.cycles - start < limit:
            machine.run_cycles(step)
            count += 1
        if step > 1:
            machine.load_state(state)
            machine.run_cycles((count - 1) * step)
    return machine.cycles - start


@pytest.mark.parametrize(
    ("button", "port", "pin"),
    [(0x80, "F", 7), (0x40, "F", 6), (0x20, "F", 5), (0x10, "F", 4), (0x08, "E", 6), (0x04, "B", 4)],
)
def test_a_held_button_pulls_its_pin_low(button, port, pin):
    machine = board(
        "set PORTF,0xF0; sbi PORTE,6; sbi PORTB,4; top: in r2,PINB; in r3,PINE; in r4,PINF; rjmp top"
    )
    released = {"B": 0x10, "E": 0x40, "F": 0xF0}
    for held, expected in [(button, released | {port: released[port] ^ 1 << pin}), (0, released)]:
        machine.buttons = held
        machine.run_cycles(50)
        assert list(machine.memory[2:5]) == list(expected.values())


def test_writing_to_pin_toggles_port():
    assert read(run("set PORTC,0xC0; sbi PINC,6; set PINC,0x01"), "PORTC") == 0x81


@pytest.mark.parametrize(
    ("source", "colour"),
    [
        ("nop", (0, 0, 0)),
        ("set PORTB,0xA0; set DDRB,0xE0", (255, 0, 0)),
        ("set PORTB,0x60; set DDRB,0xE0", (0, 255, 0)),
        ("set PORTB,0xC0; set DDRB,0xE0", (0, 0, 255)),
        # As the Arduboy2 library's setRGBled(10, 100, 200) does it.
        ("set DDRB,0xE0; set TCCR0A,0x83; set TCCR0B,3; set OCR0A,155; set TCCR1A,0xF1; set TCCR1B,3;"
         "set OCR1AL,200; set OCR1BL,10", (10, 100, 199)),
    ],
)  # fmt: skip
def test_led(source, colour):
    assert run(source, 100_000).led == colour


def test_eeprom_starts_erased_and_a_read_stalls_four_cycles():
    machine = board("set EEARH,3; set EEARL,255; sbi EECR,0; in r2,EEDR")
    assert machine.eeprom == b"\xff" * 1024
    machine.eeprom[1023] = 42
    machine.run_cycles(7)
    assert machine.cycles == 6 + 2 + 4
    machine.run_cycles(1)
    assert read(machine, "r2") == 42


@pytest.mark.parametrize(
    ("mode", "result", "cycles"), [(0x00, 0x35, 54_400), (0x10, 0xFF, 28_800), (0x20, 0x05, 28_800)]
)
def test_the_first_eeprom_write_takes_its_whole_time(mode, result, cycles):
    machine = board(f"set SMCR,1; set EECR,{mode}; {WRITE.format(700, 0x35)} sleep")
    machine.eeprom[700] = 0x0F
    machine.run_cycles(30)
    assert 30 + cycles_until(machine, lambda: not read(machine, "EECR") & 2) == 17 + cycles
    assert (machine.eeprom[700], machine.eeprom_writes, machine.eeprom_written) == (result, 1, [700])


@pytest.mark.parametrize("source", ["sbi EECR,1", f"sbi EECR,2; {wait(4)} sbi EECR,1"])
def test_eeprom_is_not_written_without_the_timed_sequence(source):
    assert run(source).eeprom_writes == 0


def test_a_busy_eeprom_ignores_a_second_write():
    assert run(WRITE.format(0, 1) + WRITE.format(1, 2)).eeprom[:2] == b"\x01\xff"


def conversions(setup, count, seed=0):
    machine = run(f"ldi r27,1; {setup}; {CONVERT * count}", 20_000, seed=seed)
    return machine.memory[0x100 : 0x100 + 2 * count].cast("H").tolist()


@pytest.mark.parametrize("seed", [0, 1, 2**64 - 1])
def test_a_floating_pin_reads_as_the_seeds_noise(seed):
    assert conversions("set ADMUX,0xC1", 5, seed) == [adc_noise(seed, n) for n in range(5)]


@pytest.mark.parametrize(
    ("setup", "expected"),
    [
        ("set ADMUX,0x5E", 281),
        ("set ADMUX,0xDE", 440),
        ("set ADMUX,0xC7; set ADCSRB,0x20", 298),
        ("set ADMUX,0x5F", 0),
    ],
)
def test_internal_channels(setup, expected):
    assert conversions(setup, 4) == pytest.approx([expected] * 4, abs=1)


def test_left_adjusted_result():
    assert conversions("set ADMUX,0xE1", 1) == [adc_noise(0, 0) << 6]


def test_the_first_conversion_takes_25_clocks_and_free_running_ones_13():
    machine = run(with_handler(29, "inc r3", "set SMCR,1; set ADCSRA,0xEF; sei; sleep; rjmp here-1"), 7)
    first = cycles_until(machine, lambda: read(machine, "r3") == 1)
    assert first == pytest.approx(25 * 128 + 9, abs=1)
    assert cycles_until(machine, lambda: read(machine, "r3") == 2) == 13 * 128


def test_the_pll_locks_after_a_while():
    machine = run("set PLLCSR,0x12; in r2,PLLCSR; in r3,PLLCSR; sbrs r3,0; rjmp here-2; inc r4", 4 * MS)
    assert list(machine.memory[2:5]) == [0x12, 0x13, 1]


ARM = "ldi r16,0x18; ldi r17,{}; sts WDTCSR,r16; sts WDTCSR,r17;"
COUNT_STARTS = "lds r2,0x100; inc r2; sts 0x100,r2; in r3,MCUSR; sbrc r3,3; halt; sbi DDRB,5;"


@pytest.mark.parametrize(("setting", "timeout"), [(0x08, 16), (0x0B, 128), (0x29, 8_192)])
def test_a_watchdog_reset_sets_wdrf_clears_io_and_keeps_ram(setting, timeout):
    machine = run(COUNT_STARTS + ARM.format(setting), timeout * MS)
    assert (machine.memory[0x100], read(machine, "MCUSR"), read(machine, "DDRB")) == (1, 1, 0x20)
    machine.run_cycles(100)
    assert (machine.memory[0x100], read(machine, "MCUSR"), read(machine, "DDRB")) == (2, 9, 0)


@pytest.mark.parametrize(
    ("then", "starts"), [("wdr; rjmp here-1", 1), (ARM.format(0), 1), ("set WDTCSR,0", 2)]
)
def test_the_watchdog_is_fed_or_stopped_only_the_proper_way(then, starts):
    assert run(COUNT_STARTS + ARM.format(8) + wait(9) + then, 40 * MS).memory[0x100] == starts


def test_the_watchdog_interrupt():
    assert read(run(with_handler(12, "inc r3", ARM.format(0x40) + "sei"), 85 * MS), "r3") == 5


def test_unread_serial_output_keeps_only_its_end():
    machine = run("top: sts UEDATX,r2; inc r2; rjmp top", 5 * 100_000)
    assert machine.take_serial() == bytes(n % 256 for n in range(100_000 - 65_536, 100_000))
    assert machine.serial == b""


def test_reset_starts_again_but_keeps_eeprom():
    source = f"ldi r27,1; {CONVERT} set TCCR0B,1; {WRITE.format(20, 7)}"
    machine, fresh = run(source, 5_000), run(source, 5_000)
    machine.eeprom[21] = machine.memory[0x300] = 9
    machine.reset()
    assert (machine.cycles, machine.pc, bytes(machine.eeprom[20:22])) == (0, 0, b"\x07\x09")
    machine.run_cycles(5_000)
    assert machine.memory == fresh.memory


def test_ticks_do_not_drift():
    machine = run("set SMCR,1; sleep", 10)
    machine.run_ticks(1)
    assert (machine.ticks, machine.cycles) == (1, 266_667)
    machine.run_ticks(3_599)
    assert machine.cycles == 60 * 16_000_000
