"""Sweeps through a real Dask scheduler and workers, all on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

import pytest

import pqvp as api
from pqvp.running import simulator
from pqvp.running.identity import Fingerprints
from pqvp.running.tasks import Task
from pqvp.sweeps import cluster
from pqvp.sweeps.parcel import Shipment, run_parcel

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
OPERANDS = json.dumps([{"small": [1] * 256, "large": [2] * 256}])


@contextmanager
def dask(*arguments, cwd, env=None):
    with subprocess.Popen(
        [sys.executable, "-m", "dask", *arguments, *LOOPBACK],
        cwd=cwd,
        env=os.environ | {"DASK_TEMPORARY_DIRECTORY": cwd} | (env or {}),
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scheduler")
    with dask("scheduler", "--port", "0", "--scheduler-file", "at.json", cwd=folder) as process:
        address = None
        while address is None:
            assert process.poll() is None
            time.sleep(0.1)
            with suppress(OSError, ValueError):
                address = json.loads((folder / "at.json").read_text())["address"]
        yield address


@pytest.fixture
def worker(scheduler, tmp_path_factory):
    with ExitStack() as stack:

        def start(env):
            folder = tmp_path_factory.mktemp("worker")
            arguments = ("worker", scheduler, "--nthreads", "1", "--no-nanny")
            env = env | {"PQVP_CACHE": folder / "cache"}
            return stack.enter_context(dask(*arguments, cwd=folder, env=env))

        yield start


def test_the_table_is_the_same_although_a_worker_is_killed(
    pqvp, platform, scheduler, worker, sabotaged_simulator, tmp_path
):
    # The simulator is a worker's child. One waits for the other's death, so both must take points.
    env = sabotaged_simulator(
        'if [ "$ROLE" = victim ]; then touch "$DIED"; kill -9 $PPID; exit; fi; '
        'while [ "$ROLE" ] && [ ! -e "$DIED" ]; do sleep 0.1; done; real "$@"'
    ) | {"DIED": tmp_path / "died"}
    victim = worker(env | {"ROLE": "victim"})
    worker(env | {"ROLE": "survivor"})
    platform(OPERANDS, "in.json")
    platform(
        "platform: copma\nset: {workload.input: in.json}\nobjectives: {time_ns: min}\n"
        "axes: {acc.v: [16, 48, 64], ram.latency: {from: 1, to: 35}}\n",
        "study.yaml",
    )
    for out, where in (("far", ("--scheduler", scheduler)), ("near", ())):
        done = pqvp("sweep", "study.yaml", "--out", out, *where, cwd=tmp_path, env=env)
        assert done.returncode == 0, done.stderr
        assert "70 ok, 35 impossible" in done.stdout
    assert victim.wait() == -signal.SIGKILL
    far, near = (tmp_path / out / "results.csv" for out in ("far", "near"))
    assert far.read_bytes() == near.read_bytes()


def test_a_worker_with_another_simulator_is_refused(
    refusal, platform, scheduler, worker, sabotaged_simulator, tmp_path
):
    worker(sabotaged_simulator('real "$@"'))
    platform("platform: copma\n", "study.yaml")
    message = refusal("sweep", "study.yaml", "--out", "out", "--scheduler", scheduler)
    assert f"the worker on {socket.gethostname()} has another simulator" in message
    assert not list((tmp_path / "out/points").iterdir())


def test_a_sweep_with_no_worker_says_so_and_waits(platform, scheduler, worker, tmp_path):
    platform("platform: copma\n", "study.yaml")
    command = ("-m", "pqvp", "sweep", "study.yaml", "--out", "out", "--scheduler", scheduler)
    with subprocess.Popen(
        [sys.executable, *command], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as process:
        deadline = threading.Timer(120, process.kill)
        deadline.start()
        notice = next((line for line in process.stderr if "no worker" in line), "")
        worker({})
        rest = process.stderr.read()
        deadline.cancel()
    assert f"dask worker {scheduler}" in notice
    assert (process.returncode, "no worker" in rest) == (0, False)


def test_an_address_without_a_scheduler_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(api.InputError, match="no Dask scheduler answers"):
            api.sweep({"platform": "copma"}, tmp_path / "out", scheduler=address)
    assert not (tmp_path / "out").exists()


def run_with_the_files_gone(platform_file, folder):
    """Gives the result of a plain run, and that of a parcel whose sender's folder is removed."""
    config = simulator.configure(str(platform_file))
    near = simulator.simulate(config).data
    inputs = [path.absolute() for path in config.inputs]
    parcel = Shipment(Task("point", config, inputs, 600), Fingerprints().simulator).pack()
    shutil.rmtree(folder)
    return near | {"host": None}, run_parcel(parcel).result | {"host": None}


def test_operands_travel_with_their_point(platform, tmp_path, monkeypatch):
    monkeypatch.setenv("PQVP_CACHE", str(tmp_path / "cache"))
    platform(OPERANDS, "client/in.json")
    file = platform("extends: copma\nworkload: {input: ../in.json}\n", "client/a/soc.yaml")
    near, far = run_with_the_files_gone(file, tmp_path / "client")
    assert far == near
    assert far["verified"]


def test_a_program_travels_with_its_point(platform, build_firmware, tmp_path, monkeypatch):
    monkeypatch.setenv("PQVP_CACHE", str(tmp_path / "cache"))
    source = "_start: li a0, 0x100000; li a1, 0x5555; sw a1, 0(a0); 1: j 1b"
    platform(build_firmware(f".globl _start\n{source}", bare=True).read_bytes(), "client/a.elf")
    file = platform("extends: copma\nworkload: {name: firmware, elf: a.elf}\n", "client/soc.yaml")
    near, far = run_with_the_files_gone(file, tmp_path / "client")
    assert far == near
    assert far["firmware"]["exit_code"] == 0


@pytest.mark.full
def test_a_users_rtl_travels_with_its_point(pqvp, tmp_path, monkeypatch):
    monkeypatch.setenv("PQVP_CACHE", str(tmp_path / "cache"))
    assert pqvp("new", "rtl", tmp_path / "client").returncode == 0
    near, far = run_with_the_files_gone(tmp_path / "client/platform.yaml", tmp_path / "client")
    assert far == near
    assert far["verified"]
