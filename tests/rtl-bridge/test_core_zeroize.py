"""What a zeroize leaves in the Scloud+ and NTT cores' RTL, whose registers are named `*_q`."""

import re
import subprocess
from pathlib import Path

import pytest

RTL = Path(__file__).parents[2] / "rtl-bridge/rtl"
PACKAGES = ("shell/pqvp_core_pkg.sv", "keccak/pqvp_keccak_pkg.sv")

# Runs each job on random data, then a zeroize. After both it prints NAME=HASH for what is not zero.
BENCH = r"""
#include <cstdio>
#include <random>
#include <string_view>

#include "Vcore.h"
#include "verilated_syms.h"

int main() {
  VerilatedContext context;
  context.randReset(2);
  Vcore core(&context);
  std::mt19937_64 random(1);
  const auto tick = [&] {
    core.in0_i = random(), core.in1_i = random(), core.in2_i = random();
    core.clk_i = 0, core.eval();
    core.clk_i = 1, core.eval();
  };
  const auto run = [&] {
    core.start_i = 1, core.advance_i = 0, tick();
    core.start_i = 0, core.advance_i = 1;
    for (bool last = false; !last; tick()) last = core.step_o & 0x10;
    core.advance_i = 0;
    for (const auto& [path, scope] : *context.scopeNameMap()) {
      if (scope->varsp() == nullptr) continue;
      for (const auto& [name, variable] : *scope->varsp()) {
        const std::string_view bytes(static_cast<char*>(variable.datap()), variable.totalSize());
        if (bytes.find_first_not_of('\0') == bytes.npos) continue;
        std::printf(" %s=%zx", name, std::hash<std::string_view>{}(bytes));
      }
    }
    std::puts("");
  };
  core.clear_i = core.start_i = core.advance_i = 0;
  core.rst_ni = 1, tick(), core.rst_ni = 0, tick(), core.rst_ni = 1;
  auto& word = core.job_i;
  while (std::scanf("%x %x %x %x", &word[3], &word[2], &word[1], &word[0]) == 4) {
    word[4] = 0, run();
    word[4] = 1, run();
  }
}
"""


def job(command, first, second, third, result):
    lengths = first | second << 24 | third << 48 | result << 72
    return " ".join(re.findall(".{8}", f"{command:08x}{lengths:024x}")) + "\n"


def states(folder, design, parameter, packages, jobs):
    """After each job and after each zeroize. The jobs run twice, with other data."""
    (folder / "bench.cpp").write_text(BENCH)
    (folder / "show.vlt").write_text('`verilator_config\npublic_flat_rd -module "*" -var "*_q"\n')
    top = f"pqvp_{design}_core"
    files = (RTL / name for name in (*PACKAGES, *packages, f"{design}/{top}.sv"))
    sources = ("-y", RTL / design, "-y", RTL / "keccak", *files)
    options = f"--cc --exe --build -Wno-fatal --prefix Vcore --top {top} -G{parameter}"
    quick = ("-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0")
    command = ("verilator", *options.split(), *quick, "show.vlt", *sources, "bench.cpp")
    subprocess.run(command, cwd=folder, check=True)
    bench = folder / "obj_dir/Vcore"
    lines = subprocess.check_output(bench, input="".join(jobs * 2), text=True).splitlines()
    after_job, after_zeroize = lines[::2], lines[1::2]
    assert after_job[: len(jobs)] != after_job[len(jobs) :]
    assert after_zeroize[: len(jobs)] == after_zeroize[len(jobs) :]
    return after_job, after_zeroize


def names(lines):
    return set(re.findall(r"(\w+)=", " ".join(lines)))


@pytest.mark.full
def test_scloud_keeps_no_data_in_any_register_or_ram(tmp_path):
    jobs = [
        job(0x104, 0, 0, 64, 8480),
        job(0x105, 7216, 0, 16, 5472),
        job(0x206, 13008, 10832, 0, 24),
        job(0x306, 21904, 16916, 0, 32),
    ]
    packages = ("scloud/pqvp_scloud_pkg.sv", "scloud/pqvp_scloud_lattice_pkg.sv")
    after_job, after_zeroize = states(tmp_path, "scloud", "Multipliers=2", packages, jobs)
    assert names(after_job) >= {"words_q", "data_q", "state_q", "sums_q", "key_q", "message_q"}
    assert names(after_zeroize) == {"flight_q", "c2_column_q"}, "control state of the zeroize"


@pytest.mark.full
@pytest.mark.parametrize("butterflies", [1, 8])
def test_ntt_keeps_no_data_in_any_register_or_ram(tmp_path, butterflies):
    jobs = [
        job(0x10800, 64, 0, 0, 1568),
        job(0x12300, 32, 0, 0, 2592),
        job(0x12302, 2592, 100, 4627, 1),
    ]
    packages = ("ntt/pqvp_ntt_pkg.sv", "ntt/generated/pqvp_ntt_rom_pkg.sv")
    after_job, _ = states(tmp_path, "ntt", f"Butterflies={butterflies}", packages, jobs)
    assert names(after_job) >= {"words_q", "state_q", "decoded_q", "marks_q", "encoded_q"}
