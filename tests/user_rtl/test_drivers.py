"""With a driver, a block serves each workload as pqvp's own designs do."""

import json
import re
import shutil

import pytest
from tests.user_rtl.designs import ADDER, STREAMS, write

from pqvp.inputs.overrides import parse_override
from pqvp.running import simulator

# 64 words of small and 128 of large coefficients go in, and 128 come out. APB takes two cycles.
WRITES, READS, ROWS = 64 + 128 + 2, 128, 256

WHOLE = """
typedef struct { const uint8_t* next; } pool;

static void draw(void* context, uint8_t* out, size_t bytes) {
  __builtin_memcpy(out, ((pool*)context)->next, bytes);
  ((pool*)context)->next += bytes;
}

static void products(void* block, const pqvp_ring* ring, uint16_t* sum, const int8_t* const* small,
                     const uint16_t* const* large, size_t terms) {
  uint16_t term[256];
  for (size_t t = 0; t < terms; ++t) {
    multiply(block, ring, term, small[t], large[t]);
    for (int i = 0; i < 256; ++i) sum[i] = ((t ? sum[i] : 0) + term[i]) % ring->q;
  }
}

static pqvp_status operate(pqvp_block* block, const pqvp_scheme* scheme, unsigned operation,
                           const pqvp_fields* fields) {
  pool random = {fields->data[PQVP_RANDOM]};
  pqvp_backends with = {.random = {&random, draw}};
  if (scheme->ring && scheme->ring->q == 8192)
    with.product = (pqvp_product_backend){block, products};
  return scheme->kind->run(scheme->code, operation, &with, fields) ? PQVP_ERROR_OPERAND : PQVP_OK;
}

const pqvp_driver pqvp_block_driver = {
    .schemes = "lightsaber, mlkem512 mldsa44", .operate = operate};
"""
HASHES = """#include "pqvp_block.h"
#include "pqvp_keccak.h"

static pqvp_buffer at(pqvp_block* block, const void* bytes, size_t count) {
  return (pqvp_buffer){pqvp_block_address(block, bytes), count};
}

static pqvp_status hash(pqvp_block* block, pqvp_hash_function function, uint8_t* out,
                        size_t out_bytes, const uint8_t* in, size_t in_bytes) {
  const pqvp_job job = {function, {at(block, in, in_bytes)}, at(block, out, out_bytes)};
  return pqvp_block_run(block, &job);
}

static pqvp_status squeeze(pqvp_block* block, uint8_t* out, size_t bytes) {
  return pqvp_block_run(block, &(pqvp_job){PQVP_KECCAK_SQUEEZE, .out = at(block, out, bytes)});
}

const pqvp_driver pqvp_block_driver = {
    .hashes = "sha3-256 sha3-512 shake128 shake256", .hash = hash, .squeeze = squeeze};
"""
# The CPU multiplies, and the core adds the product's upper and lower bits.
THROUGH_STREAMS = """#include "pqvp_block.h"

static pqvp_status multiply(pqvp_block* block, const pqvp_ring* ring, uint16_t* product,
                            const int8_t* small, const uint16_t* large) {
  uint16_t* const parts = (uint16_t*)block->scratch;
  pqvp_ring_multiply(ring, parts, small, large, false);
  for (int i = 0; i < ring->n; ++i) {
    parts[ring->n + i] = parts[i] % PQVP_PARAMETER_Split;
    parts[i] -= parts[ring->n + i];
  }
  const uint32_t bytes = 2 * ring->n, at = pqvp_block_address(block, parts);
  const pqvp_job job = {0, {{at, bytes}, {at + bytes, bytes}},
                        {pqvp_block_address(block, product), bytes}};
  return pqvp_block_run(block, &job);
}

const pqvp_driver pqvp_block_driver = {.rings = "brlwe256", .multiply = multiply};
"""


@pytest.fixture
def example(project):
    """The multiplier of `pqvp new rtl`, at the top of the project."""
    project.command("new", "rtl", "new")
    shutil.copytree(project.folder / "new/multiplier", project.folder, dirs_exist_ok=True)
    return project


def run(project, *settings, platform="platform.yaml", exit_status=0):
    options = (word for each in settings for word in ("--set", each))
    return project.pqvp("run", platform, *options, exit_status=exit_status).result


def digest_of(project, *settings, platform="xnet"):
    return run(project, *settings, platform=platform)["workload"]["digest"]


@pytest.mark.parametrize("wait", ["interrupt", "poll"])
def test_its_products_are_xnets_and_its_pins_tell_its_phases(example, wait):
    result = run(example, f"workload.wait={wait}")
    assert result["workload"]["digest"] == digest_of(example)
    block, jobs = result["devices"]["acc"], result["workload"]["jobs"]
    each = {
        key: value / jobs
        for key, value in block.items()
        if key.startswith("reg") or key.endswith("_cycles")
    }
    assert each["compute_cycles"] == each["busy_cycles"] == ROWS * 256 / 16
    assert (each["register_writes"], each["load_cycles"]) == (WRITES, 2 * WRITES)
    assert each["output_cycles"] == pytest.approx(2 * READS, abs=4)
    assert (each["register_reads"] > 2 * READS) == (wait == "poll")


def test_with_no_idle_signal_the_interrupt_ends_the_compute_phase(example):
    example.edit("manifest.yaml", "idle: {port: busy, active: low}", "")
    block = run(example, "workload.jobs=1")["devices"]["acc"]
    assert block["compute_cycles"] == ROWS * 256 / 16
    sleep = "pqvp_block_sleep(block, STATUS, DONE, DONE);"
    example.edit(
        "driver.c", sleep, "while (!pqvp_block_read(block, STATUS)) pqvp_block_write(block, 8, 1);"
    )
    assert "compute_cycles" not in run(example, "workload.jobs=1")["devices"]["acc"]
    example.edit("manifest.yaml", "interrupt: irq", "")
    block = run(example, "workload.jobs=1")["devices"]["acc"]
    assert not block.keys() & {"busy_cycles", "compute_cycles", "output_cycles"}


@pytest.mark.parametrize("wait", ["interrupt", "poll"])
def test_it_multiplies_for_a_kem_beside_a_keccak_engine(example, wait):
    work = (
        "workload.name=kem",
        "workload.jobs=1",
        "workload.baseline=false",
        "keccak.enabled=true",
    )
    result = run(example, *work, f"workload.wait={wait}")
    assert result["workload"]["digest"] == digest_of(example, *work)
    keygen = result["workload"]["operations"]["keygen"]
    assert (keygen["products"], keygen["compute_cycles"]) == (9, 9 * ROWS * 256 / 16)
    assert keygen["waiting_for"]["device"] == pytest.approx(keygen["compute_cycles"], rel=0.02)
    assert result["devices"]["acc"]["jobs"] == 9 + 12 + 15


@pytest.mark.parametrize("interrupt", [True, False])
def test_two_copies_work_side_by_side_under_soc(example, interrupt):
    if not interrupt:
        example.edit("manifest.yaml", "interrupt: irq", "")
    work = ("workload.name=soc", "workload.jobs=6")
    alone = run(example, *work)["workload"]
    second = ("b-2.type=rtl", "b-2.manifest=manifest.yaml", "b-2.base=0x4000_2000", "b-2.irq=3")
    both = run(example, *work, *second)["workload"]
    assert both["jobs_per_second"] > 1.3 * alone["jobs_per_second"]
    assert (alone["cpu_share"] < 0.7) == interrupt
    pool = run(example, *work, "acc.count=2")["workload"]
    assert pool["jobs_per_second"] > 1.3 * alone["jobs_per_second"]
    rate = f"workload.rate={pool['jobs_per_second'] / 2}"
    assert run(example, *work, "acc.count=2", rate)["workload"]["offered_load"] == pytest.approx(
        0.5, 0.1
    )


def test_a_driver_may_be_saved_as_windows_does(example):
    file = example.folder / "driver.c"
    text = file.read_text().rstrip().replace("\n", "\r\n")
    file.write_bytes("// \r\n".encode("utf-8-sig") + f"// © me\r\n{text}".encode("latin-1"))
    assert run(example)["verified"]


def test_a_wrong_driver_is_caught_and_an_edit_is_seen(example):
    example.edit("driver.c", '#include "pqvp_block.h"', '#include "pqvp_block.h"\n#include "my.h"')
    example.edit("driver.c", "  return PQVP_OK;", "  product[3] ^= FLIP;\n  return STATUS_GIVEN;")
    for flip, status, outcome in ((0, 0, "ok"), (1, 0, "wrong_result"), (0, 2, "device_error")):
        (example.folder / "my.h").write_text(
            f"#define FLIP {flip}\n#define STATUS_GIVEN {status}\n"
        )
        assert run(example, exit_status=int(outcome != "ok"))["status"] == outcome
    refused = example.command("run", "platform.yaml", "--json", "my.h", exit_status=2)
    assert "my.h" in refused.stderr


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("START);", "BEGIN);", r"driver\.c:11:.*BEGIN"),
        ('"saber ', '"sabre ', "has sabre in .rings"),
        (", .multiply = multiply", "", "needs both .rings and .multiply"),
        ("pqvp_block_driver", "my_driver", "offers nothing"),
    ],
)
def test_a_mistake_in_a_driver_is_named(example, old, new, words):
    example.edit("driver.c", old, new)
    assert re.search(words, example.command("run", "platform.yaml", exit_status=2).stderr)


@pytest.mark.parametrize(
    ("workload", "old", "new", "words"),
    [
        ("kem", "sleep(block, STATUS, DONE, DONE)", "poll(block, STATUS, 2, 2)", "hang: "),
        ("soc", "(block, CTRL, START);", "(block, CTRL, ((volatile char[70000]){1})[0]);", "stack"),
        (
            "polymul",
            "pqvp_block_get(",
            "pqvp_ring_multiply(ring, product, small, large, 0); if (0) pqvp_block_get(",
            "too few bytes",
        ),
    ],
)
def test_a_driver_that_goes_astray_is_told_so(example, workload, old, new, words):
    example.edit("driver.c", old, new)
    options = ("--workload", workload, "--set", "simulation.job_timeout=300000")
    status = 3 if workload == "kem" else 1
    assert words in example.command("run", "platform.yaml", *options, exit_status=status).stderr


def test_it_is_swept_reported_and_explained_beside_ours(example):
    example.edit("study.yaml", "[4, 16, 64]", "[16, 64]")
    rows = example.sweep("study.yaml")
    assert [(row["acc.parameters.Lanes"], row["pareto"]) for row in rows] == [
        ("16", "False"),
        ("64", "False"),
        ("", "True"),
    ]
    assert len({row["work"] for row in rows}) == 1
    example.command("report", "out")
    page = (example.folder / "out/report.html").read_text()
    assert "acc.parameters.Lanes=64" in page
    assert example.pqvp("explain", "platform.yaml").result["bottleneck"] == "core"


def test_it_runs_whole_operations_and_may_refuse_a_key(example):
    example.edit("driver.c", "DONE, DONE", "DONE | 2, PQVP_ANY_BIT")
    driver = (example.folder / "driver.c").read_text().rpartition("const pqvp_driver")[0]
    (example.folder / "driver.c").write_text(driver + WHOLE)
    (example.folder / "in.req").write_text(f"count = 0\nseed = {'AB' * 48}\n")
    for scheme in ("lightsaber", "mlkem512"):
        example.command("kat", "xnet", scheme, "in.req", "--write", f"{scheme}.rsp")
        assert "passed" in example.command("kat", "platform.yaml", scheme, f"{scheme}.rsp").stdout

    (example.folder / "jobs.json").write_text(
        json.dumps([{"pk": "FF" * 800, "random": "00" * 32, "operations": ["encaps"]}])
    )
    result = run(
        example, "workload.name=kem", "workload.scheme=mlkem512", "workload.input=jobs.json"
    )
    assert result["workload"]["outputs"][0]["encaps"]["refused"] == "pk"
    soc = run(example, "workload.name=soc", "workload.jobs=2")["workload"]
    assert soc["by_device"]["acc"]["request"] == "lightsaber encaps"
    soc = run(example, "workload.name=soc", "workload.jobs=1", "workload.operation=verify")
    assert soc["workload"]["by_device"]["acc"]["request"] == "mldsa44 verify of 32 bytes"
    signing = ("workload.name=signature", "workload.jobs=1", "workload.prehash=sha2-256")
    done = run(example, *signing, "workload.baseline=false")["workload"]
    assert (done["device"], done["operations"]["prehash"]["split"]["driver"]) == ("acc", 0)


def test_pqvps_keccak_engine_serves_as_a_users_block(project):
    config = simulator.configure("xnet", [parse_override("keccak.enabled=true")])
    rtl = simulator.rtl_sources(config)["keccak"]
    manifest = {key: rtl[key] for key in ("top", "files", "parameters", "defines")} | {
        "clock": "clk",
        "reset": {"port": "rst_n", "active": "low"},
        "slave": {"protocol": "axi4-lite", "prefix": "s_axil_"},
        "master": "m_axi_",
        "interrupt": "irq",
        "idle": "idle",
        "driver": "hashes.c",
    }
    (project.folder / "keccak.yaml").write_text(json.dumps(manifest))
    (project.folder / "hashes.c").write_text(HASHES)
    theirs = ("keccak.type=rtl", "keccak.manifest=keccak.yaml")
    for work in (
        ("workload.name=kem", "workload.jobs=1", "workload.baseline=false"),
        (
            "workload.name=signature",
            "workload.jobs=1",
            "workload.operation=verify",
            "workload.scheme=mldsa44",
            "workload.baseline=false",
        ),
        ("workload.name=soc", "workload.jobs=3"),
    ):
        ours = run(project, *work, "keccak.enabled=true", platform="xnet")
        result = run(project, *work, *theirs, platform="xnet")
        assert result["workload"]["digest"] == ours["workload"]["digest"]
        assert result["devices"]["keccak"]["bytes_read"] > 0


def test_a_core_with_streams_has_a_driver_that_sees_its_parameters(project):
    manifest = "streams: [a_, b_, y_]\ndriver: driver.c\nparameters: {Split: 8'h10}\n"
    write(
        project,
        ADDER,
        ports=STREAMS,
        header="#(parameter Split = 1)",
        manifest=manifest,
        driver_c=THROUGH_STREAMS,
    )
    theirs = ("acc.type=rtl", "acc.manifest=top.yaml")
    result = run(project, *theirs, platform="xnet")
    assert (result["verified"], result["devices"]["acc"]["bytes_written"]) == (True, 8 * 512)
    kem = run(
        project,
        *theirs,
        "workload.name=kem",
        "workload.jobs=1",
        "workload.baseline=false",
        platform="xnet",
    )
    assert (kem["verified"], kem["workload"]["device"]) == (True, "acc")
