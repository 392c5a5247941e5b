"""A user's core is what runs, in every command, unless a fidelity is asked for."""

import pytest

import pqvp as api

PLATFORM = "core/platform.yaml"


@pytest.fixture
def spoilt(pqvp, project):
    """The example, with a core that does not compile."""
    assert pqvp("new", "rtl", project.folder).returncode == 0
    project.edit("core/horner_core.sv", "endmodule", "spoilt endmodule")
    return project


def test_run_and_the_api_build_the_core(spoilt):
    assert "horner_core.sv" in spoilt.pqvp("run", PLATFORM, exit_status=2).stderr
    with pytest.raises(api.InputError, match=r"horner_core\.sv"):
        api.run(spoilt.folder / PLATFORM)


def test_a_sweep_builds_the_core(pqvp, spoilt):
    (spoilt.folder / "study.yaml").write_text(f"platform: {PLATFORM}\naxes: {{ram.latency: [2]}}\n")
    done = pqvp("sweep", "study.yaml", "--out", "out", cwd=spoilt.folder)
    assert done.returncode != 0
    assert "horner_core.sv" in done.stdout + done.stderr


def test_kat_builds_the_core(pqvp, spoilt):
    (spoilt.folder / "seed.req").write_text(f"count = 0\nseed = {'00' * 48}\n")
    core = "--set=acc.core_rtl=core/manifest.yaml"
    done = pqvp("kat", "copma", "saber", "seed.req", core, "--write=-", cwd=spoilt.folder)
    assert done.returncode == 2
    assert "horner_core.sv" in done.stderr


@pytest.mark.parametrize("option", ["--fidelity=lt", "--set=acc.fidelity=lt"])
def test_a_fidelity_that_is_asked_for_wins_and_says_what_it_leaves_out(spoilt, option):
    done = spoilt.pqvp("run", PLATFORM, option)
    assert done.result["devices"]["acc"]["fidelity"] == "lt"
    assert "its core_rtl is not used" in done.stderr


def test_a_comparison_without_rtl_says_so_too(spoilt):
    done = spoilt.pqvp("compare", PLATFORM, "--fidelity=lt,at")
    assert "its core_rtl is not used" in done.stderr


def test_a_block_has_no_model_to_run_as_and_no_line_without_a_port(project):
    done = project.run("scratch", ["wait: 1 us"], "--fidelity=lt", "--set=block.lose_irq=1")
    assert "the fidelity lt has no effect on block" in done.stderr
    assert "block.lose_irq has no effect" in done.stderr
