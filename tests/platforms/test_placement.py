"""Where firmware lies, and how much memory it takes."""

import re
import subprocess

import pytest

from pqvp.running.simulator import describe

KEM = {"workload.name": "kem", "workload.jobs": 1, "workload.baseline": False}
MLKEM = KEM | {"workload.scheme": "mlkem768"}
SOFTWARE = {"workload.offload": False}
SPM = {"spm.type": "memory", "spm.base": "0x20000000", "spm.size": "64KiB", "spm.latency": 1}
ROM = {"rom.type": "memory", "rom.base": "0x30000000", "rom.size": "64KiB", "rom.latency": 6}


def run(pqvp, platform, settings):
    words = (word for key, value in settings.items() for word in ("--set", f"{key}={value}"))
    return pqvp("run", platform, *words)


def size_needed(pqvp, platform, settings, memory="ram"):
    """In KiB, as the refusal of a tiny memory gives it."""
    done = run(pqvp, platform, settings | {f"{memory}.size": "8KiB"})
    assert done.returncode == 2
    assert f"{memory}.size is 8 KiB, but" in done.stderr
    return int(re.search(r"make it at least (\d+) KiB", " ".join(done.stderr.split()))[1])


@pytest.mark.parametrize(
    "settings",
    [SOFTWARE, {}, {"keccak.enabled": True}, {"keccak.enabled": True, "cpu.coherent": False}],
)
def test_ml_kem_768_runs_in_128_kib(simulate, settings):
    result = simulate("xnet", MLKEM | settings | {"ram.size": "128KiB", "workload.baseline": True})
    assert result["verified"]
    assert result["warnings"] == []
    assert result["workload"]["operations"]["decaps"]["speedup"] > 0


def test_the_presets_own_scheme_runs_in_128_kib(pqvp):
    assert pqvp("run", "xnet", "--workload", "kem", "--set", "ram.size=128KiB").returncode == 0


@pytest.mark.parametrize(
    ("platform", "settings"),
    [
        ("xnet", MLKEM | SOFTWARE),
        ("small", KEM | {"traffic.load": 0.1}),
        ("scloud", KEM),
        ("soc", {"workload.jobs": 1}),
    ],
)
def test_a_small_ram_is_refused_with_just_the_size_that_works(pqvp, simulate, platform, settings):
    kib = size_needed(pqvp, platform, settings)
    assert run(pqvp, platform, settings | {"ram.size": f"{kib - 1}KiB"}).returncode == 2
    assert simulate(platform, settings | {"ram.size": f"{kib}KiB"})["verified"]


def test_a_ram_that_is_too_small_only_for_the_baseline_costs_just_the_speed_up(pqvp, simulate):
    settings = {"ram.size": f"{size_needed(pqvp, 'copma-coprocessor', KEM)}KiB"}
    result = simulate("copma-coprocessor", KEM | settings | {"workload.baseline": True})
    [warning] = result["warnings"]
    assert re.search(r"speed-up is unknown.*make it at least \d+ KiB", warning)


def schemes():
    slow = pytest.mark.full
    for name in describe().schemes:
        yield pytest.param(name, marks=slow if name.startswith("scloud") else ())


@pytest.mark.parametrize("scheme", list(schemes()))
def test_a_scheme_takes_the_ram_that_it_needs_and_no_more(pqvp, simulate, scheme):
    cases = [("xnet", SOFTWARE)]
    workload = describe().schemes[scheme]["workload"]
    if not scheme.startswith("scloud") and workload == "kem":
        cases.append(("small" if scheme.startswith("brlwe") else "xnet", {}))
    for platform, placement in cases:
        settings = KEM | {"workload.name": workload, "workload.scheme": scheme} | placement
        kib = size_needed(pqvp, platform, settings)
        firmware = simulate(platform, settings | {"ram.size": f"{kib}KiB"}, fidelity="lt")[
            "firmware"
        ]
        used = sum(firmware[f"{part}_bytes"] for part in ("code", "data", "stack"))
        assert 0 <= 1024 * kib - used < 4096


def test_code_data_and_buffers_may_each_have_a_memory(pqvp, simulate):
    placed = {"workload.code": "rom", "workload.data": "spm", "workload.memory": "ram"}
    settings = MLKEM | SPM | ROM | {"keccak.enabled": True, "workload.baseline": True}
    together, apart = (simulate("xnet", settings | each) for each in ({}, placed))
    assert apart["workload"]["digest"] == together["workload"]["digest"]
    assert apart["workload"]["operations"]["encaps"]["speedup"] > 3
    assert not {"rom", "spm"} & together["bus"]["targets"].keys()
    targets = apart["bus"]["targets"]
    assert targets["rom"]["read_utilisation"] > 0 == targets["rom"]["write_utilisation"]
    assert min(targets[name]["write_utilisation"] for name in ("spm", "ram")) > 0
    assert 10 <= size_needed(pqvp, "xnet", settings | placed, "spm") <= 16


@pytest.mark.parametrize("workload", [MLKEM, {"workload.name": "soc", "workload.jobs": 2}])
def test_the_only_memory_may_lie_anywhere(simulate, workload):
    assert simulate("xnet", workload | {"ram.base": "0x20000000"})["verified"]


def test_soc_puts_its_buffers_where_it_is_told(simulate):
    result = simulate("xnet", SPM | {"workload.name": "soc", "workload.memory": "spm"})
    acc, cycles = result["devices"]["acc"], result["bus"]["cycles"]
    assert result["bus"]["targets"]["spm"]["read_utilisation"] == acc["bytes_read"] / 8 / cycles


def test_a_place_that_is_no_memory_is_refused(pqvp):
    done = run(pqvp, "xnet", MLKEM | {"workload.data": "acc"})
    assert done.returncode == 2
    assert "workload.data is acc, which is not a memory" in done.stderr


PROGRAM = """
    static volatile char kept[3000] = {7};
    static volatile char zeros[5000];
    int main(void) { return kept[0] + zeros[4999] - 7; }
"""


def test_a_programs_bytes_are_those_that_size_gives(build_firmware, on_pqvp):
    elf = build_firmware(PROGRAM)
    listed = subprocess.run(["riscv64-unknown-elf-size", elf], capture_output=True, check=True)
    text, data, bss = map(int, listed.stdout.split()[6:9])
    firmware = on_pqvp(elf).result["firmware"]
    assert (firmware["code_bytes"], firmware["data_bytes"]) == (text + data, data + bss)


def test_a_program_may_keep_its_code_in_a_rom(build_firmware, on_pqvp):
    elf = build_firmware(PROGRAM, flags=["-Wl,--defsym=__rom=0x30000000"])
    done = on_pqvp(
        elf, *(word for key, value in ROM.items() for word in ("--set", f"{key}={value}"))
    )
    assert done.status == 0
    assert done.result["bus"]["targets"]["rom"]["write_utilisation"] == 0


def test_a_program_whose_stack_lies_beyond_the_ram_is_refused_with_the_size(build_firmware, pqvp):
    done = pqvp("run", "xnet", "--elf", build_firmware(PROGRAM), "--set", "ram.size=128KiB")
    assert done.returncode == 2
    assert "with its stack up to 0x803fefff; make it at least 4092 KiB, or link" in " ".join(
        done.stderr.split()
    )
