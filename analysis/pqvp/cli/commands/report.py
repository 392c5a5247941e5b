"""Plot a sweep, and write one HTML page about it."""

import os
from argparse import ArgumentParser, Namespace

from pqvp.base.errors import ExitStatus
from pqvp.cli.commands.options import path_argument
from pqvp.cli.views import terminal

SUMMARY = "plot a sweep, and write one HTML page about it"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        type=path_argument,
        metavar="DIR",
        help="the --out of a sweep or a comparison, or a folder of --json results",
    )
    parser.add_argument(
        "--out", type=path_argument, metavar="DIR", help="write the report here instead"
    )


def execute(arguments: Namespace) -> int:
    # Plots go to files, and matplotlib refuses to load if this names a backend that it lacks.
    os.environ.pop("MPLBACKEND", None)
    from pqvp.report.answer import answers, cautions
    from pqvp.report.charts import FORMATS
    from pqvp.report.examine import examine
    from pqvp.report.files import read_findings, write_report
    from pqvp.running.captions import counted
    from pqvp.sweeps.stored import EDITED

    findings = read_findings(arguments.folder)
    examine(findings)
    *images, page = write_report(findings, arguments.out or arguments.folder)
    terminal.say(findings.study.title, style="bold")
    for answer in answers(findings):
        terminal.say(" ".join([f"{answer.heading}: {answer.verdict}", *answer.reasons]))
    terminal.warn(cautions(findings))
    terminal.warn(text for text in findings.study.warnings if text == EDITED)
    terminal.tell(f"Wrote {page} and {counted(len(images) // len(FORMATS), 'plot')}")
    return ExitStatus.OK
