"""Memories and the crossbar in a whole platform. tests/models counts their cycles by hand."""

import csv
import json
from pathlib import Path

import pytest
from tests.platforms.timeline_reader import read_timeline

CASES = Path(__file__).parent.parent / "cases/studies"
SCRATCHPAD = CASES / "scratchpad.yaml"
CROSSBAR = {"bus.topology": "crossbar"}
LOADED = {"traffic.load": 0.8}


def test_the_default_cpu_pays_for_far_memory(pqvp, tmp_path):
    assert pqvp("sweep", CASES / "far-memory.yaml", "--out", tmp_path).returncode == 0
    with (tmp_path / "results.csv").open() as table:
        near, far = csv.DictReader(table)
    assert (near["feasible"], far["feasible"]) == ("True", "False")
    misses = sum(int(far[f"devices.cpu.{cache}_misses"]) for cache in ("icache", "dcache"))
    assert float(far["time_ns"]) - float(near["time_ns"]) >= 4 * 98 * misses > 300_000


def test_on_a_crossbar_traffic_to_a_dram_does_not_slow_a_job_in_a_scratchpad(simulate):
    alone = simulate(SCRATCHPAD)
    assert simulate(SCRATCHPAD, LOADED)["time_ns"] > 2 * alone["time_ns"]
    for fidelity in ("lt", "at"):
        beside = simulate(SCRATCHPAD, LOADED | CROSSBAR, fidelity=fidelity)
        assert beside["time_ns"] == alone["time_ns"]
        assert beside["devices"]["acc"] == alone["devices"]["acc"] | {"fidelity": fidelity}
        assert beside["bus"]["contention_modelled"]
        assert beside["bus"]["targets"]["spm"] == alone["bus"]["targets"]["spm"]
        assert beside["bus"]["targets"]["ram"]["read_utilisation"] > 0.4


def test_one_dram_moves_at_most_one_beat_a_cycle(simulate):
    result = simulate("xnet", LOADED | {"workload.jobs": 200, "ram.banks": 8})
    bus, ram = result["bus"], result["devices"]["ram"]
    beats = (bus["read_beats"] + bus["write_beats"]) / bus["cycles"]
    assert 0.8 < beats <= 1
    assert ram["utilisation"] == pytest.approx(beats, abs=0.005)
    assert ram["turnarounds"] > 100


@pytest.mark.parametrize("memory", [{"ram.banks": 8}, {"ram.width": 8}])
def test_what_is_still_queued_when_a_short_run_ends_is_not_counted(simulate, memory):
    settings = CROSSBAR | memory | {"workload.jobs": 1, "traffic.load": 0.9, "traffic.burst": 256}
    result = simulate("xnet", settings)
    assert 0.8 < result["devices"]["ram"]["utilisation"] <= 1
    target = result["bus"]["targets"]["ram"]
    assert target["read_utilisation"] + target["write_utilisation"] <= 1


def test_lt_beside_a_busy_cpu_gets_a_warning(simulate):
    settings = {"workload.name": "kem", "workload.jobs": 1, "keccak.enabled": True}
    assert simulate("xnet", settings, fidelity="lt")["warnings"] == []
    [warning] = simulate("xnet", settings | {"cpu.dcache": 512}, fidelity="lt")["warnings"]
    assert "LT ignores that traffic" in warning


def test_a_standard_gives_no_more_than_its_data_sheet(simulate):
    settings = LOADED | {"workload.jobs": 200, "bus.width": 128, "ram.standard": "lpddr4-1600"}
    result = simulate("xnet", settings)
    gigabytes = (
        16 * (result["bus"]["read_beats"] + result["bus"]["write_beats"]) / result["time_ns"]
    )
    assert 1.6 < gigabytes < 3.2


@pytest.mark.parametrize(
    ("settings", "share"),
    [({"ram.width": 16}, 0.25), ({"clocks.slow": "125MHz", "ram.clock": "slow"}, 0.5)],
)
def test_a_memorys_own_width_and_clock_limit_its_bandwidth(simulate, settings, share):
    result = simulate("xnet", LOADED | settings | {"workload.jobs": 100})
    assert result["bus"]["read_utilisation"] == pytest.approx(share, abs=0.01)
    assert result["devices"]["ram"]["utilisation"] > 0.98


def test_explain_names_the_crossbar_and_gives_each_targets_load(pqvp, tmp_path):
    done = pqvp("explain", SCRATCHPAD, "--set", "traffic.load=0.8", "--json", tmp_path / "why.json")
    reliefs = json.loads((tmp_path / "why.json").read_text())["reliefs"]
    gains = {json.dumps(each["set"]): each["gain"] for each in reliefs}
    assert gains[json.dumps(CROSSBAR)] == gains[json.dumps({"traffic.load": 0})] > 1
    text = " ".join(done.stdout.split())
    assert "spm's read channel is" in text
    assert "ram moves data for" in text


def test_the_timeline_shows_whom_each_target_serves(pqvp, tmp_path):
    settings = ("bus.topology=crossbar", "traffic.load=0.3", "workload.jobs=10")
    options = (word for each in settings for word in ("--set", each))
    pqvp("run", SCRATCHPAD, *options, "--trace", tmp_path, "--json", tmp_path / "result.json")
    result = json.loads((tmp_path / "result.json").read_text())
    tracks = read_timeline(tmp_path / "timeline.pftrace")
    assert {each.name for each in tracks["ram/write channel"]} == {"traffic"}
    for direction in ("read", "write"):
        slices = tracks[f"spm/{direction} channel"]
        assert {each.name for each in slices} == {"acc"}
        share = sum(each.duration for each in slices) / result["time_ns"]
        assert share == pytest.approx(result["bus"]["targets"]["spm"][f"{direction}_utilisation"])


def test_an_lt_point_beside_the_cpu_is_feasible_and_says_so(pqvp, tmp_path):
    (tmp_path / "study.yaml").write_text(
        "platform: copma\nworkload: kem\nfidelity: [lt, at]\n"
        "set: {workload.jobs: 1, workload.baseline: false, keccak.enabled: true}\n"
    )
    assert pqvp("sweep", tmp_path / "study.yaml", "--out", tmp_path / "out").returncode == 0
    with (tmp_path / "out/results.csv").open() as table:
        lt, at = csv.DictReader(table)
    assert [row["feasible"] for row in (lt, at)] == ["True", "True"]
    assert [row["bus.lt_beside_cpu"] for row in (lt, at)] == ["True", "False"]
    assert float(lt["time_ns"]) == pytest.approx(float(at["time_ns"]), rel=0.01)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["ram.width=24"], "ram.width is 24, but memory needs 0 or a power of two from 8 to 512"),
        (
            ["ram.standard=ddr4-2400", "ram.width=128"],
            "ddr4-2400 needs 0 or a power of two from 16",
        ),
        (["ram.banks=2", "ram.refresh_interval=100ns"], "but a refresh takes 350 ns"),
    ],
)
def test_a_memory_that_cannot_be_is_refused(pqvp, settings, message):
    done = pqvp("run", "xnet", *(word for each in settings for word in ("--set", each)))
    assert done.returncode == 2
    assert message in " ".join(done.stderr.split())
