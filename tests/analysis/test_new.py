"""`pqvp new`. The tests of the tutorials run what it makes."""

import os

import pytest


def test_the_example_has_a_short_manifest_and_a_command_to_paste(pqvp, tmp_path):
    done = pqvp("new", "rtl", "new/my block", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "pqvp run 'new/my block/platform.yaml'" in done.stdout
    assert len((tmp_path / "new/my block/manifest.yaml").read_text().splitlines()) < 30


@pytest.mark.parametrize("taken", ["script.yaml", "core/manifest.yaml", "core"])
def test_nothing_is_written_if_a_file_is_in_the_way(refusal, platform, tmp_path, taken):
    mine = platform("mine", f"block/{taken}")
    assert f"already holds {taken}," in refusal("new", "rtl", "block")
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [mine]
    assert mine.read_text() == "mine"


def test_a_firmware_project_overwrites_nothing_either(refusal, platform, tmp_path):
    mine = platform("mine", "firmware/src/hello.c")
    assert "already holds src/hello.c," in refusal("new", "firmware", "firmware")
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [mine]


def test_doctor_offers_the_firmware_tools_but_does_not_require_them(pqvp, tmp_path):
    packages = ("gcc-riscv64-unknown-elf", "picolibc-riscv64-unknown-elf", "gdb-multiarch")
    for name in ("riscv64-unknown-elf-gcc", "gdb-multiarch"):
        (tmp_path / name).write_text("#!/bin/sh\nexit 1\n")
        (tmp_path / name).chmod(0o755)
    done = pqvp("doctor", env={"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"})
    assert done.returncode == 0
    assert [package for package in packages if f"apt install {package}" not in done.stdout] == []
    assert "riscv64-unknown-elf\n" not in pqvp("doctor").stdout
