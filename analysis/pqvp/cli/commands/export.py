"""Describe a platform to a debugger or an RTOS build."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pqvp.base.errors import ExitStatus
from pqvp.cli.commands import options
from pqvp.inputs.overrides import parse_override
from pqvp.running import simulator

SUMMARY = "print a platform's SVD file or device tree"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "format",
        type=str.lower,
        choices=("svd", "dts"),
        help="registers for a debugger, or a device tree for an RTOS",
    )
    options.add_platform(parser)


def execute(arguments: Namespace) -> int:
    from pqvp.export.chip import chip_of
    from pqvp.export.dts import dts
    from pqvp.export.svd import svd

    config = simulator.configure(arguments.platform, list(map(parse_override, arguments.set)))
    chip = chip_of(config, Path(arguments.platform).stem)
    print(svd(chip) if arguments.format == "svd" else dts(chip), end="")
    return ExitStatus.OK
