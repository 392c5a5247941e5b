"""Cell libraries, as users bring them."""

import gzip
import itertools
import random
from pathlib import Path

import numpy as np
import pytest

from pqvp.base.errors import InputError
from pqvp.silicon import liberty, library

TINY = (Path(__file__).parent / "designs/tiny.lib").read_text()
STATEMENTS = TINY.count(":") + TINY.count("(")


def cell_text(name):
    start = TINY.index(f"  cell ({name})")
    return TINY[start : TINY.index("\n  }\n", start) + 5]


def with_cell(text):
    return TINY.rstrip().removesuffix("}") + text + "}\n"


def test_figures_come_in_one_set_of_units(platform):
    cells = library.load([platform(TINY, "a.lib")]).cells
    nand = cells["NAND2"]
    assert (nand.area, nand.leakage, nand.volts) == pytest.approx((4, 3000, 2))
    assert nand.inputs == pytest.approx({"A": 0.003, "B": 0.003})

    def mean(tables, picofarads):
        at = np.zeros(1), np.array([picofarads])
        return sum(weight * table.at(*at)[0] for _, weight, table in tables)

    # The two kinds of table have their axes in opposite orders. 0.25 pF lies beyond them.
    assert mean(nand.delays["Y"], 0.25) == pytest.approx(0.35)
    assert mean(nand.energies["Y"], 0.25) == pytest.approx(0.26)
    assert mean(cells["DFF"].energies["CK"], 0) == pytest.approx(0.02)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.lib", TINY.replace("\n", "\r\n").encode()),
        ("a.lib", TINY.replace(";\n", "\r").encode()),
        ("a.lib", TINY.replace(") {\n", ")\n{\n").replace("  ", "\t\f").encode()),
        ("a.lib", TINY.replace("A B", "A \\ \n  B").replace(" : ", "\xa0: ").encode()),
        ("a.lib", TINY.encode("utf-8-sig")),
        ("a.lib", b"/* \xa9 a foundry */\n" + TINY.encode()),
        ("a.lib", TINY.replace(";\n", "\n").replace('", "', '", \\\n "').encode()),
        ("a.lib", TINY.replace("(NAND2)", "( NAND2 ) // small\n").encode()),
        ("a b.LIB.GZ", gzip.compress(TINY.encode())),
    ],
)
def test_a_library_is_the_same_however_it_was_saved(platform, name, content):
    clean = library.load([platform(TINY, "clean.lib")])
    found = library.load([platform(content, name)])
    assert repr(found.cells) == repr(clean.cells)
    assert found.texts == clean.texts  # which the tools read


def test_a_name_may_be_quoted(platform):
    assert (
        "NAND2" in library.load([platform(TINY.replace("(NAND2)", '( "NAND2" )'), "a.lib")]).cells
    )


def test_a_library_that_is_cut_off_anywhere_is_refused(platform):
    draw = random.Random(1)
    for end in draw.sample(range(TINY.index("{") + 1, len(TINY) - 2), 200):
        with pytest.raises(InputError, match=r"a\.lib:\d+: is cut off inside"):
            library.load([platform(TINY[:end], "a.lib")])
    with pytest.raises(InputError, match="cut off"):
        library.load([platform(gzip.compress(TINY.encode())[:-30], "a.lib.gz")])


def test_damage_gives_a_message_or_a_library(platform):
    draw, messages = random.Random(2), []
    for _ in range(400):
        at = draw.randrange(len(TINY))
        damaged = TINY[:at] + draw.choice('{}();:"\\,x9 ') + TINY[at + draw.randrange(4) :]
        try:
            library.load([platform(damaged, "a.lib")])
        except InputError as error:
            messages.append(str(error))
    assert len(messages) > 50
    assert all("a.lib" in message for message in messages)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (TINY.replace(cell_text("DFF"), ""), "has no D flip-flop"),
        (TINY.replace(cell_text("NAND2"), ""), "has no two-input NAND"),
        (TINY.replace("area : 3;", "area : 3; dont_use : true;"), "has no inverter"),
        (TINY.replace('"A\'"', '"A + C"'), "a.lib:31: cell INV cannot be read"),
        (TINY.replace("area : 6;", "area = 6;"), "area = 6; is out of place"),
        (TINY.replace("area : 3;", "area : 3; dont_use : TRUE;"), "has no inverter"),
        (TINY.replace("0, 100, 200", "0, 200, 100"), "INV .* cell_rise has an index that does not"),
        (TINY.replace("0, 100, 200", "0, 100, 100"), "INV .* cell_rise has an index that does not"),
        (TINY.replace('"1ps"', '"0ps"'), "time_unit is 0ps"),
        (TINY.replace("power : 1;", "power : 1e307;"), "1e307 is no number"),
        (with_cell("include_file (more.lib);"), "a.lib:139: include_file is not followed"),
        (with_cell(cell_text("INV")), "INV is given twice"),
        ("VERSION 5.7 ;\nMACRO INV\n", "is not a Liberty library"),
        (TINY.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_library_that_cannot_serve_says_why(platform, text, phrase):
    with pytest.raises(InputError, match=phrase):
        library.load([platform(text, "a.lib")])


@pytest.mark.parametrize(
    ("limit", "filler", "words"),
    [("MAX_BYTES", " ", "1 MiB, unpacked"), ("MAX_STATEMENTS", "a:1;", "attributes and groups")],
)
def test_a_library_has_limits(platform, monkeypatch, limit, filler, words):
    """They are lowered here, since a file at the real ones takes long to read."""
    most, used = (1 << 20, len(with_cell(""))) if filler == " " else (1000, STATEMENTS)
    monkeypatch.setattr(liberty, limit, most)

    def load(count):
        library.load([platform(gzip.compress(with_cell(filler * count).encode()), "a.lib.gz")])

    load(most - used)
    with pytest.raises(InputError, match=f"a.lib.gz: passes the limit of .*{words}"):
        load(most - used + 1)


def test_cells_that_would_spoil_the_mapping_are_kept_from_the_tools(platform):
    enabled = cell_text("DFF").replace("(DFF)", "(EDFF)").replace(': "D"', ': "D E + IQ !E"')
    enabled = enabled.replace("    pin (D)", "    pin (E) { direction : input; }\n    pin (D)")
    probe = cell_text("BUF").replace("(BUF)", "(probe_1)")
    found = library.load([platform(with_cell(enabled + probe), "a.lib")])
    assert list(found.cells) == ["INV", "BUF", "NAND2", "DFF"]
    assert "EDFF" not in found.texts[0]
    assert "probe" not in found.texts[0]


@pytest.mark.parametrize(
    ("function", "meaning"),
    [
        ("A B + C", lambda a, b, c: (a and b) or c),
        ("A+B*C", lambda a, b, c: a or (b and c)),
        ("A & B ^ C", lambda a, b, c: a and b != c),
        ("(A|B)' !C", lambda a, b, c: not (a or b or c)),
        ("!A'' (B)(C + 0) 1", lambda a, b, c: not a and b and c),
    ],
)
def test_a_function_has_libertys_precedence(function, meaning):
    table = liberty.truth_table(function, {"A": 0xAA, "B": 0xCC, "C": 0xF0}, 8)
    for row, (c, b, a) in enumerate(itertools.product((0, 1), repeat=3)):
        assert table >> row & 1 == meaning(a, b, c)
