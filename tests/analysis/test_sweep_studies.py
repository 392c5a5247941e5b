"""A study's mistakes are refused with their line and the fix, before anything is written."""

import pytest

HUGE = "{from: 1, to: 1000}"

MISTAKES = {
    "axis: {acc.v: [16]}": "axis is not a key of a study; did you mean axes?",
    "format: 2": "use a newer pqvp",
    "axes: [acc.v]": "axes is a list; write it as in",
    "axes: {bus.widht: [32]}": "did you mean bus.width?",
    "axes: {latency: [2]}": "ram.latency",
    "axes: {clocks.cor: [1 GHz]}": "did you mean clocks.core?",
    "axes: {acc.u: [2]}": "acc.u is not a key of any platform",
    "set: {workload: {jbos: 2}}": "did you mean workload.jobs?",
    "set: {workload.jobs: 0}": "workload.jobs is 0, but polymul needs",
    "set: {workload.output: products.json}": "cannot be shared by a sweep's points",
    "axes: {acc.ring: [sabre]}": "did you mean saber?",
    "axes: {clocks.core: [100]}": "add a unit, as in 100 MHz",
    "axes: {seed: [1,000, 2,500]}": "1,000 may be one number or several",
    "axes: {seed: [10,000]}": "10,000 may be one number or several",
    "axes: {traffic.load: [0,25, 1]}": "0,25 may be one number or several",
    "constraints: [area.total.luts < 12.500]": "write 12500 or 12.5",
    "axes: {acc.v: []}": "acc.v has no values",
    "axes: {acc.v: [16, 0x10]}": "has 0x10 twice",
    "axes: {acc.v: [{a: 1}]}": "to move several keys together",
    "axes: {acc.v: {from: 4}}": "has no to",
    "axes: {acc.v: {form: 4, to: 8}}": "did you mean from?",
    "axes: {acc.v: {from: 8, to: 4}}": "ends before it starts",
    "axes: {acc.v: {from: 4, to: 8, step: 0}}": "needs a step above 0",
    "axes: {acc.v: {from: 4, to: 8, factor: 1}}": "needs a factor above 1",
    "axes: {acc.v: {from: 4, to: 8, step: 1, factor: 2}}": "both a step and a factor",
    "axes: {acc.v: {from: 4, to: 1e9, factor: 1.0001}}": "take a larger factor",
    "axes: {clocks.core: {from: 1 MHz, to: 9 MHz}}": "step is 1, but it needs a frequency",
    "axes: {acc.ring: {from: saber, to: firesaber}}": "has no range",
    "axes: {seed: {from: 0, to: 1e30}}": "past the limit of 100,000",
    "axes: {pair: {acc.v: [4, 8], bus.width: [32]}}": "give them the same number",
    "axes: {seed: [1], simulation.seed: [2]}": "is also given at study.yaml:2",
    "axes: {platform: [xnet]}": "platform is also given at study.yaml:1",
    "fidelity: [at, tlm]": "needs one of lt, at, rtl",
    "workload: polymull": "did you mean polymul?",
    "variants: {a: {platform: copmma}}": "did you mean copma?",
    "variants: {a: {set: {acc.u: 2}}}": "acc.u is not a key of the variant a",
    "variants: {a: {acc.v: 2}}": "acc.v is not a key of a",
    "constraints: [time_ns =< 5]": "is not a constraint",
    "constraints: [time_ns < len('a')]": "but needs a number",
    "constraints: ['area.total.luts < 10,000']": "with no comma",
    "constraints: [bus.cycles < 5 us]": "write it without a unit",
    "constraints: [area.total.lut < 5]": "did you mean area.total.luts?",
    "objectives: {time_ns: low}": "needs min or max",
    "objectives: {time_us: min}": "did you mean time_ns?",
    "objectives: {acc.busy_cycles: min}": "did you mean devices.acc.busy_cycles?",
    "objectives: {devices.ac.busy_cycles: min}": "did you mean acc?",
    "objectives: {host.simulate_s: min}": "host times differ from run to run",
    "pareto_per: [acc.v]": "acc.v is not an axis",
    "confirm: rtl": "needs objectives",
    "timeout: 60": "add a unit",
}


@pytest.mark.parametrize("line", MISTAKES)
def test_a_mistake_is_refused_at_once(refusal, platform, tmp_path, line):
    platform(f"platform: copma\n{line}\n", "study.yaml")
    message = refusal("sweep", "study.yaml", "--out", "out")
    assert message.startswith("study.yaml:2: ")
    assert MISTAKES[line] in message
    assert not (tmp_path / "out").exists()


def test_a_study_of_a_billion_points_is_refused_without_expanding_it(refusal, platform):
    axes = f"{{seed: {HUGE}, ram.latency: {HUGE}, workload.jobs: {HUGE}}}"
    platform(f"platform: copma\naxes: {axes}\n", "study.yaml")
    message = refusal("sweep", "study.yaml", "--out", "out")
    assert "1,000,000,000 points, past the limit of 100,000" in message


@pytest.mark.parametrize(
    ("column", "problem"),
    [
        ("devices.acc.busy_cycle", "did you mean devices.acc.busy_cycles?"),
        ("area.ram.total.luts", "is not a column of any point"),
        ("workload.digest", "does not hold numbers"),
    ],
)
def test_a_column_that_no_result_has_is_an_error(refusal, platform, tmp_path, column, problem):
    platform(f"platform: copma\nconstraints: [{column} < 5]\n", "study.yaml")
    message = refusal("sweep", "study.yaml", "--out", "out", env={"PQVP_YOSYS": "none"})
    assert message.startswith("study.yaml:2: ")
    assert problem in message
    assert not (tmp_path / "out/results.csv").exists()
