"""The limits and ticks of a panel's axes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator

from pqvp.report.plots import wording
from pqvp.report.points import Point

TICK_SIZE = 8.5

_LOG_FROM_RATIO = 5
_LOG_TICKS = {300: (1,), 15: (1, 2, 5), 3: (1, 1.5, 2, 3, 5, 7)}
"""Those of a decade, by the ratio of the limits that they need."""
_MOST_EXACT_TICKS = 12
_MARGIN = 0.11


@dataclass(frozen=True)
class Ruler:
    """What a plot asks of its x or y."""

    label: str
    reach: Callable[[Sequence[Point]], Iterable[float]] = lambda _: ()
    """What else must be in view with these points, such as a limit."""
    is_log: bool | None = None
    """By default, if the values are widely spread."""
    from_zero: bool = False
    is_setting: bool = False
    """Its few values are the ticks."""


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    is_log: bool
    ticks: Sequence[float]

    def labelled(self, length: float, is_upright: bool) -> dict[float, str]:
        """The ticks whose labels have room along `length` typographic points."""
        warp = np.log if self.is_log else np.array
        low, high, *places = warp([self.low, self.high, *self.ticks])
        texts = [f"{tick + 0:,.10g}" for tick in self.ticks]
        for step in range(1, len(texts) + 1):
            at = (np.array(places[::step]) - low) / (high - low) * length
            sizes = [
                TICK_SIZE if is_upright else wording.width(t, TICK_SIZE) for t in texts[::step]
            ]
            if (np.diff(at) > np.add(sizes[1:], sizes[:-1]) / 2 + TICK_SIZE / 2).all():
                return dict(zip(self.ticks[::step], texts[::step], strict=True))
        return {}


def scales(ruler: Ruler, groups: Sequence[Sequence[float]]) -> list[Scale]:
    """One for each group of values. All are logarithmic or none, since they share a label."""
    is_log = ruler.is_log
    if is_log is None:
        is_log = any(max(each) >= _LOG_FROM_RATIO * min(each) for each in groups)
    is_log = is_log and min(map(min, groups)) > 0
    return [_scale(ruler, values, is_log) for values in groups]


def _scale(ruler: Ruler, values: Sequence[float], is_log: bool) -> Scale:
    least, most = min(values), max(values)
    if is_log:
        margin = max((most / least) ** _MARGIN, 1.1)
        low, high = least / margin, most * margin
    elif ruler.from_zero and least >= 0:
        low, high = 0, most * (1 + 1.5 * _MARGIN) or 1
    else:
        margin = _MARGIN * (most - least or abs(most) or 1)
        low, high = least - margin, most + margin
    ticks: Iterable[float]
    if ruler.is_setting and len({*values}) <= _MOST_EXACT_TICKS:
        ticks = sorted({*values})
    elif is_log and high / low > min(_LOG_TICKS):
        steps = next(each for ratio, each in _LOG_TICKS.items() if high / low > ratio)
        ticks = LogLocator(subs=steps, numticks=99).tick_values(low, high)
    else:
        ticks = MaxNLocator(6, steps=(1, 2, 5, 10)).tick_values(low, high)
    # A margin must not make a time or an area look as if it could be negative.
    floor = low if least < 0 else max(low, 0)
    return Scale(low, high, is_log, [tick for tick in ticks if floor <= tick <= high])
