"""`pqvp export`, read back by dtc and by an SVD parser, and tried on the simulated CPU."""

import re
import subprocess
from pathlib import Path

import pytest
from cmsis_svd import SVDParser

from pqvp.export.chip import chip_of
from pqvp.export.dts import dts
from pqvp.export.svd import svd
from pqvp.inputs.overrides import parse_override
from pqvp.running import simulator

ROOT = Path(__file__).parents[2]
PRESETS = sorted(file.stem for file in ROOT.glob("platforms/presets/*.yaml"))


@pytest.fixture
def exported(tmp_path):
    """Gives the SVD's peripherals by name, and a function that reads the compiled device tree."""

    def export(platform, *settings):
        config = simulator.configure(str(platform), list(map(parse_override, settings)))
        chip = chip_of(config, Path(platform).stem)
        (tmp_path / "chip.svd").write_text(svd(chip))
        (tmp_path / "chip.dts").write_text(dts(chip))
        compiled = subprocess.run(
            ["dtc", "-o", "chip.dtb", "chip.dts"], cwd=tmp_path, capture_output=True, text=True
        )
        assert (compiled.returncode, compiled.stderr) == (0, "")
        device = SVDParser.for_xml_file(tmp_path / "chip.svd").get_device(xml_validation=True)

        def tree(node, key=None):
            """A property's words, or else the node's children."""
            query = ["chip.dtb", node, key] if key else ["-l", "chip.dtb", node]
            kind = ["-tu"] if key in ("reg", "interrupts-extended", "clock-frequency") else []
            text = subprocess.check_output(["fdtget", *kind, *query], cwd=tmp_path, text=True)
            return [int(word) if word.isdigit() else word for word in text.split()]

        return {each.name: each for each in device.get_peripherals()}, tree

    return export


@pytest.mark.parametrize("preset", PRESETS)
def test_dtc_and_an_svd_parser_take_every_preset(exported, preset):
    peripherals, tree = exported(preset)
    in_tree = {int(node.split("@")[1], 16) for node in tree("/soc")}
    assert in_tree == {each.base_address for name, each in peripherals.items() if name != "RAM"}
    assert 0x4000_0000 in in_tree


def test_the_command_prints_those_files(exported, pqvp, tmp_path):
    exported("xnet", "traffic.load=0.5")
    for kind in ("svd", "dts"):
        done = pqvp("export", kind, "xnet", "--set", "traffic.load=0.5")
        assert (done.returncode, done.stdout) == (0, (tmp_path / f"chip.{kind}").read_text())
    assert "scratch@803ff000" in done.stdout


def test_the_cpus_peripherals_are_where_the_kit_has_them(exported):
    peripherals, tree = exported("xnet", "ram.size=1MiB", "cpu.isa=rv32imc_zbb")
    header = (ROOT / "platforms/firmware/kit/pqvp_map.h").read_text()
    kit = {name: int(value, 0) for name, value in re.findall(r"PQVP_(\w+) (\w+)U\n", header)}
    for name in ("FINISHER", "CLINT", "PLIC", "UART", "ACC"):
        assert peripherals[name].base_address == kit[f"{name}_BASE"]
    plic = tree("/soc/interrupt-controller", "phandle")
    assert tree("/soc/serial", "interrupts-extended") == [*plic, kit["UART_IRQ"]]
    assert tree("/cpus/cpu@0", "riscv,isa") == ["rv32imc_zbb"]
    assert tree("/memory", "reg") == [0x8000_0000, 2**20]
    assert "KECCAK" not in peripherals, "it is disabled"
    assert [node for node in tree("/soc") if "accelerator" in node] == ["accelerator@40000000"]


def test_a_pools_members_are_where_a_run_puts_them(exported, simulate):
    settings = {"acc.count": 3, "keccak.enabled": "true", "clocks.core": "123MHz"}
    peripherals, tree = exported("xnet", *(f"{key}={value}" for key, value in settings.items()))
    members = simulate("xnet", settings | {"workload.jobs": 3})["devices"]["acc"]["members"]
    for name, member in zip(("ACC", "ACC_1", "ACC_2"), members, strict=True):
        node = f"/soc/accelerator@{member['base']:x}"
        assert peripherals[name].base_address == member["base"]
        assert [each.value for each in peripherals[name].interrupts] == [member["irq"]]
        assert tree(node, "interrupts-extended")[1:] == [member["irq"]]
        assert tree(node, "compatible") == ["pqvp,xnet", "pqvp,shell"]
        assert tree(node, "clock-frequency") == [123_000_000]


def test_firmware_reads_the_reset_values_that_the_svd_gives(exported, build_firmware, on_pqvp):
    engine = exported("xnet", "keccak.enabled=true")[0]["KECCAK"]
    registers = {each.name: each for each in engine.get_registers()}
    reads = "".join(
        f'printf("%lu\\n", pqvp_read32({engine.base_address + each.address_offset}));'
        for each in registers.values()
    )
    elf = build_firmware(f'#include <stdio.h>\n#include "pqvp.h"\nint main(void) {{{reads}}}')
    words = on_pqvp(elf, "--set=keccak.enabled=true").output.split()
    for register, word in zip(registers.values(), words, strict=True):
        assert int(word) & register.reset_mask == register.reset_value, register.name
    assert registers["STREAM3_LENGTH"].address_offset == 0x3C
    fields = {each.name: each for each in registers["STATUS"].get_fields()}
    assert fields["DONE"].modified_write_values.value == "oneToClear"
    codes = fields["ERROR"].enumerated_values[0].enumerated_values
    assert {code.name: code.value for code in codes}["BUS_READ"] == 5


def test_a_block_of_ones_own_has_no_shell_and_may_have_any_name(exported, pqvp, tmp_path):
    assert pqvp("new", "rtl", tmp_path).returncode == 0
    (tmp_path / "2 chips.yaml").write_text(
        "format: 1\nextends: xnet\ndevices:\n"
        "  uart: {type: rtl, manifest: manifest.yaml, base: 0x5000_0000, size: 256, irq: 9}\n"
    )
    peripherals, tree = exported(tmp_path / "2 chips.yaml")
    assert peripherals["UART_"].base_address == 0x5000_0000
    assert peripherals["UART_"].get_registers() == []
    assert tree("/soc/accelerator@50000000", "reg") == [0x5000_0000, 256]
    assert tree("/soc/accelerator@50000000", "interrupts-extended")[1:] == [9]


def test_what_firmware_could_not_run_on_is_refused(pqvp, tmp_path):
    done = pqvp("export", "dts", "xnet", "--set", "acc.base=0x10000000")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--set acc.base=0x10000000: " in done.stderr
    assert "overlaps the CPU's uart" in done.stderr
    (tmp_path / "bare.yaml").write_text(
        "format: 1\nclocks: {sys: 1 MHz}\ndevices: {ram: {type: memory}}\n"
        "workload: {name: polymul}\n"
    )
    assert "has no CPU; add" in pqvp("export", "svd", tmp_path / "bare.yaml").stderr
