"""Builds the program that runs firmware on simavr."""

import subprocess
from pathlib import Path

HEADER = "/usr/include/simavr/sim_avr.h"


def build_driver(folder):
    program = Path(folder) / "simavr_driver"
    source = Path(__file__).with_name("simavr_driver.c")
    subprocess.run(["cc", "-O2", source, "-lsimavr", "-o", program], check=True)
    return program
