"""Make a small working project to start from."""

from argparse import ArgumentParser, Namespace

from pqvp.base.errors import ExitStatus, InputError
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
    parser.add_argument(
        "folder", type=path_argument, metavar="DIR", help="created if it does not exist"
    )
    parser.add_argument(
        "sources",
        type=path_argument,
        nargs="*",
        metavar="SOURCE",
        help="for rtl: your Verilog, VHDL or .f lists, from whose ports a manifest is drafted",
    )
    parser.add_argument("--top", metavar="NAME", help="the top module, if it is ambiguous")
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="a parameter of the top"
    )


def execute(arguments: Namespace) -> int:
    import shlex

    from pqvp.cli.scaffold import make_project, write_project

    if (arguments.sources or arguments.top or arguments.set) and not (
        arguments.kind == "rtl" and arguments.sources
    ):
        raise InputError(
            "to start from your own RTL, write `pqvp new rtl DIR SOURCE... [--top NAME]`"
        )
    if arguments.sources:
        from pqvp.cli.draft import draft
        from pqvp.inputs.overrides import parse_override
        from pqvp.running import simulator

        given = list(map(parse_override, arguments.set))
        drafted = draft(
            arguments.folder, arguments.sources, arguments.top, given, simulator.describe()
        )
        written = write_project(drafted.files, arguments.folder)
        terminal.warn(drafted.doubts)
    else:
        written = make_project(arguments.kind, arguments.folder)
    first = "Check manifest.yaml" if arguments.sources else "See README.md"
    wrote = f"Wrote {len(written)} files to {arguments.folder}. {first}"
    if arguments.kind == "firmware":
        terminal.say_verbatim(f"{wrote} for how to build and run them.")
        return ExitStatus.OK
    terminal.say_verbatim(f"{wrote}, {'then' if arguments.sources else 'or'} try:")
    terminal.say_verbatim(f"  pqvp run {shlex.quote(str(arguments.folder / 'platform.yaml'))}")
    return ExitStatus.OK
