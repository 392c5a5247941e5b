"""A setting that the user gave and that cannot act is pointed out, with the fix."""

import json

import pytest

from pqvp.base import locations

QUICK = {"workload.jobs": 1}


def unused(result):
    return [text for text in result["warnings"] if "no effect" in text]


# What is set, the warning that it gets, and what lets it act.
CASES = [
    ({"acc.rtl_seed": 5}, "acc.rtl_seed has no effect on a model", None),
    ({"simulation.stall_timeout": 9}, "stall_timeout has no effect until a device runs as", None),
    ({"cpu.divide": 8, "cpu.port": "shared"}, "cpu.port, cpu.divide have no effect since", None),
    ({"traffic.fidelity": "rtl"}, "traffic.fidelity has no effect as rtl", None),
    ({"bus.error_bytes": 64}, "bus.error_bytes has no effect until bus.error_at", None),
    ({"bus.error_at": 0x803F_0000}, "bus.error_at has no effect since no access touched", None),
    ({"acc.lose_irq": 2}, "acc.lose_irq has no effect since the run had fewer", None),
    ({"simulation.trace_from": "1us"}, "trace_from has no effect without a trace", None),
    ({"keccak.enabled": True}, "keccak.enabled has no effect since the workload gave", None),
    ({"acc.beta": 2, "acc.type": "copma"}, "acc.beta has no effect since a later setting", None),
    (
        {"bus.crossing": 5, "acc.clock": "sys"},
        "bus.crossing has no effect until a device runs on a clock other",
        {"bus.crossing": 5},
    ),
    (
        {"traffic.burst": 4},
        "until traffic.load is above 0",
        {"traffic.burst": 4, "traffic.load": 0.1},
    ),
    (
        {"traffic.load": 0.1, "traffic.outstanding": 9, "traffic.fidelity": "lt"},
        "traffic.outstanding has no effect until traffic.fidelity is at",
        {"traffic.load": 0.1, "traffic.outstanding": 9},
    ),
    (
        {"bus.arbitration": "priority"},
        "bus.arbitration has no effect until a master has a priority",
        {"bus.arbitration": "priority", "acc.priority": 1},
    ),
    (
        {"far.type": "memory", "far.base": 0x9000_0000, "far.latency": 9},
        "far.latency has no effect since no master waited for far",
        {"far.type": "memory", "far.base": 0x9000_0000, "far.latency": 9, "workload.memory": "far"},
    ),
]


@pytest.mark.parametrize(("settings", "words", "acting"), CASES, ids=[case[1] for case in CASES])
def test_a_setting_that_cannot_act_is_named(simulate, settings, words, acting):
    [warning] = unused(simulate("xnet", QUICK | settings))
    assert words in warning
    if acting:
        assert not unused(simulate("xnet", QUICK | acting))


def test_the_cpus_settings_depend_on_its_port(simulate, build_firmware):
    elf = build_firmware("int main(void) { return 0; }", libc=False)
    settings = {"workload.name": "firmware", "workload.elf": elf, "cpu.divide": 8}
    settings |= {"cpu.memory_wait": 3, "ram.latency": 9, "simulation.seed": 7}

    def keys(port):
        return [text.split()[0] for text in unused(simulate("xnet", settings | {"cpu.port": port}))]

    assert keys("private") == ["simulation.seed", "ram.latency"]
    assert keys("shared") == ["simulation.seed", "cpu.memory_wait"]


@pytest.mark.parametrize("preset", locations.presets())
def test_what_a_preset_sets_and_a_default_are_never_blamed(simulate, platform, preset):
    script = platform("steps: [wait: 1 us]", "script.yaml")
    settings = {"workload.name": "registers", "workload.script": script, "cpu.divide": 34}
    settings["workload.device"] = "xnet" if preset == "soc" else "acc"
    assert simulate(preset, settings, fidelity="lt")["warnings"] == []


def test_a_files_setting_for_a_device_that_the_preset_disables_is_named(simulate, platform):
    file = platform("extends: xnet\ndevices: {keccak: {rounds: 2, fifo: 512}}")
    assert unused(simulate(file)) == ["keccak.rounds has no effect until keccak.enabled is true"]
    file = platform("extends: xnet\ndevices: {keccak: {rounds: 2, enabled: false}}")
    assert not unused(simulate(file))


def test_a_comparison_traces_its_finest_run_and_names_what_no_run_used(pqvp, tmp_path):
    options = ["--fidelity=lt,at", "--trace", tmp_path, "--trace-window=1us..", "--json=-"]
    done = pqvp("compare", "xnet", *options, "--set=acc.fidelity=lt", "--set=cpu.divide=8")
    assert (tmp_path / "timeline.pftrace").stat().st_size > 0
    keys = [text.split()[0] for text in unused(json.loads(done.stdout))]
    assert keys == ["cpu.divide", "acc.fidelity"]
