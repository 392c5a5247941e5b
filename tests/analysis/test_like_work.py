"""Only points that did like work compete, in a sweep's table and in its report alike."""

import json

import pytest

from pqvp import api
from pqvp.report.answer import cautions
from pqvp.report.files import read_findings

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

FASTEST = {"time_ns": "min"}
SECOND = {"b.type": "xnet", "b.base": 0x4000_2000, "b.irq": 3, "b.clock": "core"}
KEM = {"workload.name": "kem", "workload.jobs": 1, "workload.baseline": False}


@pytest.fixture
def front(tmp_path):
    """Sweeps some variants, and gives the names of those on the front."""

    def sweep(variants, **study):
        study = {"platform": "xnet", "objectives": FASTEST, "variants": variants, **study}
        table = api.sweep(study, tmp_path / "out")
        assert (table["status"] == "ok").all(), table["message"]
        names = set(table[table["pareto"]]["variant"])
        assert {point.cells["variant"] for point in read_findings(tmp_path / "out").front} == names
        return names

    return sweep


def test_fewer_jobs_in_a_platform_file_win_nothing(pqvp, platform, tmp_path):
    platform("extends: copma\nworkload: {jobs: 2}\n", "two-jobs.yaml")
    platform("platform: [xnet, two-jobs.yaml]\nobjectives: {time_ns: min}\n", "study.yaml")
    done = pqvp("sweep", "study.yaml", "--out", "out", cwd=tmp_path)
    assert "some points run 2 jobs and others 8" in done.stderr
    table = api.load(tmp_path / "out")
    assert table["time_ns"][1] < table["time_ns"][0]
    assert list(table["pareto"]) == [True, False]
    said = " ".join(pqvp("report", "out", cwd=tmp_path).stdout.split())
    assert "Best point: #1 xnet, with time per job" in said


def test_the_start_up_does_not_count_against_a_short_run(front):
    long = {"set": {"workload.jobs": 200, "ram.latency": 3}}
    assert front({"long": long, "short": {"set": {"workload.jobs": 2}}}) == {"short"}
    assert front({"long": long, "one": {"set": {"workload.jobs": 1}}}) == {"long", "one"}


def test_an_accelerators_count_is_ranked_per_job_of_its_own(front):
    variants = {"wide": {"set": {"acc.beta": 2}}, "idle": {"set": {"workload.jobs": 2}}}
    variants["helped"] = {"set": SECOND}
    assert front(variants, objectives={"devices.acc.busy_cycles": "min"}) == {"wide"}


def test_unequal_counts_in_one_contest_do_not_change_another(front):
    variants = {"two jobs": {"set": {"workload.jobs": 2}}, "eight": {"set": {"acc.beta": 2}}}
    variants["soc"] = {"workload": "soc"}
    assert front(variants, objectives={"devices.acc.busy_cycles": "min"}) == {"eight", "soc"}


@pytest.mark.parametrize(
    "study",
    [{"objectives": {"bus.cycles": "min"}}, {"constraints": ["time_ns < 1 s"]}],
    ids=["a total with a start-up in it", "a limit on a total"],
)
def test_where_a_job_is_no_fair_measure_the_counts_are_kept_apart(front, tmp_path, study):
    variants = {
        "wide": {"set": {"acc.beta": 4}},
        "narrow": {},
        "idle": {"set": {"workload.jobs": 1}},
    }
    assert front(variants, **study) == {"wide", "idle"}
    notice = "different work (saber products (8 jobs); saber products (1 job))"
    assert any(notice in text for text in cautions(read_findings(tmp_path / "out")))


@pytest.mark.parametrize(
    ("hard", "easy"),
    [
        ({"acc.ring": "sntrup761"}, {}),
        ({"acc.unified": True, "workload.rings": "saber,sntrup761"}, {"acc.unified": True}),
        ({**KEM, "workload.scheme": "firesaber"}, {**KEM, "workload.scheme": "lightsaber"}),
        (KEM, {**KEM, "workload.operation": "keygen"}),
        (KEM, {}),
        ({}, {"workload.accumulate": 4}),
    ],
    ids=["ring", "rings", "scheme", "operation", "workload", "sums"],
)
def test_easier_work_has_a_front_of_its_own(front, hard, easy):
    variants = {"hard": {"set": hard}, "easy": {"set": easy}}
    variants["slow"] = {"set": hard | {"clocks.core": "100 MHz"}}
    assert front(variants) == {"hard", "easy"}


def test_a_presets_own_ring_is_told_apart(front):
    assert front({"x-net": {}, "LFSR": {"platform": "lfsr"}}) == {"x-net", "LFSR"}


def test_more_devices_do_more_jobs_and_are_ranked_on_their_rate(front):
    for workload in ("polymul", "soc"):
        assert front({"one": {}, "two": {"set": SECOND}}, workload=workload) == {"two"}


def test_other_requests_under_soc_are_other_work(front):
    variants = {str(size): {"set": {"workload.hash_bytes": size}} for size in (64, 4096)}
    settings = {"acc.enabled": False, "keccak.enabled": True}
    assert front(variants, workload="soc", set=settings) == {"64", "4096"}


def driver(jobs, idle=0):
    """Products of zeros on x-net, with so many cycles lost after each."""
    return f"""
.globl _start
_start: li s0, 0x40000000; li s1, {jobs}
  li t0, 0x200; sw t0, 0x18(s0)
  li t0, 0x80010000; sw t0, 0x20(s0); li t0, 256; sw t0, 0x24(s0)
  li t0, 0x80011000; sw t0, 0x28(s0); li t0, 512; sw t0, 0x2c(s0)
  li t0, 0x80012000; sw t0, 0x38(s0); li t0, 512; sw t0, 0x3c(s0)
1: li t0, 1; sw t0, 8(s0)
2: lw t0, 12(s0); andi t1, t0, 2; beqz t1, 2b
  .rept {idle}; nop; .endr
  addi s1, s1, -1; bnez s1, 1b
  li t0, 0x100000; li t1, 0x5555; sw t1, 0(t0)
3: j 3b
"""


def test_programs_compete_if_they_do_the_same_jobs_and_each_is_one_job(
    front, build_firmware, tmp_path
):
    sources = {"ten": driver(10), "lazy ten": driver(10, idle=100), "two": driver(2)}
    variants = {
        name: {"set": {"workload.elf": str(build_firmware(source, bare=True))}}
        for name, source in sources.items()
    }
    assert front(variants, workload="firmware") == {"ten", "two"}
    table = api.load(tmp_path / "out")
    assert list(table["workload.jobs"]) == [10, 10, 2]
    assert list(table["job.time_ns"]) == list(table["time_ns"])
    point = read_findings(tmp_path / "out").points[0]
    assert point.figure("job.time_ns") == pytest.approx(26_600, rel=0.01)
    assert sum(point.run.traffic.values()) == 10 * (256 + 512 + 512)


def test_programs_that_hash_different_lengths_do_not_compete(front, build_firmware):
    def hasher(length):
        source = driver(1).replace("0x200", "0").replace("li t0, 256", f"li t0, {length}")
        source = source.replace("512; sw t0, 0x2c", "0; sw t0, 0x2c").replace("512", "32")
        return {"set": {"workload.elf": str(build_firmware(source, bare=True))}}

    variants = {"short": hasher(64), "long": hasher(4096)}
    assert front(variants, workload="firmware", set={"acc.type": "keccak"}) == {"short", "long"}


def test_a_stored_table_that_crowned_less_work_is_reported_right(front, tmp_path):
    front({"x-net": {}, "COPMA": {"platform": "copma", "set": {"workload.jobs": 2}}})
    summary = json.loads((tmp_path / "out/sweep.json").read_text())
    for column in ("work", "job.time_ns", "pareto"):
        del summary["columns"][column]
    (tmp_path / "out/sweep.json").write_text(json.dumps(summary))
    assert [point.name for point in read_findings(tmp_path / "out").front] == ["x-net"]
