"""Platform files as people write and save them, through the real simulator."""

import codecs

import pytest

CLEAN = """\
format: 1
clocks: {sys: 250 MHz, core: 400 MHz}
bus: {width: 32}
devices:
  ram: {type: memory, base: 0x80000000, size: 4 MiB, latency: 16}
  acc: {type: xnet, base: 0x40000000, irq: 1, clock: core, fidelity: lt}
workload:
  name: polymul
  jobs: 2
"""

ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\n" for n in range(1, 60)
)


@pytest.fixture(scope="module")
def clean_result(simulate, tmp_path_factory):
    path = tmp_path_factory.mktemp("clean") / "soc.yaml"
    path.write_text(CLEAN)
    return simulate(path)


def test_a_file_reaches_the_simulator_in_base_units(clean_result):
    config = clean_result["config"]
    assert config["clocks"] == {"sys": 250_000_000, "core": 400_000_000}
    assert config["bus"]["width"] == 32
    ram = config["devices"]["ram"]
    assert (ram["base"], ram["size"], ram["latency"]) == (2**31, 4 * 2**20, 16)


SPELLINGS = {
    "leading zero": CLEAN.replace("latency: 16", "latency: 016"),
    "underscore": CLEAN.replace("0x80000000", "0x8000_0000"),
    "250MHz": CLEAN.replace("250 MHz", "250MHz"),
    "250 mhz": CLEAN.replace("250 MHz", "250 mhz"),
    "0.25 GHz": CLEAN.replace("250 MHz", "0.25 GHz"),
    "quoted": CLEAN.replace("jobs: 2", 'jobs: "2"'),
    "upper case": CLEAN.replace("fidelity: lt", "fidelity: LT"),
    "BOM": codecs.BOM_UTF8 + CLEAN.encode(),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "exponent": CLEAN.replace("latency: 16", "latency: 1.6e1"),
    "narrow space before a unit": CLEAN.replace("250 MHz", "250\N{NARROW NO-BREAK SPACE}MHz"),
    "on": CLEAN.replace("irq: 1", "irq: 1, enabled: on"),
    "an empty second document": f"{CLEAN}---\n",
    "tabs between words": CLEAN.replace("jobs: 2", "jobs:\t2\t# two"),
    "pasted space": CLEAN.replace("jobs: 2", "jobs:\N{NO-BREAK SPACE}2"),
    "document marks": f"---\n{CLEAN}...\n",
    "merge key": CLEAN.replace("{width: 32}", "{<<: {width: 64}, width: 32}"),
    "no format": CLEAN.replace("format: 1\n", ""),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_another_spelling_gives_the_same_result(simulate, platform, clean_result, spelling):
    assert SPELLINGS[spelling] != CLEAN
    result = simulate(platform(SPELLINGS[spelling]))
    assert {**result, "host": None} == {**clean_result, "host": None}


def edited(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new, 1)


# The file, the line that is blamed, and what the message must say.
MISTAKES = {
    "key twice": (CLEAN + "  jobs: 3\n", 10, ["jobs is given twice", "soc.yaml:9"]),
    "bus_widht": (CLEAN + "bus_widht: 32\n", 10, ["did you mean bus.width?", "bus: {width: 32}"]),
    "bus.bus_widht": (edited("width", "bus_widht"), 3, ["did you mean width?"]),
    "misspelt section": (edited("devices", "devcies"), 4, ["did you mean devices?"]),
    "foreign parameter": (edited("irq: 1", "latency: 1"), 6, ["acc.latency", "but of memory"]),
    "unknown parameter": (edited("irq: 1", "u: 4"), 6, ["acc.u is not a parameter", "alpha"]),
    "negative size": (edited("4 MiB", "-1"), 5, ["ram.size is -1", "needs a size from"]),
    "ambiguous size": (edited("4 MiB", "4 MB"), 5, ["write 4 MiB"]),
    "no unit": (edited("400 MHz", "100"), 2, ["clocks.core is 100", "as in 100 MHz"]),
    "frequency as a clock": (edited("clock: core", "clock: 100"), 6, ["under `clocks`"]),
    "unknown clock": (edited("clock: core", "clock: cor"), 6, ["did you mean core?"]),
    "illegal width": (edited("width: 32", "width: 48"), 3, ["is 48", "a power of two"]),
    "list for a number": (edited("jobs: 2", "jobs: [2]"), 9, ["workload.jobs is a list"]),
    "no value": (edited("jobs: 2", "jobs:"), 9, ["is empty", "null to unset it"]),
    "comma in braces": (edited("latency: 16", "latency: 1,000"), 5, ["a comma ends a value"]),
    "no space after a colon": (edited("irq: 1", "irq:1"), 6, ["a space after the colon"]),
    "unknown type": (edited("xnet", "x-net"), 6, ["did you mean xnet?"]),
    "no type": (edited("type: xnet, ", ""), 6, ["acc.type is missing"]),
    "unknown workload": (edited("polymul", "polymull"), 8, ["did you mean polymul?"]),
    "device named as a section": (edited("ram:", "bus:"), 5, ["names a section"]),
    "dot in a name": (edited("ram:", "ram.0:"), 5, ["cannot name a device"]),
    "device at the top": (CLEAN + "rom: {type: memory}\n", 10, ["under `devices:`"]),
    "newer format": (edited("format: 1", "format: 2\nnovelty: 1"), 1, ["use a newer pqvp"]),
    "tab": (edited("  jobs", "\tjobs"), 9, ["indented with a tab"]),
    "open brace": (edited("width: 32}", "width: 32"), 4, ["not valid YAML", "from line 3"]),
    "two documents": (CLEAN + "---\nformat: 1\n", 11, ["second document"]),
    "tag": (edited("jobs: 2", "jobs: !!python/int 2"), 9, ["write a plain value"]),
    "Latin-1": ((CLEAN + "# \xb5s\n").encode("latin-1"), 10, ["save the file as UTF-8"]),
    "control character": (CLEAN + "\x1a", 10, ["control character 0x1a"]),
    "not a mapping": ("- xnet\n", 1, ["not a platform"]),
    "alias bomb": (ALIAS_BOMB, 8, ["limit of 10,000 values"]),
    "alias of itself": ("bus: &a {width: *a}\n", 1, ["*a needs a complete value"]),
    "deep nesting": ("bus: " + "[" * 100_000, 1, ["nested deeper"]),
    "empty": ("# nothing\n", None, ["is empty", "extends: xnet"]),
    "huge": (CLEAN + "#" * 2**20, None, ["limit of 256 KiB"]),
    "UTF-16": (CLEAN.encode("utf-16"), None, ["save the file as UTF-8", "PowerShell"]),
    "copied with its fence": (f"```yaml\n{CLEAN}```\n", 1, ["Markdown fence"]),
    "curly quotes": (edited("polymul", "\u201cpolymul\u201d"), 8, ["word processor's \u201c"]),
    "decimal comma": (edited("jobs: 2", "jobs: 2,0"), 9, ["a point for decimals"]),
    "point for thousands": (edited("jobs: 2", "jobs: 2.000"), 9, ["write 2000 or 2"]),
    "space for thousands": (edited("jobs: 2", "jobs: 2 000"), 9, ["group digits with _"]),
    "UTF-16 with no mark": (CLEAN.encode("utf-16-le"), None, ["save the file as UTF-8"]),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_refused_with_its_place_and_fix(refusal, platform, mistake):
    content, line, phrases = MISTAKES[mistake]
    platform(content)
    message = refusal("run", "soc.yaml")
    assert message.startswith(f"soc.yaml:{line}: " if line else "soc.yaml: ")
    for phrase in phrases:
        assert phrase in message


def test_a_folder_is_not_a_platform(refusal, tmp_path):
    (tmp_path / "boards").mkdir()
    assert refusal("run", "boards") == "boards: is a folder; name a YAML file"


def test_a_misspelt_preset_gets_a_suggestion(refusal):
    assert refusal("run", "x-net").endswith("did you mean xnet?")


def test_what_only_the_simulator_can_refuse_gets_its_place_too(refusal, platform):
    platform(edited("0x40000000", "0x803FF000"))
    message = refusal("run", "soc.yaml")
    assert message.startswith(("soc.yaml:5: ram", "soc.yaml:6: acc"))
    assert "ram" in message
    assert "acc" in message
