"""The project of `pqvp new firmware`, as docs/firmware/first-driver.md uses it and beyond."""

import hashlib
import socket
import subprocess

import pytest

WHOLE_ISA = "-DPQVP_ISA=rv32imac_zba_zbb_zbs_zbkb"
CLANG = ["-DCMAKE_C_COMPILER=clang-19", WHOLE_ISA]

HASH_A_FILE = r"""
#include <stdio.h>
#include "models/crypto/hash/sha3.h"
#include "pqvp.h"
#include "pqvp_saber_programs.h"

int main(void) {
  uint8_t bytes[100];
  FILE* file = fopen("in.txt", "r");
  if (!file || pqvp_saber_program("saber", PQVP_SABER_ENCAPS_PROGRAM)->bytes == 0) return 2;
  pqvp_hash(PQVP_SHAKE128, bytes, 8, bytes, fread(bytes, 1, sizeof bytes, file));
  for (int i = 0; i < 8; ++i) printf("%02x", bytes[i]);
  extern char __stack[], __heap_end[];
  printf(" %p %p\n", __heap_end, __stack);
  return 0;
}
"""

ROTATE_AND_COUNT = r"""
#include <stdatomic.h>
#include <stdio.h>

static _Thread_local volatile unsigned word = 0x80000001;
static atomic_uint total = 5;

int main(void) {
  const unsigned value = word;
  atomic_fetch_add(&total, __builtin_popcount(value));
  printf("%x %u\n", value << 4 | value >> 28, atomic_load(&total));
  return 0;
}
"""


def cmake(project, *arguments):
    subprocess.run(["cmake", *arguments], cwd=project, check=True)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_the_tutorial_works_word_for_word(follow_tutorial):
    follow_tutorial("firmware/first-driver.md", {"PORT": free_port()})


@pytest.mark.parametrize("options", [[], CLANG], ids=["gcc", "clang"])
def test_a_program_can_have_files_hashes_and_a_memory_of_its_own(pqvp, on_pqvp, tmp_path, options):
    project = tmp_path / "my project [2]"
    assert pqvp("new", "firmware", project).returncode == 0
    (project / "own.c").write_text(HASH_A_FILE)
    (project / "in.txt").write_text("from the host")
    with (project / "CMakeLists.txt").open("a") as file:
        file.write("pqvp_add_program(own own.c SEMIHOSTING SCHEMES\n")
        file.write("                 STACK 8K RAM 128K RAM_BASE 0x20000000)\n")
    cmake(project, "-B", "build", "-DCMAKE_BUILD_TYPE=Debug", *options)
    cmake(project, "--build", "build", "-t", "own")

    settings = ("ram.base=0x20000000", "ram.size=128KiB", f"workload.folder={project}")
    run = on_pqvp(project / "build/own.elf", *(f"--set={setting}" for setting in settings))
    digest = hashlib.shake_128(b"from the host").hexdigest(8)
    assert (run.status, run.output) == (0, f"{digest} 0x2001d000 0x2001f000\n"), run.diagnostics
    assert (b"LLD" in (project / "build/own.elf").read_bytes()) == (options == CLANG)


def test_a_project_can_change_its_isa(pqvp, on_pqvp, tmp_path):
    assert pqvp("new", "firmware", tmp_path).returncode == 0
    (tmp_path / "own.c").write_text(ROTATE_AND_COUNT)
    with (tmp_path / "CMakeLists.txt").open("a") as file:
        file.write("pqvp_add_program(own own.c)\n")
    cmake(tmp_path, "-B", "build")
    cmake(tmp_path, "-B", "build", WHOLE_ISA)
    cmake(tmp_path, "--build", "build", "-t", "own")

    elf = tmp_path / "build/own.elf"
    listing = subprocess.check_output(["riscv64-unknown-elf-objdump", "-d", elf], text=True)
    assert "\tamoadd.w" in listing
    assert "\tcpop\t" in listing
    run = on_pqvp(elf)
    assert (run.status, run.output) == (0, "18 7\n"), run.diagnostics

    refused = subprocess.run(
        ["cmake", "build", "-DPQVP_ISA=rv64gc"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "PQVP_ISA is rv64gc, but must be rv32i" in refused.stderr
