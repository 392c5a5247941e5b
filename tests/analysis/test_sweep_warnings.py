"""Every warning stays with its point."""

import html

import pytest

from pqvp import api

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_no_warning_of_thirty_is_dropped(pqvp, platform, tmp_path):
    platform("platform: xnet\nset: {traffic.load: 0.1}\naxes: {workload.jobs: {from: 2, to: 31}}\n")
    done = pqvp("sweep", "soc.yaml", "--out", "out", cwd=tmp_path)
    assert done.stderr.count("too few") == 20
    assert "there are more in the column warnings, on 10 points" in done.stderr
    assert pqvp("report", "out", cwd=tmp_path).returncode == 0
    rows = html.unescape((tmp_path / "out/report.html").read_text()).split('<tbody id="p')[1:]
    table = api.load(tmp_path / "out")
    for jobs, cell, row in zip(table["workload.jobs"], table["warnings"], rows, strict=True):
        assert cell.startswith(f"{jobs} jobs are too few")
        assert f"warning: {jobs} jobs are too few" in row


def test_points_that_share_a_result_keep_their_own_warnings(tmp_path):
    variants = {"idle engine": {"set": {"keccak.rounds": 2}}, "plain": {}}
    table = api.sweep({"platform": "xnet", "variants": variants}, tmp_path)
    assert table["point"][0] == table["point"][1]
    assert "keccak.rounds has no effect, since keccak is disabled" in table["warnings"][0]
    assert table["warnings"].isna()[1]


def test_a_point_that_failed_keeps_its_warnings(tmp_path):
    settings = {"simulation.max_time": "1 us", "acc.fifo": 32}
    table = api.sweep({"platform": "xnet", "set": settings}, tmp_path)
    assert table["status"][0] == "time_limit"
    assert "cut its bursts" in table["warnings"][0]


def test_a_setting_that_acts_in_other_points_is_not_said_to_have_no_effect():
    study = {"platform": "xnet", "set": {"traffic.burst": 4}, "axes": {"traffic.load": [0, 0.3]}}
    with pytest.warns(UserWarning, match="^in 1 of 2 points, traffic.burst has no effect"):
        api.sweep(study)
