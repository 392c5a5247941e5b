import shutil
from pathlib import Path

import dask
import distributed
import pytest

from pqvp.base import locations


@pytest.fixture
def platform(tmp_path):
    """Writes text or bytes to a file in the test's folder, and gives its path."""

    def write(content, name="soc.yaml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def refusal(pqvp, tmp_path):
    """Runs a command in the test's folder, which must refuse it. Gives the message."""

    def run(*arguments, env=None):
        done = pqvp(*arguments, cwd=tmp_path, env=env)
        assert done.returncode == 2, done.stdout + done.stderr
        assert done.stdout == ""
        assert "Traceback" not in done.stderr
        return done.stderr.splitlines()[-1]

    return run


@pytest.fixture
def sabotaged_simulator(tmp_path):
    """Gives the environment in which a line of shell runs in place of some simulations.

    `when` is a shell pattern for the configuration. All else goes to the real simulator, which
    the line can call as `real`.
    """

    def make(action, when="*"):
        script = tmp_path / "sabotaged-sim"
        script.write_text(
            "#!/bin/sh\n"
            '[ "$1" = run ] || exec "$REAL_SIM" "$@"\n'
            "config=$(cat)\n"
            'real() { printf %s "$config" | "$REAL_SIM" "$@"; }\n'
            f'case "$config" in {when}) {action};; *) real "$@";; esac\n'
        )
        script.chmod(0o755)
        return {"PQVP_SIM": script, "REAL_SIM": locations.simulator()}

    return make


@pytest.fixture
def without_verilator(tmp_path):
    """The environment of a machine that has a compiler, but no Verilator and no cached RTL."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for program in ("g++", "make"):
        (folder / program).symlink_to(shutil.which(program))
    return {"PATH": folder, "PQVP_CACHE": tmp_path / "cache", "VERILATOR_ROOT": None}


@pytest.fixture(scope="session")
def rtl_that_subtracts_c(tmp_path_factory):
    """The environment in which the LFSR unit's architecture I computes A * B - C as RTL."""
    folder = tmp_path_factory.mktemp("broken") / "rtl"
    shutil.copytree(Path(__file__).parents[2] / "rtl-bridge/rtl", folder)
    file = folder / "lfsr/pqvp_lfsr_architecture1.sv"
    source = file.read_text()
    assert source.count("= -c_i[i];") == 1
    file.write_text(source.replace("= -c_i[i];", "= c_i[i];"))
    return {"PQVP_RTL_DIR": folder}


@pytest.fixture
def dask_cluster(tmp_path):
    """Its workers are threads of this process."""
    with (
        dask.config.set(temporary_directory=str(tmp_path)),
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=100,
            processes=False,
            protocol="tcp://",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        ) as started,
    ):
        yield started.scheduler_address
