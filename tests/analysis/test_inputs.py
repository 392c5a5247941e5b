"""An input is what a tool read: it names a point, travels with it, and is never replaced."""

import json
import shlex
import shutil
import time
from pathlib import Path

import distributed
import pytest

import pqvp as api
from pqvp import load, silicon
from pqvp.base import locations
from pqvp.running.tasks import Outcome
from pqvp.silicon import yosys
from pqvp.sweeps import cluster

needs_yosys = pytest.mark.skipif(not silicon.available(), reason="needs Yosys")

# The files of designs/scattered, from the register's lowest digit up.
SCATTERED = ("include/digit.svh", "lib/from_library.sv", "sibling.sv", "data/rom.hex", "late 7.txt")

VHDL = """
library ieee; use ieee.std_logic_1164.all; use std.textio.all;
entity top is port (clk, rst_n, psel, penable, pwrite: in std_logic;
  paddr, pwdata: in std_logic_vector(31 downto 0); prdata: out std_logic_vector(31 downto 0));
end;
architecture rom of top is
  impure function word return std_logic_vector is
    file source: text open read_mode is "data/rom.hex";
    variable row: line; variable digit: std_logic_vector(3 downto 0);
  begin readline(source, row); hread(row, digit); return x"0000000" & digit; end;
  constant value: std_logic_vector(31 downto 0) := word;
begin prdata <= value; end;
"""

# The compiler, Verilator and the model each read a file by its absolute name.
ABSOLUTE = """
module top #(parameter Table = "") (input logic clk, rst_n, psel, penable, pwrite,
    input logic [31:0] paddr, pwdata, output logic [31:0] prdata);
  `include "FOLDER/include/digit.svh"
  logic [3:0] rom[1];
  initial $readmemh("FOLDER/data/rom.hex", rom);
  always @(posedge clk) prdata <= {20'b0, 4'($c("DIGIT")), rom[0], 4'(`DIGIT)};
`systemc_imp_header
#include "FOLDER/digit.h"
`verilog
endmodule
"""


class Design:
    """A user's folder, with a space in its path."""

    def __init__(self, name, tmp_path, pqvp):
        self.folder, self._pqvp, self._out = tmp_path / "my design", pqvp, tmp_path / "out"
        shutil.copytree(Path(__file__).parent / "designs" / name, self.folder)
        self.env, self.sweep_options = {}, ()

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new, 1))

    def pqvp(self, *arguments, exit_status=0):
        done = self._pqvp(*arguments, cwd=self.folder, env=self.env)
        assert done.returncode == exit_status, done.stdout + done.stderr
        return done

    def sweep(self, exit_status=0):
        """Gives the number of points that it simulated."""
        arguments = ("study.yaml", "--out", self._out, *self.sweep_options)
        printed = self.pqvp("sweep", *arguments, exit_status=exit_status).stdout
        return int(printed.partition("Runs: ")[2].split()[0])

    def column(self, name):
        return list(load(self._out)[name])

    def register(self):
        """What the last sweep's only point read."""
        [point] = self.column("point")
        result = json.loads((self._out / f"points/{point}.json").read_text())
        return int(result["workload"]["reads"][0].split()[-1], 16)

    def refuses_to_replace(self, name, *command):
        before = (self.folder / name).read_bytes()
        assert "is an input of this run" in self.pqvp(*command, exit_status=2).stderr
        assert (self.folder / name).read_bytes() == before


@pytest.fixture
def design(tmp_path, pqvp):
    return lambda name: Design(name, tmp_path, pqvp)


@pytest.fixture(params=["local", "dask"])
def swept(request, design, tmp_path, monkeypatch, sabotaged_simulator):
    """designs/scattered. A worker runs while the client's folder is gone, in a folder of decoys."""
    made = design("scattered")
    if request.param == "dask":
        decoys = shutil.copytree(made.folder, tmp_path / "worker")
        for name in SCATTERED:
            (decoys / name).write_text("9\n")
        monkeypatch.chdir(decoys)
        there, away = shlex.quote(str(made.folder)), shlex.quote(str(tmp_path / "away"))
        action = f'mv {there} {away}; real "$@"; status=$?; mv {away} {there}; exit $status'
        for name, value in sabotaged_simulator(action).items():
            monkeypatch.setenv(name, str(value))
        made.sweep_options = ("--scheduler", request.getfixturevalue("dask_cluster"))
        made.env = {"PATH": "/nowhere", "PQVP_CACHE": tmp_path / "client's cache"}
    return made


def test_an_edit_to_any_file_that_a_design_reads_is_simulated(swept):
    expected = 0x11111
    assert (swept.sweep(), swept.register()) == (1, expected)
    assert swept.sweep() == 0
    for digit, name in enumerate(SCATTERED):
        swept.edit(name, *((" 1;", " 2;") if name.endswith(".sv") else ("1", "2")))
        expected += 16**digit
        assert (swept.sweep(), swept.register()) == (1, expected), name
    swept.write("lib/unused.sv", "not Verilog")
    assert (swept.sweep(), swept.register()) == (0, 0x22222)


def test_a_file_that_appears_where_one_was_sought_is_an_edit(swept):
    (swept.folder / "late 7.txt").unlink()
    assert (swept.sweep(), swept.register()) == (1, 0x01111)
    swept.write("late 7.txt", "3")
    assert (swept.sweep(), swept.register()) == (1, 0x31111)
    swept.write("lib/sibling.v", "module sibling (output [3:0] digit); assign digit = 4; endmodule")
    assert (swept.sweep(), swept.register()) == (1, 0x31411)
    (swept.folder / "lib/sibling.v").unlink()
    assert (swept.sweep(), swept.register()) == (0, 0x31111)


def test_a_file_that_vhdl_reads_is_an_input(swept):
    swept.write("top.vhd", VHDL)
    swept.write("files.f", "top.vhd")
    swept.edit("manifest.yaml", "parameters: {Table: rom}", "")
    assert (swept.sweep(), swept.register(), swept.sweep()) == (1, 1, 0)
    swept.write("data/rom.hex", "5\n")
    assert (swept.sweep(), swept.register()) == (1, 5)


@pytest.mark.full
def test_files_with_absolute_names_are_inputs_the_compilers_too(swept):
    swept.write("top.sv", ABSOLUTE.replace("FOLDER", str(swept.folder)))
    swept.write("digit.h", "#define DIGIT 1\n")
    assert (swept.sweep(), swept.register(), swept.sweep()) == (1, 0x111, 0)
    for name, expected in (
        ("include/digit.svh", 0x112),
        ("data/rom.hex", 0x122),
        ("digit.h", 0x222),
    ):
        swept.edit(name, "1", "2")
        assert (swept.sweep(), swept.register()) == (1, expected), name


def test_an_edited_library_module_changes_the_time(design):
    made = design("edited-library")
    assert (made.sweep(), min(made.column("time_ns"))) == (2, 625)
    made.edit("lib/worker.sv", "Cycles = 100", "Cycles = 900")
    assert (made.sweep(), min(made.column("time_ns"))) == (2, 4625)


def test_a_library_module_travels_to_a_cluster(design, dask_cluster):
    made = design("edited-library")
    made.sweep_options = ("--scheduler", dask_cluster)
    assert (made.sweep(), min(made.column("time_ns"))) == (2, 625)


def test_an_edited_table_fails_the_check_that_it_passed(design):
    made = design("table")
    assert (made.sweep(), made.column("status")) == (2, ["ok"] * 2)
    made.edit("table.hex", "11", "12")
    assert (made.sweep(exit_status=1), made.column("status")) == (2, ["wrong_result"] * 2)


def test_with_nothing_edited_no_tool_starts(design, tmp_path):
    made, started = design("edited-library"), tmp_path / "started"
    spies = tmp_path / "spies"
    spies.mkdir()
    # Verilator and g++ are in the plug-in's key, so only the simulator and Yosys get a spy.
    programs = {"PQVP_SIM": locations.simulator()}
    if silicon.available():
        programs["PQVP_YOSYS"] = yosys.find().program
        made.edit("study.yaml", "objectives", "area: true\nobjectives")
    for variable, program in programs.items():
        spy = made.env[variable] = spies / variable
        spy.write_text(f'#!/bin/sh\necho "$1" >>"{started}"\nexec "{program}" "$@"\n')
        spy.chmod(0o755)
    assert made.sweep() == 2
    assert "run" in started.read_text().split()
    started.unlink()
    made.env["PATH"] = "/nowhere"
    assert made.sweep() == 0
    assert set(started.read_text().split()) <= {"describe", "rtl"}


@pytest.mark.full
def test_a_folder_resumes_with_an_empty_cache_and_is_not_wrong(design, tmp_path):
    made = design("table")
    made.edit("study.yaml", "[1, 2]", "{from: 1, to: 5}")
    made.sweep()
    names = made.column("point")
    made.env = {"PQVP_CACHE": tmp_path / "cache"}
    # Only what is slow to build is kept.
    shutil.copytree(locations.plugin_cache() / "runtime", tmp_path / "cache/runtime")
    made.sweep_options = ("--jobs", "1")
    assert made.sweep() < 5
    assert made.column("point") == names
    for record in (tmp_path / "cache/reads").glob("*.json"):
        record.unlink()
    made.edit("table.hex", "11", "12")
    assert (made.sweep(exit_status=1), made.column("status")) == (5, ["wrong_result"] * 5)


@pytest.mark.parametrize("name", ["lib/from_library.sv", "late 7.txt"])
def test_an_edit_during_a_sweep_leaves_no_result(design, sabotaged_simulator, tmp_path, name):
    made = design("scattered")
    made.env = sabotaged_simulator(f'real "$@"; echo >>"{name}"')
    done = made.pqvp("sweep", "study.yaml", "--out", tmp_path / "out", exit_status=1)
    assert f"{name} changed during the sweep" in done.stderr
    assert not list((tmp_path / "out/points").iterdir())


@pytest.mark.full
def test_a_module_beside_a_core_is_an_input_of_its_confirmation(pqvp, tmp_path):
    assert pqvp("new", "rtl", tmp_path / "new").returncode == 0
    core = tmp_path / "new/core"
    source = core / "horner_core.sv"
    source.write_text(source.read_text().replace("endmodule", "sibling u_sibling ();\nendmodule"))
    (core / "sibling.sv").write_text("module sibling; endmodule\n")
    (core / "study.yaml").write_text(
        "platform: platform.yaml\nset: {acc.fidelity: at, workload.jobs: 1}\n"
        "objectives: {time_ns: min}\nconfirm: rtl\n"
    )

    def sweep():
        return pqvp("sweep", "study.yaml", "--out", "out", cwd=core).stdout

    assert "2 simulated" in sweep()
    assert "0 simulated" in sweep()
    (core / "sibling.sv").write_text("module sibling; broken\n")
    assert "1 simulated" in sweep()
    assert list(load(core / "out")["confirm.status"]) == ["bad_input"]


def test_run_does_not_replace_a_library_module(design):
    made = design("edited-library")
    made.refuses_to_replace("lib/worker.sv", "run", "platform.yaml", "--json", "lib/worker.sv")


@pytest.mark.parametrize("name", SCATTERED[:3])
def test_a_file_of_a_design_that_does_not_compile_is_not_replaced(design, name):
    made = design("scattered")
    made.edit("sibling.sv", "assign", "assign assign")
    made.refuses_to_replace(name, "run", "platform.yaml", "--json", name)


def test_a_result_names_the_files_that_no_manifest_lists(design):
    made = design("scattered")
    result = json.loads(made.pqvp("run", "platform.yaml", "--json", "-").stdout)
    read = {made.folder / name for name in result["provenance"]["inputs"]}
    assert read == {made.folder / name for name in SCATTERED}


@pytest.mark.full
def test_a_workloads_output_does_not_replace_a_file_that_a_core_loads(pqvp, tmp_path):
    assert pqvp("new", "rtl", tmp_path / "new").returncode == 0
    core = tmp_path / "new/core"
    source = core / "horner_core.sv"
    loader = 'logic [3:0] rom[1];\ninitial $readmemh("rom.hex", rom);\nendmodule'
    source.write_text(source.read_text().replace("endmodule", loader))
    (core / "rom.hex").write_text("1\n")
    for command in ("run", "compare"):
        done = pqvp(command, "platform.yaml", "--set", "workload.output=rom.hex", cwd=core)
        assert (done.returncode, (core / "rom.hex").read_text()) == (2, "1\n")
        assert "is an input of this run" in done.stderr
    (core / "rom.hex").write_text("no digits\n")
    done = pqvp("run", "platform.yaml", cwd=core)
    assert (done.returncode, "rom.hex" in done.stderr) == (2, True)


def test_an_explanation_does_not_replace_a_data_file(design):
    made = design("scattered")
    made.refuses_to_replace("data/rom.hex", "explain", "platform.yaml", "--json", "data/rom.hex")


@needs_yosys
def test_yosys_finds_a_library_module(design):
    made = design("edited-library")
    areas = json.loads(made.pqvp("synth", "platform.yaml", "--json", "-").stdout)
    assert areas["devices"]["block"]["synthesised"]["total"]["flip_flops"] == 32
    made.refuses_to_replace("lib/worker.sv", "synth", "platform.yaml", "--json", "lib/worker.sv")


@needs_yosys
@pytest.mark.parametrize("name", SCATTERED[:4])
def test_synth_does_not_replace_a_file_that_yosys_reads(design, name):
    design("scattered").refuses_to_replace(name, "synth", "platform.yaml", "--json", name)


@needs_yosys
def test_an_area_follows_the_files_that_yosys_read(design):
    made = design("edited-library")
    made.write("top.sv", '`include "bits.svh"\n' + (made.folder / "top.sv").read_text())
    made.write("bits.svh", "`define BITS 8\n")
    made.edit("lib/worker.sv", "int left", "logic [`BITS-1:0] left")

    def flip_flops():
        done = made.pqvp("synth", "platform.yaml", "--json", "-")
        area = json.loads(done.stdout)["devices"]["block"]["synthesised"]["total"]
        return area["flip_flops"], "Synthesizing" in done.stderr

    assert flip_flops()[0] == 8
    assert flip_flops() == (8, False)
    made.write("bits.svh", "`define BITS 9\n")
    assert flip_flops()[0] == 9
    made.write("lib/worker.v", (made.folder / "lib/worker.sv").read_text())
    assert "worker.v beside it" in made.pqvp("synth", "platform.yaml", exit_status=2).stderr


def test_an_included_program_is_not_replaced(pqvp, tmp_path):
    (tmp_path / "main.s").write_text('.include "inner.s"\n')
    (tmp_path / "inner.s").write_text('.include "the end.bin"\n')
    (tmp_path / "the end.bin").write_text("halt\n")
    done = pqvp("assemble", "main.s", "--out", "the end.bin", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "the end.bin").read_text()) == (2, "halt\n")
    assert "is an input" in done.stderr


def test_every_thread_of_a_cluster_gets_a_point(dask_cluster, simulate, tmp_path, monkeypatch):
    arrived = tmp_path / "arrived"
    arrived.mkdir()
    result = simulate("copma")

    def wait_for_all(sent):
        (arrived / sent.task.name).touch()
        deadline = time.monotonic() + 60
        while (count := len(list(arrived.iterdir()))) < 100 and time.monotonic() < deadline:
            time.sleep(0.5)
        return Outcome(result | {"together": count}, [])

    # Dask 2024.8 gives no total of its threads.
    monkeypatch.setattr(distributed.Client, "scheduler_info", lambda *_, **__: {"workers": {}})
    monkeypatch.setattr(cluster, "run_parcel", wait_for_all)
    study = {"platform": "copma", "axes": {"seed": {"from": 1, "to": 100}}}
    assert set(api.sweep(study, scheduler=dask_cluster)["together"]) == {100}
