"""The RTL builds that configurations are drawn on: the samples that the designs register."""

from tools.samples import Sample, samples

WIDTHS = (32, 64, 128)
_SERVICES = ("product", "scheme", "hash")


def design_of(build: Sample) -> str:
    """Its type, and which of that type's architectures it is, if there are several."""
    numbers = sorted({each.core["design"] for each in samples("tested") if each.type == build.type})
    if len(numbers) == 1:
        return build.type
    return f"{build.type} {numbers.index(build.core['design']) + 1}"


def offers(build: Sample, service: str) -> bool:
    return service in build.core["offers"]


def _by_service(build: Sample) -> int:
    return min(map(_SERVICES.index, build.core["offers"]))


def _by_design(build: Sample) -> tuple[int, int]:
    return _by_service(build), build.core["design"]


TESTED_MULTIPLIERS = [each for each in samples("tested") if offers(each, "product")]
POOL = sorted(samples("tested"), key=_by_service) + sorted(samples("measured"), key=_by_design)
DESIGNS = tuple(dict.fromkeys(map(design_of, sorted(POOL, key=_by_design))))
