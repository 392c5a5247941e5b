"""Show presets, devices, workloads and their parameters."""

from argparse import ArgumentParser, Namespace

from pqvp import simulator
from pqvp.errors import ExitStatus

SUMMARY = "show presets, devices, workloads and their parameters"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        metavar="NAME",
        help="a preset, a study, a device type, a workload, bus, simulation or rings",
    )


def execute(arguments: Namespace) -> int:
    from pqvp.views import listing

    catalogue = simulator.describe()
    if arguments.name is None:
        listing.print_overview(catalogue)
    else:
        listing.print_entry(arguments.name, catalogue)
    return ExitStatus.OK
