"""A workload warns of a setting that was given and cannot act."""

import json

import pytest

KEM = {"workload.name": "kem", "workload.scheme": "lightsaber", "workload.operation": "keygen"}
KEM |= {"workload.baseline": False}
SOFTWARE = KEM | {"workload.offload": False}
SOC = {"workload.name": "soc", "workload.jobs": 100}
UNIFIED = {"acc.unified": True, "acc.ring": "kyber512"}


@pytest.mark.parametrize(
    ("platform", "settings", "in_vain", "said"),
    [
        ("xnet", {"workload.jobs": 3}, {"workload.accumulate": 4}, "ends after 3 jobs"),
        ("xnet", {"workload.jobs": 1}, {"workload.rings": "saber,firesaber"}, "before firesaber"),
        ("xnet", UNIFIED, {"workload.rings": "saber"}, "acc.ring has no effect"),
        ("xnet", KEM, UNIFIED, "acc.ring has no effect"),
        ("xnet", SOFTWARE, {"workload.device": "acc"}, "workload.device has no effect"),
        ("xnet", SOFTWARE, {"workload.wait": "poll"}, "workload.wait has no effect"),
        ("xnet", KEM, {"workload.baseline_jobs": 2}, "workload.baseline_jobs has no effect"),
        ("xnet", KEM, {"workload.offload_products": False}, "lightsaber runs in software"),
        ("copma-coprocessor", KEM, {"keccak.enabled": True}, "keccak.enabled has no effect"),
        ("xnet", SOC, {"workload.operation": "keygen"}, "workload.operation has no effect"),
        ("xnet", SOC, {"workload.saber": "firesaber"}, "workload.saber has no effect"),
        ("xnet", SOC, {"workload.scloud": "scloud192"}, "workload.scloud has no effect"),
        ("xnet", SOC, {"workload.hash_bytes": 64}, "workload.hash_bytes has no effect"),
    ],
)
def test_a_setting_in_vain_adds_one_warning(simulate, platform, settings, in_vain, said):
    before = simulate(platform, settings)["warnings"]
    (added,) = set(simulate(platform, settings | in_vain)["warnings"]) - set(before)
    assert said in added


@pytest.mark.parametrize(
    "settings",
    [
        {"acc.ring": "lightsaber", "workload.rings": "saber"},
        UNIFIED | {"workload.rings": "saber,kyber512"},
        {"acc.unified": True, "workload.rings": "kyber512"},
        KEM | {"keccak.enabled": True, "workload.wait": "poll", "workload.device": "acc"},
        SOFTWARE | {"acc.ring": "lightsaber", "workload.baseline_jobs": 8},
    ],
)
def test_settings_that_act_or_that_the_user_switched_off_get_none(simulate, settings):
    assert simulate("xnet", settings)["warnings"] == []


@pytest.mark.parametrize(
    ("workload", "job"),
    [
        ({}, {"small": [1] * 256, "large": [1] * 256}),
        (KEM | {"workload.operation": "all"}, {"seed": "00" * 48, "operations": ["keygen"]}),
    ],
)
def test_an_input_file_overrules_the_number_of_jobs(simulate, tmp_path, workload, job):
    (tmp_path / "in.json").write_text(json.dumps([job] * 2))
    settings = workload | {"workload.input": tmp_path / "in.json"}
    assert simulate("xnet", settings)["warnings"] == []
    (warning,) = simulate("xnet", settings | {"workload.jobs": 5})["warnings"]
    assert "workload.jobs has no effect, since workload.input lists 2" in warning


def test_a_program_chooses_the_rings_of_a_unified_multiplier(build_firmware, simulate):
    elf = build_firmware("li t0, 0x100000; li t1, 0x5555; sw t1, 0(t0)", bare=True)
    result = simulate("xnet", {"workload.name": "firmware", "workload.elf": elf} | UNIFIED)
    assert "acc.ring has no effect" in result["warnings"][0]
