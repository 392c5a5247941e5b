"""Simulate a platform, and check its results."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext, redirect_stdout

from pqvp import technology
from pqvp.base import outputs
from pqvp.cli.commands.options import (
    add_energy,
    add_fidelity,
    add_run_options,
    add_trace,
    check_against_results,
    configure,
    firmware_output,
    path_argument,
    prepare_out,
    prepare_outputs,
)
from pqvp.cli.views import terminal
from pqvp.cli.views.profile import print_profile
from pqvp.cli.views.summary import print_summary
from pqvp.inputs.config import with_fidelity
from pqvp.running import captions, simulator
from pqvp.running.result import runs_own_program

SUMMARY = "simulate a platform, and check its results"


def add_arguments(parser: ArgumentParser) -> None:
    add_run_options(parser)
    add_trace(parser)
    add_energy(parser)
    add_fidelity(parser)
    parser.add_argument("--gdb", metavar="PORT", help="wait for GDB on this port (0: any free one)")
    parser.add_argument("--profile", action="store_true", help="show the CPU's cycles by function")
    parser.add_argument(
        "--out",
        type=path_argument,
        metavar="DIR",
        help="write the result, and a scheme's plot, here",
    )


def execute(arguments: Namespace) -> int:
    config = configure(arguments)
    if arguments.fidelity:
        config = with_fidelity(config, arguments.fidelity)
    if arguments.out:
        from pqvp.comparison.run_files import run_files, write_run

        files = prepare_outputs(arguments, config, prepare_out(arguments.out, run_files))
    else:
        files = prepare_outputs(arguments, config)
    config = technology.prepare(config, terminal.tell)
    result = simulator.simulate(
        config,
        trace=arguments.trace,
        output=firmware_output(arguments),
        console=runs_own_program(config.data),
    )
    check_against_results(files, config, [result])
    if arguments.json:
        outputs.write_json(arguments.json, result.data)
    if arguments.out:
        written = write_run(config.name, result, arguments.out)
        terminal.tell(f"Wrote {captions.counted(len(written), 'file')} to {arguments.out}")
    stdout_is_taken = outputs.is_stdout(arguments.json) or runs_own_program(config.data)
    with redirect_stdout(sys.stderr) if stdout_is_taken else nullcontext():
        if not outputs.is_stdout(arguments.json):
            print_summary(config, result)
            if "technology" in result.data.get("provenance", ()):
                from pqvp.cli.views.energy import print_silicon

                print_silicon(result.data)
        if arguments.profile and "firmware" in result.data:
            print_profile(result.data["firmware"])
    terminal.warn([*result.warnings, *config.unused_rtl])
    if not result.ok:
        terminal.tell(f"pqvp: {result.status}: {result.message}")
    return result.exit_status
