"""A chip as a CMSIS-SVD file, from which a debugger shows registers by name."""

from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from pqvp.export.chip import Chip, Part, identifier

_SHELL_REGISTERS = Path(__file__).with_name("generated") / "shell_registers.xml"


def _fill(element: Element, **texts: object) -> Element:
    for tag, text in texts.items():
        SubElement(element, tag).text = str(text)
    return element


def _peripheral(chip: Chip, part: Part) -> Element:
    clock = f", clock {part.clock} at {chip.clocks[part.clock]} Hz" if part.clock else ""
    element = _fill(
        Element("peripheral"),
        name=part.name.upper(),
        description=part.type + clock,
        baseAddress=f"{part.base:#010x}",
    )
    usage = "buffer" if part in chip.memories else "registers"
    _fill(SubElement(element, "addressBlock"), offset=0, size=hex(part.size), usage=usage)
    if part.irq is not None:
        _fill(SubElement(element, "interrupt"), name=part.name.upper(), value=part.irq)
    if part.registers:
        registers = SubElement(element, "registers")
        for name, offset in part.registers.items():
            _fill(
                SubElement(registers, "register"),
                name=identifier(name),
                addressOffset=hex(offset),
                size=8 * part.register_bytes,
            )
    return element


def svd(chip: Chip) -> str:
    device = _fill(
        Element("device", schemaVersion="1.1"),
        name=chip.name,
        version=1,
        description=f"A pqvp platform. Its CPU is {chip.isa} at {chip.clocks[chip.cpu_clock]} Hz.",
    )
    _fill(
        SubElement(device, "cpu"),
        name="other",  # The format has names for Arm's cores alone.
        revision="r0p0",
        endian="little",
        mpuPresent="false",
        fpuPresent="false",
        nvicPrioBits=chip.highest_priority.bit_length(),
        vendorSystickConfig="true",
    )
    _fill(device, addressUnitBits=8, width=32, size=32, resetValue=0, resetMask=0)
    peripherals = SubElement(device, "peripherals")
    first_shell = None
    for part in (*chip.peripherals, *chip.blocks, *chip.memories):
        peripherals.append(element := _peripheral(chip, part))
        if part.has_shell and first_shell:
            element.set("derivedFrom", first_shell)
        elif part.has_shell:
            first_shell = part.name.upper()
            element.append(ElementTree.parse(_SHELL_REGISTERS).getroot())
    ElementTree.indent(device)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(device, "unicode")}\n'
