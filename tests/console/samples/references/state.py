"""A variable outside cart.py."""

from arduboy_sim.sdk import u8

score: u8 = 0
