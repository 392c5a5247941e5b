import csv
import json
import shutil
from pathlib import Path

import pytest

_PLATFORM = """\
clocks: {{sys: 100 MHz}}
bus: {{width: 128}}
devices:
  ram: {{type: memory, base: 0x8000_0000, size: 4 KiB}}
  block: {{type: rtl, manifest: {block}.yaml, base: 0x4000_0000, irq: 1}}
workload: {{name: registers, script: script.yaml}}
"""


class Project:
    """A user's folder that holds a copy of blocks/."""

    def __init__(self, folder, pqvp):
        self.folder = folder
        self._pqvp = pqvp
        shutil.copytree(Path(__file__).parent / "blocks", folder)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def line_of(self, name, words):
        """As `name:line`."""
        lines = (self.folder / name).read_text().splitlines()
        return f"{name}:{next(n for n, line in enumerate(lines, 1) if words in line)}"

    def write_script(self, steps):
        """Step n, from 1, is on line n + 1."""
        (self.folder / "script.yaml").write_text("steps:\n" + "".join(f"- {s}\n" for s in steps))

    def run(self, block, steps, *options, exit_status=0, command="run"):
        """Gives the finished process, with its JSON, if it wrote any, as `result`."""
        self.write_script(steps)
        (self.folder / "platform.yaml").write_text(_PLATFORM.format(block=block))
        return self.pqvp(command, "platform.yaml", *options, exit_status=exit_status)

    def pqvp(self, command, *arguments, exit_status=0):
        file = self.folder / "result.json"
        file.unlink(missing_ok=True)
        done = self.command(command, "--json", file, *arguments, exit_status=exit_status)
        done.result = json.loads(file.read_text()) if file.exists() else None
        return done

    def command(self, *arguments, exit_status=0):
        done = self._pqvp(*arguments, cwd=self.folder)
        assert done.returncode == exit_status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def sweep(self, study, exit_status=0):
        """Gives the rows of its table."""
        self.command("sweep", study, "--out", "out", exit_status=exit_status)
        return list(csv.DictReader((self.folder / "out/results.csv").read_text().splitlines()))


@pytest.fixture
def project(pqvp, tmp_path):
    return Project(tmp_path / "my block", pqvp)
