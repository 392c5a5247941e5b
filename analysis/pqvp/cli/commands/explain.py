"""Find what limits a platform, by experiment."""

from argparse import ArgumentParser, Namespace

from pqvp import technology
from pqvp.base import outputs
from pqvp.base.errors import ExitStatus, exit_status_of
from pqvp.cli.commands.options import (
    add_fidelity,
    add_run_options,
    check_against_results,
    configure,
    prepare_outputs,
)
from pqvp.cli.views import terminal
from pqvp.inputs.config import with_fidelity
from pqvp.running.result import Result

SUMMARY = "find the bottleneck, by doubling one resource at a time"


def add_arguments(parser: ArgumentParser) -> None:
    add_run_options(parser)
    add_fidelity(parser)
    parser.set_defaults(trace=None, trace_window=None)


def execute(arguments: Namespace) -> int:
    from pqvp.cli.views.explanation import print_explanation
    from pqvp.explain.experiment import Experiments

    config = configure(arguments)
    if arguments.fidelity:
        config = with_fidelity(config, arguments.fidelity)
    files = prepare_outputs(arguments, config)
    experiments = Experiments()
    result = experiments.run(config)
    unwritten = (f"{path} is not written; pqvp run writes it" for path in config.outputs)
    terminal.warn([*config.warnings, *config.unused_rtl, *unwritten, *result.get("warnings", ())])
    if result["status"] != "ok":
        exit_status = exit_status_of(result["status"])
        prefix = "" if exit_status == ExitStatus.BAD_INPUT else f"pqvp: {result['status']}: "
        terminal.tell(prefix + result["message"])
        return exit_status
    check_against_results(files, config, [Result(result, ExitStatus.OK)])
    explanation = experiments.explain(config, result, technology.fmax_by_device(config))
    if arguments.json:
        outputs.write_json(arguments.json, explanation.as_json())
    if not outputs.is_stdout(arguments.json):
        print_explanation(config.name, explanation)
    return ExitStatus.OK
