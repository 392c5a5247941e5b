"""The table of the `soc` workload: a row for each pool."""

from pqvp.base.catalogue import Json
from pqvp.base.units import format_number, format_time
from pqvp.cli.views import terminal
from pqvp.running.work import has_arrivals

_PERCENTILES = ("latency_median_ns", "latency_p99_ns")


def _at_the_rate(workload: Json) -> str:
    capacity = format_number(round(workload["capacity_per_second"]))
    load = f"{workload['offered_load']:.0%} of the system's capacity, {capacity} per second"
    if workload["overloaded"]:
        return f"Overload: the rate is {load}."

    def figure(name: str) -> str:
        half = workload.get(f"latency_{name}_ci_ns")
        return format_time(workload[f"latency_{name}_ns"]) + (
            f" ± {format_time(half)}" if half else ""
        )

    sure = ", with 95% confidence" if "latency_mean_ci_ns" in workload else ""
    return (
        f"The rate is {load}. Latency{sure}: mean {figure('mean')}, "
        f"median {figure('median')}, 99th percentile {figure('p99')}."
    )


def print_requests(result: Json) -> None:
    workload = result["workload"]
    table = terminal.figure_table(
        "", "as", "requests", "per second", "median", "99th pct", "busy", "bus share"
    )
    table.padding = (0, 1, 0, 0)  # A narrower gap, to fit 80 columns.
    for name, own in workload["by_device"].items():
        table.add_row(
            name,
            result["devices"][name]["fidelity"].upper(),
            format_number(own["requests"]),
            format_number(own["requests_per_second"]),
            *(format_time(own[key]) if key in own else "unbounded" for key in _PERCENTILES),
            f"{own['busy_share']:.0%}" if "busy_share" in own else "-",
            f"{own['bus_share']:.1%}" if own["bus_share_valid"] else "not valid",
        )
    terminal.print_figures(table)
    terminal.say()
    if has_arrivals(result):
        terminal.say(_at_the_rate(workload))
    terminal.say(f"The CPU was awake for {workload['cpu_share']:.0%} of that time.")
    terminal.say(
        "; ".join(f"{name}: {own['request']}" for name, own in workload["by_device"].items()) + "."
    )
