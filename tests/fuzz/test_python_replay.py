"""The seeds and the findings of the fuzzing targets in Python."""

from pathlib import Path

import pytest
from tests.fuzz.target import load

from pqvp.silicon.liberty import Group
from pqvp.silicon.library import Table


@pytest.mark.parametrize("name", ["liberty", "vectors"])
def test_the_reader_takes_its_seeds_and_survives_each_cut(tmp_path, name):
    target = load(name)
    for seed in target.seeds():
        assert target.run(seed, tmp_path)
        assert not all([target.run(seed[:end], tmp_path) for end in range(1, len(seed), 7)])  # noqa: C419
    for finding in Path(__file__).parent.glob(f"findings/*.{name}"):
        target.run(finding.read_bytes(), tmp_path)


@pytest.mark.parametrize(
    ("owner", "method", "spoil"),
    [
        (Group, "lines", lambda lines: (each.replace("area : 3", "area : 9") for each in lines)),
        (Table, "at", lambda values: values + 1),
    ],
)
def test_the_liberty_target_sees_a_misreading(tmp_path, monkeypatch, owner, method, spoil):
    right = getattr(owner, method)
    monkeypatch.setattr(owner, method, lambda *arguments: spoil(right(*arguments)))
    target = load("liberty")
    with pytest.raises(AssertionError):
        target.run(next(target.seeds()), tmp_path)
