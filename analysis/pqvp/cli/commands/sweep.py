"""Run every point of a study, and write a table."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from pqvp.base import locations
from pqvp.cli.commands.options import path_argument
from pqvp.cli.views import terminal

SUMMARY = "run every point of a study, and write a table"

_MOST_JOBS = 1024


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "study", type=path_argument, metavar="STUDY", help="a YAML file, or a shipped study's name"
    )
    parser.add_argument(
        "--out",
        type=path_argument,
        required=True,
        metavar="DIR",
        help="write results.csv and each point's result here; points already there are reused",
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--jobs", type=_jobs, metavar="N", help="run N points at once (default: one per core)"
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def execute(arguments: Namespace) -> int:
    from pqvp.cli.views.sweep import print_sweep, stage_progress
    from pqvp.sweeps.folder import TABLE
    from pqvp.sweeps.study import read_study
    from pqvp.sweeps.sweep import run_sweep

    study = read_study(locations.study(arguments.study))
    tally = run_sweep(
        study,
        arguments.out,
        jobs=arguments.jobs,
        scheduler=arguments.scheduler,
        progress=stage_progress,
    )
    print_sweep(study, tally)
    terminal.tell(f"Wrote {arguments.out / TABLE}")
    if (arguments.out / "report.html").exists():
        terminal.warn(["the report in that folder is now out of date; run pqvp report again"])
    return tally.exit_status


def _jobs(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= _MOST_JOBS:
        raise ArgumentTypeError(f"give a number from 1 to {_MOST_JOBS}, not {text!r}")
    return int(text)
