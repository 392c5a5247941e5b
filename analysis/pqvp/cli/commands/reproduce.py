"""Set the papers' cycles beside those of LT, AT and RTL."""

from argparse import ArgumentParser, Namespace

from pqvp.base import outputs
from pqvp.cli.commands.options import path_argument, prepare_out
from pqvp.cli.views import terminal

SUMMARY = "compare the papers' cycle counts with LT, AT and RTL"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "design",
        nargs="?",
        type=str.lower,
        metavar="DESIGN",
        help="a preset that comes from a paper, such as xnet (default: all)",
    )
    parser.add_argument(
        "--out", type=path_argument, metavar="DIR", help="write results and plots here"
    )
    parser.add_argument(
        "--synth", action="store_true", help="also compare area, Fmax and power (slow at first)"
    )
    parser.add_argument(
        "--full", action="store_true", help="run or synthesize every point, not a sample (slow)"
    )


def execute(arguments: Namespace) -> int:
    from pqvp import published
    from pqvp.cli.views.hardware import print_hardware
    from pqvp.cli.views.progress import batch_progress
    from pqvp.cli.views.reproduction import print_reproduction, tell_failures
    from pqvp.comparison import batch
    from pqvp.reproduce.files import reproduction_files, write_reproduction
    from pqvp.reproduce.hardware import tables_of
    from pqvp.reproduce.reproduction import collect, plan

    designs = published.designs() if arguments.design is None else [arguments.design]
    papers = [published.load_paper(design) for design in designs]
    tasks = plan(papers, full=arguments.full)
    outputs.check_files(prepare_out(arguments.out, reproduction_files), inputs=())
    with batch_progress(tasks) as ended:
        runs = batch.run_all(tasks, ended)
    reproduction = collect(papers, tasks, runs, full=arguments.full)
    hardware = {
        paper.design: list(tables_of(paper, terminal.tell, full=arguments.full))
        for paper in (papers if arguments.synth else ())
    }
    written = write_reproduction(reproduction, hardware, arguments.out) if arguments.out else []
    print_reproduction(reproduction)
    print_hardware(hardware)
    terminal.warn(reproduction.warnings)
    if written:
        terminal.tell(f"Wrote {len(written)} files to {arguments.out}")
    tell_failures(reproduction.failures)
    return reproduction.verdict[1]
