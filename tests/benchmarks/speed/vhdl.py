"""A cycle of a VHDL block under pqvp, and under GHDL with a test bench that only clocks it.

These are times by the clock, since pqvp and GHDL are two processes that wait for each other.
"""

import subprocess
import tempfile
import time
from pathlib import Path

from tests.benchmarks.speed.commands import PQVP, best_of_rounds

# Lanes, and cycles to run.
SIZES = {"small": (0, 200_000), "large": (1, 30_000)}

FILES = {
    "block.vhd": """library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity lanes is generic (Count : natural := 1);
  port (clk, rst, psel, penable, pwrite : in std_logic; paddr, pwdata : in unsigned(31 downto 0);
        prdata : out unsigned(31 downto 0)); end;
architecture own of lanes is
  type words is array (0 to Count) of unsigned(12 downto 0);
  signal sums : words;
begin
  prdata <= resize(sums(Count), 32) when psel else (others => '0');
  process (clk) begin
    if rising_edge(clk) then
      sums(0) <= sums(0) + 1;
      for i in 1 to Count loop
        sums(i) <= sums(i) + resize(sums(i - 1) * sums(0)(3 downto 0), 13);
      end loop;
      if rst then sums <= (others => (others => '0')); end if;
    end if;
  end process;
end;
""",
    "bench.vhd": """library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity bench is generic (Count, Cycles : natural); end;
architecture own of bench is
  signal clk, rst : std_logic := '1';
begin
  dut : entity work.lanes generic map (Count)
    port map (clk, rst, '0', '0', '0', x"00000000", x"00000000", open);
  rst <= '0' after 15 ns;
  process begin
    for i in 1 to 2 * Cycles loop clk <= not clk; wait for 5 ns; end loop;
    wait;
  end process;
end;
""",
    "manifest.yaml": """{top: lanes, files: block.vhd, clock: clk, reset: {port: rst, active: high},
slave: {protocol: apb}}""",
    "platform.yaml": """{clocks: {sys: 100 MHz}, workload: {name: registers, script: script.yaml},
devices: {dut: {type: rtl, manifest: manifest.yaml}}}""",
}


def _seconds(command, folder):
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began


def _under_pqvp(folder, lanes, cycles):
    (folder / "script.yaml").write_text(f"steps: [wait: {10 * cycles} ns, read: {{offset: 0}}]")
    setting = f"dut.parameters.Count={lanes}"
    return _seconds([*PQVP, "run", "platform.yaml", "--set", setting], folder)


def _alone(folder, lanes, cycles):
    generics = (f"-gCount={lanes}", f"-gCycles={cycles}")
    return _seconds(["ghdl", "-r", "--std=08", "bench", *generics], folder)


def measure():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, text in FILES.items():
            (folder / name).write_text(text)
        _seconds(["ghdl", "-a", "--std=08", "block.vhd", "bench.vhd"], folder)
        runs = {
            (size, way, count): (run, lanes, count)
            for size, (lanes, cycles) in SIZES.items()
            for way, run in (("pqvp", _under_pqvp), ("ghdl", _alone))
            for count in (cycles, 20)
        }
        best = best_of_rounds(
            lambda: {key: run(folder, *shape) for key, (run, *shape) in runs.items()}
        )
    return {
        f"{size}/{way}": (best[size, way, count] - best[size, way, 20]) / (count - 20)
        for size, way, count in best
        if count != 20
    }
