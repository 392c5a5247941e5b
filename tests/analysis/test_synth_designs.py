"""Every design that we ship is synthesizable and has no latch."""

import json
import os

import pytest

from pqvp import simulator, synthesis

pytestmark = pytest.mark.skipif(
    not os.environ.get("PQVP_YOSYS") and not synthesis.available(),
    reason="needs Yosys: run ./dev synth-test",
)

KECCAK = "small acc.u=1 keccak.enabled=true"
# Each is a preset's name, then --set arguments.
ELABORATED = {
    "xnet": ["xnet acc.ring=kyber768 acc.reduction=readout", "xnet acc.beta=2 acc.gamma=3"],
    "copma": ["copma acc.v=4"],
    "small": ["small acc.ring=brlwe256 bus.width=32"],
    "lfsr": ["lfsr acc.architecture=1", "lfsr acc.architecture=2 bus.width=128"],
    "keccak": [KECCAK],
    "copma-coprocessor": ["copma-coprocessor acc.v=4"],
    "scloud": ["scloud"],
}
MAPPED = ["xnet", "copma", "small", "lfsr", "copma-coprocessor", KECCAK]


def arguments(configuration):
    preset, *settings = configuration.split()
    return ["synth", preset, *(f"--set={setting}" for setting in settings)]


def test_every_type_of_accelerator_is_elaborated():
    devices = simulator.describe().devices
    assert set(ELABORATED) == {name for name, model in devices.items() if model.accelerator}


@pytest.mark.parametrize("configuration", [each for some in ELABORATED.values() for each in some])
def test_a_design_elaborates_with_no_latch(pqvp, configuration):
    done = pqvp(*arguments(configuration), "--check")
    assert done.returncode == 0, done.stderr
    assert "acc: elaborates" in done.stdout


@pytest.mark.parametrize("platform_file", ["platform.yaml", "core/platform.yaml"])
def test_the_examples_of_own_rtl_elaborate(pqvp, tmp_path, platform_file):
    assert pqvp("new", "rtl", tmp_path / "my block").returncode == 0
    done = pqvp("synth", tmp_path / "my block" / platform_file, "--check")
    assert done.returncode == 0, done.stderr
    assert "elaborates" in done.stdout


@pytest.mark.full
@pytest.mark.parametrize("configuration", MAPPED)
def test_a_preset_maps_with_its_fifos_in_lut_ram(pqvp, configuration):
    done = pqvp(*arguments(configuration), "--json", "-")
    assert done.returncode == 0, done.stderr
    for device in json.loads(done.stdout)["devices"].values():
        core, total = device["synthesised"]["core"], device["synthesised"]["total"]
        assert 0 < core["luts"] < total["luts"]
        assert core["ram_luts"] < total["ram_luts"]
        # One FIFO made of flip-flops would take more.
        assert total["flip_flops"] - core["flip_flops"] < 8 * device["config"]["fifo"]
