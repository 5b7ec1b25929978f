"""Plays a game for a person: in a window with sound, or to pictures and the terminal."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "arduboy-sim")
