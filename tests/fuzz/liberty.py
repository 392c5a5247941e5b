"""The fuzzing target for cell libraries."""

import warnings

import numpy as np
from tests.fuzz.target import check_refusal, saved

from pqvp.base.errors import InputError
from pqvp.silicon import library

# The least that serves, so that most changes fall on something that is read.
_LEAST = """library (a) {
time_unit : "1ps"; capacitive_load_unit (1, ff); nom_voltage : 2;
lu_table_template (t) { variable_1 : total_output_net_capacitance; index_1 ("0, 1, 2"); }
cell (I) { area : 1; pin (A) { direction : input; capacitance : 2; }
pin (Y) { direction : output; function : "A'"; timing () { RISE } } }
cell (B) { area : 2; pin (A) { direction : input; }
pin (Y) { direction : output; function : "A"; timing () { RISE } } }
cell (N) { area : 3; pin (A, B) { direction : input; }
pin (Y) { direction : output; function : "!(A B)"; timing () { related_pin : "A B"; RISE } } }
cell (D) { area : 4; ff (S, T) { clocked_on : "C"; next_state : "D"; }
pin (C, D) { direction : input; }
pin (Q) { direction : output; function : "S"; timing () { RISE } } }
}
""".replace("RISE", 'cell_rise (t) { values ("1, 2, 3"); }')
_POWER = """cell_leakage_power : 1; leakage_power () { when : "A"; value : 2; }
pin (A) { internal_power () { power (t) { variable_2 : input_transition_time; index_2 ("1, 2");
values ("1, 2", \\\n "3, 4", "5, 6"); } } /* a note */ // another
"""


def seeds():
    """Inputs that the reader takes."""
    yield _LEAST.encode()
    yield _LEAST.replace("pin (A) {", _POWER, 1).replace(";\n", "\r\n").encode("utf-8-sig")
    yield _LEAST.replace('"D";', '"D"; clear : "!R";').replace("C, D", "C, D, R").encode()
    yield _LEAST.replace("!(A B)", "(A ^ 1) | !B & (0 + 1)").encode()


def run(data, folder):
    """Whether the reader took the input. Any exception is a finding, and so is a warning."""
    file = saved(folder / "a.lib", data)
    with warnings.catch_warnings(action="error"):
        try:
            ours = library.load([file])
        except InputError as refusal:
            check_refusal(refusal, file)
            return False
        # The tools get this text, and must see in it the cells that we count.
        theirs = library.load([saved(file, ours.texts[0].encode())])
    assert _outline(theirs) == _outline(ours)
    for cell in ours.cells.values():
        assert np.isfinite([cell.area, cell.leakage, cell.volts, *cell.inputs.values()]).all()
        for mean in (*cell.delays.values(), *cell.slews.values(), *cell.energies.values()):
            for _, _, table in mean:
                _check_table(table)
    return True


def _outline(found):
    return [
        (cell.name, cell.area, cell.leakage, cell.inputs, cell.outputs, cell.flip_flop)
        for cell in found.cells.values()
    ]


def _check_table(table):
    """Looking up its own points gives its own values."""
    assert np.isfinite(table.values).all()
    slews, loads = np.meshgrid(table.slews, table.loads, indexing="ij")
    assert (table.at(slews, loads) == table.values).all()
