"""The software baseline is a run like any other, and is made once."""

import pqvp as api


def test_a_sweep_runs_each_distinct_baseline_once(sabotaged_simulator, monkeypatch, tmp_path):
    count = tmp_path / "baselines"
    spy = sabotaged_simulator(f'echo >>"{count}"; real "$@"', when='*\\"offload\\":\\ false*')
    for name, value in (spy | {"PQVP_CACHE": tmp_path / "cache"}).items():
        monkeypatch.setenv(name, str(value))
    axes = {"cpu.memory_wait": [0, 2], "acc.v": [16, 64], "keccak.enabled": [False, True]}
    settings = {"workload.jobs": 1, "workload.operation": "keygen"}
    study = {"platform": "copma", "workload": "kem", "set": settings, "axes": axes}
    table = api.sweep(study, jobs=2)
    assert len(count.read_text().splitlines()) == 2

    for wait, points in table.groupby("cpu.memory_wait"):
        alone = settings | {"cpu.memory_wait": wait, "workload.offload": False}
        cycles = api.run("copma", alone, workload="kem")["workload.operations.keygen.cycles"][0]
        assert set(points["workload.operations.keygen.software_cycles"]) == {cycles}


def test_a_point_whose_baseline_was_stopped_is_run_again(sabotaged_simulator, pqvp, tmp_path):
    (tmp_path / "study.yaml").write_text("platform: lfsr\nworkload: kem\ntimeout: 1 s\n")
    cache = {"PQVP_CACHE": tmp_path / "cache"}
    stuck = sabotaged_simulator("exec sleep 60", when='*\\"offload\\":\\ false*')
    command = ("sweep", "study.yaml", "--out", "out")
    assert pqvp(*command, cwd=tmp_path, env=stuck | cache).returncode == 3
    (tmp_path / "study.yaml").write_text("platform: lfsr\nworkload: kem\n")
    assert "1 simulated" in pqvp(*command, cwd=tmp_path, env=cache).stdout
    assert api.load(tmp_path / "out")["workload.operations.keygen.speedup"][0] > 1
