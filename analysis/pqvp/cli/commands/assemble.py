"""Assemble a program for the Saber coprocessor."""

import os
import subprocess
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pqvp.base import locations, outputs
from pqvp.base.errors import ExitStatus, InputError, Place
from pqvp.cli.commands.options import path_argument

SUMMARY = "assemble a program for the Saber coprocessor"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=path_argument, metavar="SOURCE", help="the program's text")
    add(
        "--out",
        type=path_argument,
        required=True,
        metavar="FILE",
        help="NAME.h for a C header with the array NAME, or NAME.bin for the bytes",
    )
    add(
        "-D",
        dest="definitions",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="define a constant; may be repeated",
    )


def execute(arguments: Namespace) -> int:
    place = Place(f"--out {arguments.out}")
    if arguments.out.suffix not in (".h", ".bin"):
        raise InputError("name a file such as program.h or program.bin", place)
    outputs.check_files([(arguments.out, place)], [arguments.source])
    assembler = locations.simulator().with_name("pqvp-assemble")
    with tempfile.TemporaryDirectory(prefix="pqvp-") as scratch:
        draft = Path(scratch, arguments.out.name)
        command: list[str | Path] = [
            assembler,
            "--includes",
            arguments.source,
            draft,
            *arguments.definitions,
        ]
        done = subprocess.run(command, capture_output=True, check=False)
        if done.returncode != 0:
            raise InputError(done.stderr.decode(errors="replace").strip())
        content = draft.read_bytes()
    included = map(Path, os.fsdecode(done.stdout).split("\0")[:-1])
    outputs.check_files([(arguments.out, place)], included)
    outputs.write_file(arguments.out, content)
    return ExitStatus.OK
