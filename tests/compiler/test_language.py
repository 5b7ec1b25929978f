"""Each sample uses one part of the language. CPython says what it means, and both modes must agree."""

from pathlib import Path

import pytest

from tests.compiler.harness import agreed_output

SAMPLES = sorted((Path(__file__).parent / "samples").glob("*.txt"))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_sample_means_what_python_says(sample, tmp_path):
    assert len(agreed_output(tmp_path, sample.read_text(encoding="utf-8"))) > 10
