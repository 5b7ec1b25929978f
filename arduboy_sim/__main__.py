"""`python -m arduboy_sim` is the `arduboy-sim` command."""

from arduboy_sim.cli import main

main()
