"""The fonts' drawings."""

import pytest

from arduboy_sim.assets.fonts import FONT, SMALL_FONT


@pytest.mark.parametrize(("font", "cell"), [(FONT, (6, 8)), (SMALL_FONT, (4, 6))])
def test_every_printable_character_has_a_glyph_of_its_own(font, cell):
    assert (font.advance, font.line_height) == cell
    columns, width = bytes(font.columns), font.advance - 1
    glyphs = [columns[start : start + width] for start in range(0, len(columns), width)]
    assert len(glyphs) == len(set(glyphs)) == 95
    assert not any(glyphs[0])
    assert glyphs[ord("_") - ord(" ")] == bytes([1 << font.line_height - 1]) * width
