"""The files that a study reads, which its sweep must not replace."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pqvp.base.errors import InputError
from pqvp.running import files_read
from pqvp.sweeps.plan import Plan


def study_inputs(plan: Plan) -> Iterator[Path]:
    """Nothing is worked out until the first is asked for."""
    found = {Path(plan.study.place.label)}
    for point in plan.points():
        found.update(point.platform.files)
        with suppress(InputError):
            found.update(files_read.of_run(plan.configure(point)))
    yield from found
