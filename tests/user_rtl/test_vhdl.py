"""VHDL on GHDL's simulator."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from tests.user_rtl.designs import expect, reads, write, write_vhdl, writes

HELD = """signal reg : std_logic_vector(31 downto 0) := (others => '0');"""
HOLD = "reg <= pwdata when rising_edge(clk) and (psel and penable and pwrite) = '1';"


def test_latches_write_first_memories_and_loops_mean_what_vhdl_says(project):
    body = f"""{HELD} signal input, wire : std_logic_vector(31 downto 0);
      function reversed (x : std_logic_vector; n : integer) return std_logic_vector is
        variable last : integer := n - 1; variable y : std_logic_vector(n - 1 downto 0);
      begin for i in last downto 0 loop y(last - i) := x(i); end loop; return y; end;
    begin {HOLD}
      input <= reg when reg(0) = '1';
      process (clk)
        type words is array (0 to 1) of std_logic_vector(31 downto 0); variable m : words;
      begin
        if rising_edge(clk) and (psel and penable and pwrite) = '1' then
          m(to_integer(paddr(2 downto 2))) := pwdata; wire <= m(1);
        end if;
      end process;
      prdata <= input when paddr = 0 else wire when paddr = 1 else reversed(reg, 32);"""
    write_vhdl(project, body)
    project.edit("top.vhd", "library ieee;", "\ufeff-- \u65e5\u672c\u8a9e \u2013\r\nlibrary ieee;")
    project.run("top", [*writes(3, 8), *reads(3, 8, 1 << 28)])


def test_generics_libraries_and_further_ports_reach_it(project):
    generics = """generic (Other, Number : integer range -9 to 9 := 1; -- as in (a; b)
        Flag : boolean := false;
        Bits : std_logic_vector(7 downto 0) := x"00"; Name : string := "");"""
    body = """begin prdata <= std_logic_vector(to_signed(Other * Number * scale, 32))
        when paddr = 0 and Flag
        else std_logic_vector(to_unsigned(Name'length + amount, 24)) & Bits;"""
    manifest = """parameters: {Number: 4'shE, Flag: true, Bits: 8'h21, Name: abc}
libraries: {mine: [sizes.vhd]}
tie: {amount: 4}
"""
    package = "package sizes is constant scale : integer := 3; end;"
    uses = "library mine; use mine.sizes.all;"
    ports = "; amount : in natural range 0 to 15"
    write_vhdl(
        project,
        body,
        uses=uses,
        generics=generics,
        ports=ports,
        manifest=manifest,
        sizes_vhd=package,
    )
    expect(project, 2**32 - 6, 0x721)
    project.run("top", reads(15), "--set", "block.parameters.number=5", "--trace", "waves")
    assert (project.folder / "waves/block.fst").stat().st_size > 0
    for setting, words in (
        ("Numbr=5", "has no generic Numbr"),
        ("Number=10", "top.vhd:2"),
        ("Bits=9'h100", "top.vhd:4"),
    ):
        refused = project.run(
            "top", reads(0), "--set", f"block.parameters.{setting}", exit_status=2
        )
        assert words in refused.stderr


TROUBLE = f"""{HELD} begin {HOLD} prdata <= reg;
      assert reg /= x"00000001" report "only a remark" severity note;
      assert reg /= x"00000002" report "two is too many" severity error;
      process (reg) variable n : natural range 0 to 1; begin
        if reg = x"00000003" then n := to_integer(unsigned(reg)); end if;
        while reg = x"00000004" loop end loop;
      end process;"""


def test_a_note_is_printed_and_an_error_ends_the_run_with_its_text(project):
    write_vhdl(project, TROUBLE)
    assert "only a remark" in project.run("top", [*writes(1), *reads(1)]).stdout
    for value, words, line in ((2, "two is too many", "too many"), (3, "bound check", "then n :=")):
        result = project.run("top", [*writes(value), "wait: 1 us"], exit_status=1).result
        assert result["status"] == "rtl_failure"
        assert words in result["message"]
        assert project.line_of("top.vhd", line) in result["message"]


def ghdl_below(process):
    family = [process.pid]
    for pid in family:
        if b"--vpi=" in Path(f"/proc/{pid}/cmdline").read_bytes():
            return pid
        for task in Path(f"/proc/{pid}/task").iterdir():
            family += map(int, (task / "children").read_text().split())
    return pytest.fail("GHDL has not started")


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("victim", ["ghdl", "pqvp", "neither"])
def test_ghdl_and_the_run_end_together(project, victim):
    write_vhdl(
        project, TROUBLE + 'process begin wait for 1 us; report "running"; wait; end process;'
    )
    project.run("top", reads(0))
    project.write_script(["wait: 2 us", *writes(4 if victim == "neither" else 0), "wait: 100 ms"])
    command = [sys.executable, "-m", "pqvp", "run", "platform.yaml"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=project.folder, **pipes) as run:
        assert "running" in run.stdout.readline()
        ghdl = ghdl_below(run)
        if victim != "neither":
            os.kill(ghdl if victim == "ghdl" else run.pid, signal.SIGKILL)
        message = run.communicate()[1]
    said = {
        "ghdl": "GHDL was killed by signal 9",
        "pqvp": "",
        "neither": "has not finished one step",
    }
    assert said[victim] in message
    assert run.returncode == (-signal.SIGKILL if victim == "pqvp" else 1)
    deadline = time.monotonic() + 30
    while is_alive(ghdl):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_read_of_bits_that_nothing_has_set_is_told(project):
    write_vhdl(project, "signal never : std_logic_vector(31 downto 0); begin prdata <= never;")
    (warning,) = project.run("top", ["read: {offset: 8}"]).result["warnings"]
    assert "register 0x8 of block was read while some of its bits were U" in warning


def test_buffers_ascending_ranges_and_defaults_are_kept(project):
    ports = "; pready : buffer std_logic := '0'; level : in natural := 40; unused : inout std_logic"
    body = """begin pready <= psel and not pready and penable when rising_edge(clk);
      assert level < 9 report "too high";
      prdata <= std_logic_vector(resize(paddr, 32) + level) when pready else x"00000000";"""
    write_vhdl(project, body, ports=ports)
    project.edit("top.vhd", "11 downto 2", "20 to 31")
    (warning,) = expect(project, 40, 44).result["warnings"]
    assert "failed during reset" in warning
    assert "too high" in warning


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"ports": "; both : in work.p.pair"}, "both of top is no bit"),
        ({"ports": "; clk_core : in std_logic"}, "clk_core of top is a clock"),
        ({"generics": "generic (Size : natural);"}, "generic size of top has no default"),
    ],
)
def test_what_would_stay_unset_is_refused(project, parts, words):
    package = "package p is type pair is record a, b : bit; end record; end;"
    write_vhdl(project, "begin prdata <= pwdata;", p_vhd=package, **parts)
    project.edit("files.f", "top.vhd", "top.vhd p.vhd")
    assert words in project.run("top", reads(0), exit_status=2).stderr


def test_a_component_with_no_entity_is_refused(project):
    body = """component absent port (q : out std_logic_vector(31 downto 0)); end component;
    begin u : absent port map (prdata);"""
    write_vhdl(project, body)
    assert (
        project.line_of("top.vhd", "u : absent")
        in project.run("top", reads(0), exit_status=2).stderr
    )


def test_vhdl_under_a_verilog_top_is_refused(project):
    write(project, "part u (prdata);", "part.vhd top.sv", part_vhd="entity part is end;")
    assert "mixes VHDL" in project.run("top", reads(0), exit_status=2).stderr


CORE = """library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
-- Architecture 2 of the LFSR unit: 256 cycles each to load, to compute and to give.
entity core is port (clk_i, rst_ni, clear_i, start_i, advance_i : in std_logic;
  job_i : in std_logic_vector(128 downto 0); step_o : out std_logic_vector(10 downto 0);
  in0_i, in1_i, in2_i : in unsigned(7 downto 0); out_o : out unsigned(7 downto 0)); end;
architecture own of core is
  type bytes is array (0 to 255) of unsigned(7 downto 0);
  signal w : bytes := (others => x"00"); signal b : unsigned(255 downto 0);
  signal at : unsigned(9 downto 0); signal load, compute, byte : std_logic;
begin
  load <= at(9) nor at(8); compute <= at(8); byte <= load and (nor at(2 downto 0));
  step_o <= load & compute & byte & at(9) & std_logic_vector(at(9 downto 8))
    & (at(9) and (and at(7 downto 0))) & "0000";
  out_o <= w(255);
  process (clk_i) variable next_w : bytes; begin
    if rising_edge(clk_i) then
      if advance_i then
        at <= at + 1;
        if byte then b <= in0_i & b(255 downto 8); end if;
        next_w(0) := 0 - w(255); next_w(1 to 255) := w(0 to 254);
        if load then next_w(0) := 0 - in2_i; end if;
        for i in bytes'range loop
          if compute and b(i) then next_w(i) := next_w(i) + in1_i; end if;
        end loop;
        w <= next_w;
      end if;
      if start_i or clear_i or not rst_ni then at <= (others => '0'); end if;
    end if;
  end process;
end;
"""


def test_a_core_in_the_shell_keeps_its_models_cycles_and_is_checked(project):
    project.command("new", "rtl", "new")
    (project.folder / "new/core/core.vhd").write_text(CORE)
    (project.folder / "new/core/manifest.yaml").write_text("top: core\nfiles: core.vhd\n")
    at, rtl = (
        project.pqvp("run", "new/core/platform.yaml", "--fidelity", each).result
        for each in ("at", "rtl")
    )
    assert (rtl["verified"], rtl["time_ns"]) == (True, at["time_ns"])
    project.edit("new/core/core.vhd", "0 - w(255)", "0 + w(255)")
    departure = project.pqvp("run", "new/core/platform.yaml", exit_status=1).result["devices"][
        "acc"
    ]["departure"]
    assert (departure["what"], departure["cycle"]) == ("data", 512)
