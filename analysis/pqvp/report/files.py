"""The files that `pqvp report` writes."""

from pathlib import Path

from pqvp import outputs, simulator
from pqvp.errors import InputError, Place
from pqvp.report import sources
from pqvp.report.charts import FILE_NAME, draw_charts
from pqvp.report.findings import Findings
from pqvp.report.page import render_page
from pqvp.report.points import read_points

PAGE = "report.html"

_WRITTEN = ".pqvp-report"
"""The names of the last report's files, so that only those are ever removed."""


def read_findings(folder: Path) -> Findings:
    catalogue = simulator.describe()
    try:
        study, records = sources.load(folder, catalogue)
        return Findings(study, read_points(study, records, catalogue))
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"holds a result that is not as this pqvp writes them ({error!r}); run it again",
            Place(str(folder)),
        ) from None


def write_report(findings: Findings, out: Path) -> list[Path]:
    """Gives the files, the page last. Nothing is written until all is drawn."""
    outputs.prepare_folder(out, Place(str(out)))
    charts = draw_charts(findings)
    files = {out / each.file(kind): image for each in charts for kind, image in each.images.items()}
    files[out / PAGE] = render_page(findings, charts).encode(errors="replace")
    outputs.check_files([(path, Place(str(out))) for path in files], ())
    for path, content in files.items():
        outputs.write_whole(path, content)
    record = out / _WRITTEN
    earlier = record.read_text(errors="replace").splitlines() if record.is_file() else []
    for name in filter(FILE_NAME.fullmatch, earlier):
        if out / name not in files:
            (out / name).unlink(missing_ok=True)
    outputs.write_whole(record, "".join(f"{path.name}\n" for path in files).encode())
    return list(files)
