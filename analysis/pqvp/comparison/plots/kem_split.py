"""Where a scheme's cycles go, in software and offloaded."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, MaxNLocator

from pqvp.base.catalogue import Json
from pqvp.comparison.runs import Run
from pqvp.plots import style
from pqvp.running import captions

# Fill and text colours. The fills are from Paul Tol's muted palette, unlike any fidelity's.
_PARTS = {
    "hashing": ("#332288", "white"),
    "sampling": ("#88CCEE", "black"),
    "packing": ("#117733", "white"),
    "transforms": ("#DDCC77", "black"),
    "multiplying": ("#CC6677", "black"),
    "inverting": ("#999933", "black"),
    "waiting": ("#882255", "white"),
    "driver": ("#CCCCCC", "black"),
    "other": ("#555555", "white"),
}
_ROOM_FOR_TOTALS = 1.42
_LEAST_LABELLED_PERCENT = 7
_BOUND_NOTE = "Bound: the speed-up with an infinitely fast multiplier."
_GAP = 0.55
_ROW_INCHES = 0.3


@dataclass(frozen=True)
class _Bar:
    y: float
    label: str
    split: dict[str, float]
    """Empty for a run that failed."""
    remark: str = ""
    untrusted: bool = False

    @property
    def cycles(self) -> float:
        return sum(self.split.values())


def draw(platform: str, runs: Sequence[Run]) -> Figure:
    """At least one of the runs is ok. Inside `style.house_style`."""
    figures = next(run.figures for run in runs if run.ok)
    workload = figures["workload"]
    bars = _bars(figures, runs)
    used = [name for name in (workload["device"], workload["keccak"]) if name]
    caption = "; ".join(
        [
            f"{platform}: {captions.workload_caption(figures)}",
            captions.platform_caption(figures),
            *(f"{name}: {captions.accelerator_caption(figures, name)}" for name in used),
        ]
    )
    notes = ["Waiting: for an accelerator. Driver: starting its jobs, and laying out their data."]
    notes += [_BOUND_NOTE] if any("bound" in bar.remark for bar in bars) else []
    notes += [captions.CONTENTION_NOTE] if any(bar.untrusted for bar in bars) else []
    notes = (notes if used else []) + _rounds_notes(workload)
    scheme = figures["config"]["workload"]["scheme"]
    figure = style.captioned_figure(
        f"Where the cycles of {scheme} go: {captions.kem_placement(figures)}",
        caption,
        height=1.35 + _ROW_INCHES * (bars[-1].y + 1),
        notes=notes,
    )
    cycles, shares = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    _draw_cycles(cycles, bars)
    _draw_shares(shares, bars)
    seen = [part for part in _PARTS if any(bar.split.get(part) for bar in bars)]
    legend = cycles.legend(
        handles=[Patch(color=_PARTS[part][0], label=part) for part in seen],
        loc="lower left",
        borderaxespad=0.3,
        ncols=len(seen),
        fontsize=9,
        handlelength=1,
        handletextpad=0.4,
        columnspacing=1.1,
        bbox_to_anchor=(-0.25, 1),
    )
    legend.set_in_layout(False)
    cycles.set_title(" ", pad=12)  # Room for the legend, which is wider than its axes.
    return figure


def _rounds_notes(workload: Json) -> list[str]:
    return [
        f"Rounds of signing: mean {each['rounds']:.2f}, fewest {each['min_rounds']}, most "
        f"{each['max_rounds']}; the scheme expects {each['expected_rounds']:g}."
        for each in workload["operations"].values()
        if "rounds" in each
    ]


def _bars(figures: Json, runs: Sequence[Run]) -> list[_Bar]:
    bars: list[_Bar] = []
    offloads = figures["workload"]["device"] or figures["workload"]["keccak"]
    y = 0.0
    for name, first in figures["workload"]["operations"].items():
        if "software_split" in first:
            bars.append(_Bar(y, f"{name}, software", first["software_split"]))
            y += 1
        for run in runs if offloads else ():
            label = f"{name}, offloaded" if len(runs) == 1 else f"{name}, {run.label}"
            label += captions.CONTENTION_MARK if run.misses_contention else ""
            own = run.figures["workload"]["operations"][name] if run.ok else {"split": {}}
            speedup = f", speed-up {captions.speedup(own['speedup'])}" if "speedup" in own else ""
            if "bound_speedup" in own:
                speedup += f" (bound {captions.speedup(own['bound_speedup'])})"
            remark = speedup if run.ok else run.outcome
            bars.append(_Bar(y, label, own["split"], remark, run.misses_contention))
            y += 1
        y += _GAP
    return bars


def _draw_cycles(axes: Axes, bars: Sequence[_Bar]) -> None:
    axes.set_yticks([bar.y for bar in bars], [bar.label for bar in bars])
    axes.set_ylim(bars[-1].y + 0.6, -0.6)
    axes.set_ylabel("operation")
    ends = [bar.cycles * (_ROOM_FOR_TOTALS + 0.034 * len(bar.remark)) for bar in bars]
    axes.set_xlim(0, max(ends))
    axes.xaxis.set_major_locator(MaxNLocator(6))
    axes.xaxis.set_major_formatter(EngFormatter(sep=" "))
    axes.set_xlabel("mean time (CPU cycles)")
    axes.grid(axis="x")
    for bar in bars:
        if not bar.split:
            across = axes.get_yaxis_transform()
            axes.text(
                0.01, bar.y, bar.remark, color=style.FAILURE_COLOUR, va="center", transform=across
            )
            continue
        _stack(axes, bar, 1)
        style.label_bar_end(axes, bar.y, bar.cycles, f"{bar.cycles:,.0f}{bar.remark}")


def _draw_shares(axes: Axes, bars: Sequence[_Bar]) -> None:
    axes.set_xlim(0, 100)
    axes.set_xlabel("share of the operation (%)")
    for bar in bars:
        for part, start, width in _stack(axes, bar, 100 / (bar.cycles or 1)):
            if width < _LEAST_LABELLED_PERCENT:
                continue
            fill, ink = _PARTS[part]
            axes.text(
                start + width / 2,
                bar.y,
                f"{width:.0f}",
                color=ink,
                size=8.5,
                ha="center",
                va="center",
                bbox={"facecolor": fill, "linewidth": 0, "pad": 1},
            )


def _stack(axes: Axes, bar: _Bar, scale: float) -> list[tuple[str, float, float]]:
    """Draws the parts end to end, and gives each one's name, start and width."""
    axes.tick_params(axis="y", length=0)
    hatch = style.UNTRUSTED_HATCH if bar.untrusted else None
    drawn, start = [], 0.0
    for part, cycles in bar.split.items():
        width = cycles * scale
        axes.barh(bar.y, width, left=start, height=0.76, color=_PARTS[part][0], hatch=hatch)
        drawn.append((part, start, width))
        start += width
    return drawn
