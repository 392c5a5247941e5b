"""`pqvp explain`: its gains are those that a user gets by hand, and each is of one resource."""

import json
import random

import pytest

from pqvp import api

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

FAST_CORE = {"acc.alpha": 16, "acc.beta": 8, "acc.gamma": 16, "workload.jobs": 100}
SMALL_FIFO = {"acc.ring": "mlkem768", "acc.alpha": 8, "acc.beta": 4, "acc.gamma": 4}
SMALL_FIFO |= {"ram.latency": 40, "traffic.load": 0.6, "acc.fifo": 64, "bus.burst": 4}
SMALL_FIFO |= {"bus.outstanding": 16, "workload.jobs": 100}
DECAPS = {"workload.name": "kem", "workload.operation": "decaps", "workload.jobs": 1}


def pool(kind, count, jobs, **parameters):
    """Like accelerators, kept busy by a fast CPU."""
    devices = {"cpu": {"type": "cpu", "clock": "cpu"}, "ram": {"type": "memory", "size": "16 MiB"}}
    for n in range(count):
        place = {"base": 0x4000_0000 + 0x1000 * n, "irq": 11 + n, "clock": "core"}
        devices[f"d{n}"] = {"type": kind, **place, **parameters}
    clocks = {"sys": "500 MHz", "cpu": "1 GHz", "core": "500 MHz"}
    return {"clocks": clocks, "devices": devices, "workload": {"name": "soc", "jobs": jobs}}


@pytest.fixture
def explain(pqvp, tmp_path):
    def run(platform, settings=None, *options, env=None):
        if isinstance(platform, dict):
            (tmp_path / "chip.yaml").write_text(json.dumps(platform))
            platform = tmp_path / "chip.yaml"
        sets = [
            word for key, text in (settings or {}).items() for word in ("--set", f"{key}={text}")
        ]
        done = pqvp("explain", platform, *sets, *options, "--json", "-", env=env)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def best(explanation, kind):
    return next(each for each in explanation["reliefs"] if each["kind"] == kind)


def by_hand(platform, settings):
    return api.run(platform, settings).loc[0]


def test_four_keccaks_are_limited_by_the_read_channel(explain, pqvp, tmp_path):
    found = explain(pool("keccak", 4, 100))
    assert found["bottleneck"] == "bus"
    wider = next(each for each in found["reliefs"] if "bus.width" in each["set"])
    assert wider["gain"] == pytest.approx(0.35, abs=0.05)
    assert best(found, "core")["gain"] == pytest.approx(0, abs=0.005)
    said = " ".join(pqvp("explain", tmp_path / "chip.yaml").stdout.split())
    assert "The bottleneck is the bus" in said
    assert "read channel is 98." in said
    assert "--set bus.width=128" in said


def test_eight_xnets_are_limited_by_the_cpu(explain):
    found = explain(pool("xnet", 8, 200, ring="mlkem768"))
    assert found["bottleneck"] == "cpu"
    assert best(found, "cpu")["gain"] > 0.4
    assert best(found, "core")["gain"] < 0.05


@pytest.mark.parametrize(
    ("platform", "settings", "kind"),
    [
        ("xnet", {}, "core"),
        ("xnet", {**FAST_CORE, "bus.width": 32, "clocks.core": "1 GHz"}, "bus"),
        ("xnet", {**FAST_CORE, "ram.latency": 200}, "memory"),
        (
            "xnet",
            {**FAST_CORE, "traffic.load": 0.3, "traffic.burst": 256, "bus.width": 128},
            "contention",
        ),
        ("xnet", SMALL_FIFO, "buffering"),
        ("copma", DECAPS, "cpu"),
        ("copma-coprocessor", {**DECAPS, "workload.wait": "poll"}, "core"),
    ],
)
def test_each_kind_is_found_and_its_gain_is_had_by_hand(explain, platform, settings, kind):
    found = explain(platform, settings)
    assert found["bottleneck"] == kind
    gains = [each["gain"] for each in found["reliefs"]]
    assert gains == sorted(gains, reverse=True)
    rates = [
        by_hand(platform, settings | more)["workload.jobs_per_second"]
        for more in ({}, found["reliefs"][0]["set"])
    ]
    assert rates[1] / rates[0] - 1 == gains[0]


def resources(row):
    """In units that no clock or width enters."""
    bus_hz = row[f"config.clocks.{row['config.bus.clock']}"]
    beat = row["config.bus.width"] / 8
    return {
        "core": row["devices.acc.clock_hz"],
        "cpu": row["devices.cpu.clock_hz"],
        "bus": beat * bus_hz,
        "latency": bus_hz / row["config.devices.ram.latency"],
        "row miss": bus_hz / row["config.devices.ram.row_miss"],
        "wait state": row["devices.cpu.clock_hz"] / row["config.devices.cpu.memory_wait"],
        "banks": row["config.devices.ram.banks"],
        "background": row["config.devices.traffic.load"] * beat * bus_hz,
        "background's burst": row["config.devices.traffic.burst"] * beat,
        "memory's width": row["config.devices.ram.width"],
        "fifo": row["config.devices.acc.fifo"],
        "in flight": row["config.bus.outstanding"] * row["config.bus.burst"] * beat,
    }


def test_a_relief_doubles_one_resource_even_on_one_clock(explain):
    settings = {
        "acc.clock": "sys",
        "clocks.core": "null",
        "keccak": "null",
        "workload.name": "soc",
        "workload.jobs": 2,
    }
    settings |= {"ram.latency": 10, "ram.banks": 2, "ram.row_miss": 12, "cpu.memory_wait": 2}
    settings |= {"traffic.load": 0.2, "ram.width": 32}
    before = resources(by_hand("xnet", settings))
    changes = []
    for relief in explain("xnet", settings)["reliefs"]:
        after = resources(by_hand("xnet", settings | relief["set"]))
        factors = {name: round(after[name] / before[name], 9) for name in before}
        changes.append((relief["kind"], {name: x for name, x in factors.items() if x != 1}))
    assert sorted(changes, key=str) == [
        ("buffering", {"fifo": 2}),
        ("buffering", {"in flight": 2}),
        ("bus", {"bus": 2}),
        ("bus", {"bus": 2}),
        ("contention", {"background": 0}),
        ("core", {"core": 2}),
        ("cpu", {"cpu": 2}),
        ("memory", {"memory's width": 2}),
        ("memory", {"banks": 2}),
        ("memory", {"latency": 2, "row miss": 2, "wait state": 2}),
    ]


def drawn_platform(draw):
    clocks = {"sys": f"{draw.choice([100, 250, 333, 800])} MHz"}

    def clock(name):
        if draw.random() < 0.4:
            return draw.choice(list(clocks))
        clocks[name] = f"{draw.randint(50, 1000)} MHz"
        return name

    workload = draw.choice(["polymul", "polymul", "soc", "kem"])
    kinds = [{"type": "xnet", "beta": b, "gamma": b} for b in (1, 4, 8)]
    kinds += [{"type": "copma", "v": draw.choice([16, 128])}, {"type": "small", "u": 8}]
    devices = {
        "cpu": {"type": "cpu", "clock": clock("cpu"), "memory_wait": draw.choice([0, 0, 3])},
        "ram": {"type": "memory", "latency": draw.choice([0, 2, 7, 40, 150])},
        "traffic": {"type": "traffic", "load": draw.choice([0, 0, 0.3, 0.7])},
    }
    devices["ram"]["banks"] = draw.choice([0, 0, 1, 4])
    devices["traffic"]["burst"] = draw.choice([1, 5, 16, 128])
    for n in range(draw.randint(1, 3)):
        others = [{"type": "keccak"}] if n and workload != "polymul" else []
        devices[f"d{n}"] = draw.choice(kinds + others) | {
            "base": 0x4000_0000 + 0x1000 * n,
            "irq": 1 + n,
            "clock": clock(f"core{n}"),
            "fifo": draw.choice([512, 1024, 4096]),
        }
    bus = {"width": draw.choice([32, 64, 128]), "burst": draw.choice([1, 4, 16])}
    bus["outstanding"] = draw.choice([1, 4, 64])
    jobs = {"jobs": 1, "operation": "encaps"} if workload == "kem" else {"jobs": 10}
    return {
        "clocks": clocks,
        "bus": bus,
        "devices": devices,
        "workload": {"name": workload, **jobs},
    }


def unused_device(draw, platform):
    clock = draw.choice(list(platform["clocks"]))
    spare = [
        {"type": "memory", "base": 0x2000_0000, "size": "64 KiB", "latency": 200},
        {"type": "memory", "base": 0x2000_0000, "size": "64 KiB", "latency": 9000, "banks": 4},
        {"type": "traffic", "load": 0},
    ]
    # soc uses every accelerator, and kem a Keccak engine.
    idle = {"polymul": ["keccak"], "kem": ["lfsr"], "soc": []}[platform["workload"]["name"]]
    spare += [{"type": kind, "base": 0x4000_8000, "irq": 9, "clock": clock} for kind in idle]
    return draw.choice(spare)


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(n, marks=pytest.mark.full) for n in range(4, 100))]
)
def test_on_a_drawn_platform_the_gain_is_real_and_an_unused_device_changes_nothing(
    explain, tmp_path, seed
):
    draw = random.Random(seed)
    platform = drawn_platform(draw)
    found = explain(platform)
    first = found["reliefs"][0]
    quick = {"workload.baseline": False} if platform["workload"]["name"] == "kem" else {}
    old, new = (by_hand(tmp_path / "chip.yaml", quick | more) for more in ({}, first["set"]))
    assert new["workload.jobs_per_second"] / old["workload.jobs_per_second"] - 1 == first["gain"]

    platform["devices"]["spare"] = unused_device(draw, platform)
    again = explain(platform)
    assert again["bottleneck"] == found["bottleneck"]
    gaining = [
        [(r["what"], r["gain"]) for r in each["reliefs"] if r["gain"]] for each in (found, again)
    ]
    assert gaining[0] == gaining[1]


def test_a_program_with_no_job_is_ranked_by_its_time(explain, build_firmware):
    elf = build_firmware("int main(void) { for (volatile int i = 0; i < 99999; ++i) {} }")
    found = explain("xnet", None, "--elf", elf)
    assert found["bottleneck"] == "cpu"
    assert found["reliefs"][0]["gain"] == pytest.approx(1, abs=0.01)
    assert "core" not in {each["kind"] for each in found["reliefs"]}


def test_a_script_that_only_waits_has_no_bottleneck(explain, platform):
    script = platform("steps: [wait: 5 us]\n", "wait.yaml")
    found = explain("xnet", {"workload.name": "registers", "workload.script": script})
    assert found["bottleneck"] == "none"


def test_a_relief_that_cannot_be_built_has_no_gain_but_a_reason(explain):
    found = explain("xnet", {"bus.width": 128, "bus.outstanding": 64})
    wider, deeper = found["untried"]
    assert "bus.width is 256, but" in wider["reason"]
    assert "bus.outstanding is 128, but" in deeper["reason"]
    assert best(found, "buffering")["set"] == {"acc.fifo": 1024}


def test_a_wider_bus_with_single_beats_has_no_more_in_flight(explain):
    found = explain("xnet", {"bus.burst": 1, "ram.latency": 40})
    assert found["bottleneck"] in ("buffering", "memory")
    assert best(found, "bus")["gain"] < 0.1


def test_a_gain_that_a_new_crossing_hides_is_told(pqvp):
    settings = (f"--set={key}={value}" for key, value in (DECAPS | {"cpu.port": "shared"}).items())
    said = " ".join(pqvp("explain", "copma", *settings).stdout.split())
    assert "doubling the CPU clock is slower only because it adds a clock crossing" in said


def test_a_driver_that_spins_under_a_relief_is_given_up(explain, build_firmware):
    # It waits for a cycle count that only a CPU on the bus's clock meets.
    elf = build_firmware(
        """.globl _start
        _start: li s0, 0x40000000; csrr t1, mcycle; lw t0, 0(s0); csrr t2, mcycle
        sub t2, t2, t1; sltiu t2, t2, 8; beqz t2, _start
        li t0, 0x100000; li t1, 0x5555; sw t1, 0(t0); 2: j 2b""",
        bare=True,
    )
    found = explain(
        "xnet", {"acc.clock": "sys", "clocks.core": "null", "keccak": "null"}, "--elf", elf
    )
    assert any("time limit" in each["reason"] for each in found["untried"])


def test_a_second_explanation_simulates_nothing(explain, sabotaged_simulator, tmp_path):
    env = sabotaged_simulator(f'echo >>{tmp_path}/count; real "$@"') | {"PQVP_CACHE": tmp_path}
    first = explain("lfsr", env=env)
    assert len((tmp_path / "count").read_text()) == 1 + len(first["reliefs"])
    assert explain("lfsr", env=env) == first
    assert len((tmp_path / "count").read_text()) == 1 + len(first["reliefs"])


def test_a_cache_that_cannot_be_written_is_done_without(explain, platform):
    assert explain("lfsr", env={"PQVP_CACHE": platform("", "file") / "cache"})["reliefs"]


def test_the_workloads_output_is_left_alone(explain, platform):
    mine = platform("mine", "products.json")
    explain("lfsr", {"workload.output": mine})
    assert mine.read_text() == "mine"


def test_what_cannot_be_explained_says_why(pqvp, refusal):
    shared = ("--set", "traffic.load=0.5", "--fidelity", "lt")
    assert "run them all at AT" in refusal("explain", "xnet", *shared)
    assert "acc.v is 48" in refusal("explain", "copma", "--set", "acc.v=48")
    done = pqvp("explain", "xnet", "--max-time", "1us")
    assert (done.returncode, done.stdout) == (3, "")
    assert "time_limit" in done.stderr
