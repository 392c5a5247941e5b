"""The HTML page, which needs no other file and runs no script."""

import base64
from collections.abc import Sequence

import jinja2

from pqvp.base.units import format_number
from pqvp.explain import evidence
from pqvp.explain.experiment import as_options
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
    environment.filters["rate"] = lambda rate: format_number(float(f"{rate:.4g}"))
    environment.filters["percent"] = evidence.percent
    environment.filters["options"] = as_options
    return environment.get_template("page.html.jinja").render(
        findings=findings,
        study=findings.study,
        answers=answer.answers(findings),
        cautions=answer.cautions(findings),
        confirmation=answer.confirmation,
        charts=charts,
        front=findings.front[:_MOST_ON_FRONT],
        on_front=set(findings.front),
        warnings=_warnings(findings),
        common=_common_settings(findings.points),
        rows_a_table=_ROWS_A_TABLE,
    )


def _warnings(findings: Findings) -> list[str]:
    """Those of the whole study. A point's stand in its row."""
    said = {text for point in findings.points for text in point.warnings}
    said |= {*findings.study.rules.notices()}
    return [text for text in findings.study.warnings if text not in said]


def _common_settings(points: Sequence[Point]) -> dict[str, str]:
    first, *others = [point.settings for point in points if point.settings] or [{}]
    return {key: text for key, text in first.items() if all(o.get(key) == text for o in others)}
