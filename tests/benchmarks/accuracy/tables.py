"""Measurements as the parts of docs/start/accuracy.md, and as CSV."""

import csv
import textwrap
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from tests.benchmarks import page

from .builds import DESIGNS
from .draw import Scenario
from .judge import BUSY, THROUGHPUT, Verdict, median_of, percent, select, worst_of
from .measure import MODELS, Failure, Measurements, Row

_NO_BREAK = "\0"


def parts(found: Measurements, verdicts: Sequence[Verdict], seed: int) -> dict[str, str]:
    """By the names of their places on the page."""
    return {
        "targets": _targets(found, verdicts, seed),
        "errors": _errors(found.rows),
        "designs": _designs(found.rows),
        "worst cases": _worst_cases(found, verdicts),
    }


def write_csv(found: Measurements, file: Path) -> None:
    """A failure is a line with no figures."""
    figures = [field.name for field in fields(Row) if field.name != "configuration"]
    with file.open("w", newline="", encoding="utf-8") as out:
        writer = csv.DictWriter(
            out, ["number", "scenario", "design", *figures, "failure", "command"]
        )
        writer.writeheader()
        for each in _outcomes(found):
            drawn = each.configuration
            line = {"number": drawn.number, "scenario": drawn.scenario, "command": drawn.command}
            if isinstance(each, Row):
                line |= {name: getattr(each, name) for name in ("design", *figures)}
            else:
                line |= {"fidelity": each.fidelity, "failure": each.message}
            writer.writerow(line)


def _outcomes(found: Measurements) -> list[Failure | Row]:
    return [*found.failures, *found.rows]


def _targets(found: Measurements, verdicts: Sequence[Verdict], seed: int) -> str:
    drawn = [each.configuration for each in _outcomes(found)]
    builds = {repr(build) for each in drawn for build in each.builds.values()}
    count = len({each.number for each in drawn})
    table = page.table(
        ["against RTL", "target", "measured", "verdict"],
        [(v.subject, v.target, v.measured, "met" if v.met else "**missed**") for v in verdicts],
    )
    return f"Seed {seed} gives {count} configurations on {len(builds)} RTL builds.\n\n{table}"


def _errors(rows: Sequence[Row]) -> str:
    lines = []
    for fidelity in reversed(MODELS):
        for scenario in Scenario:
            if chosen := select(rows, fidelity, [scenario]):
                worst = (error(worst_of(chosen, error)) for error in (BUSY, THROUGHPUT))
                lines.append(
                    (
                        fidelity.upper(),
                        scenario,
                        _identical(chosen),
                        percent(median_of(chosen, BUSY)),
                        *(percent(each, "+") for each in worst),
                    )
                )
    headings = ["busy cycles, median", "busy cycles, worst", "throughput, worst"]
    table = page.table(["model", "scenario", "identical", *headings], lines)
    wrong = [row for row in select(rows, "lt", list(Scenario)) if not row.identical]
    pairs = select(rows, "lt", [Scenario.PAIR])
    unloaded = [row for row in pairs if "traffic.load" not in row.configuration.settings]
    met = {row.configuration.number for row in unloaded if not row.identical}
    return (
        f"{table}\n\nOf the {len(wrong)} LT results that are not identical, "
        f"{sum(row.warned for row in wrong)} said so, with a warning or `bus.lt_beside_cpu`.\n"
        f"The two accelerators got in each other's way, as LT's error shows, in {len(met)} of the "
        f"{len(unloaded) // 2} pairs with no background load."
    )


def _designs(rows: Sequence[Row]) -> str:
    lines = []
    for design in DESIGNS:
        own = [row for row in rows if row.design == design]
        alone = select(own, "lt", [Scenario.IDLE])
        contended = select(own, "lt", [Scenario.LOADED, Scenario.PAIR])
        median = percent(median_of(contended, BUSY)) if contended else ""
        lines.append(
            (
                f"`{design}`",
                _identical(select(own, "at", list(Scenario))),
                _identical(alone),
                median,
            )
        )
    headings = ["AT identical", "LT identical, idle bus", "LT's median error, loaded bus"]
    return page.table(["design", *headings], lines)


def _identical(rows: Sequence[Row]) -> str:
    return f"{sum(row.identical for row in rows)} of {len(rows)}"


def _worst_cases(found: Measurements, verdicts: Sequence[Verdict]) -> str:
    cases = [(verdict.subject, verdict.culprit) for verdict in verdicts if verdict.culprit]
    blocks = [] if cases else ["No target has a worst case, since none of its errors is above 0."]
    for scenario in Scenario:
        if wrong := [row for row in select(found.rows, "lt", [scenario]) if row.busy_error]:
            cases.append((f"LT, {scenario}", worst_of(wrong, BUSY)))
    if silent := [row for row in found.rows if not (row.identical or row.warned)]:
        cases.append(("Not identical, and with no warning", worst_of(silent, BUSY)))
    for subject, row in cases:
        blocks += [f"{subject}: {_describe(row)}", _wrapped(row.configuration.command)]
    for failure in found.failures:
        said = f"**Failed** at {failure.fidelity}: {failure.message.splitlines()[0]}"
        blocks += [said, _wrapped(failure.configuration.command)]
    return "\n\n".join(blocks)


def _describe(row: Row) -> str:
    def work(cycles: int, jobs: int) -> str:
        return f"{cycles:,} cycles in {jobs:,} job{'s' * (jobs != 1)}"

    return (
        f"`{row.device}` ({row.design}) is off by {percent(row.busy_error, '+')}. It is busy for "
        f"{work(row.busy_cycles, row.jobs)}, and at RTL for "
        f"{work(row.rtl_busy_cycles, row.rtl_jobs)}."
    )


def _wrapped(command: str) -> str:
    lines = textwrap.wrap(
        command.replace("--set ", f"--set{_NO_BREAK}"),
        104,
        initial_indent=" " * 4,
        subsequent_indent=" " * 6,
        break_on_hyphens=False,
    )
    return " \\\n".join(lines).replace(_NO_BREAK, " ")
