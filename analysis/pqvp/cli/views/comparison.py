"""The table that `pqvp compare` prints."""

from collections.abc import Callable

from rich.text import Text

from pqvp.base.catalogue import Json
from pqvp.base.units import format_energy, format_error, format_number, format_rounded, format_time
from pqvp.cli.views import terminal
from pqvp.cli.views.energy import print_notes
from pqvp.comparison.difference import Difference
from pqvp.comparison.runs import Comparison, Run
from pqvp.running import captions
from pqvp.running.result import Departure, cpu_name
from pqvp.running.work import has_arrivals

_ABSENT = "-"
_TRAFFIC = ("bytes_read", "bytes_written", "bursts_read", "bursts_written")
_OF_PINS = (
    "busy_cycles",
    "load_cycles",
    "compute_cycles",
    "output_cycles",
    "register_reads",
    "register_writes",
)
_DEPARTS_IN = {
    "data": "the output word",
    "take": "whether it accepts a word",
    "give": "whether it outputs a word",
    "phase": "the phase",
    "end": "whether the job ends",
    "error": "the job's error",
}


def print_comparison(comparison: Comparison) -> None:
    terminal.say()
    _print_heading(comparison)
    terminal.say()
    terminal.print_figures(_Rows(comparison).table)
    terminal.say()
    _print_verdict(comparison)
    if comparison.finished and "technology" in comparison.finished[-1].figures["provenance"]:
        print_notes(comparison.finished[-1].figures)
    if any(run.misses_contention for run in comparison.runs):
        terminal.say(captions.CONTENTION_NOTE, style="yellow")
    if any(run.too_short_to_time for run in comparison.runs):
        terminal.say(captions.ROUGH_NOTE)


def _print_heading(comparison: Comparison) -> None:
    if not comparison.finished:
        terminal.say(comparison.platform, style="bold")
        return
    figures = comparison.finished[0].figures
    terminal.say(f"{comparison.platform}: {captions.workload_caption(figures)}", style="bold")
    terminal.say(captions.platform_caption(figures))
    for name in (*comparison.accelerators, *comparison.blocks):
        terminal.say(f"{name}: {captions.accelerator_caption(figures, name)}")


def _print_verdict(comparison: Comparison) -> None:
    if departure := comparison.departure:
        terminal.say(_departure_in_words(departure), style="bold red")
        return
    if difference := comparison.first_difference:
        terminal.say(_in_words(difference), style="bold red")
        return
    finished = comparison.finished
    if not finished:
        return
    results = "outputs" if comparison.runs_scheme else "products"
    where = captions.listed([run.label for run in finished])
    if comparison.follows_script:
        if all(run.figures["verified"] for run in finished):
            terminal.say(f"All of the script's checks passed at {where}.", style="green")
        else:
            terminal.say("The script checks nothing.", style="yellow")
    elif comparison.runs_own_program and comparison.digests_differ:
        text = "The firmware's output DIFFERS between fidelities. Only printed timings should."
        terminal.say(text, style="yellow")
    elif comparison.runs_own_program:
        terminal.say(f"The firmware exited with 0 and the same output at {where}.", style="green")
    elif comparison.digests_differ:
        digests = ", ".join(f"{run.label} {run.figures['workload']['digest']}" for run in finished)
        terminal.say(f"The {results} DIFFER between fidelities. Digests: {digests}", style="red")
    elif not all(run.figures["verified"] for run in finished):
        terminal.say(f"The {results} were not all checked at {where}.", style="yellow")
    else:
        equal = " and equal" if len(finished) > 1 else ""
        digest = finished[0].figures["workload"]["digest"]
        terminal.say(f"All {results} checked{equal} at {where} (digest {digest}).", style="green")


def _departure_in_words(departure: Departure) -> str:
    return (
        f"The core of {departure.device} DEPARTS from its model at {_position(departure)}, in "
        f"{_DEPARTS_IN[departure.what]}: the model has {departure.expected}, and the RTL has "
        f"{departure.got}. Jobs, words and cycles count from 0, and stalls are not counted."
    )


def _position(departure: Departure) -> str:
    stream = f" of {departure.stream}" if departure.stream else ""
    return f"job {departure.job}, word {departure.word}{stream}, cycle {departure.cycle}"


def _in_words(difference: Difference) -> str:
    wrong = [name.upper() for name in difference.wrong]
    right = [*(name.upper() for name in difference.right), "the reference product"]
    values = ", ".join(f"{name.upper()} has {difference.values[name]}" for name in difference.wrong)
    return (
        f"{captions.listed(wrong)} {'DIFFERS' if len(wrong) == 1 else 'DIFFER'} from "
        f"{captions.listed(right)}, first at job {difference.job}, coefficient "
        f"{difference.coefficient} of {difference.device}: {values}, where the right value is "
        f"{difference.expected}. Jobs and coefficients count from 0."
    )


def _latency(name: str) -> Callable[[Run], str]:
    def cell(run: Run) -> str:
        latency = run.figures["workload"].get(f"latency_{name}_ns")
        return format_time(latency) if latency else "overload"

    return cell


def _count(device: str, key: str) -> Callable[[Run], str]:
    return lambda run: format_number(run.figures["devices"][device][key])


class _Rows:
    """A column for each fidelity, and a row for each figure."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        marks = {True: captions.CONTENTION_MARK, False: ""}
        self.table = terminal.figure_table(
            "", *(run.label + marks[run.misses_contention] for run in comparison.runs)
        )
        self._row("status", lambda run: "ok")
        if comparison.finished:
            self._platform()
            if comparison.runs_scheme:
                for name in comparison.finished[0].figures["workload"]["operations"]:
                    self._operation(name)
            for name in comparison.accelerators:
                self._accelerator(name)
                self._energy(name)
            for name in comparison.blocks:
                self._block(name)
                self._energy(name)
            if not comparison.follows_script and not comparison.runs_own_program:
                self._simulation()
        if departure := comparison.departure:
            self._departure(departure)
        elif difference := comparison.first_difference:
            self._difference(difference)

    def _platform(self) -> None:
        comparison = self._comparison
        for name, device in comparison.finished[0].figures["devices"].items():
            if "fidelity" in device:
                self._ran_as(name)
        shortest = min(run.figures["time_ns"] for run in comparison.finished)
        self._timing("simulated time", lambda r: format_time(r.figures["time_ns"], like=shortest))
        if has_arrivals(comparison.finished[0].figures):
            self._timing(
                "capacity per second",
                lambda run: format_number(run.figures["workload"]["capacity_per_second"]),
            )
            self._timing("mean latency", _latency("mean"))
            self._timing("99th percentile", _latency("p99"))
        self._error("  error against RTL", comparison.time_error)
        if comparison.follows_script:
            self._row("checks", lambda run: format_number(run.figures["workload"]["checks"]))
        else:
            self._timing(
                "jobs per second",
                lambda run: format_number(run.figures["workload"]["jobs_per_second"]),
            )
        if "firmware" in comparison.finished[0].figures:
            cpu = cpu_name(comparison.finished[0].figures)
            self._timing("CPU instructions", _count(cpu, "instructions"))
            self._timing("CPU cycles", _count(cpu, "cycles"))
        self._timing("bus utilisation", lambda run: f"{run.figures['bus']['utilisation']:.1%}")
        if all("energy_nj" in run.figures for run in comparison.finished):
            self._timing("known energy", lambda run: format_energy(run.figures["energy_nj"]))

    def _ran_as(self, name: str) -> None:
        self._row(f"{name} ran as", lambda run: run.figures["devices"][name]["fidelity"].upper())

    def _operation(self, name: str) -> None:
        def of(run: Run) -> Json:
            return dict(run.figures["workload"]["operations"][name])

        self._heading(name)
        self._timing("  CPU cycles", lambda run: format_number(round(of(run)["cycles"])))
        self._error("    error against RTL", lambda run: self._comparison.cycles_error(run, name))
        self._timing("  waiting", lambda run: format_number(round(of(run)["split"]["waiting"])))
        if all("speedup" in of(run) for run in self._comparison.finished):
            self._timing("  speed-up over software", lambda r: captions.speedup(of(r)["speedup"]))

    def _accelerator(self, name: str) -> None:
        self._heading(name)
        if len(self._comparison.accelerators) > 1:
            self._row("  jobs", _count(name, "jobs"))
        if any(run.figures["devices"][name]["failed_jobs"] for run in self._comparison.finished):
            self._row("  failed jobs", _count(name, "failed_jobs"))
        if name not in self._comparison.working_accelerators:
            return
        self._timing("  busy cycles", _count(name, "busy_cycles"))
        self._error("    error against RTL", lambda run: self._comparison.busy_error(run, name))
        self._row("  core cycles", _count(name, "core_cycles"))
        self._timing("  stall cycles", _count(name, "stall_cycles"))
        self._traffic(name)

    def _block(self, name: str) -> None:
        self._heading(name)
        for key in _OF_PINS:
            if all(key in run.figures["devices"][name] for run in self._comparison.finished):
                self._timing(f"  {key.replace('_', ' ')}", _count(name, key))
        self._traffic(name)

    def _traffic(self, name: str) -> None:
        for key in _TRAFFIC:
            self._row(f"  {key.replace('_', ' ')}", _count(name, key))

    def _energy(self, name: str) -> None:
        if all("energy_nj" in run.figures["devices"][name] for run in self._comparison.finished):
            self._timing(
                "  energy", lambda r: format_energy(r.figures["devices"][name]["energy_nj"])
            )
            self._error("    error against RTL", lambda r: self._comparison.energy_error(r, name))

    def _simulation(self) -> None:
        reference = self._comparison.reference

        def speed(value: float | None, unit: str, *timed: Run) -> str:
            if value is None:
                return _ABSENT
            rough = captions.ROUGH_MARK if any(run.too_short_to_time for run in timed) else ""
            return f"{rough}{format_rounded(value)}{unit}"

        self._heading("simulation speed")
        self._row("  jobs per host second", lambda run: speed(run.simulation_speed, "", run))
        if reference:
            self._row(
                "  against RTL",
                lambda run: speed(self._comparison.speedup(run), "x", run, reference),
            )

    def _difference(self, difference: Difference) -> None:
        def cell(run: Run) -> Text:
            value = difference.values.get(run.fidelity, _ABSENT)
            return Text(str(value), "red" if run.fidelity in difference.wrong else "")

        self._heading("first difference")
        self.table.add_row(
            f"  job {difference.job}, coefficient {difference.coefficient}",
            *map(cell, self._comparison.runs),
        )

    def _departure(self, departure: Departure) -> None:
        def cell(run: Run) -> Text:
            if run.departure:
                return Text(departure.got, "red")
            return Text(departure.expected if run.ok else _ABSENT)

        self._heading(f"first departure of {departure.device}")
        self.table.add_row(f"  {_position(departure)}", *map(cell, self._comparison.runs))

    def _heading(self, text: str) -> None:
        self.table.add_row()
        self.table.add_row(Text(text, "bold"))

    def _error(self, label: str, error: Callable[[Run], float | None]) -> None:
        def cell(run: Run) -> str:
            value = error(run)
            return _ABSENT if value is None or run is reference else format_error(value)

        if reference := self._comparison.reference:
            self._timing(label, cell)

    def _timing(self, label: str, cell: Callable[[Run], str]) -> None:
        """A row of figures that contention changes."""
        mark = captions.CONTENTION_MARK
        self._row(label, lambda run: (mark if run.misses_contention else "") + cell(run))

    def _row(self, label: str, cell: Callable[[Run], str]) -> None:
        cells = (cell(run) if run.ok else Text(run.outcome, "red") for run in self._comparison.runs)
        self.table.add_row(label, *cells)
