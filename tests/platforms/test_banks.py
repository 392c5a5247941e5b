"""Memory banks in a whole platform. tests/models/memory counts their cycles by hand."""

import pytest

ONE_JOB = {"workload.jobs": 1}
ONE_ROW = {"ram.banks": 1, "ram.row_size": "1MiB", "ram.row_hit": 3, "ram.refresh_interval": "0ns"}


def busy(result):
    return result["devices"]["acc"]["busy_cycles"]


@pytest.mark.parametrize("fidelity", ["lt", "at"])
def test_one_row_costs_a_fixed_latency_and_one_miss(simulate, fidelity):
    fixed = simulate("copma", ONE_JOB | {"ram.latency": 2 + 3}, fidelity=fidelity)
    banked = simulate("copma", ONE_JOB | ONE_ROW | {"ram.row_miss": 3 + 40}, fidelity=fidelity)
    acc, ram = banked["devices"]["acc"], banked["devices"]["ram"]
    assert busy(banked) == busy(fixed) + 40
    assert ram["row_misses"] == 1
    assert ram["row_hits"] == acc["bursts_read"] + acc["bursts_written"] - 1
    assert banked["warnings"] == []


def test_lt_does_not_reuse_the_time_of_a_job_that_found_other_rows_open(simulate):
    settings = ONE_ROW | {"workload.jobs": 40, "ram.row_miss": 3 + 40}
    fixed = simulate("copma", {"workload.jobs": 40, "ram.latency": 2 + 3})
    lt, at = (simulate("copma", settings, fidelity=fidelity) for fidelity in ("lt", "at"))
    assert busy(at) == busy(fixed) + 40
    assert (busy(lt), lt["devices"]["ram"]) == (busy(at), at["devices"]["ram"])


IN_TURN = {
    "workload.name": "kem",
    "workload.baseline": False,
    "cpu.port": "private",
    "keccak.enabled": True,
    "ram.banks": 4,
    "ram.age_limit": "0ns",
    "ram.row_size": "4KiB",
    "ram.row_miss": 40,
}


def test_at_lt_accelerators_that_take_turns_find_the_rows_that_the_other_left_open(simulate):
    lt, at = (simulate("copma", IN_TURN, fidelity=fidelity) for fidelity in ("lt", "at"))
    for name in ("acc", "keccak"):
        assert lt["devices"][name] == at["devices"][name] | {"fidelity": "lt"}
    assert (lt["time_ns"], lt["devices"]["ram"]) == (at["time_ns"], at["devices"]["ram"])
    assert lt["warnings"] == []


def test_banks_that_lt_and_at_masters_both_use_are_pointed_out(simulate):
    [warning] = simulate("copma", IN_TURN | {"keccak.fidelity": "lt"})["warnings"]
    assert "at LT, ram does not interleave or reorder requests" in warning


def test_row_times_without_banks_are_pointed_out(simulate):
    [warning] = simulate("copma", ONE_JOB | {"ram.row_miss": 30})["warnings"]
    assert "until ram.banks is set" in warning


def test_a_miss_that_is_quicker_than_a_hit_is_refused(pqvp):
    done = pqvp("run", "copma", "--set", "ram.banks=4", "--set", "ram.row_miss=3")
    assert done.returncode == 2
    assert "ram.row_miss is 3" in done.stderr
