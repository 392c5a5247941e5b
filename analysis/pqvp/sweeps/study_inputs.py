"""The files that a study reads, which its sweep must not replace."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pqvp import inputs
from pqvp.errors import InputError
from pqvp.sweeps.plan import Plan


def study_inputs(plan: Plan) -> Iterator[Path]:
    """Nothing is worked out until the first is asked for."""
    found = {Path(plan.study.place.label)}
    for point in plan.points():
        found.update(point.platform.files)
        with suppress(InputError):
            found.update(inputs.of_run(plan.configure(point)))
    yield from found
