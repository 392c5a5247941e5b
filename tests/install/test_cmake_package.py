"""What `cmake --install` gives, used as docs/study/library.md says."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest


def run(*command, **env):
    return subprocess.run(
        command, env=os.environ | env, capture_output=True, text=True, check=False
    )


def test_the_example_runs_at_each_fidelity_with_the_package_s_rtl(
    follow_tutorial, prefix, tmp_path
):
    own = shutil.copytree(prefix, tmp_path / "own prefix")
    program = (
        follow_tutorial("study/library.md", {"PQVP_PREFIX": own}) / "my_platform/build/my_platform"
    )
    assert run(program, "at").stdout == run(program, "rtl").stdout

    moved = (own / "share/pqvp/rtl").rename(tmp_path / "moved rtl")
    done = run(program, "rtl")
    assert done.returncode == 2
    assert f"RTL is not in {own}/share/pqvp/rtl" in done.stderr
    assert run(program, "rtl", PQVP_RTL_DIR=str(moved)).returncode == 0


def test_a_core_of_ones_own_runs_in_the_example_platform(prefix, tmp_path):
    source = Path(__file__).parent / "own_core"
    for step in (["-S", source, "-B", ".", f"-DCMAKE_PREFIX_PATH={prefix}"], ["--build", "."]):
        subprocess.run(["cmake", *step], cwd=tmp_path, check=True)
    program = tmp_path / "schoolbook"
    assert "right: 1536 core cycles" in run(program, "lt", "64").stdout
    assert "right: 768 core cycles" in run(program, "at", "256").stdout
    done = run(program, "rtl", "64")
    assert done.returncode == 2
    assert "this core has no RTL" in done.stderr


def test_no_installed_file_names_the_checkout(prefix, checkout):
    files = [file for file in prefix.rglob("*") if file.is_file()]
    assert prefix / "bin/pqvp-sim" in files
    assert [file for file in files if f"{checkout}/".encode() in file.read_bytes()] == []
    assert [path for path in prefix.rglob("*") if path.is_symlink()] == []


def test_the_installed_simulator_takes_the_rtl_beside_it(pqvp, prefix, tmp_path):
    own = shutil.copytree(prefix, tmp_path / "own prefix")
    env = {"PQVP_SIM": own / "bin/pqvp-sim"}
    assert pqvp("run", "xnet", "--fidelity", "rtl", env=env).returncode == 0

    shutil.rmtree(own / "share/pqvp/rtl")
    done = pqvp("run", "xnet", "--fidelity", "rtl", env=env)
    assert done.returncode == 2
    assert f"RTL is not in {own}/share/pqvp/rtl" in done.stderr


@pytest.mark.parametrize(("version", "accepted"), [("", True), ("0.0", False), ("99", False)])
def test_find_package_checks_the_version_and_may_be_repeated(prefix, tmp_path, version, accepted):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(user CXX)\n"
        + f"find_package(pqvp {version} REQUIRED)\n" * 2
    )
    done = run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert (done.returncode == 0) == accepted, done.stderr
    assert ("requested version" in " ".join(done.stderr.split())) != accepted
