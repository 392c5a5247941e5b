"""The seeds and the findings of the fuzzing targets in Python."""

from pathlib import Path

import pytest
from tests.fuzz.target import load


@pytest.mark.parametrize("name", ["liberty", "vectors"])
def test_the_reader_takes_its_seeds_and_survives_each_cut(tmp_path, name):
    target = load(name)
    for seed in target.seeds():
        assert target.run(seed, tmp_path)
        assert not all([target.run(seed[:end], tmp_path) for end in range(1, len(seed), 7)])  # noqa: C419
    for finding in Path(__file__).parent.glob(f"findings/*.{name}"):
        target.run(finding.read_bytes(), tmp_path)
