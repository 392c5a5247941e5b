"""Queues, pools and requests at a rate, against queueing theory and a simulation of its own."""

import heapq
import json
import random
import statistics

import pytest

from pqvp import api

# Its service time is fixed, and so long that the driver's share is slight.
SLOW = {"acc.type": "whatif", "acc.compute": 50_000}
LEAN = {"acc.unaligned": False, "acc.counters": False}
FAST_XNET = {"acc.alpha": 8, "acc.beta": 4, "acc.gamma": 4, "bus.width": 128, "ram.latency": 11}

pytestmark = pytest.mark.filterwarnings(
    "ignore:overload|the mean latency|the CPU was|several|with fewer than 100"
)


def run(settings, preset="xnet", workload="soc", fidelity="at"):
    row = api.run(preset, settings, workload=workload, fidelity=fidelity).loc[0]
    assert row["verified"], row["message"]
    return row


@pytest.fixture(scope="module")
def service_ns():
    return run(SLOW | {"workload.jobs": 100})["workload.latency_mean_ns"]


def queue_in_python(servers, load, requests=400_000):
    """Latencies in service times, first come first served."""
    draw, free, now, latencies = random.Random(1), [0.0] * servers, 0.0, []
    for _ in range(requests):
        now += draw.expovariate(load * servers)
        end = max(now, free[0]) + 1
        heapq.heapreplace(free, end)
        latencies.append(end - now)
    return latencies


@pytest.mark.parametrize("load", [0.3, 0.6, 0.8])
def test_one_device_follows_the_md1_formula(service_ns, load):
    row = run(SLOW | {"workload.rate": load * 1e9 / service_ns, "workload.jobs": 60_000})
    expected = service_ns * (1 + load / (2 * (1 - load)))
    assert row["workload.latency_mean_ns"] == pytest.approx(expected, rel=0.05)
    assert 0 < row["workload.latency_mean_ci_ns"] < 0.1 * expected
    assert row["workload.offered_load"] == pytest.approx(load, rel=0.01)
    assert row["workload.jobs_per_second"] == pytest.approx(load * 1e9 / service_ns, rel=0.02)


@pytest.mark.parametrize(("count", "load"), [(2, 0.5), (4, 0.8)])
def test_a_pool_agrees_with_a_queueing_simulation(service_ns, count, load):
    rate = count * load * 1e9 / service_ns
    row = run(SLOW | {"acc.count": count, "workload.rate": rate, "workload.jobs": 60_000})
    latencies = queue_in_python(count, load)
    cuts = statistics.quantiles(latencies, n=100)
    for name, expected, tolerance in (
        ("mean", statistics.fmean(latencies), 0.05),
        ("median", cuts[49], 0.05),
        ("p99", cuts[98], 0.1),
    ):
        measured = row[f"workload.latency_{name}_ns"] / service_ns
        assert measured == pytest.approx(expected, rel=tolerance), name


@pytest.mark.parametrize(("load", "jobs"), [(0.6, 2000), (0.8, 3000)])
def test_the_interval_holds_the_true_mean_for_most_seeds(service_ns, load, jobs):
    settings = SLOW | {"workload.rate": load * 1e9 / service_ns, "workload.jobs": jobs}
    true_mean = (1 + load / (2 * (1 - load))) * service_ns
    rows = [run(settings | {"simulation.seed": seed}) for seed in range(20)]
    errors = [abs(row["workload.latency_mean_ns"] - true_mean) for row in rows]
    halves = [row["workload.latency_mean_ci_ns"] for row in rows]
    assert sum(error <= half for error, half in zip(errors, halves, strict=True)) >= 16
    assert statistics.fmean(halves) < 5 * statistics.fmean(errors)


def test_near_capacity_too_few_requests_give_no_interval(simulate, service_ns):
    result = simulate("xnet", SLOW | {"workload.name": "soc", "workload.rate": 0.95e9 / service_ns})
    assert "latency_mean_ns" in result["workload"]
    assert not any(key.endswith("_ci_ns") for key in result["workload"])
    assert any("raise workload.jobs" in each for each in result["warnings"])


def test_many_pools_do_not_make_up_for_few_requests_in_each(simulate):
    result = simulate("soc", {"workload.rate": 12_000, "workload.jobs": 300})
    assert "latency_mean_ci_ns" not in result["workload"]


def test_overload_gives_the_rate_that_can_be_held_and_is_never_feasible(pqvp, service_ns, tmp_path):
    capacity = 2e9 / service_ns
    study = {
        "platform": "xnet",
        "workload": "soc",
        "set": SLOW | {"acc.count": 2, "workload.jobs": 500},
        "axes": {"workload.rate": [0.5 * capacity, 0.9 * capacity, 1.01 * capacity]},
        "objectives": {"workload.jobs_per_second": "max"},
    }
    table = api.sweep(study, tmp_path, jobs=1)
    assert list(table["feasible"]) == [True, True, False]
    assert list(table["pareto"]) == [False, True, False]
    assert list(table["workload.latency_p99_ns"].isna()) == [False, False, True]
    assert list(table["workload.capacity_per_second"]) == pytest.approx([capacity] * 3, rel=0.005)
    assert table["unmet"][2].startswith("overload: its capacity is")
    assert pqvp("report", tmp_path).returncode == 0
    assert (tmp_path / "report-latency.png").is_file()


def test_unlike_pools_can_hold_what_the_slowest_can_beside_the_others():
    def at(rate):
        return run({"workload.rate": rate, "workload.jobs": 400, "xnet.count": 2}, "soc")

    capacity = at(1e6)["workload.capacity_per_second"]
    held = at(0.8 * capacity)
    assert not held["workload.overloaded"]
    assert held["workload.jobs"] == 7 * 400
    assert held["workload.by_device.coprocessor.busy_share"] > 0.6
    assert held["workload.by_device.xnet.busy_share"] < 0.05


def test_a_low_rate_is_no_hang_and_a_lost_interrupt_is_one():
    assert run({"workload.rate": 2, "workload.jobs": 100})["time_ns"] > 40e9
    settings = {"workload.rate": 1e5, "acc.count": 2, "acc.lose_irq": 150}
    row = api.run("xnet", settings | {"simulation.job_timeout": 100_000}, workload="soc").loc[0]
    assert row["status"] == "hang"


def test_a_pool_takes_free_addresses_and_interrupts_and_sums_its_counts(pqvp):
    done = pqvp("run", "soc", "--set=xnet.count=4", "--set=workload.jobs=2", "--json=-")
    pool = json.loads(done.stdout)["devices"]["xnet"]
    assert [each["base"] - 0x4000_0000 for each in pool["members"]] == [0, 0x7000, 0x8000, 0x9000]
    assert [each["irq"] for each in pool["members"]] == [1, 8, 9, 11]
    jobs = [each["jobs"] for each in pool["members"]]
    assert sum(jobs) == pool["jobs"]
    assert max(jobs) - min(jobs) <= 2
    assert pool["bytes_written"] == 512 * sum(jobs)


def test_a_pool_at_lt_is_not_valid_and_one_that_idles_is_pointed_out():
    assert not run({"acc.count": 2}, workload="polymul", fidelity="lt")["bus.contention_modelled"]
    with pytest.warns(UserWarning, match="acc.count has no effect"):
        run({"acc.count": 2, "workload.jobs": 1, "workload.baseline": False}, workload="kem")


def test_a_queue_keeps_a_fast_core_busy():
    row = run(FAST_XNET | {"acc.queue": 4, "workload.jobs": 200}, workload="polymul")
    assert row["devices.acc.core_cycles"] >= 0.9 * row["time_ns"] * 0.25


@pytest.mark.parametrize("workload", ["polymul", "soc", "kem"])
def test_a_lean_shell_takes_the_cycles_of_the_full_one(workload):
    full, lean = (run(each | {"workload.jobs": 2}, workload=workload) for each in ({}, LEAN))
    for key in ("time_ns", "devices.acc.busy_cycles", "workload.digest"):
        assert full[key] == lean[key]


@pytest.mark.parametrize("preset", ["xnet", "copma-coprocessor"])
@pytest.mark.parametrize("wait", ["interrupt", "poll"])
def test_a_kem_gains_by_a_queue(preset, wait):
    settings = {"workload.jobs": 1, "workload.baseline": False, "workload.wait": wait}
    one, four = (run(settings | LEAN | {"acc.queue": n}, preset, "kem") for n in (1, 4))
    assert four["workload.digest"] == one["workload.digest"]
    assert four["time_ns"] < one["time_ns"]


def test_coalescing_spares_the_cpu():
    settings = {"acc.queue": 8, "workload.jobs": 200}
    each, few = (run(settings | {"workload.coalesce": n}, "copma") for n in (1, 4))
    assert few["workload.cpu_share"] < 0.8 * each["workload.cpu_share"]
    assert few["workload.jobs_per_second"] == pytest.approx(each["workload.jobs_per_second"], 0.01)


@pytest.mark.parametrize(("queue", "coalesce"), [(16, 12), (4, 3), (8, 7)])
def test_bunches_of_ends_do_not_distort_a_rate(queue, coalesce):
    settings = {"acc.queue": queue, "workload.coalesce": coalesce}
    steady = run({"acc.queue": queue, "workload.jobs": 200}, "small")["workload.jobs_per_second"]
    assert run(settings, "small")["workload.jobs_per_second"] == pytest.approx(steady, rel=0.005)
    assert run(settings | {"workload.rate": 1.01 * steady}, "small")["workload.overloaded"]


def test_an_open_system_is_the_same_at_rtl_and_with_any_quantum():
    settings = FAST_XNET | {"acc.queue": 4, "acc.count": 2, "workload.rate": 2e5}
    settings |= {"workload.jobs": 200}
    rows = [run(settings, fidelity="rtl")]
    rows += [run(settings | {"simulation.quantum": each}) for each in ("0ns", "1ms")]
    for key in ("time_ns", "workload.latency_mean_ns", "devices.acc.busy_cycles"):
        assert len({row[key] for row in rows}) == 1, key
