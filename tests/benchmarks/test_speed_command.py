"""That the judge of `./dev bench` can fail, on figures that the tests make up. Nothing is timed."""

import sys

import pytest
from tests.benchmarks.page import ROOT
from tests.benchmarks.speed import __main__ as command
from tests.benchmarks.speed import scale, targets
from tests.benchmarks.speed.commands import jobs_at_lt
from tests.benchmarks.speed.targets import Ratio, cost, row, speed


@pytest.mark.parametrize(
    ("ratio", "ours", "verdict"),
    [
        (cost("", "", "ours", "other", 2), 2.0, "met"),
        (cost("", "", "ours", "other", 2), 2.001, "**missed**"),
        (speed("", "", "ours", "other", 2), 0.5, "met"),
        (speed("", "", "ours", "other", 2), 0.501, "**missed**"),
        (cost("", "", "ours", None, 120), 121.0, "**missed**"),
        (cost("", "", "ours", "other"), 1000.0, ""),
        (cost("", "", "ours", "absent", 2), 1.0, "not measured"),
    ],
)
def test_a_verdict_goes_by_the_unrounded_ratio(ratio, ours, verdict):
    figures = {"ours": ours, "other": 1.0}
    assert row(ratio, figures)[-1] == verdict
    assert ratio.is_missed(figures) == (verdict == "**missed**")


@pytest.mark.parametrize(
    ("faster", "shown"), [(False, "0.500× the time"), (True, "2.00× the speed")]
)
def test_of_several_pairs_the_worst_is_shown(faster, shown):
    figures = {"a": 1e-3, "a0": 10e-3, "b": 2e-6, "b0": 4e-6}
    ratio = Ratio("job", "yardstick", [("a", "a0"), ("b", "b0")], faster)
    assert row(ratio, figures) == ("job", "2.00 µs", "yardstick", "4.00 µs", shown, "", "")


def test_a_run_that_lacks_a_figure_fails_and_leaves_the_page_alone(monkeypatch, tmp_path):
    blank = "<!-- table -->\n<!-- end table -->\n"
    page = tmp_path / "page.md"
    page.write_text(blank)
    monkeypatch.setattr(command, "PAGE", page)
    monkeypatch.setattr(command.page, "ROOT", tmp_path)
    monkeypatch.setattr(command, "conditions", str)
    monkeypatch.setattr(sys, "argv", ["bench"])
    monkeypatch.setattr(targets, "RATIOS", [cost("a", "b", "ours", "other", 2)])
    monkeypatch.setattr(command, "measure", lambda *_: {})
    assert (command.main(), page.read_text()) == (1, blank)
    monkeypatch.setattr(command, "measure", lambda *_: {"ours": 1.0, "other": 1.0})
    assert command.main() == 0
    assert "| met |" in page.read_text()
    monkeypatch.setattr(sys, "argv", ["bench", "release"])
    assert command.main() == 1


def test_the_page_has_a_measured_row_for_each_ratio():
    page = (ROOT / "docs/start/performance.md").read_text(encoding="utf-8")
    assert [each.what for each in targets.RATIOS if f"| {each.what} |" not in page] == []
    assert "not measured" not in page


@pytest.mark.full
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_million_lt_jobs_run_in_flat_memory():
    few, many = (scale.peak_bytes(jobs_at_lt(jobs)) for jobs in (100_000, 1_000_000))
    assert many - few < 900_000  # under a byte a job
