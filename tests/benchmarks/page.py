"""What the commands that measure share: the machine's description, and a page's measured parts."""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def table(headings, rows):
    lines = [headings, *rows]
    text = ["| " + " | ".join(map(str, line)) + " |" for line in lines]
    return "\n".join([text[0], "|" + "---|" * len(headings), *text[1:]])


def rewrite(page, parts):
    """Puts each text of `parts` between `<!-- NAME -->` and `<!-- end NAME -->`."""
    text = page.read_text(encoding="utf-8")
    for name, new in parts.items():
        before, begin, rest = text.partition(f"<!-- {name} -->\n")
        _, end, after = rest.partition(f"<!-- end {name} -->\n")
        if not end:
            sys.exit(f"{page}: add the lines <!-- {name} --> and <!-- end {name} --> again")
        text = f"{before}{begin}{new}\n{end}{after}"
    page.write_text(text, encoding="utf-8")


def version_of(program):
    printed = subprocess.run([program, "--version"], capture_output=True, text=True, check=True)
    return re.search(r"\d+(\.\d+)+", printed.stdout)[0]


def machine():
    info = Path("/proc/cpuinfo")
    named = info.exists() and re.search(r"model name\s*: (.*)", info.read_text())
    return f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores"
