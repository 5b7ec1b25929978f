"""What is measured while a game runs, and the reports of `budget` and `profile`."""

from .summary import summary_line

__all__ = ["summary_line"]
