"""The schemes as RV32 code under QEMU. With -s, pytest shows the counts."""

import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
CRYPTO = HERE.parents[3] / "models/crypto"
STACK_BYTES = 64 * 1024  # the kit's default

# How count 0's shared secret begins. Binary Ring-LWE has no published answers.
SECRETS = {
    "saber": "15653353",
    "mlkem768": "AC865F83",
    "ntruhps2048677": "49AC4D5D",
    "sntrup761": "344CA5E2",
    "ntrulpr761": "D9CE88C1",
}


def count(build_firmware, *flags):
    sources = sorted(file for file in CRYPTO.glob("*/*.c") if not file.name.endswith("_avx2.c"))
    options = ("-fbuiltin", "-Wl,--defsym=__stack_size=262144", *flags)
    elf = build_firmware(HERE / "count_instructions.c", *sources, libc=False, flags=options)
    machine = ("-M", "virt", "-bios", "none", "-icount", "shift=0")
    console = ("-nodefaults", "-display", "none", "-serial", "stdio")
    output = subprocess.run(
        ["qemu-system-riscv32", *machine, *console, "-kernel", elf],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
        check=True,
    ).stdout
    print(output)
    return [dict(field.split("=") for field in line.split()) for line in output.splitlines()]


def check(run):
    scheme = run["scheme"]
    assert run["recovered"] == run["secret"], run
    if scheme in SECRETS:
        assert int(run["secret"]).to_bytes(4, "little") == bytes.fromhex(SECRETS[scheme]), run
    assert run["decaps"] == run["corrupted"] == run["other_secret"], run
    assert run["encaps"] == run["other_encaps"], run
    # Kyber's keys have different public matrices. With these seeds, no sntrup key draws g twice.
    if not scheme.startswith(("kyber", "mlkem")):
        assert run["keygen"] == run["other_keygen"], run
    assert int(run["stack"]) <= STACK_BYTES, run


def test_one_set_of_each_family_takes_the_same_instructions_for_any_secret(build_firmware):
    names = [*SECRETS, "kyber512", "ntruhrss701", "brlwe256"]
    runs = count(build_firmware, "-DSCHEMES=" + ",".join(f'"{name}"' for name in names))
    assert len(runs) == 2 * len(names)
    for run in runs:
        check(run)


@pytest.mark.full
def test_every_set_takes_the_same_instructions_for_any_secret(build_firmware):
    runs = count(build_firmware)
    assert len(runs) == 2 * 27
    for run in runs:
        check(run)
