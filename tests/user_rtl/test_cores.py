"""A user's core in our shell. The tutorial has one that is right, and one with wrong data."""

import re

import pytest


@pytest.fixture
def example(pqvp, project):
    assert pqvp("new", "rtl", project.folder).returncode == 0
    return project


def test_a_word_taken_in_the_wrong_cycle_is_reported_where_it_was_due(example):
    example.edit(
        "core/horner_core.sv",
        "take[1] = phase_q == PhaseCompute",
        "take[1] = phase_q == PhaseCompute && cycle_q != 5",
    )
    done = example.pqvp("compare", "core/platform.yaml", exit_status=1)
    where = {"job": 0, "cycle": 256 + 5, "stream": "large", "word": 5, "what": "take"}
    assert where.items() <= done.result["departure"].items()
    assert re.search(r"job 0, word 5 of large, cycle 261 +a word +a word +no word", done.stdout)


def test_a_run_that_leaves_the_core_out_says_so(example):
    done = example.pqvp("run", "core/platform.yaml", "--fidelity", "at")
    assert "acc runs as its model, so its core_rtl is not used" in done.stderr
