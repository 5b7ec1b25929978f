"""When interrupts are taken, and sleep."""

import pytest

from tests.machine.assembler import board, read, run, with_handler

INT6, PCINT0, TIMER0_OVF, EE_READY = 7, 9, 23, 30
RAISE = "sbi EECR,3;"  # EEPROM ready stays raised for as long as it is enabled
ONCE = "mov r2,r20; inc r3; cbi EECR,3"


@pytest.mark.parametrize("enable", ["sei", "ldi r16,0x80; out SREG,r16", "set SREG,0x80"])
def test_one_instruction_runs_after_interrupts_are_enabled(enable):
    machine = run(with_handler(EE_READY, ONCE, f"{RAISE} {enable}; inc r20; inc r20; inc r20"))
    assert (read(machine, "r2"), read(machine, "r3")) == (1, 1)


def test_one_instruction_runs_after_each_return():
    machine = run(with_handler(EE_READY, "st X+,r20", f"ldi r27,1; {RAISE} sei;" + "inc r20;" * 9), 70)
    assert list(machine.memory[0x100:0x104]) == [1, 2, 3, 4]


def test_sei_then_cli_lets_nothing_in():
    assert read(run(with_handler(EE_READY, ONCE, f"{RAISE} sei; cli")), "r3") == 0


def test_sei_sleep_cli_does_not_hang():
    machine = run(with_handler(EE_READY, ONCE, f"set SMCR,1; {RAISE} sei; sleep; cli; inc r20"))
    assert (read(machine, "r3"), read(machine, "r20")) == (1, 1)


@pytest.mark.parametrize(("next_instruction", "entry"), [("nop", 4), ("sleep", 8)])
def test_entry_takes_four_cycles_and_four_more_from_sleep(next_instruction, entry):
    machine = run(with_handler(EE_READY, ONCE, f"set SMCR,1; {RAISE} sei; {next_instruction}"), 9)
    machine.run_cycles(1)
    assert (machine.cycles, machine.pc, read(machine, "SREG")) == (9 + entry, 4 * EE_READY, 0)
    assert read(machine, "SPL") == 0xFD


def test_the_lowest_vector_goes_first():
    source = f"""rjmp main; org {2 * TIMER0_OVF}; ldi r17,1; st X+,r17; reti
        org {2 * EE_READY}; ldi r17,2; st X+,r17; cbi EECR,3; reti
        main: ldi r27,1; {RAISE} set TIMSK0,1; set TCCR0B,1; sbis TIFR0,0; rjmp here-1; set TCCR0B,0; sei"""
    assert list(run(source).memory[0x100:0x103]) == [1, 2, 0]


def test_sleep_is_not_counted_as_awake():
    machine = run("set SMCR,1; sleep", 100_000)
    assert (machine.cycles, machine.awake_cycles) == (100_000, 4)


def test_power_down_stops_the_timers_until_a_button_wakes_the_chip():
    main = "set TCCR0B,5; set TIMSK0,1; sbi EIMSK,6; set SMCR,5; sei; sleep; inc r20"
    machine = run(with_handler(INT6, "inc r3; cbi EIMSK,6", main), 1_000_000)
    assert (read(machine, "TCNT0"), read(machine, "r20")) == (0, 0)
    machine.buttons = 0x08
    machine.run_cycles(10_240)
    assert (read(machine, "TCNT0"), read(machine, "r3"), read(machine, "r20")) == (10, 1, 1)


@pytest.mark.parametrize(
    ("vector", "setup", "button", "count"),
    [
        (PCINT0, "set PCMSK0,0x10; set PCICR,1", 0x04, 6),
        (PCINT0, "set PCMSK0,0x10; set PCICR,1", 0x08, 0),
        (INT6, "set EICRB,0x10; sbi EIMSK,6", 0x08, 6),
        (INT6, "set EICRB,0x20; sbi EIMSK,6", 0x08, 3),
    ],
)
def test_pin_interrupts(vector, setup, button, count):
    machine = board(with_handler(vector, "inc r3", f"{setup}; sei"))
    for held in [0, button] * 3 + [0]:
        machine.buttons = held
        machine.run_cycles(100)
    assert read(machine, "r3") == count


ATTACH_USB = "set 0xD8,0x80; set 0xE0,0; set 0xE2,8; set TCCR0B,1;"


def test_a_usb_handler_takes_no_time():
    served, masked = (
        run(with_handler(10, "set 0xE1,0; inc r3", f"{ATTACH_USB} {enable}; nop; nop; in r2,TCNT0"))
        for enable in ("sei", "cli")
    )
    assert (read(served, "r3"), read(masked, "r3")) == (1, 0)
    assert read(served, "r2") == read(masked, "r2") > 0


@pytest.mark.parametrize("handler", ["nop", "rjmp here"], ids=["never clears its flag", "never returns"])
def test_a_broken_usb_handler_does_not_stop_the_clock(handler):
    assert run(with_handler(10, handler, f"{ATTACH_USB} sei"), 100_000).cycles >= 100_000
