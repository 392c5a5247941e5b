"""The HTML page, which needs no other file and runs no script."""

import base64
from collections import Counter
from collections.abc import Sequence

import jinja2

from pqvp.report import answer
from pqvp.report.charts import Chart
from pqvp.report.findings import Findings
from pqvp.report.points import Point

_MOST_ON_FRONT = 30
_ROWS_A_TABLE = 200
"""A browser lays out only the tables that are open."""


def render_page(findings: Findings, charts: Sequence[Chart]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("pqvp.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda image: base64.b64encode(image).decode()
    environment.filters["thousands"] = "{:,}".format
    runs = [point.run for point in findings.points if point.run]
    return environment.get_template("page.html.jinja").render(
        findings=findings,
        study=findings.study,
        answers=answer.answers(findings),
        cautions=answer.cautions(findings),
        confirmation=answer.confirmation,
        charts=charts,
        front=findings.front[:_MOST_ON_FRONT],
        on_front=set(findings.front),
        bottlenecks=Counter(run.bottleneck.name for run in runs if run.is_valid).most_common(),
        common=_common_settings(findings.points),
        rows_a_table=_ROWS_A_TABLE,
    )


def _common_settings(points: Sequence[Point]) -> dict[str, str]:
    first, *others = [point.settings for point in points if point.settings] or [{}]
    return {key: text for key, text in first.items() if all(o.get(key) == text for o in others)}
