"""The energy of a run, by device and by phase."""

from pqvp.base.catalogue import Json
from pqvp.base.units import format_energy
from pqvp.cli.views import terminal
from pqvp.running import captions
from pqvp.running.work import jobs_of

_KINDS = {
    "switching_nj": "switching",
    "clock_nj": "clock",
    "leakage_nj": "leakage",
    "ram_nj": "RAMs",
}
_SOURCES = {"gates": "from its gates", "characterised": "characterised"}


def print_silicon(result: Json) -> None:
    terminal.say()
    if "energy_left_out" in result:
        _print_energy(result)
    for name, device in result["devices"].items():
        if total := device.get("asic", {}).get("total"):
            fmax = f"Fmax {total['fmax_mhz']} MHz" if total["fmax_mhz"] else "no timed path"
            terminal.say(f"{name}: {total['kge']:,.1f} kGE, {fmax}")
    print_notes(result)


def print_notes(result: Json) -> None:
    if left_out := result.get("energy_left_out"):
        terminal.say(f"Not in the total, for lack of an energy figure: {left_out}.", style="yellow")
    if made_by := result["provenance"]["technology"]:
        terminal.say(captions.technology_caption(made_by))


def _print_energy(result: Json) -> None:
    jobs = jobs_of(result)
    table = terminal.figure_table("energy", "total", *(["per job"] if jobs > 1 else []))

    parts = {"all known parts": result, "bus": result["bus"]} | result["devices"]
    for name, part in parts.items():
        if part.get("type") != "traffic":
            shares = dict.fromkeys([1, jobs or 1])
            known = "energy_nj" in part
            cells = (format_energy(part["energy_nj"] / n) if known else "unknown" for n in shares)
            table.add_row(name, *cells)
    terminal.print_figures(table)
    terminal.say()
    for name, device in result["devices"].items():
        if split := device.get("energy"):
            kinds = {label: split[key] for key, label in _KINDS.items() if key in split}
            phases = {key[:-3].replace("_", " "): each for key, each in split["phases"].items()}
            terminal.say(f"{name}, {_SOURCES[split['source']]}: {_listed(kinds)}")
            terminal.say(f"{name}, by phase: {_listed(phases)}")


def _listed(parts: dict[str, float]) -> str:
    return ", ".join(f"{name} {format_energy(nanojoules)}" for name, nanojoules in parts.items())
