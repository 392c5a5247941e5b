"""Make a small working project to start from."""

from argparse import ArgumentParser, Namespace

from pqvp.base.errors import ExitStatus
from pqvp.cli.commands.options import path_argument
from pqvp.cli.views import terminal

SUMMARY = "make a small working project to start from"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "kind",
        type=str.lower,
        choices=("firmware", "model", "rtl"),
        help="a program for the CPU, a model of a multiplier, or a block and a core as RTL",
    )
    parser.add_argument("folder", type=path_argument, metavar="DIR", help="made if need be")


def execute(arguments: Namespace) -> int:
    import shlex

    from pqvp.cli.scaffold import make_project

    written = make_project(arguments.kind, arguments.folder)
    wrote = f"Wrote {len(written)} files to {arguments.folder}. See README.md"
    if arguments.kind == "firmware":
        terminal.say_verbatim(f"{wrote} for how to build and run them.")
        return ExitStatus.OK
    terminal.say_verbatim(f"{wrote}, or try:")
    terminal.say_verbatim(f"  pqvp run {shlex.quote(str(arguments.folder / 'platform.yaml'))}")
    return ExitStatus.OK
