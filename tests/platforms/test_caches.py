"""The CPU's caches: their counts against pycachesim's on QEMU's trace, and their time by hand."""

import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from cachesim import Cache, CacheSimulator, MainMemory

RAM = 0x8000_0000
KEYS = ("icache_hits", "icache_misses", "dcache_hits", "dcache_misses")
_LISTED = re.compile(r"^ *(\w+):\t(\w+) +\t(\S+)\t?(.*)", re.MULTILINE)
_MOVES = re.compile(r"(?:c\.)?([ls])([bhw])u?(?:sp)?")
_PLACE = re.compile(r"(-?\d+)\(x(\d+)\)")


@pytest.fixture(scope="module")
def walk(build_firmware):
    return build_firmware(Path(__file__).parent / "firmware/cache_walk.c", bare=True)


@pytest.fixture(scope="module")
def trace(walk, on_qemu, tmp_path_factory):
    """Each instruction's function, pc and length, and any access as (store, address, bytes)."""
    log = tmp_path_factory.mktemp("qemu") / "log"
    assert on_qemu(walk, "-singlestep", "-d", "cpu,nochain", "-D", log).status == 0
    command = ["riscv64-unknown-elf-objdump", "-d", "-M", "no-aliases,numeric", walk]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    code = {
        int(pc, 16): (function.partition(">")[0], len(bits) // 2, name, operands)
        for function in re.split(r"^\w+ <", listing, flags=re.MULTILINE)
        for pc, bits, name, operands in _LISTED.findall(function)
    }
    steps = []
    for state in log.read_text().split(" pc ")[1:]:
        pc = int(state.split(None, 1)[0], 16)
        function, length, name, operands = code[pc]
        access = None
        if moves := _MOVES.fullmatch(name):
            offset, base = _PLACE.search(operands).groups()
            address = int(re.search(rf" x{base}/\w+ +(\w+)", state)[1], 16) + int(offset)
            access = (moves[1] == "s", address, 1 << "bhw".index(moves[2]))
        steps.append((function, pc, length, access))
    log.unlink()
    # QEMU may go on for a moment after the store to the finisher.
    end = next(i for i, (*_, access) in enumerate(steps) if access and access[1] < RAM)
    return steps[: end + 1]


class Reference:
    def __init__(self, size, line, ways):
        memory = MainMemory()
        self.cache = Cache("L1", size // line // ways, ways, line, "LRU")
        memory.load_to(self.cache)
        memory.store_from(self.cache)
        self.simulator = CacheSimulator(self.cache, memory)

    def hits(self, address, *, allocate=True, dirty=False):
        """A load comes before each store too, since pycachesim's stores do not count as a use."""
        if not allocate and not self.cache.contains(address):
            return False
        before = self.cache.MISS_count
        self.simulator.load(address)
        if dirty:
            self.simulator.store(address)
        return before == self.cache.MISS_count


def expected_counts(trace, icache, dcache, policy):
    code, data = Reference(*icache), Reference(*dcache)
    counts = Counter()
    for function, pc, length, access in trace:
        for line in range(pc // icache[1], (pc + length - 1) // icache[1] + 1):
            counts[function, "icache_hits" if code.hits(line * icache[1]) else "icache_misses"] += 1
        if access and access[1] >= RAM:
            store, address, size = access
            for word in range(address // 4, (address + size - 1) // 4 + 1):
                back = policy == "back"
                hit = data.hits(4 * word, allocate=back or not store, dirty=back and store)
                counts[function, "dcache_hits" if hit else "dcache_misses"] += 1
    return counts, data.cache.EVICT_count


def options(settings):
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


@pytest.mark.parametrize(
    ("icache", "dcache", "policy"),
    [
        ((16384, 32, 4), (16384, 32, 4), "back"),
        ((512, 16, 1), (512, 16, 1), "back"),
        ((1024, 32, 2), (2048, 64, 2), "through"),
        ((2048, 64, 4), (4096, 32, 8), "back"),
        ((512, 256, 2), (1024, 16, 64), "back"),
        ((1024, 16, 64), (512, 128, 4), "through"),
    ],
)
def test_hits_and_misses_are_an_independent_simulators(
    on_pqvp, walk, trace, icache, dcache, policy
):
    settings = {"cpu.write_policy": policy}
    for name, (size, line, ways) in {"cpu.icache": icache, "cpu.dcache": dcache}.items():
        settings |= {name: size, f"{name}_line": line, f"{name}_ways": ways}
    result = on_pqvp(walk, *options(settings)).result
    expected, write_backs = expected_counts(trace, icache, dcache, policy)
    cpu, profile = result["devices"]["cpu"], result["firmware"]["profile"]
    assert cpu["instructions"] == len(trace) > 20_000
    assert +Counter({(f["function"], key): f[key] for f in profile for key in KEYS}) == expected
    for key in KEYS:
        assert cpu[key] == sum(n for (_, kind), n in expected.items() if kind == key) > 0
    assert cpu["write_backs"] == write_backs


def test_no_figure_depends_on_the_quantum_or_on_dmi(on_pqvp, walk):
    common = {"cpu.icache": 1024, "cpu.dcache": 2048, "traffic.load": 0.05, "ram.banks": 4}
    changes = [{}, {"ram.dmi": False}, *({"simulation.quantum": q} for q in ("0ns", "77ns", "1s"))]
    results = [on_pqvp(walk, *options(common | each)).result for each in changes]
    for result in results[1:]:
        for key in ("time_ns", "devices", "bus", "firmware"):
            assert result[key] == results[0][key]


def test_a_write_back_beside_a_fill_keeps_the_base_protocol(on_pqvp, walk):
    run = on_pqvp(walk, *options({"cpu.dcache": 512, "simulation.check_protocol": True}))
    assert run.status == 0, run.diagnostics
    assert run.result["devices"]["cpu"]["write_backs"] > 0


def program(body):
    """`body` lies in the first line of code, if it is short, and s0 points at data."""
    end = "li t0, 0x100000; li t1, 0x5555; sw t1, 0(t0)"
    return f".globl _start\n_start: lui s0, 0x80010\n{body}\n{end}"


@pytest.fixture(scope="module")
def cpu_after(build_firmware, on_pqvp):
    def run(body, settings=None):
        settings = {"cpu.icache_line": 256, "ram.latency": 10} | (settings or {})
        done = on_pqvp(build_firmware(program(body), bare=True), *options(settings))
        assert done.status == 0, done.diagnostics
        return done.result["devices"]["cpu"]

    return run


def test_a_miss_costs_the_latency_the_beats_and_the_way_there_and_back(cpu_after):
    cpu = cpu_after("lw t0, 0(s0); lw t0, 28(s0); sw t0, 32(s0)")
    assert (cpu["icache_misses"], cpu["icache_stall_cycles"]) == (1, 10 + 2 + 32)
    assert (cpu["dcache_hits"], cpu["dcache_misses"]) == (1, 2)
    assert cpu["dcache_stall_cycles"] == 2 * (10 + 2 + 4)
    assert cpu["bytes_read"] == 256 + 2 * 32
    # The last store is to a register, and one load is used at once.
    assert cpu["cycles"] == cpu["instructions"] + 44 + 32 + 3 + 1


def test_a_write_back_goes_beside_the_fill_that_caused_it(cpu_after):
    cpu = cpu_after("sw s0, 0(s0); lw t0, 512(s0)", {"cpu.dcache": 512, "cpu.dcache_ways": 1})
    assert (cpu["write_backs"], cpu["bytes_written"]) == (1, 32 + 4)
    assert cpu["dcache_stall_cycles"] == 2 * 16


def test_a_write_through_store_waits_only_for_the_one_before_it(cpu_after):
    through = {"cpu.write_policy": "through"}
    one, three = (cpu_after("sw s0, 0(s0);" * n, through) for n in (1, 3))
    assert (one["dcache_stall_cycles"], one["dcache_misses"]) == (0, 1)
    assert three["dcache_stall_cycles"] == 2 * (10 + 2)
    assert three["bytes_written"] == 4 * 4


def test_fence_i_empties_the_instruction_cache(cpu_after):
    assert cpu_after("fence.i; fence.i")["icache_misses"] == 3


def test_register_accesses_wait_for_the_bus_unless_the_port_is_private(cpu_after):
    polls = "lui s0, 0x40000; li t1, 200; 1: lw t0, 0(s0); addi t1, t1, -1; bnez t1, 1b"
    waits = {
        (port, topology): cpu_after(
            polls, {"cpu.port": port, "bus.topology": topology, "traffic.load": 0.6}
        )["grant_wait_cycles"]
        for port, topology in [("cached", "shared"), ("cached", "crossbar"), ("private", "shared")]
    }
    assert waits["cached", "shared"] > 1000
    assert waits["cached", "crossbar"] < 100
    assert waits["private", "shared"] == 0


def test_a_file_that_sets_memory_wait_and_no_port_keeps_its_private_port(on_pqvp, walk, tmp_path):
    (tmp_path / "old.yaml").write_text("extends: xnet\ndevices:\n  cpu: {memory_wait: 0}\n")
    old = on_pqvp(walk, platform=tmp_path / "old.yaml").result
    assert old["config"]["devices"]["cpu"]["port"] == "private"
    assert "icache_hits" not in old["devices"]["cpu"]
    both = on_pqvp(walk, *options({"cpu.memory_wait": 1, "cpu.port": "cached"})).result
    assert both["devices"]["cpu"]["icache_hits"] > 0
    assert "cpu.memory_wait has no effect" in both["warnings"][0]


def test_more_ways_than_lines_are_refused(pqvp):
    done = pqvp("run", "xnet", *options({"cpu.dcache": 512, "cpu.dcache_ways": 32}))
    assert done.returncode == 2
    assert "cpu.dcache_ways is 32, but the dcache has only 16 lines" in done.stderr
