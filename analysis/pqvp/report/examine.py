"""Finds the bottleneck of the points that a report leads with, by running them again."""

import shlex

from pqvp import simulator
from pqvp.catalogue import Catalogue
from pqvp.config import resolve
from pqvp.errors import PqvpError
from pqvp.explain.experiment import Experiments, Explanation
from pqvp.overrides import apply_overrides, parse_override
from pqvp.platforms import load_platform
from pqvp.report.findings import Findings
from pqvp.report.points import Point, outcome


def examine(findings: Findings) -> None:
    catalogue = simulator.describe()
    experiments = Experiments()
    for point in findings.leaders:
        try:
            findings.explanations[point] = _explain(point, experiments, catalogue)
        except PqvpError as error:
            findings.unexamined[point] = str(error).partition("\n")[0]


def _explain(point: Point, experiments: Experiments, catalogue: Catalogue) -> Explanation:
    """It runs the command that the page shows, so that a relief's settings can be added to it."""
    assert point.run
    _, _, preset, *options = shlex.split(point.command)
    overrides = [parse_override(each) for each in options[1::2]]
    platform = apply_overrides(load_platform(preset, catalogue), overrides, catalogue)
    config = resolve(platform, catalogue)
    result = experiments.run(config)
    if result["status"] != "ok":
        raise PqvpError(f"it no longer runs: {result['message']}")
    if outcome(result) != point.run.outcome:
        raise PqvpError("it now gives other figures, since pqvp or one of its files has changed")
    return experiments.explain(config, result)
