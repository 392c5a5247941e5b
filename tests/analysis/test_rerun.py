"""The command that a report gives for a point."""

import json
import shlex

import pytest

from pqvp.report.rerun import Commands, written
from pqvp.running.simulator import describe


@pytest.mark.parametrize("more", [{"cpu.timing": "ibex-maxperf"}, {"cpu.taken_branch": 5}])
def test_it_keeps_a_default_that_another_setting_would_change(simulate, pqvp, more):
    config = simulate("xnet", {"cpu.jump": 2} | more)["config"]
    catalogue = describe()
    command = Commands(catalogue).of(config, written(config, catalogue), "xnet")
    again = pqvp(*shlex.split(command)[1:], "--json", "-")
    assert json.loads(again.stdout)["config"] == config


def test_it_keeps_a_number_of_requests_that_a_rate_would_change(simulate, pqvp):
    quick = {f"{name}.enabled": False for name in ("coprocessor", "scloud", "small")}
    config = simulate("soc", quick | {"workload.rate": 1000, "workload.jobs": 100})["config"]
    catalogue = describe()
    command = Commands(catalogue).of(config, written(config, catalogue), "soc")
    again = pqvp(*shlex.split(command)[1:], "--json", "-")
    assert json.loads(again.stdout)["config"] == config
