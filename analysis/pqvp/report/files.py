"""The files that `pqvp report` writes."""

from pathlib import Path

from pqvp.base import outputs
from pqvp.base.errors import InputError, Place
from pqvp.report import sources
from pqvp.report.charts import FILE_NAME, draw_charts
from pqvp.report.findings import Findings
from pqvp.report.page import render_page
from pqvp.report.points import read_points
from pqvp.running import simulator

PAGE = "report.html"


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
    files = {each.file(kind): image for each in charts for kind, image in each.images.items()}
    files[PAGE] = render_page(findings, charts).encode(errors="replace")
    outputs.check_files([(out / name, Place(str(out))) for name in files], ())
    plots = [path for path in out.iterdir() if FILE_NAME.fullmatch(path.name)]
    return outputs.fill_folder(out, files, stale=plots)
