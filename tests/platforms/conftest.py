"""Fixtures for the tests of whole platforms."""

import json
import subprocess
from dataclasses import dataclass

import pytest

FIDELITIES = ("lt", "at", "rtl")


@pytest.fixture(scope="session")
def run_everywhere(simulate):
    """Gives the RTL's figures for `acc`, once LT and AT have shown the same, and right results."""

    def run(platform, settings):
        results = [simulate(platform, settings, fidelity=fidelity) for fidelity in FIDELITIES]
        rtl = results[-1]
        for fidelity, result in zip(FIDELITIES, results, strict=True):
            assert result["verified"]
            assert result["workload"] == rtl["workload"]
            assert result["devices"]["acc"] == rtl["devices"]["acc"] | {"fidelity": fidelity}
        return rtl["devices"]["acc"]

    return run


@pytest.fixture
def results_of(simulate, tmp_path):
    """Gives the products of a list of jobs, through operand and output files."""

    def run(platform, jobs, settings=None, fidelity="lt"):
        (tmp_path / "in.json").write_text(json.dumps(jobs))
        files = {"workload.input": tmp_path / "in.json", "workload.output": tmp_path / "out.json"}
        simulate(platform, (settings or {}) | files, fidelity=fidelity)
        return json.loads((tmp_path / "out.json").read_text())

    return run


@pytest.fixture(scope="session")
def polynomial():
    """`polynomial({0: -3, 255: 1})` is -3 + x^255."""
    return lambda terms, n=256: [terms.get(power, 0) for power in range(n)]


@dataclass(frozen=True)
class FirmwareRun:
    status: int
    output: str
    diagnostics: str
    result: dict


@pytest.fixture(scope="session")
def on_pqvp(pqvp, tmp_path_factory):
    """`on_pqvp(elf, "--strict", platform="copma")` runs firmware, and gives a FirmwareRun."""

    def run(elf, *options, platform="xnet"):
        file = tmp_path_factory.mktemp("run") / "result.json"
        done = pqvp("run", platform, "--elf", elf, "--json", file, "--max-time", "2s", *options)
        assert file.exists(), done.stdout + done.stderr
        return FirmwareRun(done.returncode, done.stdout, done.stderr, json.loads(file.read_text()))

    return run


@pytest.fixture(scope="session")
def build_semihosted(tmp_path_factory):
    """Gives the ELF of a C text, with picolibc's start-up code, linker script and semihosting."""
    flags = (
        "-march=rv32imc -mabi=ilp32 -misa-spec=2.2 -g -O2 --specs=picolibc.specs --oslib=semihost"
    )
    flags += " --crt0=semihost -Wl,--defsym=__flash=0x80000000,--defsym=__ram=0x80200000"

    def build(source):
        folder = tmp_path_factory.mktemp("semihosted")
        (folder / "a.c").write_text(source)
        subprocess.run(["riscv64-unknown-elf-gcc", *flags.split(), "a.c"], cwd=folder, check=True)
        return folder / "a.out"

    return build


@pytest.fixture(scope="session")
def on_qemu():
    """`on_qemu(elf)` gives a FirmwareRun, with no result, of a CPU with our default ISA."""
    absent = (*"fdsh", "mmu", "debug", "zbc", "sstc")
    cpu = ",".join(["rv32", "zbkb=on", *(f"{feature}=off" for feature in absent)])

    def run(elf, *options, typed=""):
        machine = ("-M", "virt", "-cpu", cpu, "-m", "16M", "-bios", "none")
        console = ("-nodefaults", "-display", "none", "-serial", "stdio")
        # Only the loader device honours the ELF's entry point.
        program = ("-device", f"loader,file={str(elf).replace(',', ',,')},cpu-num=0")
        done = subprocess.run(
            ["qemu-system-riscv32", *machine, *console, *program, *options],
            input=typed,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        return FirmwareRun(done.returncode, done.stdout, done.stderr, {})

    return run
