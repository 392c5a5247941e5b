"""The command line's grammar."""

import argparse
from pathlib import Path

from pqvp.catalogue import FIDELITIES

_EPILOG = """\
examples:
  pqvp list xnet
  pqvp run xnet --fidelity lt --set acc.ring=kyber768 --json result.json
  pqvp compare xnet --set ram.latency=20 --out out/slow-memory
  pqvp reproduce copma --out out/copma
  pqvp run xnet --elf build/hello.elf --gdb 3333
  pqvp new firmware my-driver

exit status: 0 right, 1 a wrong result or a failure, 2 bad input, 3 a hang or
a limit"""


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pqvp",
        description="Simulate post-quantum accelerators as LT and AT models and as RTL.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    listing = command("list", "show presets, devices, workloads and their parameters")
    listing.add_argument(
        "name",
        nargs="?",
        metavar="NAME",
        help="a preset, a device type, a workload, bus, simulation or rings",
    )

    run = command("run", "simulate a platform, and check its results")
    _add_run_options(run)
    run.add_argument(
        "--fidelity",
        type=str.lower,
        choices=FIDELITIES,
        help="for each device that has none of its own (default: at)",
    )
    run.add_argument("--gdb", metavar="PORT", help="wait for GDB on this port (0: any free one)")
    run.add_argument("--profile", action="store_true", help="show the CPU's cycles by function")

    compare = command("compare", "run a platform at each fidelity, side by side")
    _add_run_options(compare)
    compare.add_argument(
        "--fidelity",
        type=_fidelity_list,
        default=FIDELITIES,
        metavar="LIST",
        help="compare only these (default: lt,at,rtl)",
    )
    compare.add_argument("--out", type=_path, metavar="DIR", help="write results and plots here")

    reproduce = command("reproduce", "set the papers' cycles beside those of LT, AT and RTL")
    reproduce.add_argument(
        "design",
        nargs="?",
        type=str.lower,
        metavar="DESIGN",
        help="a preset that comes from a paper, such as xnet (default: all)",
    )
    reproduce.add_argument("--out", type=_path, metavar="DIR", help="write results and plots here")
    reproduce.add_argument(
        "--full", action="store_true", help="run every point as RTL, not only a sample (slow)"
    )

    new = command("new", "make a small working project to start from")
    new.add_argument(
        "kind",
        type=str.lower,
        choices=("firmware", "rtl"),
        help="a program for the CPU, or your own block or core",
    )
    new.add_argument("folder", type=_path, metavar="DIR", help="made if need be")

    command("doctor", "check what is installed, and tell how to get the rest")
    return parser


def _add_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("platform", metavar="PLATFORM", help="a preset's name or a YAML file")
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a parameter, as in ram.latency=20; may be repeated",
    )
    work = parser.add_mutually_exclusive_group()
    work.add_argument("--workload", metavar="NAME", help="run this workload")
    work.add_argument("--elf", type=_path, metavar="FILE", help="run this program on the CPU")
    add("--strict", action="store_true", help="end the run if firmware misuses a device")
    add("--seed", metavar="N", help="seed of operands and background traffic")
    add("--max-time", metavar="TIME", help="stop at this simulated time, as in 10ms")
    add("--max-wall-time", metavar="TIME", help="stop after so much real time, as in 60s")
    add("--json", type=_path, metavar="FILE", help="write the result here (- for stdout)")
    add("--trace", type=_path, metavar="DIR", help="write the RTL's waves here")


def _path(text: str) -> Path:
    """An empty name, as from an unset shell variable, would otherwise mean the current folder."""
    if not text:
        raise argparse.ArgumentTypeError("the name is empty")
    return Path(text)


def _fidelity_list(text: str) -> tuple[str, ...]:
    names = {name.strip() for name in text.lower().split(",")}
    if not names <= set(FIDELITIES):
        raise argparse.ArgumentTypeError(f"give any of {','.join(FIDELITIES)}, not {text!r}")
    return tuple(name for name in FIDELITIES if name in names)
