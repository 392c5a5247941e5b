"""Synthesize a platform's RTL, and set its area beside the papers'."""

from argparse import ArgumentParser, Namespace

from pqvp import inputs, outputs, simulator
from pqvp.commands.options import add_platform, path_argument, prepare_out
from pqvp.config import resolve
from pqvp.errors import ExitStatus, InputError, Place
from pqvp.overrides import apply_overrides, parse_override
from pqvp.platforms import load_platform
from pqvp.views import terminal

SUMMARY = "synthesize the RTL with Yosys, and show its area beside the papers'"


def add_arguments(parser: ArgumentParser) -> None:
    add_platform(parser)
    add = parser.add_argument
    add("--json", type=path_argument, metavar="FILE", help="write the areas here (- for stdout)")
    add("--out", type=path_argument, metavar="DIR", help="write a plot here")
    add(
        "--check",
        action="store_true",
        help="only look for latches and what is not synthesizable, which is far quicker",
    )


def execute(arguments: Namespace) -> int:
    from pqvp import synthesis
    from pqvp.comparison_files import image_files, images
    from pqvp.synthesis.survey import survey
    from pqvp.views.area import print_survey

    if arguments.check and (arguments.json or arguments.out):
        raise InputError("gives no figures to write; leave out --json and --out", Place("--check"))
    catalogue = simulator.describe()
    platform = load_platform(arguments.platform, catalogue)
    overrides = [parse_override(setting) for setting in arguments.set]
    config = resolve(apply_overrides(platform, overrides, catalogue), catalogue)
    if not config.accelerators and not config.blocks:
        raise InputError(f"{config.name} has no accelerator and no RTL block to synthesize")
    terminal.warn(config.warnings)
    if arguments.check:
        for name in synthesis.check(config):
            terminal.say(f"{name}: elaborates, with no latch, loop or second driver")
        return ExitStatus.OK

    plots = prepare_out(arguments.out, lambda folder: image_files(folder, "area"))
    json = [(arguments.json, Place(f"--json {arguments.json}"))] if arguments.json else []
    if plots or json:
        outputs.check_files([*plots, *json], inputs.of_synthesis(config))
    found = survey(config, lambda top: terminal.tell(f"Synthesizing {top}, which is then cached"))
    if arguments.json:
        outputs.write_json(arguments.json, found.as_json())
    if plots:
        from pqvp.plots import area

        outputs.fill_folder(arguments.out, images("area", lambda: area.plot(found)))
    if not outputs.is_stdout(arguments.json):
        print_survey(found)
    return ExitStatus.OK
