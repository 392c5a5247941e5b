"""Every accelerator at once, kept busy by firmware."""

import pytest

DEVICES = ("xnet", "keccak", "copma", "small", "lfsr", "coprocessor", "scloud")
SHORT = {"workload.jobs": 2, "workload.strict": True}


@pytest.fixture(scope="module")
def at(simulate):
    return simulate("soc", SHORT | {"simulation.check_protocol": True})


def test_every_accelerator_is_kept_busy_by_interrupt(simulate):
    result = simulate("soc", {"workload.strict": True})
    by_device = result["workload"]["by_device"]
    assert result["verified"]
    assert result["warnings"] == []
    assert tuple(by_device) == DEVICES
    assert min(own["requests"] for own in by_device.values()) == 100
    assert result["devices"]["cpu"]["interrupts"] >= result["workload"]["jobs"]
    for name, own in by_device.items():
        assert own["busy_share"] > 0.6
        assert own["latency_median_ns"] <= own["latency_p99_ns"]
        # With one request at a time, throughput is the inverse of the mean latency.
        assert 1e9 / own["requests_per_second"] == pytest.approx(own["latency_median_ns"], rel=0.1)
        device = result["devices"][name]
        beats = (device["bytes_read"] + device["bytes_written"]) / 8
        assert own["bus_share"] == pytest.approx(beats / 2 / result["bus"]["cycles"], rel=0.05)
        assert own["bus_share_valid"]


def test_two_accelerators_as_rtl_change_nothing(simulate, at):
    mixed = simulate("soc", SHORT | {"xnet.fidelity": "rtl", "coprocessor.fidelity": "rtl"})
    assert set(mixed["provenance"]["rtl"]) == {"xnet", "coprocessor"}
    assert mixed["verified"]
    assert (mixed["workload"], mixed["time_ns"]) == (at["workload"], at["time_ns"])


@pytest.mark.full
def test_all_as_rtl_change_nothing(simulate, at):
    assert simulate("soc", SHORT, fidelity="rtl")["workload"] == at["workload"]


@pytest.mark.parametrize(
    "loose",
    [
        {"copma.fidelity": "lt", "scloud.fidelity": "lt"},
        {"traffic.load": 0.1, "traffic.fidelity": "lt"},
    ],
)
def test_with_an_lt_master_results_are_right_and_shares_not_valid(simulate, at, loose):
    workload = simulate("soc", SHORT | loose)["workload"]
    assert workload["digest"] == at["workload"]["digest"]
    assert not any(own["bus_share_valid"] for own in workload["by_device"].values())


def test_the_table_hides_shares_that_are_not_valid(pqvp):
    done = pqvp("run", "soc", "--fidelity", "lt", "--set", "workload.jobs=1")
    assert done.stdout.count("not valid") == len(DEVICES)
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert "99th percentile" in done.stderr


@pytest.mark.parametrize(
    "settings",
    [
        {"workload.operation": "keygen", "workload.saber": "lightsaber", "lfsr.architecture": 2},
        {"workload.operation": "decaps", "workload.scloud": "scloud192", "cpu.port": "shared"},
    ],
)
def test_other_requests_are_right_too(simulate, settings):
    result = simulate("soc", SHORT | settings)
    assert result["verified"]
    assert settings["workload.operation"] in result["workload"]["by_device"]["scloud"]["request"]


def test_load_lengthens_the_latency_of_those_that_move_most(simulate, at):
    loaded = simulate("soc", SHORT | {"traffic.load": 0.5})["workload"]["by_device"]
    for name in ("xnet", "keccak"):
        idle = at["workload"]["by_device"][name]
        assert loaded[name]["latency_median_ns"] > 1.05 * idle["latency_median_ns"]


def test_a_slow_cpu_starves_nobody_and_is_named(simulate):
    result = simulate("soc", SHORT | {"clocks.cpu": "20MHz"})
    assert any("the CPU was awake for 100%" in warning for warning in result["warnings"])


def test_a_lost_interrupt_is_a_hang_although_the_others_go_on(simulate):
    settings = SHORT | {"small.lose_irq": 1, "simulation.job_timeout": 50_000}
    assert "request 0 on small" in simulate("soc", settings, exit_status=3)["message"]


def test_a_bus_error_names_the_device(simulate):
    settings = SHORT | {
        "bus.error_at": 0x8008_0000,
        "bus.error_bytes": 8,
        "workload.hash_bytes": 1 << 18,
    }
    settings |= {"second.type": "keccak", "second.base": 0x4000_7000, "second.irq": 8}
    message = simulate("soc", settings, exit_status=1)["message"]
    assert message == "second, request 0: a DMA read got a bus error"
