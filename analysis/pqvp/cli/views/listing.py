"""What `pqvp list` prints."""

from pqvp.base import locations
from pqvp.base.catalogue import Catalogue, Model, Parameter
from pqvp.base.errors import InputError, shown, way_out
from pqvp.cli.views import terminal
from pqvp.inputs.platforms import preset_description
from pqvp.inputs.values import expectation, format_value
from pqvp.sweeps.study import read_study


def print_overview(catalogue: Catalogue) -> None:
    terminal.print_definitions(
        "Presets", ((name, preset_description(path)) for name, path in locations.presets().items())
    )
    for heading, models in (("Devices", catalogue.devices), ("Workloads", catalogue.workloads)):
        terminal.print_definitions(heading, ((name, each.help) for name, each in models.items()))
    terminal.print_definitions(
        "Studies", ((name, read_study(path).title) for name, path in locations.studies().items())
    )
    terminal.print_definitions(
        "Sections",
        ((name, ", ".join(each.parameters)) for name, each in catalogue.sections.items()),
    )
    terminal.say("`pqvp list NAME` shows one of these in full, and `pqvp list rings` the rings.")


def print_entry(name: str, catalogue: Catalogue) -> None:
    """A preset and a device type may share a name: then both are shown."""
    presets, studies = locations.presets(), locations.studies()
    known = dict.fromkeys([*presets, *studies, *catalogue.models, "rings"])
    if name not in known:
        raise InputError(f"there is no {shown(name)} to list{way_out(name, known, 'names')}")
    for kind, files in (("Preset", presets), ("Study", studies)):
        if name in files:
            terminal.say(f"{kind} {name}", style="bold")
            lines = files[name].read_text(encoding="utf-8").splitlines()
            terminal.say_verbatim("".join(f"  {line}\n" for line in lines))
    if name in catalogue.models:
        _print_model(catalogue.models[name])
    if name == "rings":
        _print_rings(catalogue)


def _print_model(model: Model) -> None:
    if model.help:
        terminal.say(f"{model.name}: {model.help}\n")
    terminal.print_definitions(
        f"Parameters of {model.name}",
        ((name, _explained(parameter)) for name, parameter in model.parameters.items()),
    )
    terminal.print_definitions(
        f"Statistics of {model.name}",
        (
            (each.name, f"{each.help} [{each.unit}]" if each.unit else each.help)
            for each in model.statistics
        ),
    )


def _explained(parameter: Parameter) -> str:
    unit = f" [{parameter.unit}]" if parameter.unit and parameter.type == "integer" else ""
    default = format_value(parameter.default, parameter)
    takes = f"Takes {expectation(parameter)}" + (f"; default {default}" if default else "")
    return f"{parameter.help}{unit}\n{takes}."


def _print_rings(catalogue: Catalogue) -> None:
    table = terminal.figure_table("ring", "n", "q", "modulus", "small coefficients")
    for ring in catalogue.rings:
        small = f"{ring.small_min} to {ring.small_max}"
        table.add_row(ring.name, str(ring.n), str(ring.q), ring.modulus, small)
    terminal.print_figures(table)
