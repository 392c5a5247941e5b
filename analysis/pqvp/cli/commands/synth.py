"""Synthesize a platform's RTL, and set its area beside the papers'."""

from argparse import ArgumentParser, Namespace
from functools import partial

from pqvp.base import outputs
from pqvp.base.errors import ExitStatus, InputError, Place
from pqvp.cli.commands.options import add_platform, path_argument, prepare_out
from pqvp.cli.views import terminal
from pqvp.inputs.overrides import parse_override
from pqvp.running import simulator

SUMMARY = "synthesize the RTL for an FPGA or a cell library, and show its area"


def add_arguments(parser: ArgumentParser) -> None:
    add_platform(parser)
    add = parser.add_argument
    add(
        "--target",
        type=str.lower,
        choices=("fpga", "asic"),
        default="fpga",
        help="an UltraScale+ FPGA (default), or the cells of technology.liberty",
    )
    add("--json", type=path_argument, metavar="FILE", help="write the areas here (- for stdout)")
    add("--out", type=path_argument, metavar="DIR", help="write a plot here")
    add(
        "--check",
        action="store_true",
        help="only check for latches and unsynthesizable code (much faster)",
    )


def execute(arguments: Namespace) -> int:
    from pqvp import silicon
    from pqvp.cli.views.area import print_survey
    from pqvp.cli.views.asic import print_asic_survey
    from pqvp.plots.images import image_files, images
    from pqvp.silicon import asic, yosys
    from pqvp.silicon.survey import asic_survey, survey
    from pqvp.silicon.targets import Asic, Fpga

    if arguments.check and (arguments.json or arguments.out):
        raise InputError("gives no figures to write; leave out --json and --out", Place("--check"))
    config = simulator.configure(arguments.platform, list(map(parse_override, arguments.set)))
    if not config.accelerators and not config.blocks:
        raise InputError(f"{config.name} has no accelerator and no RTL block to synthesize")
    without = silicon.without_area(config)
    if len(without) == len([*config.accelerators, *config.blocks]):
        raise InputError(without[0])
    yosys.find()
    terminal.warn([*config.warnings, *without, *silicon.vet(config, silicon.designs(config))])
    if arguments.check:
        for name in silicon.check(config):
            terminal.say(
                f"{name}: elaborates, with no latches, combinational loops or multiple drivers"
            )
        return ExitStatus.OK

    target = Asic.of(config) if arguments.target == "asic" else Fpga()
    plots = prepare_out(arguments.out, lambda folder: image_files(folder, "area"))
    json = [(arguments.json, Place(f"--json {arguments.json}"))] if arguments.json else []
    if plots or json:
        outputs.check_files([*plots, *json], silicon.files_read(config, target))
    if isinstance(target, Asic):
        data = asic_survey(config, target, terminal.tell)
        for name, device in data["devices"].items():
            terminal.warn(asic.cautions(name, device["asic"]))
        show, draw = partial(print_asic_survey, data), lambda: plot.by_block(data)
    else:
        found = survey(config, terminal.tell)
        data = found.as_json()
        show, draw = partial(print_survey, found), lambda: plot.beside_published(found)
    if arguments.json:
        outputs.write_json(arguments.json, data)
    if plots:
        from pqvp.silicon import plot

        outputs.fill_folder(arguments.out, images("area", draw))
    if not outputs.is_stdout(arguments.json):
        show()
    return ExitStatus.OK
