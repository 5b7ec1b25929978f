"""Lays reports out as blocks, and writes blocks for a terminal, as Markdown or as HTML."""
