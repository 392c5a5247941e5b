"""The lint step that holds the one-way dependencies."""

from tools.layers import faults


def test_a_use_of_a_later_or_equal_layer_is_named(tmp_path):
    files = {
        "models/kernel/a.hpp": '#include "models/memory/b.hpp"\n',
        "models/memory/b.hpp": '#include "models/kernel/a.hpp"\n#include "models/cpu/c.hpp"\n',
        "platforms/loose.cpp": "",
        "analysis/pqvp/plots/a.py": "import os\n\n\ndef f():\n    from pqvp.report.b import g\n",
        "analysis/pqvp/report/b.py": "from pqvp import plots, api\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert [fault.partition(";")[0] for fault in faults(tmp_path)] == [
        "models/kernel/a.hpp:1: models/kernel may not use models/memory",
        "models/memory/b.hpp:2: models/memory may not use models/cpu",
        "platforms/loose.cpp: its folder is in no layer",
        "analysis/pqvp/plots/a.py:5: analysis/pqvp/plots may not use analysis/pqvp/report",
        "analysis/pqvp/report/b.py:1: analysis/pqvp/report may not use analysis/pqvp/api",
    ]
