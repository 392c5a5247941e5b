"""The `kem` workload: where it runs a scheme, what it reports, and what it refuses."""

import json
import shutil

import pytest

from pqvp.base import locations

OPERATIONS = ("keygen", "encaps", "decaps")
KECCAK = {"keccak.enabled": True}
SOFTWARE = {"workload.offload": False}


def settings_of(scheme, *more, **workload):
    own = {"name": "kem", "scheme": scheme, "jobs": 1, "baseline": False, "strict": True} | workload
    settings = {f"workload.{name}": value for name, value in own.items()}
    for each in more:
        settings |= each
    return settings


@pytest.fixture(scope="module")
def kem(simulate):
    def run(platform, scheme, *more, fidelity="at", seed=None, **workload):
        settings = settings_of(scheme, *more, **workload)
        result = simulate(platform, settings, fidelity=fidelity, seed=seed)
        assert result["verified"]
        assert result["firmware"]["misuses"] == 0
        return result

    return run


def figures(result, key):
    return [each[key] for each in result["workload"]["operations"].values()]


def as_options(settings):
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


def test_every_placement_of_saber_gives_the_same_outputs(kem):
    placements = [
        ("xnet", SOFTWARE, "", ""),
        ("xnet", {}, "acc", ""),
        ("copma", KECCAK | {"workload.wait": "poll"}, "acc", "keccak"),
        ("copma", KECCAK | {"workload.offload_hashing": False}, "acc", ""),
        ("lfsr", KECCAK | {"workload.offload_products": False}, "", "keccak"),
        ("lfsr", KECCAK | {"acc": "null"}, "", "keccak"),
        ("lfsr", SOFTWARE | {"acc": "null"}, "", ""),
        ("small", {"acc.base": 0}, "acc", ""),
        ("copma-coprocessor", {"workload.wait": "poll"}, "acc", ""),
    ]
    digests = set()
    for platform, settings, device, keccak in placements:
        result = kem(platform, "saber", settings)
        assert (result["workload"]["device"], result["workload"]["keccak"]) == (device, keccak)
        working = {name for name, each in result["devices"].items() if each.get("jobs")}
        assert working == {device, keccak} - {""}
        digests.add(result["workload"]["digest"])
    assert len(digests) == 1
    assert kem("xnet", "saber", seed=2)["workload"]["digest"] not in digests


def test_the_split_adds_up_and_agrees_with_the_cpu_and_the_devices(kem):
    result = kem("xnet", "mlkem768", KECCAK, {"clocks.sys": "100 MHz"}, jobs=3)
    for each in result["workload"]["operations"].values():
        assert each["count"] == 3
        assert sum(each["split"].values()) == each["cycles"]
        assert sum(each["waiting_for"].values()) == each["split"]["waiting"]
        assert each["min_cycles"] < each["cycles"] < each["max_cycles"]
        assert each["time_ns"] == pytest.approx(10 * each["cycles"])
        assert each["bound_cycles"] == each["cycles"] - each["waiting_for"]["device"]
        assert each["split"]["transforms"] > each["split"]["multiplying"] == 0
    cpu, acc = result["devices"]["cpu"], result["devices"]["acc"]
    assert 0 < cpu["cycles"] - 3 * sum(figures(result, "cycles")) < 6000
    waiting = 3 * sum(split["waiting"] for split in figures(result, "split"))
    assert cpu["sleep_cycles"] <= round(waiting) <= 1.05 * cpu["sleep_cycles"]
    for key in ("busy_cycles", "core_cycles", "compute_cycles"):
        assert 3 * sum(figures(result, key)) == pytest.approx(acc[key], abs=0.01)
    assert result["workload"]["jobs_per_second"] == pytest.approx(3e9 / result["time_ns"], rel=0.01)


def test_sabers_products_in_software_are_as_quick_as_published_assembly(kem):
    """The NTT assembly of Saber+ takes 1.05 million cycles on this CPU."""
    splits = figures(
        kem("xnet", "saber", SOFTWARE, {"cpu.port": "private", "cpu.isa": "rv32imc"}), "split"
    )
    # Its 60 transforms have 1,024 butterflies each, which take at least 4 instructions.
    assert sum(split["transforms"] for split in splits) >= 60 * 1024 * 4
    assert sum(split["multiplying"] + split["transforms"] for split in splits) <= 1_050_000
    assert sum(split["other"] for split in splits) < 50_000


def test_the_firmware_uses_what_the_cpu_has_and_says_what_it_leaves(kem):
    isas = ("rv32imac_zba_zbb_zbs_zbkb", "rv32imac_zbb", "rv32imc", "rv32imc_zba")
    runs = [kem("xnet", "mlkem512", SOFTWARE, {"cpu.isa": isa}) for isa in isas]
    assert len({each["workload"]["digest"] for each in runs}) == 1
    everything, zbb, plain, zba = (sum(figures(each, "cycles")) for each in runs)
    assert everything < zbb < plain == zba
    warned = [any("cpu.isa has no effect" in text for text in each["warnings"]) for each in runs]
    assert warned == [False, False, False, True]


def test_the_bound_is_what_an_ever_faster_multiplier_approaches(kem):
    slow = kem("copma", "saber", {"acc.v": 4}, operation="encaps")
    fast = kem("copma", "saber", {"acc.v": 128, "clocks.core": "100 GHz"}, operation="encaps")
    (bound,), (nearly,), (cycles,) = (
        figures(slow, "bound_cycles"),
        figures(fast, "cycles"),
        figures(slow, "cycles"),
    )
    assert bound == pytest.approx(nearly, rel=0.005)
    assert cycles > 1.2 * bound


@pytest.mark.parametrize(
    "platform",
    [{"cpu.multiply": 4}, {"cpu.port": "shared", "traffic.load": 0.2}],
    ids=["slow multiplier", "shared port under load"],
)
def test_the_baseline_is_a_software_run_and_disturbs_nothing(kem, platform):
    common = {"operation": "decaps", "jobs": 2}
    measured = kem("lfsr", "brlwe256", platform, baseline=True, **common)
    plain = kem("lfsr", "brlwe256", platform, **common)
    software = kem("lfsr", "brlwe256", platform, SOFTWARE, **common)
    own = measured["workload"]["operations"]["decaps"]
    assert [own["software_cycles"]] == figures(software, "cycles")
    assert [own["software_split"]] == figures(software, "split")
    assert own["speedup"] == pytest.approx(own["software_cycles"] / own["cycles"])
    assert own["bound_speedup"] == pytest.approx(own["software_cycles"] / own["bound_cycles"])
    assert figures(software, "speedup") == [1]
    assert "speedup" not in plain["workload"]["operations"]["decaps"]
    for key in ("time_ns", "devices", "bus", "firmware"):
        assert measured[key] == plain[key]


def test_a_short_baseline_is_compared_with_the_same_jobs(kem):
    first = kem("xnet", "kyber512", operation="keygen", baseline=True)
    more = kem("xnet", "kyber512", operation="keygen", baseline=True, jobs=4, baseline_jobs=1)
    assert figures(more, "cycles") != figures(first, "cycles")
    assert figures(more, "speedup") == figures(first, "speedup")


def test_a_time_limit_is_the_offloaded_runs_alone(kem):
    result = kem("copma-coprocessor", "saber", {"simulation.max_time": "1ms"}, baseline=True)
    assert min(figures(result, "speedup")) > 10


@pytest.mark.parametrize("platform", ["small", "copma-coprocessor"])
def test_a_shared_port_and_background_load_slow_it_down(kem, platform):
    engine = KECCAK if platform == "small" else {}
    steps = [{}, {"cpu.port": "shared"}, {"cpu.port": "shared", "traffic.load": 0.3}]
    cycles = [
        figures(kem(platform, "lightsaber", engine, step, operation="keygen"), "cycles")
        for step in steps
    ]
    assert cycles[0] < cycles[1] < cycles[2]


def test_the_firmware_makes_no_misaligned_access(kem):
    for platform, scheme in (("small", "firesaber"), ("lfsr", "brlwe512"), ("xnet", "ntrulpr653")):
        result = kem(platform, scheme, KECCAK, {"cpu.misaligned": "trap"})
        assert result["devices"]["cpu"]["exceptions"] == 0


# The x-net paper's counts for encapsulation and decapsulation. It counts NTRU's large x large
# product as one; here that takes a pass for each signed ternary digit of a coefficient mod q.
PRODUCTS = {
    **dict.fromkeys(("lightsaber", "kyber512", "mlkem512"), (6, 8)),
    **dict.fromkeys(("saber", "kyber768", "mlkem768"), (12, 15)),
    **dict.fromkeys(("firesaber", "kyber1024", "mlkem1024"), (20, 24)),
    **dict.fromkeys(("ntruhps2048509", "ntruhps2048677", "ntruhps4096821"), (1, 3)),
    **dict.fromkeys(("ntruhrss701", "sntrup653", "sntrup761", "sntrup857"), (1, 3)),
    **dict.fromkeys(("ntrulpr653", "ntrulpr761", "ntrulpr857"), (2, 3)),
}
NTRU_Q = {"hps2048509": 2048, "hps2048677": 2048, "hps4096821": 4096, "hrss701": 8192}


@pytest.mark.parametrize("scheme", PRODUCTS)
def test_the_multiplier_counts_the_papers_products(kem, scheme):
    encaps, decaps = PRODUCTS[scheme]
    if q := NTRU_Q.get(scheme.removeprefix("ntru")):
        decaps += next(digits for digits in range(20) if 3**digits >= q) - 1
    for operation, count in (("encaps", encaps), ("decaps", decaps)):
        result = kem("xnet", scheme, fidelity="lt", operation=operation)
        assert result["devices"]["acc"]["jobs"] == count
        assert figures(result, "products") == [count]


def test_sums_stay_in_the_core_as_far_as_it_can_hold_them(kem):
    def read_outs(platform, scheme, settings, n):
        acc = kem(platform, scheme, settings, operation="decaps")["devices"]["acc"]
        return acc["operands"]["product"]["bytes"] // (2 * n)

    assert read_outs("copma", "saber", {}, 256) == 5
    assert read_outs("small", "saber", {}, 256) == 15
    assert read_outs("xnet", "ntruhrss701", {}, 701) == 2 + 1
    four_at_most = {"acc.unified": True, "acc.reduction": "readout"}
    assert read_outs("xnet", "ntruhrss701", four_at_most, 701) == 2 + 3


def test_loading_the_coprocessors_program_is_no_part_of_an_operation(kem):
    alternating = kem("copma-coprocessor", "saber", jobs=2)["workload"]["operations"]["encaps"]
    repeated = kem("copma-coprocessor", "saber", operation="encaps", jobs=20)
    (own,) = repeated["workload"]["operations"].values()
    assert own["core_cycles"] == alternating["core_cycles"]
    assert own["program_cycles"] < alternating["program_cycles"] / 2
    acc = repeated["devices"]["acc"]
    assert acc["jobs"] == 1 + 20 * 5  # two inputs, the run and two outputs
    assert acc["compute_cycles"] == 20 * own["compute_cycles"]


@pytest.mark.parametrize("operation", [*OPERATIONS, "pke_keygen", "pke_encrypt", "pke_decrypt"])
def test_an_operation_of_the_scloud_core_is_one_job(kem, operation):
    result = kem("scloud", "scloud128", operation=operation, jobs=2, fidelity="lt")
    acc = result["devices"]["acc"]
    assert list(result["workload"]["operations"]) == [operation]
    assert acc["jobs"] == 2
    assert figures(result, "compute_cycles") == [acc["compute_cycles"] / 2]


def test_scloud_has_a_baseline_of_one_job(kem):
    result = kem("scloud", "scloud128", operation="pke_decrypt", jobs=3, baseline=True)
    assert result["config"]["workload"]["baseline_jobs"] == 1
    assert figures(result, "speedup") > [10]


@pytest.mark.full
@pytest.mark.parametrize("scheme", ["scloud128", "scloud128-reference"])
def test_scloud_runs_on_the_cpu_with_and_without_the_keccak_engine(kem, scheme):
    result = kem("xnet", scheme, KECCAK, offload_products=False, baseline=True)
    assert result["devices"]["keccak"]["jobs"] > 0
    assert result["warnings"] == []
    assert min(figures(result, "speedup")) > 1


@pytest.mark.parametrize(
    ("platform", "settings", "scheme", "ring"),
    [
        ("xnet", {"workload.scheme": "ntrulpr653"}, "ntrulpr653", "ntrulpr653"),
        ("xnet", {"acc.ring": "kyber512"}, "kyber512", "kyber512"),
        ("copma", {"acc.ring": "lightsaber", "workload.scheme": "saber"}, "saber", "lightsaber"),
        ("lfsr", {}, "brlwe256", "brlwe256"),
        ("lfsr", SOFTWARE | {"workload.scheme": "kyber512"}, "kyber512", "brlwe256"),
    ],
)
def test_ring_and_scheme_follow_each_other(kem, platform, settings, scheme, ring):
    config = kem(platform, "auto", settings)["config"]
    assert (config["workload"]["scheme"], config["devices"]["acc"]["ring"]) == (scheme, ring)


def test_of_several_accelerators_the_first_that_fits_is_used(kem):
    second = {"big.type": "xnet", "big.base": "0x40002000", "big.irq": 3}
    assert kem("copma", "saber", second)["workload"]["device"] == "acc"
    assert kem("copma", "saber", second, device="big")["workload"]["device"] == "big"
    assert kem("copma", "kyber512", second)["config"]["workload"]["device"] == "big"


@pytest.mark.parametrize(
    ("platform", "scheme", "settings", "words"),
    [
        (
            "copma",
            "kyber768",
            {},
            "acc (copma) cannot run it; the accelerators that fit it are: ntt, xnet;",
        ),
        ("lfsr", "saber", {}, "fit it are: copma, copma-coprocessor, small, xnet;"),
        ("xnet", "brlwe512", {}, "fit it are: lfsr, small;"),
        ("copma-coprocessor", "scloud192", {}, "fit it are: scloud;"),
        ("scloud", "scloud128-reference", {}, "no accelerator fits more than its hashing"),
        ("copma", "lightsaber", {"acc.ring": "saber"}, "is built for the ring saber"),
        ("xnet", "sntrup953", {"acc.unified": True}, "the unified xnet stops at n = 857"),
        ("xnet", "saber", {"acc.enabled": False}, "the platform has no accelerator for saber"),
        ("xnet", "saber", {"workload.device": "keccak"}, "keccak, which is disabled"),
        ("xnet", "saber", {"workload.device": "ram"}, "but needs a multiplier"),
        ("xnet", "saber", {"workload.operation": "pke_keygen"}, "which only scloud128"),
        (
            "xnet",
            "saber",
            {"workload.operation": "encaps", "workload.corrupt": "last"},
            "no effect",
        ),
        ("xnet", "saber", {"ram.size": "64 KiB"}, "ram.size is 64 KiB, but workload kem has"),
        ("xnet", "saber", {"cpu": "null"}, "firmware needs a CPU"),
    ],
)
def test_what_cannot_run_is_refused_with_a_way_out(pqvp, platform, scheme, settings, words):
    done = pqvp("run", platform, *as_options(settings_of(scheme, settings)))
    assert done.returncode == 2
    assert words in done.stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[{", "which is not JSON"),
        ('[{"seed": ' + "[" * 100_000, "nests deeper than a flat list"),
        ('[{"seed": "", "seed": ""}]', 'has "seed" twice'),
        ("{}", "holds no list of jobs"),
        ('[{"seed": "00"}]', "job 0 seed has 1 bytes, but needs 48"),
        ('[{"seed": 7}]', "seed needs a string of hexadecimal bytes"),
        ('[{"sead": ""}]', '"sead" is none of'),
        ('[{"random": "00"}]', "random has 1 bytes, but the operations draw 128"),
        ('[{"operations": ["decaps"]}]', "decaps needs sk and ct"),
        ('[{"operations": ["decaps", "keygen"]}]', "in that order"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_of_jobs_is_refused(pqvp, tmp_path, text, words):
    (tmp_path / "jobs.json").write_text(text)
    done = pqvp("run", "xnet", *as_options(settings_of("saber", input=tmp_path / "jobs.json")))
    assert done.returncode == 2
    assert words in done.stderr


def test_a_build_without_firmware_says_what_to_install(pqvp, tmp_path):
    (tmp_path / "bin").mkdir()
    alone = shutil.copy(locations.simulator(), tmp_path / "bin")
    done = pqvp("run", "copma", "--workload", "kem", env={"PQVP_SIM": alone})
    assert done.returncode == 2
    assert ".elf is missing" in done.stderr
    assert "gcc-riscv64-unknown-elf" in done.stderr


def test_a_lost_interrupt_is_a_hang_and_polling_needs_none(simulate, kem):
    lossy = {"acc.lose_irq": 3}
    result = simulate("copma", settings_of("saber", lossy), exit_status=3)
    assert (result["status"], result["verified"]) == ("hang", False)
    assert kem("copma", "saber", lossy, wait="poll")["devices"]["cpu"]["sleep_cycles"] == 0


def test_a_disabled_device_is_left_out_until_it_is_switched_on(pqvp, simulate):
    result = simulate("copma")
    assert "keccak" not in result["devices"] | result["config"]["devices"]
    assert "keccak" not in pqvp("compare", "copma", "--fidelity", "lt").stdout
    assert simulate("copma", KECCAK)["devices"]["keccak"]["jobs"] == 0
    forgotten = simulate("copma", {"keccak.rounds": 2})
    assert "keccak is disabled; add --set keccak.enabled=true" in forgotten["warnings"][0]


def test_run_prints_the_split_and_plots_it(pqvp, tmp_path):
    options = as_options(settings_of("saber", KECCAK, baseline=True))
    done = pqvp("run", "copma", *options, "--out", tmp_path, env={"MPLBACKEND": "TkAgg"})
    assert done.returncode == 0, done.stderr
    result = json.loads((tmp_path / "result.json").read_text())
    lines = [line.split() for line in done.stdout.splitlines()]
    total = next(line for line in lines if line[:1] == ["total"])
    assert total[1::2] == [f"{cycles:,.0f}" for cycles in figures(result, "cycles")]
    assert ["acc", "products", "9", "12", "15"] in lines
    assert max(map(len, done.stdout.splitlines())) <= 80
    drawing = (tmp_path / "kem.svg").read_text()
    for words in ("decaps, software", "decaps, offloaded", total[1], "hashing"):
        assert words in drawing

    assert pqvp("run", "copma", "--out", tmp_path).returncode == 0
    assert [file.name for file in tmp_path.glob("[!.]*")] == ["result.json"]


def test_compare_plots_a_run_that_failed_as_failed(pqvp, tmp_path):
    options = as_options(settings_of("saber", baseline=True, operation="encaps"))
    no_tools = {"PATH": tmp_path, "PQVP_CACHE": tmp_path / "cache"}
    done = pqvp("compare", "copma", *options, "--out", tmp_path, env=no_tools)
    assert done.returncode == 2
    assert "All outputs checked and equal at LT and AT" in done.stdout
    drawing = (tmp_path / "kem.svg").read_text()
    for words in ("encaps, software", "encaps, AT", "encaps, RTL", "not run"):
        assert words in drawing


def test_a_multiplier_and_keccak_at_lt_take_turns_and_so_contend_only_with_others(simulate):
    settings = {"workload.name": "kem", "workload.jobs": 1, "workload.baseline": False}
    settings |= {"keccak.enabled": True, "cpu.port": "private"}
    loose, timed = (simulate("copma", settings, fidelity=each) for each in ("lt", "at"))
    assert (loose["time_ns"], loose["bus"]) == (timed["time_ns"], timed["bus"])
    assert loose["warnings"] == []
    loaded = simulate("copma", settings | {"traffic.load": 0.1}, fidelity="lt")
    assert not loaded["bus"]["contention_modelled"]
