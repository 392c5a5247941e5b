"""Fixtures that run the `pqvp` command and build firmware, as a user does."""

import functools
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

_CHECKOUT = Path(__file__).resolve().parent.parent
_DOCS = _CHECKOUT / "docs"
_KIT = _CHECKOUT / "platforms/firmware/kit"
_CROSS_GCC = ("riscv64-unknown-elf-gcc", "-march=rv32imc", "-mabi=ilp32", "-misa-spec=2.2")
_C_FUNCTION = re.compile(r"\)\s*\{")
_CODE_BLOCK = re.compile(r"^```(?P<language>\S*)\n(?P<code>.*?)^```$", re.MULTILINE | re.DOTALL)
_SAVE_AS = re.compile(r"\bas\s+`(?P<name>[^`]+)`:\s*\Z")
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)


def pytest_collection_modifyitems(items):
    if os.environ.get("PQVP_FULL_TESTS") == "1":
        return
    for item in items:
        if item.get_closest_marker("full"):
            item.add_marker(pytest.mark.skip(reason="slow: run ./dev test --full"))


@pytest.fixture(scope="session")
def pqvp():
    """`pqvp("run", "xnet", cwd=..., env={...})` gives the finished process, with text output.

    `env` adds to the environment; a value of None takes a variable out of it.
    """

    def run(*arguments, cwd=None, env=None):
        variables = {**os.environ, "COLUMNS": "80", "FORCE_COLOR": None, **(env or {})}
        return subprocess.run(
            [sys.executable, "-m", "pqvp", *map(str, arguments)],
            cwd=cwd,
            env={name: str(value) for name, value in variables.items() if value is not None},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )

    return run


@pytest.fixture(scope="session")
def simulate(pqvp, tmp_path_factory):
    """`simulate("xnet", {"acc.beta": 4}, fidelity="lt")` gives the result as a dict.

    The settings are those of --set. The command must exit with `exit_status`.
    """

    def run(platform="xnet", settings=None, *, fidelity=None, seed=None, exit_status=0):
        file = tmp_path_factory.mktemp("run") / "result.json"
        arguments = ["run", platform, "--json", file]
        for key, value in (settings or {}).items():
            arguments += ["--set", f"{key}={_as_typed(value)}"]
        if fidelity is not None:
            arguments += ["--fidelity", fidelity]
        if seed is not None:
            arguments += ["--seed", seed]
        done = pqvp(*arguments)
        assert done.returncode == exit_status, done.stdout + done.stderr
        return json.loads(file.read_text())

    return run


def _as_typed(value):
    if value is None:
        return "null"
    if isinstance(value, list | tuple):
        return ",".join(value)
    return str(value)


@pytest.fixture(scope="session")
def build_firmware(tmp_path_factory):
    """`build_firmware("int main(void) { return 0; }")` gives the path of an ELF, built with -g -O2.

    A source is a Path or text. Text is C if it defines a function and assembly if not, and is saved
    beside the ELF as source0.c, source1.S and so on. `flags` come last, so they override.

    The program gets the kit, picolibc, the drivers and the files at the top of models/crypto. With
    `libc=False` it gets no picolibc, like the firmware that pqvp ships. With `bare=True` it gets
    only libgcc: it brings its own `_start`, and its first byte of code is at 0x80000000.
    """
    drivers = _KIT.parent / "drivers"
    common = ("-g", "-O2", "-Wall", f"-I{_KIT}", f"-I{drivers}", f"-I{_CHECKOUT}")
    hosted = ("--specs=picolibc.specs",)
    freestanding = ("-ffreestanding", f"-I{_KIT / 'freestanding'}")

    @functools.cache
    def kit(libc):
        folder = tmp_path_factory.mktemp("kit")
        sources = [*_KIT.glob("*.[cS]"), *drivers.glob("*.c"), *_CHECKOUT.glob("models/crypto/*.c")]
        sources = sorted(file for file in sources if not file.name.endswith("_avx2.c"))
        sources.append(_KIT / ("picolibc" if libc else "freestanding") / "glue.c")
        options = (*common, *(hosted if libc else freestanding), "-ffunction-sections")
        _succeed(*_CROSS_GCC, *options, "-fdata-sections", "-c", *sources, cwd=folder)
        _succeed("riscv64-unknown-elf-ar", "rcs", "kit.a", *sorted(folder.iterdir()), cwd=folder)
        return folder / "kit.a"

    def build(*sources, flags=(), bare=False, libc=True):
        folder = tmp_path_factory.mktemp("firmware")
        files = []
        for number, source in enumerate(sources):
            if isinstance(source, str):
                files.append(
                    folder / f"source{number}.{'c' if _C_FUNCTION.search(source) else 'S'}"
                )
                files[-1].write_text(f"{source}\n")
            else:
                files.append(source.absolute())
        if bare:
            # Nothing sets gp, so the linker must not address data through it.
            layout = "-Wl,-N,-Ttext=0x80000000,--no-relax,--no-warn-rwx-segments"
            runtime = (*freestanding, "-nostdlib", "-fno-reorder-functions", layout, "-lgcc")
        elif libc:
            runtime = (*hosted, "-nostartfiles", "-T", _KIT / "link.ld", kit(True))
        else:
            runtime = (*freestanding, "-nostdlib", "-Wl,--gc-sections", "-T", _KIT / "link.ld")
            runtime += (kit(False), "-lgcc")
        _succeed(*_CROSS_GCC, *common, *files, *runtime, *flags, "-o", "firmware.elf", cwd=folder)
        return folder / "firmware.elf"

    return build


def _succeed(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def follow_tutorial(tmp_path):
    """`follow_tutorial("rtl/first-block.md")` does what a page in docs/ says, word for word.

    It starts in an empty folder with a space in its path, and gives that folder. On the page:

    - A code block after a sentence that ends in "as `NAME`:" is saved as that file.
    - In a `console` block, bash runs each `$ ` line, which a backslash may continue. The folder
      and exported variables carry over. `pqvp` is the one under test.
    - A command must succeed, unless the next is `echo $?`, whose output gives its status.
    - Where output is shown, it must be all that the command prints on stdout and stderr, but for
      spacing. `...` stands for any text in a line or, alone, for any lines.
    - Other blocks are only for reading.

    `env` adds to the environment.
    """

    def follow(page, env=None):
        reader = _Reader(tmp_path, env or {})
        text = (_DOCS / page).read_text(encoding="utf-8")
        for block in _CODE_BLOCK.finditer(text):
            if block["language"] == "console":
                reader.type_in(block["code"])
            elif save := _SAVE_AS.search(text[: block.start()]):
                reader.save(save["name"], block["code"])
        assert reader.commands_run, f"{page} has no commands"
        return reader.first_folder

    return follow


class _Reader:
    """Someone at a terminal."""

    def __init__(self, scratch, env):
        self.first_folder = self._folder = scratch / "my work"
        self._folder.mkdir()
        self.commands_run = 0
        self._status = 0
        self._state = scratch / "shell-state"
        command = scratch / "tutorial-bin/pqvp"
        command.parent.mkdir()
        command.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m pqvp "$@"\n')
        command.chmod(0o755)
        self._env = {**os.environ, "COLUMNS": "100", **{k: str(v) for k, v in env.items()}}
        self._env["PATH"] = f"{command.parent}{os.pathsep}{self._env['PATH']}"
        self._env.pop("FORCE_COLOR", None)

    def save(self, name, content):
        file = self._folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content, encoding="utf-8")

    def type_in(self, transcript):
        before, *parts = _COMMAND.split(transcript)
        assert not before, f"output with no command: {before}"
        commands = parts[::2]
        for command, shown, following in zip(
            commands, parts[1::2], [*commands[1:], ""], strict=True
        ):
            printed = self._run(command)
            report = f"$ {command}\n{printed}"
            assert self._status == 0 or following == "echo $?", report
            assert not shown or _looks_like(shown, printed), f"{report}\nThe page shows:\n{shown}"

    def _run(self, command):
        state = shlex.quote(str(self._state))
        script = f"(exit {self._status})\n{command}\nset -- $?\nenv -0 >{state}\nexit $1"
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", script],
            cwd=self._folder,
            env=self._env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self._status = done.returncode
        self._env = dict(pair.split("=", 1) for pair in self._state.read_text().split("\0")[:-1])
        self._folder = Path(self._env["PWD"])
        self.commands_run += 1
        return done.stdout


def _looks_like(shown, printed):
    def lines(text):
        return [" ".join(line.split()) for line in text.splitlines() if line.strip()]

    pattern = "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in lines(shown)
    )
    return re.fullmatch(pattern, "".join(f"{line}\n" for line in lines(printed))) is not None
