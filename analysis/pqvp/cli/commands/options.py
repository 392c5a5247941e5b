"""The options that several commands share, and what they lead to."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO

from pqvp.base import outputs
from pqvp.base.catalogue import FIDELITIES
from pqvp.base.errors import InputError, Place
from pqvp.inputs.config import Config, resolve
from pqvp.inputs.overrides import Override, apply_overrides, parse_override
from pqvp.inputs.platforms import load_platform, named_model
from pqvp.running import files_read, simulator
from pqvp.running.result import Result
from pqvp.running.simulator_files import trace_files

_ENERGY = Override("simulation.energy", "true", Place("--energy"))


def path_argument(text: str) -> Path:
    """An empty name, as from an unset shell variable, would otherwise mean the current folder."""
    if not text:
        raise ArgumentTypeError("the name is empty")
    return Path(text)


def add_platform(parser: ArgumentParser) -> None:
    parser.add_argument("platform", metavar="PLATFORM", help="a preset's name or a YAML file")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a parameter, as in ram.latency=20; may be repeated",
    )


def add_fidelity(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fidelity",
        type=str.lower,
        choices=FIDELITIES,
        help="for every device that does not set its own (default: at, or rtl with core_rtl)",
    )


def add_run_options(parser: ArgumentParser) -> None:
    add_platform(parser)
    add = parser.add_argument
    work = parser.add_mutually_exclusive_group()
    work.add_argument("--workload", metavar="NAME", help="run this workload")
    work.add_argument(
        "--elf", type=path_argument, metavar="FILE", help="run this program on the CPU"
    )
    add("--strict", action="store_true", help="end the run if firmware misuses a device")
    add("--seed", metavar="N", help="seed of operands and background traffic")
    add("--max-time", metavar="TIME", help="stop at this simulated time, as in 10ms")
    add("--max-wall-time", metavar="TIME", help="stop after this much real time, as in 60s")
    add("--json", type=path_argument, metavar="FILE", help="write the result here (- for stdout)")


def add_energy(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--energy", action="store_true", help="also estimate energy, from a cell library"
    )


def add_trace(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--trace", type=path_argument, metavar="DIR", help="write a timeline and RTL waves here")
    add("--trace-window", metavar="FROM..TO", help="trace only this time, as in 10us..2ms")


def _trace_window(arguments: Namespace) -> list[Override]:
    """Either end may be left out."""
    if arguments.trace_window is None:
        return []
    place = Place(f"--trace-window {arguments.trace_window}")
    start, dots, end = (part.strip() for part in arguments.trace_window.partition(".."))
    if not dots or not (start or end):
        raise InputError("is not a time range; write 10us..2ms, 10us.. or ..2ms", place)
    if not arguments.trace:
        raise InputError("needs a trace; add --trace DIR", place)
    ends = {"simulation.trace_from": start, "simulation.trace_to": end}
    return [Override(key, text, place) for key, text in ends.items() if text]


def configure(arguments: Namespace) -> Config:
    def shorthand(option: str, key: str, text: str | None) -> list[Override]:
        return [] if text is None else [Override(key, text, Place(f"{option} {text}"))]

    elf = arguments.elf and Place(f"--elf {arguments.elf}")
    overrides = [
        *([Override("workload.name", "firmware", elf)] if elf else []),
        *([Override("workload.elf", str(arguments.elf.absolute()), elf)] if elf else []),
        *shorthand("--workload", "workload.name", arguments.workload),
        *map(parse_override, arguments.set),
        *shorthand("--seed", "simulation.seed", arguments.seed),
        *shorthand("--max-time", "simulation.max_time", arguments.max_time),
        *shorthand("--max-wall-time", "simulation.max_wall_time", arguments.max_wall_time),
        *_trace_window(arguments),
        *([_ENERGY] if getattr(arguments, "energy", False) else []),
    ]
    catalogue = simulator.describe()
    platform = apply_overrides(load_platform(arguments.platform, catalogue), overrides)
    workload = named_model(platform.sections["workload"], "name", catalogue.workloads)
    for option in ("strict", "gdb", "profile"):
        if getattr(arguments, option, None) and workload and "gdb" not in workload.parameters:
            problem = f"needs firmware, and {workload.name} runs none; add --elf FILE"
            raise InputError(problem, Place(f"--{option}"))
    for_firmware = [
        *([Override("workload.strict", "true", Place("--strict"))] if arguments.strict else []),
        *shorthand("--gdb", "workload.gdb", getattr(arguments, "gdb", None)),
    ]
    return resolve(apply_overrides(platform, for_firmware))


def firmware_output(arguments: Namespace) -> IO[bytes] | None:
    """It must not get into a result that goes to stdout."""
    return sys.stderr.buffer if outputs.is_stdout(arguments.json) else None


def prepare_out(
    folder: Path | None, files_in: Callable[[Path], list[Path]]
) -> list[tuple[Path, Place]]:
    """Makes the folder of --out, and gives the files that may be written there."""
    if folder is None:
        return []
    # Plots go to files, and matplotlib refuses to load if this names a backend that it lacks.
    os.environ.pop("MPLBACKEND", None)
    place = Place(f"--out {folder}")
    outputs.prepare_folder(folder, place)
    return [(file, place) for file in files_in(folder)]


def prepare_outputs(
    arguments: Namespace, config: Config, others: Iterable[tuple[Path, Place]] = ()
) -> list[tuple[Path, Place]]:
    """Gives every file that may be written."""
    files = [*others, *config.outputs.items()]
    if arguments.trace:
        outputs.prepare_folder(arguments.trace, Place(f"--trace {arguments.trace}"))
        files += trace_files(arguments.trace, [*config.accelerators, *config.blocks])
    if arguments.json:
        files.append((arguments.json, Place(f"--json {arguments.json}")))
    # Finding the inputs may start Verilator, and a file that does not exist is none of them.
    exists = any(os.path.lexists(path) for path, _ in files)
    outputs.check_files(files, files_read.of_run(config) if exists else ())
    return files


def check_against_results(
    files: Sequence[tuple[Path, Place]], config: Config, results: Iterable[Result]
) -> None:
    """Only a run shows every file that its design reads."""
    if files:
        read = {path for result in results for path in files_read.of_result(config, result)}
        outputs.check_files(files, read)
