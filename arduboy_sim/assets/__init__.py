"""Turns pictures, fonts, tunes and levels into tables for flash, at build time."""
