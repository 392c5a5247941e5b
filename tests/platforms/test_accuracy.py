"""LT and AT against RTL, on seeded platforms around a dozen RTL builds."""

import os
import random

import pytest
from tests.benchmarks.accuracy.builds import TESTED_MULTIPLIERS
from tests.benchmarks.accuracy.draw import draw_dram, draw_platform, draw_products

FULL = os.environ.get("PQVP_FULL_TESTS") == "1"
IDLE_DRAWS, LOADED_DRAWS, LOADED_JOBS = (12, 3, 200) if FULL else (3, 1, 40)
TRAFFIC = ("bytes_read", "bytes_written", "bursts_read", "bursts_written", "operands")
WAITS = {"grant_wait_cycles", "own_wait_cycles", "memory_wait_cycles", "beat_cycles"}

each_build = pytest.mark.parametrize(
    "build", TESTED_MULTIPLIERS, ids=lambda build: f"{build.type}-{build.width}"
)


def draw_settings(draw, build):
    drawn = draw_platform(draw) | draw_products(draw, [build])
    return build.settings("acc") | drawn | {"simulation.check_protocol": True}


@each_build
def test_lt_and_at_equal_rtl_on_an_idle_bus(run_everywhere, build):
    draw = random.Random(f"idle {build.type} {build.width}")
    busy = set()
    for _ in range(IDLE_DRAWS):
        settings = draw_settings(draw, build) | {"workload.jobs": 12}
        acc = run_everywhere(build.type, settings)
        assert acc["grant_wait_cycles"] == 0 < acc["beat_cycles"]
        busy.add(acc["busy_cycles"])
    assert len(busy) > 1, "the drawn platforms make no difference"


@each_build
def test_at_equals_rtl_on_a_loaded_bus(simulate, build):
    draw = random.Random(f"loaded {build.type} {build.width}")
    for _ in range(LOADED_DRAWS):
        load = draw.choice([0.7, round(draw.uniform(0.2, 0.7), 2)])
        settings = draw_settings(draw, build) | {"workload.jobs": LOADED_JOBS, "traffic.load": load}
        lt, at, rtl = (simulate(build.type, settings, fidelity=f) for f in ("lt", "at", "rtl"))

        assert at["devices"]["acc"] == rtl["devices"]["acc"] | {"fidelity": "at"}, settings
        assert at["devices"]["traffic"] == rtl["devices"]["traffic"], settings
        assert rtl["devices"]["acc"].keys() - lt["devices"]["acc"].keys() >= WAITS
        assert rtl["devices"]["acc"]["grant_wait_cycles"] > 0
        assert (at["time_ns"], at["workload"]) == (rtl["time_ns"], rtl["workload"]), settings
        assert rtl["devices"]["traffic"]["achieved_load"] == pytest.approx(load, abs=0.05)
        for key in TRAFFIC:
            assert lt["devices"]["acc"][key] == rtl["devices"]["acc"][key], settings
        assert lt["devices"]["acc"]["busy_cycles"] < rtl["devices"]["acc"]["busy_cycles"]
        assert [r["bus"]["contention_modelled"] for r in (lt, at, rtl)] == [False, True, True]


@each_build
def test_with_a_dram_at_equals_rtl_and_so_does_lt_unless_it_warns(simulate, build):
    draw = random.Random(f"banks {build.type} {build.width}")
    for load in [0] * (IDLE_DRAWS // 3) + [0.2] * LOADED_DRAWS:
        settings = draw_settings(draw, build) | draw_dram(draw)
        settings |= {"workload.jobs": 12, "traffic.load": load}
        rtl = simulate(build.type, settings, fidelity="rtl")
        assert rtl["devices"]["ram"]["row_misses"] > 0
        assert rtl["devices"]["acc"].keys() >= WAITS
        for fidelity in ("at",) if load else ("at", "lt"):
            model = simulate(build.type, settings, fidelity=fidelity)
            warned = fidelity == "lt" and any("at LT" in each for each in model["warnings"])
            assert warned or timing_of(model) == timing_of(rtl), settings


def timing_of(result):
    devices = result["devices"]
    return result["time_ns"], devices["acc"] | {"fidelity": None}, devices["ram"]
