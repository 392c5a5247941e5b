"""Gates, Fmax and energy in a cell library."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import pqvp as api
from pqvp import published, silicon
from pqvp.reproduce import hardware
from pqvp.silicon.targets import DEFAULT_LIBRARY

pytestmark = pytest.mark.skipif(
    not os.environ.get("PQVP_YOSYS") and not (silicon.available() and shutil.which("sta")),
    reason="needs Yosys and OpenSTA: run ./dev synth-test",
)

TINY = Path(__file__).parent / "designs/tiny.lib"
PORTS = """
module block (input logic clk, fast, rst_n, run, psel, penable, pwrite, input logic [7:0] paddr,
    input logic [31:0] pwdata, output logic [31:0] prdata, output logic pready, idle);
  assign {pready, idle} = '1;
"""
# One flip-flop and one NAND.
TOGGLE = "logic q; assign prdata = 32'(q); always_ff @(posedge clk) q <= !(q && run);"
ENERGY = {"simulation.energy": True}


@pytest.fixture
def block(platform):
    def write(body, manifest="tie: {run: 1, fast: 0}", steps="[wait: 10 us]", modules=""):
        platform(f"{PORTS}{body}\nendmodule\n{modules}", "my rtl/block.sv")
        platform(
            "format: 1\ntop: block\nfiles: [block.sv]\nclock: clk\n"
            "reset: {port: rst_n, active: low}\nslave: {protocol: apb, prefix: ''}\n" + manifest,
            "my rtl/manifest.yaml",
        )
        platform(f"format: 1\nsteps: {steps}\n", "my rtl/script.yaml")
        platform(TINY.read_text(), "my rtl/tiny.lib")
        return platform(
            "extends: small\ntechnology: {liberty: tiny.lib}\nclocks: {core: 100 MHz}\n"
            "devices:\n  acc: null\n"
            "  own: {type: rtl, manifest: manifest.yaml, base: 0x7000_0000, clock: core}\n"
            "workload: {name: registers, script: script.yaml}\n",
            "my rtl/soc.yaml",
        )

    return write


@pytest.fixture
def synth(pqvp):
    def run(platform, *settings):
        options = (f"--set={each}" for each in settings)
        done = pqvp("synth", platform, "--target", "asic", "--json", "-", *options)
        assert done.returncode == 0, done.stderr
        return next(iter(json.loads(done.stdout)["devices"].values()))["asic"]

    return run


def test_a_small_block_agrees_with_a_count_by_hand(block, synth, simulate):
    file = block(TOGGLE)
    total = synth(file)["total"]
    assert total["cells"] == {"DFF": 1, "NAND2": 1}
    assert (total["area_um2"], total["kge"], total["ram_bits"]) == (24, 0.006, 0)
    # The flip-flop drives 3 fF and the NAND 4 fF, at 1 ps each; then comes the set-up time.
    assert total["critical_path"] == {
        "period_ns": (203 + 104 + 70) / 1000,
        "from": "q",
        "to": "q",
        "cells": ["DFF", "NAND2"],
    }
    assert total["fmax_mhz"] == pytest.approx(1000 / 0.377, abs=0.01)

    result = simulate(file, ENERGY)
    cycles, energy = result["time_ns"] / 10, result["devices"]["own"]["energy"]
    # At 2 V a change costs 2 fJ for each fF, and a cell's table adds 1 fJ for each that it drives.
    clock_fj, q_fj, d_fj = 2 * (2 * 5) + 30 + 10, 2 * 3 + 40 + 3, 2 * 4 + 10 + 4
    assert energy["clock_nj"] == pytest.approx(cycles * clock_fj / 1e6)
    assert energy["switching_nj"] == pytest.approx(cycles * (q_fj + d_fj) / 1e6, rel=2 / cycles)
    assert energy["leakage_nj"] == pytest.approx((7 + 3) * 1e-6 * result["time_ns"])
    assert sum(energy["phases"].values()) == pytest.approx(result["energy_nj"])

    still = simulate(block(TOGGLE, "tie: {run: 0, fast: 0}"), ENERGY)["devices"]["own"]["energy"]
    assert (still["switching_nj"], still["clock_nj"]) == (0, energy["clock_nj"])


def test_a_clock_at_fmax_is_the_synthesised_one(block, simulate, refusal):
    file = block(TOGGLE)
    result = simulate(file, {"clocks.core": "fmax"})
    assert result["devices"]["own"]["clock_hz"] == pytest.approx(1e12 / 377, rel=1e-5)
    assert not any("Fmax" in warning for warning in result["warnings"])
    too_fast = simulate(file, {"clocks.core": "2.7 GHz"} | ENERGY)
    assert any("above its Fmax" in warning for warning in too_fast["warnings"])
    assert "no accelerator or block has a path on it" in refusal(
        "run", file, "--set=clocks.sys=fmax"
    )


def test_each_clock_and_each_edge_is_timed(block, synth, simulate):
    body = """logic a, b, c; assign prdata = 32'({b, c});
      always_ff @(posedge clk) a <= run;
      always_ff @(negedge clk) b <= a;
      always_ff @(posedge fast) c <= !(c && run);"""
    file = block(body, "tie: {run: 1}\nclocks: {FAST_i: sys}")
    total = synth(file)["total"]
    assert total["critical_path"]["period_ns"] == pytest.approx(2 * (0.204 + 0.070), abs=0.002)
    assert total["further_fmax_mhz"] == {"FAST_i": pytest.approx(1000 / 0.377, abs=0.01)}
    result = simulate(file, ENERGY)
    # The falling edge takes an inverter: 2 fF, and 4 fJ inside with 5 more for its load.
    slow_fj, fast_fj = 2 * 60 + 2 * (2 * 2 + 4 + 5), 60
    expected = result["time_ns"] * (slow_fj / 10 + fast_fj / 4) / 1e6
    assert result["devices"]["own"]["energy"]["clock_nj"] == pytest.approx(expected)


def test_logic_on_a_divided_clock_is_timed_at_the_full_rate(block, synth):
    body = """logic half, q; assign prdata = 32'(q);
      always_ff @(posedge clk) half <= run;
      always_ff @(posedge half) q <= !(q && run);"""
    assert synth(block(body))["total"]["critical_path"]["period_ns"] == 0.377


def test_a_path_leads_through_a_ram_that_reads_at_once_and_stays_with_its_clock(block, synth):
    body = """logic words[64], a, q, other; assign prdata = 32'({q, other});
      always_ff @(posedge clk) begin
        words[paddr[7:2]] <= pwdata[0];
        a <= psel;
        q <= !(words[{pwdata[5:1], !(a && run)}] && run);
      end
      always_ff @(posedge fast) other <= other ^ 1'b1;"""
    total = synth(block(body, "tie: {run: 1}\nclocks: {fast: sys}"))["total"]
    assert total["critical_path"] == {
        "period_ns": (203 + 100 + 104 + 70) / 1000,
        "from": "a",
        "to": "q",
        "cells": ["DFF", "NAND2", "NAND2"],
    }
    assert total["further_fmax_mhz"]["fast"] == pytest.approx(1e6 / (202 + 54 + 70), abs=0.01)


def test_an_array_that_is_written_at_once_is_registers_and_many_ports_are_named(block, synth, pqvp):
    body = """logic [7:0] words[4]; assign prdata = 32'(words[paddr[3:2]]);
      always_ff @(posedge clk)
        if (!rst_n) for (int i = 0; i < 4; i++) words[i] <= 0;
        else words[paddr[3:2]] <= pwdata[7:0];"""
    total = synth(block(body))["total"]
    assert (total["flip_flops"], total["ram_bits"]) == (32, 0)
    body = """logic [7:0] words[64]; always_ff @(posedge clk) words[paddr[7:2]] <= pwdata[7:0];
      assign prdata = {8'b0, words[pwdata[5:0]], words[pwdata[11:6]], words[pwdata[17:12]]};"""
    warned = pqvp("synth", block(body), "--target=asic").stderr
    assert "words of own has 3 read and 1 write ports" in warned


def test_cycles_that_the_simulator_skips_cost_what_they_would(block, simulate):
    body = """logic [31:0] words[64]; logic q, open_q; wire gated = clk && open_q;
      logic [31:0] word; assign prdata = word ^ 32'(q);
      always_ff @(negedge clk) open_q <= run;
      always_ff @(posedge gated) q <= pwdata[0];
      always_ff @(posedge clk) if (psel) words[paddr[7:2]] <= pwdata;
        else word <= words[paddr[7:2]];"""
    settings, ties = ENERGY | {"technology.ram_energy": "1 pJ"}, "tie: {run: 1, fast: 0}\n"
    steps = "[wait: 5 us, write: {offset: 0, value: 1}, wait: 5 us]"

    def energy(manifest, **more):
        return simulate(block(body, manifest, steps), settings | more)["devices"]["own"]["energy"]

    clocked, skipping = energy(ties), energy(ties + "idle: idle")
    for kind in ("clock_nj", "ram_nj"):
        assert skipping[kind] == pytest.approx(clocked[kind], rel=0.003)
    stopped = energy(ties + "idle: idle", **{"technology.idle_clock": "stopped"})
    assert stopped["ram_nj"] < clocked["ram_nj"] / 10


def test_a_core_with_streams_has_an_energy(platform, simulate):
    platform(
        """module step (input logic clk, rst_n, s_tvalid, m_tready, input logic [7:0] s_tdata,
          output logic s_tready, m_tvalid, output logic [7:0] m_tdata);
        assign s_tready = !m_tvalid || m_tready;
        always_ff @(posedge clk) if (!rst_n) m_tvalid <= 0; else if (s_tready) m_tvalid <= s_tvalid;
        always_ff @(posedge clk) if (s_tready) m_tdata <= s_tdata + 1;
        endmodule""",
        "step.sv",
    )
    ports = "clock: clk\nreset: {port: rst_n, active: low}\nstreams: [s_, m_]"
    platform(f"top: step\nfiles: [step.sv]\n{ports}\n", "manifest.yaml")
    writes = {0x20: 0x8000_0000, 0x24: 32, 0x38: 0x8000_1000, 0x3C: 32, 0x08: 1}
    steps = [{"write": {"offset": offset, "value": value}} for offset, value in writes.items()]
    platform(json.dumps({"steps": [*steps, {"wait": "3 us"}]}), "script.yaml")
    file = platform(
        "extends: small\ndevices: {acc: null, own: {type: rtl, manifest: manifest.yaml, base: "
        "0x4000_0000}}\nworkload: {name: registers, script: script.yaml}\nbus: {width: 32}\n"
    )
    plain, device = (simulate(file, each)["devices"]["own"] for each in ({}, ENERGY))
    assert (device["jobs"], device["busy_cycles"]) == (1, plain["busy_cycles"])
    assert device["energy"]["switching_nj"] > 0


@pytest.mark.full
@pytest.mark.parametrize("file", ["platform.yaml", "core/platform.yaml"])
def test_the_examples_of_own_rtl_have_an_energy(pqvp, simulate, tmp_path, file):
    assert pqvp("new", "rtl", tmp_path / "block").returncode == 0
    result = simulate(tmp_path / "block" / file, ENERGY)
    assert any(
        each.get("energy", {}).get("source") == "gates" for each in result["devices"].values()
    )


def test_a_ram_is_bits_and_its_energy_is_what_was_given(block, synth, simulate):
    body = """logic [31:0] words[64];
      always_ff @(posedge clk) if (psel && !penable) begin
        if (pwrite) words[paddr[7:2]] <= pwdata; else prdata <= words[paddr[7:2]];
      end"""
    steps = (
        "[write: {offset: 8, value: 0x1234}, read: {offset: 4}, read: {offset: 8, expect: 0x1234}]"
    )
    file = block(body, steps=steps)
    total = synth(file)["total"]
    assert (total["ram_bits"], total["flip_flops"]) == (64 * 32, 0)
    assert "technology.ram_energy" in simulate(file, ENERGY)["energy_left_out"]
    result = simulate(file, ENERGY | {"technology.ram_energy": "2 pJ"})
    assert "technology.ram_energy" not in result["energy_left_out"]
    assert result["devices"]["own"]["energy"]["ram_nj"] == pytest.approx(3 * 32 * 0.002)


def test_a_marked_module_is_mapped_once_and_counted_for_each_instance(
    pqvp, block, simulate, tmp_path
):
    stage = """(* pqvp_map_once *) module stage (input logic clk, a, b, output logic y);
      always_ff @(posedge clk) y <= !(a && b); endmodule"""
    body = """logic [32:0] chain; assign chain[0] = chain[32]; assign prdata = chain[31:0];
      for (genvar i = 0; i < 32; i++) begin : g stage u (clk, chain[i], run, chain[i+1]); end"""
    file = block(body, modules=stage)
    done = pqvp("synth", file, "--target=asic", "--json=-", env={"PQVP_CACHE": tmp_path / "cache"})
    assert done.stderr.count("Synthesizing stage") == 1
    total = json.loads(done.stdout)["devices"]["own"]["asic"]["total"]
    # The input that all share gets a buffer for each ten.
    assert total["cells"] == {"DFF": 32, "NAND2": 32, "BUF": 4}
    result = simulate(file, ENERGY)
    expected = 32 * result["time_ns"] / 10 * (49 + 22) / 1e6
    assert result["devices"]["own"]["energy"]["switching_nj"] == pytest.approx(expected, rel=0.01)


def test_gates_that_differ_from_the_rtl_give_no_energy(block, simulate):
    body = f"`ifdef SYNTHESIS\nassign prdata = 0;\n`else\n{TOGGLE}\n`endif"
    result = simulate(block(body), ENERGY)
    assert "energy_nj" not in result["devices"]["own"]
    assert "own" in result["energy_left_out"].split(", ")
    assert any("differ from its RTL, first at prdata" in each for each in result["warnings"])


def test_a_library_may_be_several_files_and_must_have_the_cells(block, synth, platform, refusal):
    file, text = block(TOGGLE), TINY.read_text()
    first, last = text.index("  cell (INV)"), text.index("  cell (DFF)")
    gates = platform(text[:last] + "}", "gates.lib")
    flip_flops = platform(text[:first].replace("(tiny)", "(more)") + text[last:], "flops.lib")
    assert synth(file, f"technology.liberty={gates},{flip_flops}")["total"] == synth(file)["total"]

    def refused(library):
        return refusal("synth", file, "--target=asic", f"--set=technology.liberty={library}")

    assert "gates.lib: has no D flip-flop" in refused(gates)
    assert "no file" in refused("absent.lib")
    block(TOGGLE.replace("clk) q", "clk or negedge rst_n) if (!rst_n) q <= 0; else q"))
    assert "no flip-flop for" in refused(TINY)


def test_a_missing_opensta_is_named(pqvp, refusal):
    env = {"PQVP_STA": "no-such-sta", "COLUMNS": 400}
    assert "PQVP_STA is no-such-sta" in refusal("synth", "lfsr", "--target=asic", env=env)
    assert "PQVP_STA is no-such-sta" in pqvp("doctor", env=env).stdout


def test_a_core_is_shown_by_block_with_its_library_and_script(pqvp, tmp_path):
    done = pqvp("synth", "lfsr", "--target=asic", "--json=a.json", "--out=plots", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    asic = json.loads((tmp_path / "a.json").read_text())["devices"]["acc"]["asic"]
    core, shell, total = asic["core"], asic["shell"], asic["total"]
    assert total["area_um2"] == pytest.approx(core["area_um2"] + shell["area_um2"])
    assert total["fmax_mhz"] < core["fmax_mhz"]
    assert (core["ram_bits"], total["ram_bits"]) == (0, 4 * 512 * 8)
    for part in (core, shell):
        areas = [each["area_um2"] for each in part["blocks"].values()]
        assert sum(areas) == pytest.approx(part["area_um2"])
    assert "u_datapath" in max(core["blocks"], key=lambda name: core["blocks"][name]["kge"])
    printed = " ".join(done.stdout.split())
    for phrase in ("osu018_stdcells, before placement", "map -G 300", "Critical path, with shell"):
        assert phrase in printed
    assert (tmp_path / "plots/area.png").read_bytes().startswith(b"\x89PNG")


UNSEEN = [
    {"simulation.seed": 5, "ram.latency": 60, "bus.outstanding": 1},
    {"simulation.seed": 9, "traffic.load": 0.6, "bus.burst": 2},
    {"simulation.seed": 3, "ram.latency": 400, "bus.outstanding": 1, "workload.jobs": 2},
]
KECCAK = {"acc": None, "keccak.enabled": True, "workload.name": "soc", "workload.hash_bytes": 700}


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("lfsr", {}),
        ("lfsr", KECCAK),
        *(pytest.param(name, {}, marks=pytest.mark.full) for name in ("xnet", "copma", "small")),
        *(
            pytest.param(name, {"workload.name": "kem", "workload.jobs": 1}, marks=pytest.mark.full)
            for name in ("xnet", "copma-coprocessor")
        ),
    ],
)
def test_a_models_energy_is_close_to_that_of_its_gates(simulate, preset, settings):
    name = "keccak" if settings is KECCAK else "acc"
    for unseen in UNSEEN:
        given = (
            {"workload.jobs": 5, "technology.idle_clock": "stopped"} | ENERGY | settings | unseen
        )
        at, rtl = (simulate(preset, given, fidelity=f)["devices"][name] for f in ("at", "rtl"))
        assert (at["energy"]["source"], rtl["energy"]["source"]) == ("characterised", "gates")
        assert at["energy_nj"] == pytest.approx(rtl["energy_nj"], rel=0.1)
        assert at["energy"]["switching_nj"] == pytest.approx(rtl["energy"]["switching_nj"], rel=0.1)


def test_gates_feel_the_runs_own_data_and_change_no_time(simulate, platform):
    zeros = [{"large": [0] * 256, "small": [0] * 256}] * 8
    file = platform(json.dumps(zeros), "zeros.json")
    plain = simulate("lfsr", fidelity="rtl")
    drawn, still = (
        simulate("lfsr", ENERGY | more, fidelity="rtl") for more in ({}, {"workload.input": file})
    )
    assert (drawn["time_ns"], drawn["workload"]) == (plain["time_ns"], plain["workload"])
    switching = [each["devices"]["acc"]["energy"]["switching_nj"] for each in (still, drawn)]
    assert 0 < switching[0] < switching[1] / 4


FIGURES = {
    "bus.beat_energy": "3 pJ",
    "technology.ram_energy": "10 fJ",
    "ram.read_energy": "2 pJ",
    "ram.write_energy": "5 pJ",
    "ram.static_power": "4 mW",
    "cpu.cycle_energy": "0.1 nJ",
    "cpu.static_power": "500 uW",
}


def test_the_rest_of_the_platform_costs_what_was_given_or_is_unknown(simulate):
    work = ENERGY | {"workload.name": "soc", "workload.jobs": 8, "acc.count": 2}
    bare = simulate("lfsr", work)
    assert bare["energy_nj"] == bare["devices"]["acc"]["energy_nj"]
    assert not any("energy_nj" in part for part in (bare["bus"], bare["devices"]["cpu"]))
    assert set(bare["energy_left_out"].split(", ")) == set(FIGURES)

    result = simulate("lfsr", work | FIGURES)
    bus, time_ns = result["bus"], result["time_ns"]
    cpu, ram, acc = (result["devices"][name] for name in ("cpu", "ram", "acc"))
    assert result["energy_left_out"] == ""
    assert bus["energy_nj"] == pytest.approx(0.003 * (bus["read_beats"] + bus["write_beats"]))
    awake = cpu["cycles"] - cpu["sleep_cycles"]
    assert cpu["energy_nj"] == pytest.approx(0.1 * awake + 0.0005 * time_ns)
    moved = 0.002 * acc["bytes_read"] + 0.005 * acc["bytes_written"]
    assert moved < ram["energy_nj"] - 0.004 * time_ns < 10 * moved
    assert result["energy_nj"] == pytest.approx(sum(p["energy_nj"] for p in (bus, cpu, ram, acc)))

    one = simulate("lfsr", ENERGY)
    clock_mw = [r["devices"]["acc"]["energy"]["clock_nj"] / r["time_ns"] for r in (one, result)]
    assert clock_mw[1] == pytest.approx(2 * clock_mw[0])


def test_an_edited_library_is_read_again_even_with_its_old_date(simulate, refusal, tmp_path):
    library = Path(shutil.copy2(DEFAULT_LIBRARY, tmp_path))
    settings = {"technology.liberty": library, "clocks.core": "fmax"}
    first, again = (simulate("lfsr", settings) for _ in range(2))
    assert first["devices"] == again["devices"]
    library.write_bytes(library.read_bytes()[:9999].ljust(library.stat().st_size))
    shutil.copystat(DEFAULT_LIBRARY, library)
    assert "is cut off" in refusal("run", "lfsr", *(f"--set={k}={v}" for k, v in settings.items()))


def test_a_point_above_its_fmax_is_feasible_only_if_the_study_never_asks():
    study = {"platform": "lfsr", "axes": {"clocks.core": ["100 MHz", "2 GHz"]}}
    assert list(api.sweep(study)["feasible"]) == [True, True]
    for asks in (
        {"technology": {}},
        {"energy": True},
        {"constraints": ["area.total.kge < 1000"]},
        {"objectives": {"devices.acc.asic.total.kge": "min"}},
        {"axes": {"clocks.core": ["fmax", "2 GHz"]}},
    ):
        with pytest.warns(UserWarning, match="above its Fmax"):
            table = api.sweep(study | asks)
        assert list(table["feasible"]) == [True, False], asks
        assert "above Fmax" in table["unmet"][1]
    assert table["clocks.core"][0] == pytest.approx(1e6 * table["area.total.fmax_mhz"][0])


def test_energies_compete_only_if_they_leave_out_the_same(pqvp, tmp_path):
    study = {
        "platform": "lfsr",
        "axes": {"bus.beat_energy": ["1 pJ", "50 pJ", None]},
        "objectives": {"job.energy_nj": "min", "job.kge_us": "min"},
        "constraints": ["energy_nj < 1 mJ"],
    }
    with pytest.warns(UserWarning, match="only some points leaves out bus.beat_energy"):
        table = api.sweep(study, tmp_path / "out")
    assert list(table["pareto"]) == [True, False, True]
    row = table.iloc[0]
    assert row["job.energy_nj"] == pytest.approx(row["energy_nj"] / 8)
    assert row["job.kge_us"] == pytest.approx(row["area.total.kge"] * row["job.time_ns"] / 1000)
    assert pqvp("report", tmp_path / "out").returncode == 0
    page = (tmp_path / "out/report.html").read_text()
    assert "before placement" in page
    assert "bus.beat_energy=50 pJ" in page
    assert (tmp_path / "out/report-front.png").is_file()


def test_runs_of_unequal_length_do_not_compete_on_energy_a_job():
    variants = {str(jobs): {"set": {"workload.jobs": jobs}} for jobs in (2, 50)}
    study = {"platform": "lfsr", "variants": variants, "objectives": {"job.energy_nj": "min"}}
    with pytest.warns(UserWarning, match="a front of its own"):
        assert list(api.sweep(study)["pareto"]) == [True, True]


def test_no_advice_hides_that_a_clock_is_above_fmax(pqvp, tmp_path):
    assert "(above acc's Fmax)" in pqvp("explain", "lfsr", "--set=clocks.core=fmax").stdout
    study = {"platform": "lfsr", "axes": {"clocks.core": ["fmax", "2 GHz"]}}
    with pytest.warns(UserWarning, match="above its Fmax"):
        api.sweep(study | {"objectives": {"job.time_ns": "min"}}, tmp_path)
    printed = " ".join(pqvp("report", tmp_path).stdout.split())
    assert "(above acc's Fmax)" in printed
    assert "With no constraint" not in printed


def test_an_assumed_core_is_held_to_its_shells_fmax(simulate):
    idea = {"acc.type": "whatif", "clocks.core": "2 GHz", "bus.width": 32}
    result = simulate("small", idea | ENERGY)
    assert result["devices"]["acc"]["above_fmax"]
    assert "acc" in result["energy_left_out"].split(", ")


def test_diff_does_not_compare_totals_that_leave_out_different_parts(pqvp, tmp_path):
    for name, energy in (("a", "null"), ("b", "1pJ")):
        pqvp(
            "run", "lfsr", "--energy", f"--set=bus.beat_energy={energy}", "--json", tmp_path / name
        )
    printed = pqvp("diff", tmp_path / "a", tmp_path / "b", env={"COLUMNS": 200}).stdout
    assert "only one leaves out bus.beat_energy" in printed
    (line,) = (line for line in printed.splitlines() if line.startswith("energy_nj"))
    assert "%" not in line


def test_reproduce_sets_area_clock_and_power_beside_the_papers(synth):
    paper = replace(published.load_paper("lfsr"), synth_sample=({"ring": "brlwe256"},))
    table = next(hardware.tables_of(paper, print, full=False))
    one, two = table.rows
    assert [row.paper["power_mw"] for row in table.rows] == [642, 140]
    assert two.ours["lut"] < one.ours["lut"]
    assert two.ours["fmax_mhz"] == synth("lfsr", "acc.architecture=2")["core"]["fmax_mhz"]
    assert table.ratios(two, "power_mw")["ours"] == two.ours["power_mw"] / one.ours["power_mw"] < 1


def test_lfsr_ii_agrees_with_a_run_of_the_same_script_outside_pqvp(synth):
    core = synth("lfsr", "acc.architecture=2")["core"]
    assert core["kge"] == pytest.approx(32.8, rel=0.01)
    assert core["critical_path"]["period_ns"] == pytest.approx(2.09, rel=0.05)


@pytest.mark.full
def test_more_rounds_in_a_cycle_lower_the_clock():
    settings = KECCAK | {"clocks.core": "fmax", "workload.hash_bytes": "4 KiB", "workload.jobs": 8}
    rounds = [1, 2, 4, 8, 24]
    study = {"platform": "lfsr", "set": settings, "axes": {"keccak.rounds": rounds}}
    table = api.sweep(study | {"objectives": {"job.kge_us": "min"}})
    clocks = list(table["devices.keccak.clock_hz"])
    # Up to two rounds, the longest path is one through the shell.
    assert clocks[0] == pytest.approx(clocks[1], rel=0.05)
    assert clocks[1:] == sorted(clocks[1:], reverse=True)
    assert clocks[-1] < clocks[0] / 4
    assert not table["pareto"].iloc[-1]


@pytest.mark.full
def test_the_energy_study_concludes_what_its_page_says():
    table = api.sweep("mlkem-energy")
    page = (Path(__file__).parents[2] / "docs/study/examples/mlkem-energy.md").read_text()
    for _, rivals in table[table["feasible"]].groupby("cpu.cycle_energy"):
        best = rivals.loc[rivals["job.energy_nj"].idxmin()]
        assert (best["variant"], best["keccak.rounds"]) == ("Keccak", 1)
        assert f"**{best['job.energy_nj'] / 1000:.3g}**" in page
        assert best["job.energy_nj"] == pytest.approx(best["confirm.job.energy_nj"], rel=0.01)


@pytest.mark.full
def test_the_lean_shell_is_fast(synth):
    lean = synth("small", "bus.width=32", "acc.unaligned=false", "acc.counters=false")
    assert lean["shell"]["critical_path"]["period_ns"] <= 3.3
