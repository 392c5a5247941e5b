"""Firmware that keeps its own sponges, and has an accelerator permute them."""

import hashlib
from pathlib import Path

import pytest


@pytest.mark.parametrize("core", [["acc.type=keccak"], ["acc.type=whatif", "acc.offers=hash"]])
def test_several_sponges_are_open_at_once(build_firmware, on_pqvp, core):
    elf = build_firmware(Path(__file__).parent / "firmware/open_sponges.c")
    run = on_pqvp(elf, "--strict", *(f"--set={setting}" for setting in core))
    assert run.status == 0, run.diagnostics
    expected = [hashlib.shake_128(bytes([s]) * 336).digest(184)[168:].hex() for s in range(3)]
    assert run.output.split() == expected
    assert run.result["devices"]["acc"]["jobs"] == 12
