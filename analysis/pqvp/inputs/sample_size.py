"""A preset's few jobs give way to the default of a workload that needs a large sample."""

from dataclasses import replace

from pqvp.base import locations
from pqvp.inputs.document import Table
from pqvp.inputs.platforms import Platform, named_model

# Signing takes a random number of rounds, and `soc` reports a 99th percentile.
_NEED_MANY_JOBS = ("signature", "soc")


def with_enough_jobs(platform: Platform) -> Platform:
    """A number that the user gave, in a file or an option, always stays."""
    workload = platform.sections["workload"]
    model = named_model(workload, "name", platform.catalogue.workloads)
    entries = dict(workload.entries)
    jobs = entries.pop("jobs", None)
    if model is None or model.name not in _NEED_MANY_JOBS or jobs is None:
        return platform
    if not jobs.place.label.startswith(tuple(f"{path}:" for path in locations.presets().values())):
        return platform
    sections = platform.sections | {"workload": Table(entries, workload.place)}
    return replace(platform, sections=sections)
