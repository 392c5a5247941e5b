"""With default settings, a preset runs enough jobs for its figures to mean something."""

import pytest

from pqvp import load, run

SIGNING = {"workload.name": "signature", "workload.operation": "sign", "workload.baseline": False}
SIGNING |= {"workload.scheme": "mldsa44", "keccak.enabled": True}


def test_a_multipliers_preset_averages_over_a_hundred_signatures(simulate):
    workload = simulate("xnet", SIGNING)["workload"]
    assert workload["jobs"] == 100
    assert workload["operations"]["sign"]["rounds"] == pytest.approx(4.25, rel=0.25)


@pytest.mark.parametrize("preset", ["xnet", "copma", "small", "lfsr"])
def test_it_serves_enough_requests_for_a_99th_percentile(simulate, preset):
    result = simulate(preset, {"workload.name": "soc"})
    assert (result["workload"]["jobs"], result["warnings"]) == (100, [])


def test_a_file_that_extends_it_does_too_unless_it_gives_a_number(simulate, tmp_path):
    file = tmp_path / "own.yaml"
    for text, jobs in (("{name: soc}", 100), ("{name: soc, jobs: 8}", 8), ("{jobs: 8}", 8)):
        file.write_text(f"extends: lfsr\nworkload: {text}\n")
        assert simulate(file, {"workload.name": "soc"})["workload"]["jobs"] == jobs


@pytest.mark.parametrize("work", [SIGNING, {"workload.name": "soc", "workload.rate": 1000}])
def test_the_users_own_number_is_kept_even_if_it_is_the_presets(simulate, work):
    assert simulate("xnet", {"workload.jobs": 8} | work)["workload"]["jobs"] == 8


def test_a_sweep_and_the_python_api_do_the_same(pqvp, tmp_path):
    (tmp_path / "study.yaml").write_text("platform: lfsr\naxes: {workload.name: [polymul, soc]}\n")
    assert pqvp("sweep", "study.yaml", "--out", "out", cwd=tmp_path).returncode == 0
    assert list(load(tmp_path / "out")["workload.jobs"]) == [8, 100]
    assert run("lfsr", workload="soc").loc[0, "workload.jobs"] == 100
