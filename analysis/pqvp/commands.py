"""What each command does with its arguments. Each imports only what it needs, to start quickly."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from typing import IO

from pqvp import outputs, simulator
from pqvp.config import Config, resolve, with_fidelity
from pqvp.errors import ExitStatus, InputError, Place
from pqvp.overrides import Override, apply_overrides, parse_override
from pqvp.platforms import load_platform, named_model
from pqvp.result import runs_own_program
from pqvp.views import terminal


def _list(arguments: Namespace) -> int:
    from pqvp.views import listing

    catalogue = simulator.describe()
    if arguments.name is None:
        listing.print_overview(catalogue)
    else:
        listing.print_entry(arguments.name, catalogue)
    return ExitStatus.OK


def _run(arguments: Namespace) -> int:
    from pqvp.views.profile import print_profile
    from pqvp.views.summary import print_summary

    config = _configure(arguments)
    if arguments.fidelity:
        config = with_fidelity(config, arguments.fidelity)
    _prepare_outputs(arguments, config)
    result = simulator.simulate(config, trace=arguments.trace, output=_firmware_output(arguments))
    if arguments.json:
        outputs.write_json(arguments.json, result.data)
    stdout_is_taken = outputs.is_stdout(arguments.json) or runs_own_program(config.data)
    with redirect_stdout(sys.stderr) if stdout_is_taken else nullcontext():
        if not outputs.is_stdout(arguments.json):
            print_summary(config, result)
        if arguments.profile and "firmware" in result.data:
            print_profile(result.data["firmware"])
    terminal.warn(result.warnings)
    if arguments.trace and not any(d.get("fidelity") == "rtl" for d in result.devices.values()):
        terminal.warn(["--trace wrote no waves, since nothing ran as RTL; add --fidelity rtl"])
    terminal.warn(
        f"{name} ran as its model, so its core_rtl was not used; add --fidelity rtl"
        for name, device in result.devices.items()
        if config.data["devices"][name].get("core_rtl") and device["fidelity"] != "rtl"
    )
    if not result.ok:
        terminal.tell(f"pqvp: {result.status}: {result.message}")
    return result.exit_status


def _compare(arguments: Namespace) -> int:
    from pqvp.comparison import compare, comparison_json
    from pqvp.comparison_files import comparison_files, write_comparison
    from pqvp.views.comparison import print_comparison

    config = _configure(arguments)
    files = _prepare_out(arguments.out, comparison_files)
    _prepare_outputs(arguments, config, files)
    comparison = compare(
        config,
        arguments.fidelity,
        trace=arguments.trace,
        output=_firmware_output(arguments),
        starting=lambda fidelity: terminal.tell(f"Running {config.name} at {fidelity.upper()}"),
    )
    if arguments.json:
        outputs.write_json(arguments.json, comparison_json(comparison))
    written = write_comparison(comparison, arguments.out) if arguments.out else []
    if not outputs.is_stdout(arguments.json):
        print_comparison(comparison)
    terminal.warn(comparison.warnings)
    if written:
        terminal.tell(f"Wrote {len(written)} files to {arguments.out}")
    for run in comparison.runs:
        if not run.ok:
            terminal.tell(f"pqvp: {run.label} {run.outcome}: {run.message}")
    return comparison.exit_status


def _reproduce(arguments: Namespace) -> int:
    from pqvp import batch, published
    from pqvp.reproduction import collect, plan
    from pqvp.reproduction_files import reproduction_files, write_reproduction
    from pqvp.views.progress import batch_progress
    from pqvp.views.reproduction import print_reproduction, tell_failures

    designs = published.designs() if arguments.design is None else [arguments.design]
    papers = [published.load_paper(design) for design in designs]
    tasks = plan(papers, full=arguments.full)
    outputs.check_files(_prepare_out(arguments.out, reproduction_files), inputs=())
    with batch_progress(tasks) as ended:
        runs = batch.run_all(tasks, ended)
    reproduction = collect(papers, tasks, runs, full=arguments.full)
    written = write_reproduction(reproduction, arguments.out) if arguments.out else []
    print_reproduction(reproduction)
    terminal.warn(reproduction.warnings)
    if written:
        terminal.tell(f"Wrote {len(written)} files to {arguments.out}")
    tell_failures(reproduction.failures)
    return reproduction.verdict[1]


def _new(arguments: Namespace) -> int:
    import shlex

    from pqvp.scaffold import make_project

    written = make_project(arguments.kind, arguments.folder)
    wrote = f"Wrote {len(written)} files to {arguments.folder}. See README.md"
    if arguments.kind == "firmware":
        terminal.say_verbatim(f"{wrote} for how to build and run them.")
        return ExitStatus.OK
    terminal.say_verbatim(f"{wrote}, or try:")
    terminal.say_verbatim(f"  pqvp run {shlex.quote(str(arguments.folder / 'platform.yaml'))}")
    return ExitStatus.OK


def _doctor(_: Namespace) -> int:
    from pqvp.doctor import run_checks
    from pqvp.views.checks import print_checks

    checks = run_checks()
    print_checks(checks)
    return ExitStatus.FAILED if any(check.remedy for check in checks) else ExitStatus.OK


def _configure(arguments: Namespace) -> Config:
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
    ]
    catalogue = simulator.describe()
    platform = apply_overrides(load_platform(arguments.platform, catalogue), overrides, catalogue)
    workload = named_model(platform.sections["workload"], "name", catalogue.workloads)
    for option in ("strict", "gdb", "profile"):
        if getattr(arguments, option, None) and workload and "gdb" not in workload.parameters:
            problem = f"needs firmware, and {workload.name} runs none; add --elf FILE"
            raise InputError(problem, Place(f"--{option}"))
    for_firmware = [
        *([Override("workload.strict", "true", Place("--strict"))] if arguments.strict else []),
        *shorthand("--gdb", "workload.gdb", getattr(arguments, "gdb", None)),
    ]
    return resolve(apply_overrides(platform, for_firmware, catalogue), catalogue)


def _firmware_output(arguments: Namespace) -> IO[bytes] | None:
    """It must not get into a result that goes to stdout."""
    return sys.stderr.buffer if outputs.is_stdout(arguments.json) else None


def _prepare_out(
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


def _prepare_outputs(
    arguments: Namespace, config: Config, others: Iterable[tuple[Path, Place]] = ()
) -> None:
    files = [*others, *config.outputs.items()]
    if arguments.trace:
        place = Place(f"--trace {arguments.trace}")
        outputs.prepare_folder(arguments.trace, place)
        traced = (*config.accelerators, *config.blocks)
        files += [(arguments.trace / f"{name}.fst", place) for name in traced]
    if arguments.json:
        files.append((arguments.json, Place(f"--json {arguments.json}")))
    outputs.check_files(files, config.inputs)


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "list": _list,
    "run": _run,
    "compare": _compare,
    "reproduce": _reproduce,
    "new": _new,
    "doctor": _doctor,
}
