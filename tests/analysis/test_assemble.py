"""`pqvp assemble`, and a user's own program on the coprocessor."""

_COPY = """
.data from, WORDS
.data to, WORDS
.export from, to
copy to, from, WORDS
halt
"""

_FIRMWARE = r"""
#include <stdio.h>
#include "mine.h"
#include "pqvp.h"
#include "pqvp_coprocessor.h"
#define ALL(array) (pqvp_buffer){pqvp_bus_address(array), sizeof array}
int main(void) {
  static char in[16] = "sixteen letters", out[16];
  const pqvp_job jobs[] = {pqvp_coprocessor_program_job(ALL(mine)),
                           pqvp_coprocessor_write_job(MINE_FROM, ALL(in)),
                           pqvp_coprocessor_run_job(),
                           pqvp_coprocessor_read_job(MINE_TO, ALL(out))};
  pqvp_accelerator device;
  const pqvp_io io = pqvp_polled_io(PQVP_ACC_BASE);
  pqvp_open(&device, &io);
  for (int i = 0; i < 4; ++i) if (pqvp_run(&device, &jobs[i]) != PQVP_OK) return 1;
  puts(out);
}
"""


def test_firmware_runs_a_program_that_a_user_assembled(pqvp, build_firmware, tmp_path):
    (tmp_path / "mine.s").write_text(_COPY)
    for out in ("mine.h", "mine.bin"):
        done = pqvp("assemble", "mine.s", "-D", "WORDS=2", "--out", out, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    assert len((tmp_path / "mine.bin").read_bytes()) == 2 * 8
    elf = build_firmware(_FIRMWARE, flags=[f"-I{tmp_path}"])
    assert pqvp("run", "copma-coprocessor", "--elf", elf).stdout == "sixteen letters\n"


def test_a_mistake_names_its_line_and_leaves_the_output_alone(pqvp, tmp_path):
    (tmp_path / "mine.s").write_text(_COPY)
    (tmp_path / "mine.h").write_text("earlier")
    done = pqvp("assemble", "mine.s", "--out", "mine.h", cwd=tmp_path)
    assert done.returncode == 2
    assert "mine.s:2:" in done.stderr
    assert "WORDS" in done.stderr
    assert (tmp_path / "mine.h").read_text() == "earlier"
    for out in ("mine.s", "mine.c"):
        done = pqvp("assemble", "mine.s", "-D", "WORDS=2", "--out", out, cwd=tmp_path)
        assert (done.returncode, f"--out {out}" in done.stderr) == (2, True)


def test_only_an_untouched_output_is_replaced(pqvp, tmp_path):
    (tmp_path / "mine.s").write_text(_COPY)
    (tmp_path / "mine.bin").write_text("precious")
    for words in (2, 3):
        done = pqvp("assemble", "mine.s", "-D", f"WORDS={words}", "--out", "mine.bin", cwd=tmp_path)
        assert (done.returncode, "kept as" in done.stderr) == (0, words == 2)
    assert [file.read_text() for file in tmp_path.glob("*.edited-*")] == ["precious"]
