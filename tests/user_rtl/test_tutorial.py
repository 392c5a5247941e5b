"""docs/rtl/first-block.md, which also covers `pqvp new rtl`, VHDL and a user's core."""

import json


def test_the_page_on_drivers_works_as_written(follow_tutorial):
    follow_tutorial("rtl/drivers.md")


def test_the_tutorial_works_as_written(follow_tutorial):
    folder = follow_tutorial("rtl/first-block.md") / "my-rtl"
    assert (folder / "waves/block.fst").stat().st_size > 0

    comparison = json.loads((folder / "out/compare.json").read_text())
    departure = comparison["departure"]
    assert (comparison["status"], comparison["verified"]) == ("wrong_result", False)
    assert comparison["fidelities"]["rtl"]["departure"] == departure
    # The first word out follows 256 cycles of loading and 256 of computing.
    where = [departure[key] for key in ("device", "what", "job", "word", "cycle")]
    assert where == ["acc", "data", 0, 0, 512]
