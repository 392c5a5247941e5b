"""Show the settings and figures in which two results differ."""

from argparse import ArgumentParser, Namespace

from pqvp.base.errors import ExitStatus
from pqvp.cli.commands.options import path_argument
from pqvp.cli.views.diff import print_diff
from pqvp.diff.stored import read_result
from pqvp.running import simulator

SUMMARY = "show the settings and figures in which two results differ"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "first",
        type=path_argument,
        metavar="A.json",
        help="a result: from run's --json or --out, compare's --out, or a sweep's points/",
    )
    parser.add_argument(
        "second", type=path_argument, metavar="B.json", help="the result to compare it with"
    )


def execute(arguments: Namespace) -> int:
    paths, catalogue = (arguments.first, arguments.second), simulator.describe()
    first, second = (read_result(path, catalogue) for path in paths)
    print_diff([str(path) for path in paths], first, second)
    return ExitStatus.OK
