"""Finds the bottleneck of the points that a report leads with, by running them again."""

import shlex

from pqvp.base.errors import PqvpError
from pqvp.explain.experiment import Experiments, Explanation
from pqvp.inputs.overrides import parse_override
from pqvp.report.findings import Findings
from pqvp.report.points import Point, outcome
from pqvp.running import simulator


def examine(findings: Findings) -> None:
    experiments = Experiments()
    for point in findings.leaders:
        try:
            findings.explanations[point] = _explain(point, experiments)
        except PqvpError as error:
            findings.unexamined[point] = str(error).partition("\n")[0].rstrip(":")


def _explain(point: Point, experiments: Experiments) -> Explanation:
    """It runs the command that the page shows, so that a relief's settings can be added to it."""
    assert point.run
    _, _, preset, *options = shlex.split(point.command)
    overrides = [parse_override(each) for each in options[1::2]]
    config = simulator.configure(preset, overrides)
    result = experiments.run(config)
    if result["status"] != "ok":
        raise PqvpError(f"it no longer runs: {result['message']}")
    if outcome(result) != point.run.outcome:
        raise PqvpError("its results differ now, because pqvp or an input file has changed")
    known = {name: point.figure(f"area.{name}.total.fmax_mhz") for name in result["devices"]}
    return experiments.explain(config, result, {name: each for name, each in known.items() if each})
