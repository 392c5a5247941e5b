"""Show presets, devices, workloads and their parameters."""

from argparse import ArgumentParser, Namespace

from pqvp.base.errors import ExitStatus
from pqvp.inputs.platforms import with_plugin_files
from pqvp.running import simulator

SUMMARY = "show presets, devices, workloads and their parameters"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        metavar="NAME",
        help="a preset, a study, a device type, a workload, bus, simulation or rings",
    )

    parser.add_argument(
        "--plugin",
        action="append",
        default=[],
        metavar="FILE",
        help="also list this plug-in's designs",
    )


def execute(arguments: Namespace) -> int:
    from pqvp.cli.views import listing

    catalogue = with_plugin_files(simulator.describe(), tuple(arguments.plugin))
    if arguments.name is None:
        listing.print_overview(catalogue)
    else:
        listing.print_entry(arguments.name, catalogue)
    return ExitStatus.OK
