"""The `Arduboy` class over either mode, and what it needs: targets, input scripts and saves."""
