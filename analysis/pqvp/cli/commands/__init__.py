"""The command line: a module for each command, which imports what is slow only when it runs."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from importlib import import_module

_COMMANDS = (
    *("list", "run", "compare", "explain", "reproduce", "kat", "sweep"),
    *("report", "diff", "synth", "assemble", "export", "new", "doctor"),
)

_EPILOG = """\
examples:
  pqvp list xnet
  pqvp run xnet --fidelity lt --set acc.ring=kyber768 --json result.json
  pqvp compare xnet --set ram.latency=20 --out out/slow-memory
  pqvp run copma --workload kem --set workload.scheme=saber
  pqvp run xnet --elf build/hello.elf --gdb 3333
  pqvp reproduce copma --out out/copma
  pqvp new firmware my-driver

exit status: 0 success, 1 a wrong result or a failure, 2 bad input, 3 a hang or
a time limit"""


def make_parser(first_word: str = "") -> ArgumentParser:
    """The arguments that it gives have the command's function as `execute`.

    If the command line's first word is a command, no other is loaded.
    """
    parser = ArgumentParser(
        prog="pqvp",
        description="Simulate post-quantum accelerators as LT and AT models and as RTL.",
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name in [first_word] if first_word in _COMMANDS else _COMMANDS:
        module = import_module(f"{__name__}.{'listing' if name == 'list' else name}")
        command = commands.add_parser(
            name, help=module.SUMMARY, description=module.SUMMARY, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(execute=module.execute)
    return parser
