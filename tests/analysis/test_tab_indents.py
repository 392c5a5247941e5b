"""Tabs may indent inside brackets, as editors write JSON, and nowhere else."""

import json

import pytest

from pqvp.base.errors import InputError
from pqvp.inputs.document import read_document

TABS = """\
{
\t"clocks": {"sys": "100 MHz"},
\t"devices": {"ram": {"type": "memory", "base": 2147483648, "size": 65536}, "acc": {"type": "xnet", "base": 1073741824}},
\t"workload": {"name": "polymul", "jobs": 1}
}
"""  # noqa: E501


def test_json_with_tabs_runs_as_with_spaces(simulate, platform):
    tabs = simulate(platform(TABS, "tabs.yaml"))
    spaces = simulate(platform(TABS.replace("\t", "  ")))
    assert tabs["verified"]
    assert tabs | {"host": None} == spaces | {"host": None}


def test_a_study_and_a_script_may_be_such_json(pqvp, platform, tmp_path):
    script = {"steps": [{"read": {"offset": 0x1C, "expect": 0}}]}
    study = {
        "platform": "xnet",
        "set": {"workload.name": "registers", "workload.script": "script.yaml"},
        "axes": {"bus.width": [32, 64]},
    }
    for name, content in (("script.yaml", script), ("study.yaml", study)):
        platform(json.dumps(content, indent="\t"), name)
    done = pqvp("sweep", "study.yaml", "--out", "out", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "2 ok" in done.stdout + done.stderr


def test_a_mistake_in_such_json_keeps_its_line(refusal, platform):
    platform(TABS.replace('"jobs": 1', '"jobs": 0'))
    assert "soc.yaml:4: workload.jobs is 0" in refusal("run", "soc.yaml")
    platform(TABS.replace('MHz"},', 'MHz"}'))
    assert "soc.yaml:3: is not valid YAML" in refusal("run", "soc.yaml")


@pytest.mark.parametrize("text", ["a: {\n\tb: 1\n\t}\n", "\t{\n\t\ta: {b: 1}}\n"])
def test_tabs_may_indent_any_brackets(platform, text):
    assert read_document(platform(text)).entries["a"].entries["b"].text == "1"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a:\n\tb: 1\n", 2),
        ("\ta: 1\n", 1),
        ("a:\n  b: 1\n\tc: 2\n", 3),
        ("a: 1\n\tb: 2\n", 2),
        ("a: one\n\ttwo\n", 2),
        ("a: [\n\t1]\nb:\n\t- 2\n", 4),
        ("a:\n\t{b: 1}\n", 2),
    ],
)
def test_a_tab_that_would_decide_the_nesting_is_refused(platform, text, line):
    with pytest.raises(InputError, match=f"soc.yaml:{line}: is indented with a tab"):
        read_document(platform(text))
