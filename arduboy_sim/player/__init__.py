"""Plays a game for a person: in a window with sound, or to pictures and the terminal."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
