"""A chip as a device tree's source. The CPU's peripherals have the bindings of QEMU's `virt`."""

from pqvp.export.chip import Chip, Part

_CELLS = ("#address-cells = <1>;", "#size-cells = <1>;")
_CONTROLLER = ("interrupt-controller;", "#interrupt-cells = <1>;", "#address-cells = <0>;")
_HART = "&{/cpus/cpu@0/interrupt-controller}"


def _node(title: str, *lines: str) -> str:
    body = "".join(f"\t{line}\n" for line in "\n".join(lines).splitlines())
    return f"{title} {{\n{body}}};"


def _clock(chip: Chip, name: str) -> str:
    return f"clocks = <&{{/clocks/{name}}}>;\nclock-frequency = <{chip.clocks[name]}>;"


def _part(chip: Chip, part: Part, kind: str, *lines: str) -> str:
    return _node(
        f"{part.name}: {kind}@{part.base:x}",
        *lines,
        f"reg = <{part.base:#x} {part.size:#x}>;",
        *([f"interrupts-extended = <&plic {part.irq}>;"] if part.irq is not None else []),
        *([_clock(chip, part.clock)] if part.clock else []),
    )


def _peripheral(chip: Chip, part: Part) -> str:
    # At the hart, interrupt 3 is the software's, 7 the timer's and 11 the external one.
    bindings = {
        "uart": ("serial", 'compatible = "ns16550a";', f"clock-frequency = <{chip.uart_hz}>;"),
        "clint": (
            "timer",
            'compatible = "sifive,clint0", "riscv,clint0";',
            f"interrupts-extended = <{_HART} 3>, <{_HART} 7>;",
        ),
        "plic": (
            "interrupt-controller",
            'compatible = "sifive,plic-1.0.0", "riscv,plic0";',
            *_CONTROLLER,
            f"interrupts-extended = <{_HART} 11>;",
            f"riscv,ndev = <{chip.last_irq}>;",
            f"riscv,max-priority = <{chip.highest_priority}>;",
        ),
        "finisher": ("test", 'compatible = "sifive,test1", "sifive,test0", "syscon";'),
    }
    return _part(chip, part, *bindings[part.type])


def _block(chip: Chip, part: Part) -> str:
    shell = ', "pqvp,shell"' if part.has_shell else ""
    return _part(chip, part, "accelerator", f'compatible = "pqvp,{part.type}"{shell};')


def _cpus(chip: Chip) -> str:
    cpu = _node(
        "cpu@0",
        'device_type = "cpu";',
        'compatible = "riscv";',
        "reg = <0>;",
        f'riscv,isa = "{chip.isa}";',
        _clock(chip, chip.cpu_clock),
        _node("interrupt-controller", 'compatible = "riscv,cpu-intc";', *_CONTROLLER),
    )
    cells = ("#address-cells = <1>;", "#size-cells = <0>;")
    return _node("cpus", *cells, f"timebase-frequency = <{chip.timer_hz}>;", cpu)


def dts(chip: Chip) -> str:
    fixed = ('compatible = "fixed-clock";', "#clock-cells = <0>;")
    clocks = [_node(name, *fixed, f"clock-frequency = <{hz}>;") for name, hz in chip.clocks.items()]
    scratch = [_part(chip, part, "scratch", "no-map;") for part in chip.scratch]
    root = _node(
        "/",
        *_CELLS,
        'compatible = "pqvp,platform";',
        f'model = "{chip.name}";',
        _node("chosen", "stdout-path = &uart;"),
        _node("clocks", *clocks),
        _cpus(chip),
        *(_part(chip, part, "memory", 'device_type = "memory";') for part in chip.memories),
        *([_node("reserved-memory", *_CELLS, "ranges;", *scratch)] if scratch else []),
        _node(
            "soc",
            *_CELLS,
            'compatible = "simple-bus";',
            "ranges;",
            *(_peripheral(chip, part) for part in chip.peripherals),
            *(_block(chip, part) for part in chip.blocks),
        ),
    )
    return f"/dts-v1/;\n\n{root}\n"
