"""The project of `pqvp new firmware`, as docs/tutorial-firmware.md uses it and beyond."""

import hashlib
import socket
import subprocess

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


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_the_tutorial_works_word_for_word(follow_tutorial):
    follow_tutorial("tutorial-firmware.md", {"PORT": free_port()})


def test_a_program_can_have_files_hashes_and_a_memory_of_its_own(pqvp, on_pqvp, tmp_path):
    project = tmp_path / "my project [2]"
    assert pqvp("new", "firmware", project).returncode == 0
    (project / "own.c").write_text(HASH_A_FILE)
    (project / "in.txt").write_text("from the host")
    with (project / "CMakeLists.txt").open("a") as file:
        file.write("pqvp_add_program(own own.c SEMIHOSTING SCHEMES\n")
        file.write("                 STACK 8K RAM 128K RAM_BASE 0x20000000)\n")
    for step in (["-B", "build", "-DCMAKE_BUILD_TYPE=Debug"], ["--build", "build", "-t", "own"]):
        subprocess.run(["cmake", *step], cwd=project, check=True)

    settings = ("ram.base=0x20000000", "ram.size=128KiB", f"workload.folder={project}")
    run = on_pqvp(project / "build/own.elf", *(f"--set={setting}" for setting in settings))
    digest = hashlib.shake_128(b"from the host").hexdigest(8)
    assert (run.status, run.output) == (0, f"{digest} 0x2001d000 0x2001f000\n"), run.diagnostics
