"""Check a scheme's known answers, as firmware on a platform."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout
from typing import TYPE_CHECKING

from pqvp.base import outputs
from pqvp.base.catalogue import Catalogue
from pqvp.base.errors import ExitStatus, InputError, Place, shown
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
    from pqvp.kat.cases import Case

SUMMARY = "check a scheme's known answers, as firmware on a platform"


def add_arguments(parser: ArgumentParser) -> None:
    add_platform(parser)
    add = parser.add_argument
    add("scheme", metavar="SCHEME", help="such as saber or mlkem768; pqvp list kem has them all")
    add("file", type=path_argument, metavar="FILE", help="NIST .rsp or .req records")
    add_fidelity(parser)
    add("--write", type=path_argument, metavar="OUT", help="write the full records (- for stdout)")


def execute(arguments: Namespace) -> int:
    from pqvp.cli.views.kat import print_verdicts
    from pqvp.kat.cases import cases_of
    from pqvp.kat.vector_file import format_records, read_records
    from pqvp.kat.verdicts import dialect_of, run_cases

    catalogue = simulator.describe()
    config = _configure(arguments, catalogue)
    if arguments.write:
        target = (arguments.write, Place(f"--write {arguments.write}"))
        outputs.check_files([target], [arguments.file, *files_read.of_run(config)])
    dialect = dialect_of(config, catalogue)
    cases = cases_of(read_records(arguments.file, dialect.lengths), dialect)
    if arguments.write:
        _refuse_too_much_to_write(cases, dialect.lengths, target[1])
    else:
        _refuse_nothing_to_check(cases)

    batches = []
    for batch in run_cases(config, cases):
        batches.append(batch)
        if len(batch.verdicts) < len(cases) and batch.result.ok:
            terminal.tell(f"{sum(len(each.verdicts) for each in batches):,}/{len(cases):,} records")
    result = batches[-1].result
    verdicts = [verdict for batch in batches for verdict in batch.verdicts]
    passed = result.ok and not any(verdict.faults for verdict in verdicts)

    with redirect_stdout(sys.stderr) if outputs.is_stdout(arguments.write) else nullcontext():
        print_verdicts(config.name, result, verdicts, len(cases))
    # The simulator's other warnings are about times, of which this command reports none.
    in_vain = filter(says_no_effect, result.data["warnings"][len(config.warnings) :])
    terminal.warn(
        [*in_vain, *_unchecked(cases), *(text for each in verdicts for text in each.warnings)]
    )
    if not result.ok:
        terminal.tell(f"pqvp: {result.status}: {result.message}")
    if arguments.write and passed:
        scheme = result.data["config"]["workload"]["scheme"]
        text = format_records(scheme, ((each.case.record, each.full_record) for each in verdicts))
        if outputs.is_stdout(arguments.write):
            sys.stdout.buffer.write(text)
        else:
            results = (batch.result for batch in batches)
            check_against_results([target], config, results)
            outputs.write_file(arguments.write, text)
            terminal.tell(f"Wrote {captions.counted(len(cases), 'record')} to {arguments.write}")
    elif arguments.write:
        terminal.tell(f"{arguments.write} was not written")
    return ExitStatus.OK if passed else result.exit_status or ExitStatus.FAILED


def _configure(arguments: Namespace, catalogue: Catalogue) -> Config:
    from pqvp.kat.verdicts import OWN_PARAMETERS

    settings = [parse_override(text) for text in arguments.set]
    for setting in settings:
        if setting.key in (f"workload.{name}" for name in OWN_PARAMETERS):
            raise InputError("follows from SCHEME and FILE; leave it out", setting.place)
    place = Place(f"scheme {shown(arguments.scheme)}")
    scheme = catalogue.schemes.get(arguments.scheme.lower(), {"workload": "kem"})
    own = [
        Override("workload.name", scheme["workload"], place),
        Override("workload.scheme", arguments.scheme, place),
    ]
    config = resolve(
        apply_overrides(load_platform(arguments.platform, catalogue), [*own, *settings])
    )
    config = with_fidelity(config, arguments.fidelity) if arguments.fidelity else config
    terminal.warn([*config.warnings, *config.unused_rtl])
    return config


def _refuse_nothing_to_check(cases: Sequence["Case"]) -> None:
    for case in cases:
        if not case.expected:
            raise InputError(
                f"count {case.record.count} has no output to check; if the file is not cut off, "
                "add --write OUT.rsp to compute the outputs",
                case.record.place,
            )


def _refuse_too_much_to_write(
    cases: Sequence["Case"], lengths: dict[str, int], place: Place
) -> None:
    from pqvp.kat.vector_file import MOST_BYTES

    if sum(2 * lengths[name] for case in cases for name in case.outputs) > MOST_BYTES:
        raise InputError(f"would have over {MOST_BYTES >> 20} MiB; split the input", place)


def _unchecked(cases: Sequence["Case"]) -> list[str]:
    """One warning for each kind of gap, at the first record that has it."""
    gaps: dict[str, Case] = {}
    for case in cases:
        absent = [case.names[name] for name in case.outputs if not case.has(name)]
        if absent and case.expected:
            gaps.setdefault(f"has no {captions.listed(absent)} to check", case)
        if case.ignored:
            gaps.setdefault(f"has no seed, so its {case.ignored[0]} is not checked", case)
    return [f"{c.record.place.label}: count {c.record.count} {gap}" for gap, c in gaps.items()]
