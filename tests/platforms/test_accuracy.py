"""LT and AT against RTL, on seeded platforms around a dozen RTL builds."""

import os
import random

import pytest

KYBER = {"acc.ring": "kyber768", "acc.reduction": "readout"}
BUILDS = [
    ("xnet", 64, {}),
    ("xnet", 32, KYBER | {"acc.alpha": 3, "acc.beta": 3, "acc.gamma": 5}),
    ("xnet", 128, {"acc.ring": "ntruhps2048509", "acc.beta": 2, "acc.gamma": 2}),
    ("copma", 64, {}),
    ("copma", 32, {"acc.v": 128}),
    ("copma", 128, {"acc.v": 32}),
    ("small", 64, {}),
    ("small", 32, {"acc.u": 8}),
    ("small", 128, {"acc.ring": "brlwe256", "acc.u": 8}),
    ("lfsr", 64, {"acc.architecture": 2}),
    ("lfsr", 32, {}),
    ("lfsr", 128, {}),
]
IDLE_DRAWS, LOADED_DRAWS = (12, 3) if os.environ.get("PQVP_FULL_TESTS") == "1" else (3, 1)
TRAFFIC = ("bytes_read", "bytes_written", "bursts_read", "bursts_written", "operands")

each_build = pytest.mark.parametrize(
    ("preset", "width", "core"), BUILDS, ids=[f"{preset}-{width}" for preset, width, _ in BUILDS]
)


def draw_platform(draw, preset):
    return {
        "clocks.sys": f"{draw.randint(50, 600)}MHz",
        "clocks.core": f"{draw.uniform(50, 600):.3f}MHz",
        "ram.latency": draw.choice([1, 100, draw.randint(1, 100), draw.randint(1, 100)]),
        "bus.burst": draw.choice([1, 4, 16, draw.randint(1, 32)]),
        "bus.outstanding": draw.randint(1, 8),
        "bus.crossing": draw.randint(1, 4),
        "bus.arbitration": draw.choice(["round_robin", "priority"]),
        "acc.priority": draw.randint(0, 1),
        "workload.accumulate": draw.randint(1, 4) if preset in {"xnet", "copma"} else 1,
        "workload.wait": draw.choice(["interrupt", "interrupt", "poll"]),
        "simulation.seed": draw.randrange(1 << 32),
        "simulation.check_protocol": True,
    }


@each_build
def test_lt_and_at_equal_rtl_on_an_idle_bus(run_everywhere, preset, width, core):
    draw = random.Random(f"idle {preset} {width}")
    busy = set()
    for _ in range(IDLE_DRAWS):
        settings = core | draw_platform(draw, preset) | {"bus.width": width, "workload.jobs": 12}
        busy.add(run_everywhere(preset, settings)["busy_cycles"])
    assert len(busy) > 1, "the drawn platforms make no difference"


@each_build
def test_at_equals_rtl_on_a_loaded_bus(simulate, preset, width, core):
    draw = random.Random(f"loaded {preset} {width}")
    for _ in range(LOADED_DRAWS):
        load = draw.choice([0.7, round(draw.uniform(0.2, 0.7), 2)])
        settings = core | draw_platform(draw, preset)
        settings |= {"bus.width": width, "workload.jobs": 200, "traffic.load": load}
        lt, at, rtl = (simulate(preset, settings, fidelity=f) for f in ("lt", "at", "rtl"))

        assert at["devices"]["acc"] == rtl["devices"]["acc"] | {"fidelity": "at"}, settings
        assert (at["time_ns"], at["workload"]) == (rtl["time_ns"], rtl["workload"]), settings
        assert rtl["devices"]["traffic"]["achieved_load"] == pytest.approx(load, abs=0.05)
        for key in TRAFFIC:
            assert lt["devices"]["acc"][key] == rtl["devices"]["acc"][key], settings
        assert lt["devices"]["acc"]["busy_cycles"] < rtl["devices"]["acc"]["busy_cycles"]
        assert [r["bus"]["contention_modelled"] for r in (lt, at, rtl)] == [False, True, True]


@each_build
def test_at_equals_rtl_with_banks_and_lt_equals_both_or_says_that_it_does_not(
    simulate, preset, width, core
):
    draw = random.Random(f"banks {preset} {width}")
    for load in [0] * (IDLE_DRAWS // 3) + [0.2] * LOADED_DRAWS:
        hit = draw.randint(1, 8)
        settings = core | draw_platform(draw, preset)
        settings |= {
            "bus.width": width,
            "workload.jobs": 12,
            "traffic.load": load,
            "ram.latency": draw.choice([0, draw.randint(1, 30)]),
            "ram.banks": draw.choice([1, 2, 3, 8]),
            "ram.row_size": draw.choice([64, 256, 2048]),
            "ram.row_hit": hit,
            "ram.row_miss": hit + draw.randint(1, 12),
        }
        at, rtl = (simulate(preset, settings, fidelity=f) for f in ("at", "rtl"))
        assert rtl["devices"]["ram"]["row_misses"] > 0
        assert timing_of(at) == timing_of(rtl), settings
        if load == 0:
            lt = simulate(preset, settings, fidelity="lt")
            warned = any("out of order" in warning for warning in lt["warnings"])
            assert warned or timing_of(lt) == timing_of(rtl), settings


def timing_of(result):
    devices = result["devices"]
    return result["time_ns"], devices["acc"] | {"fidelity": None}, devices["ram"]
