"""Runs pqvp-sim, a process for each request."""

import fcntl
import functools
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from pqvp.base import locations
from pqvp.base.catalogue import Catalogue, Json, parse_catalogue
from pqvp.base.errors import ExitStatus, InputError, Place, PqvpError
from pqvp.base.processes import Lifeline
from pqvp.inputs.config import Config, resolve
from pqvp.inputs.overrides import Override, apply_overrides
from pqvp.inputs.platforms import load_platform
from pqvp.running.baseline import add_speedups
from pqvp.running.result import Result
from pqvp.running.simulator_files import SimulatorFiles

_GRACE_SECONDS = 2

_Started = Callable[[subprocess.Popen[bytes]], None]


def describe() -> Catalogue:
    """Each set of plug-ins is asked for once, however many platforms name it."""

    @functools.cache
    def with_plugins(files: tuple[str, ...]) -> Catalogue:
        _, output = call(["describe", *files], capture=True)
        try:
            description = json.loads(output)
            if error := description.get("error"):
                raise InputError(f"{error['key']} {error['message']}".strip())
            return parse_catalogue(description, with_plugins)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InputError(
                f"{locations.simulator()} is not a pqvp-sim that this pqvp can use; "
                "rebuild it, or check PQVP_SIM"
            ) from None

    return with_plugins(())


def configure(platform: str, overrides: Sequence[Override] = ()) -> Config:
    """`platform` is a preset's name or a file's path."""
    return resolve(apply_overrides(load_platform(platform, describe()), overrides))


def simulate(
    config: Config,
    *,
    trace: Path | None = None,
    log: IO[bytes] | None = None,
    output: IO[bytes] | None = None,
    started: _Started | None = None,
    console: bool = False,
) -> Result:
    """A run that fails still gives its result. Bad input, or a run that leaves none, raises.

    `log` takes the simulator's stderr, and `output` what firmware prints. `started` is given its
    process, for another thread to stop. Only with `console` can firmware read our standard input.
    """
    assert not config.at_fmax, "technology.prepare gives those clocks their frequencies"
    with (
        tempfile.TemporaryDirectory(prefix="pqvp-") as scratch,
        SimulatorFiles(config, trace, Path(scratch)) as files,
    ):
        file = Path(scratch, "result.json")
        options = ["--trace", str(files.trace.absolute())] if files.trace else []
        exit_status, _ = call(
            ["run", str(file), *options],
            files.request,
            log=log,
            stdout=output,
            started=started,
            console=console,
        )
        result = _read_result(config, file, exit_status)
        files.accept(result)
    if result.ok and "silicon" in config.data:
        from pqvp.running.energy import add_silicon

        add_silicon(config.data["silicon"], result.data)
    add_speedups(config, result, functools.partial(simulate, log=log, started=started))
    return result


def _read_result(config: Config, file: Path, exit_status: int) -> Result:
    try:
        data = json.loads(file.read_text(encoding="utf-8", errors="replace"))
    except (OSError, ValueError):
        raise PqvpError(
            f"the simulator exited with status {exit_status} and left no result"
        ) from None
    if data["status"] == "bad_input":
        raise _refusal(data, config.place_of)
    if data["status"] == "ok" and exit_status != 0:
        raise PqvpError(f"the simulator exited with status {exit_status} after its run")
    if data["status"] != "ok" and exit_status == 0:
        exit_status = ExitStatus.FAILED  # PQVP_SIM may be a wrapper that loses the status.
    data["warnings"] = [*config.warnings, *data.get("warnings", ())]
    return Result(data, exit_status)


def rtl_sources(config: Config) -> dict[str, Json]:
    """What Verilator is given for each accelerator: top, files, parameters and defines."""
    return _answer(["rtl"], config.data, config.place_of)


def address_map(config: Config) -> Json:
    """What firmware finds on the platform. It builds any RTL, as a run does."""
    return _answer(["map"], config.data, config.place_of)


def outline(request: Json, device: str) -> Json:
    """The ports of a device's top, and the inputs inside it that are left open. Raises an
    InputError for what the compiler sees wrong. `request` is a configuration's data."""
    return _answer(["outline", device], request, lambda _: None)


def _answer(arguments: list[str], request: Json, place_of: Callable[[str], Place | None]) -> Json:
    exit_status, output = call(arguments, request, capture=True)
    if exit_status != 0:
        raise PqvpError(f"the simulator exited with status {exit_status} and gave no answer")
    answer = dict(json.loads(output))
    if answer.get("status") == "bad_input":
        raise _refusal(answer, place_of)
    return answer


def _refusal(answer: Json, place_of: Callable[[str], Place | None]) -> InputError:
    key, message = answer["error"]["key"], answer["error"]["message"]
    return InputError(f"{key} {message}", place_of(key)) if key else InputError(message)


def call(
    arguments: list[str],
    request: Json | None = None,
    *,
    capture: bool = False,
    log: IO[bytes] | None = None,
    stdout: IO[bytes] | None = None,
    started: _Started | None = None,
    console: bool = False,
) -> tuple[int, bytes]:
    """Gives the exit status and, if captured, stdout. The process never outlives the call.

    It stays in our process group, so that it has the terminal, with its Ctrl-C and Ctrl-Z.
    """
    program = locations.simulator()
    with ExitStack() as stack:
        of_child = stack.enter_context(Lifeline())
        held, environment = [of_child.held], None
        if os.environ.get("PQVP_SIM"):  # If it is a wrapper, the simulator is not our child.
            of_simulator = stack.enter_context(Lifeline())
            held.append(of_simulator.held)
            environment = os.environ | {"PQVP_LIFELINE": of_simulator.address()}
        if console and sys.stdin:  # The request takes the simulator's own standard input.
            held.append(fcntl.fcntl(0, fcntl.F_DUPFD_CLOEXEC, 3))
            stack.callback(os.close, held[-1])
            arguments = [*arguments, "--input", str(held[-1])]
        try:
            process = subprocess.Popen(
                [program, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE if capture else stdout,
                stderr=log,
                pass_fds=held,
                env=environment,
            )
        except OSError as error:
            raise InputError(f"{program} cannot be started: {error.strerror}; rebuild it") from None
        with process:
            try:
                of_child.tie(process.pid)
                if started:
                    started(process)
                output, _ = process.communicate(json.dumps(request).encode() if request else None)
            except BaseException:
                stop(process)
                raise
    if process.returncode < 0:
        has_plugins = "plugins" in request if request else len(arguments) > 1
        documents = (request or {}).get("documents", {}).values()
        has_drivers = any("driver" in each for each in documents)
        suspect = "a plug-in" if has_plugins else "a block's driver" if has_drivers else ""
        raise _death(-process.returncode, suspect)
    return process.returncode, output or b""


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(_GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()


def _death(number: int, suspect: str) -> Exception:
    if number == signal.SIGPIPE:
        return BrokenPipeError()
    name = next((known.name for known in signal.Signals if known == number), f"signal {number}")
    message = f"the simulator was killed by {name} ({signal.strsignal(number)})"
    if number == signal.SIGKILL:
        message += "; the machine may have run out of memory"
    elif number in (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL):
        ours = "this is a fault in pqvp, so please report it with the command and platform"
        message += f"; unless {suspect} caused it, {ours}" if suspect else f"; {ours}"
    return PqvpError(message)
