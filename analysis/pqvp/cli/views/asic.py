"""Gates, area and clock in a cell library."""

from pqvp.base.catalogue import Json
from pqvp.cli.views import terminal
from pqvp.cli.views.area import print_heading, print_published
from pqvp.running.captions import counted, technology_caption
from pqvp.silicon.papers import published_area

_PARTS = {"core": "core", "shell": "shell", "total": "with shell"}


def print_asic_survey(survey: Json) -> None:
    for name, device in survey["devices"].items():
        print_heading(name, device["config"])
        figures = device["asic"]
        labels = _PARTS if "shell" in figures else {"total": "block"}
        parts = {label: figures[part] for part, label in labels.items() if part in figures}
        table = terminal.figure_table("synthesised", "kGE", "µm²", "RAM bits", "Fmax, MHz")
        for label, part in parts.items():
            fmax = f"{part['fmax_mhz']:,.1f}" if part["fmax_mhz"] else "no path"
            table.add_row(label, *_sizes(part), fmax)
            for block, own in part.get("blocks", {}).items():
                table.add_row(f"  {block}", *_sizes(own))
        terminal.print_figures(table)
        terminal.say()
        for label, part in parts.items():
            if path := part["critical_path"]:
                terminal.say(
                    f"Critical path, {label}: {path['period_ns']:.2f} ns, from {path['from']} "
                    f"through {counted(len(path['cells']), 'cell')} to {path['to']}"
                )
        for clock, megahertz in figures.get("total", {}).get("further_fmax_mhz", {}).items():
            terminal.say(f"Fmax of {clock}: {f'{megahertz:,.1f} MHz' if megahertz else 'no path'}")
        if "core" not in figures:
            terminal.say("Its core is assumed, and so has no gates.")
        terminal.say()
        if rows := [row for row in published_area(device["config"]) if "gates" in row.figures]:
            print_published(rows)
            terminal.say()
    terminal.say(technology_caption(survey["provenance"]) + " RAMs are counted in bits, not area.")


def _sizes(part: Json) -> list[str]:
    return [f"{part['kge']:,.2f}", f"{part['area_um2']:,.0f}", f"{part['ram_bits']:,}"]
