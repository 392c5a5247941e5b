"""The seeds and the findings of the fuzzing target for vector files."""

from pathlib import Path

from . import vectors


def test_the_reader_takes_its_seeds_and_survives_each_cut(tmp_path):
    for seed in vectors.seeds():
        assert vectors.run(seed, tmp_path)
        assert not all([vectors.run(seed[:end], tmp_path) for end in range(1, len(seed), 7)])  # noqa: C419
    for finding in Path(__file__).parent.glob("findings/*.vectors"):
        vectors.run(finding.read_bytes(), tmp_path)
