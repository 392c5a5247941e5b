"""Check a scheme's known answers, as firmware on a platform."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext, redirect_stdout
from typing import TYPE_CHECKING

from pqvp.base import outputs
from pqvp.base.catalogue import Catalogue
from pqvp.base.errors import ExitStatus, InputError, Place, closest, shown
from pqvp.cli.commands.options import (
    add_fidelity,
    add_platform,
    check_against_results,
    path_argument,
)
from pqvp.cli.views import terminal
from pqvp.inputs.config import Config, resolve, says_no_effect, with_fidelity
from pqvp.inputs.overrides import Override, apply_overrides, parse_override
from pqvp.inputs.platforms import load_platform
from pqvp.running import captions, files_read, simulator

if TYPE_CHECKING:
    from pqvp.kat.cases import Suite

SUMMARY = "run a scheme's known-answer tests as firmware on a platform"


def add_arguments(parser: ArgumentParser) -> None:
    add_platform(parser)
    add = parser.add_argument
    add(
        "scheme",
        metavar="SCHEME",
        help="such as mlkem768 or mldsa65; pqvp list kem and pqvp list signature have them all",
    )
    add("file", type=path_argument, metavar="FILE", help="ACVP's JSON, or .rsp or .req records")
    add_fidelity(parser)
    add("--expected", type=path_argument, metavar="FILE", help="the answers to an ACVP prompt")
    add("--write", type=path_argument, metavar="OUT", help="write the response (- for stdout)")


def execute(arguments: Namespace) -> int:
    from pqvp.cli.views.kat import print_not_run, print_verdicts
    from pqvp.kat.suites import read_suite
    from pqvp.kat.verdicts import dialect_of, run_cases

    catalogue = simulator.describe()
    config = _configure(arguments, catalogue)
    target = (arguments.write, Place(f"--write {arguments.write}"))
    if arguments.write:
        inputs = [arguments.file, arguments.expected, *files_read.of_run(config)]
        outputs.check_files([target], filter(None, inputs))
    dialect = dialect_of(config, catalogue)
    suite = read_suite(arguments.file, dialect, arguments.expected)
    total = len(suite.cases)
    if not suite.runs:
        with redirect_stdout(sys.stderr):
            print_not_run(suite)
        problem = f"has no test that runs as {dialect.scheme}; name another scheme or file"
        raise InputError(problem, Place(str(arguments.file)))
    if arguments.write:
        _refuse_too_much_to_write(suite, target[1])
    else:
        _refuse_nothing_to_check(suite)

    batches = []
    for batch in run_cases(config, suite.cases):
        batches.append(batch)
        if len(batch.verdicts) < total and batch.result.ok:
            done = sum(len(each.verdicts) for each in batches)
            terminal.tell(f"{done:,}/{total:,} {suite.noun}s")
    result = batches[-1].result
    verdicts = [verdict for batch in batches for verdict in batch.verdicts]
    passed = result.ok and not any(verdict.faults for verdict in verdicts)

    with redirect_stdout(sys.stderr) if outputs.is_stdout(arguments.write) else nullcontext():
        print_verdicts(config.name, result, suite, verdicts)
    # The simulator's other warnings are about times, of which this command reports none.
    in_vain = filter(says_no_effect, result.data["warnings"][len(config.warnings) :])
    terminal.warn(
        [*in_vain, *suite.warnings(), *(text for each in verdicts for text in each.warnings)]
    )
    if not result.ok:
        terminal.tell(f"pqvp: {result.status}: {result.message}")
    if arguments.write and passed:
        text = suite.respond([verdict.answers for verdict in verdicts])
        if outputs.is_stdout(arguments.write):
            sys.stdout.buffer.write(text)
        else:
            check_against_results([target], config, (batch.result for batch in batches))
            outputs.write_file(arguments.write, text)
            terminal.tell(f"Wrote {captions.counted(total, suite.noun)} to {arguments.write}")
    elif arguments.write:
        terminal.tell(f"{arguments.write} was not written")
    return ExitStatus.OK if passed else result.exit_status or ExitStatus.FAILED


def _configure(arguments: Namespace, catalogue: Catalogue) -> Config:
    from pqvp.kat.verdicts import OWN_PARAMETERS

    settings = [parse_override(text) for text in arguments.set]
    for setting in settings:
        if setting.key in (f"workload.{name}" for name in OWN_PARAMETERS):
            raise InputError("is set by SCHEME and FILE; leave it out", setting.place)
    place = Place(f"scheme {shown(arguments.scheme)}")
    # For a misspelt scheme, the workload that can suggest the right one.
    likely = closest(arguments.scheme, catalogue.schemes)
    workload = catalogue.schemes[likely]["workload"] if likely else "kem"
    own = [
        Override("workload.name", workload, place),
        Override("workload.scheme", arguments.scheme, place),
    ]
    config = resolve(
        apply_overrides(load_platform(arguments.platform, catalogue), [*own, *settings])
    )
    config = with_fidelity(config, arguments.fidelity) if arguments.fidelity else config
    terminal.warn([*config.warnings, *config.unused_rtl])
    return config


def _refuse_nothing_to_check(suite: "Suite") -> None:
    for case in suite.cases:
        if not case.expected:
            raise InputError(f"{case.label} has no output to check; {suite.advice}", case.place)


def _refuse_too_much_to_write(suite: "Suite", place: Place) -> None:
    from pqvp.kat.cases import MOST_BYTES

    if 2 * sum(sum(case.outputs.values()) for case in suite.cases) > MOST_BYTES:
        raise InputError(f"would have over {MOST_BYTES >> 20} MiB; split the input", place)
