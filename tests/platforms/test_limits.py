"""The limits of docs/reference/limits.md on what the simulator reads, at and past each edge."""

import json
import os
import struct
import subprocess
import sys

import pytest

MIB = 1 << 20
RAM = 0x8000_0000
# Gives the test finisher its code for success.
CODE = struct.pack("<5I", 0x00100537, 0x000055B7, 0x55558593, 0x00B52023, 0x0000006F)
ZEROS = [0] * 256
KEM = ("--workload", "kem")


def elf(zeros=(), symbols=0):
    """A program that passes, with a segment for each (address, size) of `zeros`."""
    code_at = 52 + 32 * (1 + len(zeros))
    sections_at = code_at + len(CODE)
    fields = (2, 243, 1, RAM, 52, sections_at, 0, 52, 32, 1 + len(zeros), 40, 2, 0)
    parts = [struct.pack("<16s2H5I6H", b"\x7fELF\1\1\1", *fields)]
    parts.append(struct.pack("<8I", 1, code_at, RAM, RAM, len(CODE), len(CODE), 0, 0))
    parts += [struct.pack("<8I", 1, 0, at, at, 0, size, 0, 0) for at, size in zeros]
    table = struct.pack("<10I", 0, 2, 0, 0, sections_at + 80, 16 * symbols, 0, 0, 0, 16)
    return b"".join([*parts, CODE, bytes(40), table, bytes(16 * symbols)])


@pytest.fixture
def give(pqvp, tmp_path):
    """`give("elf", content, size=...)` runs the command that reads the file `input` as that kind.

    It gives the message of a refusal, or None if the command succeeds.
    """
    (tmp_path / "pass.elf").write_bytes(elf())
    commands = {
        "elf": ("run", "xnet", "--elf", "input"),
        "stdin": ("run", "xnet", "--elf", "pass.elf", "--set", "workload.stdin=input"),
        "operands": ("run", "xnet", "--set", "workload.input=input"),
        "kem_jobs": ("run", "xnet", *KEM, "--set", "workload.input=input"),
        "source": ("assemble", "input", "--out", "out.bin"),
        "platform": ("run", "./input"),
    }

    def run(kind, content=None, size=None):
        if content is not None:
            (tmp_path / "input").write_bytes(
                content if isinstance(content, bytes) else json.dumps(content).encode()
            )
        if size is not None:
            os.truncate(tmp_path / "input", size)
        done = pqvp(*commands[kind], cwd=tmp_path)
        if done.returncode == 0:
            return None
        assert done.returncode == 2, done.stderr
        assert "input" in done.stderr
        return done.stderr

    return run


@pytest.mark.parametrize(
    ("kind", "limit", "not_a_file"),
    [
        ("elf", "the limit is 256 MiB; strip it", "name the ELF file"),
        ("stdin", "over 64 MiB; give a smaller file", "a file"),
        ("operands", "over 64 MiB; split it", "a file"),
        ("kem_jobs", "over 64 MiB; split it", "a file"),
        ("source", "above 256 KiB; split it", "not a folder, pipe or device"),
    ],
)
def test_a_huge_file_a_pipe_a_device_and_a_folder_are_refused_unread(
    give, tmp_path, kind, limit, not_a_file
):
    assert limit in give(kind, b"", size=1 << 40)
    path = tmp_path / "input"
    for make in (os.mkfifo, lambda link: link.symlink_to("/dev/zero"), os.mkdir):
        path.unlink()
        make(path)
        assert not_a_file in give(kind)


@pytest.mark.parametrize(("kind", "mib"), [("elf", 256), ("stdin", 64)])
def test_a_file_may_have_its_limit_but_no_byte_more(give, kind, mib):
    assert give(kind, elf(), size=mib * MIB) is None
    assert f"{mib} MiB" in give(kind, size=mib * MIB + 1)


def test_an_operand_file_may_have_64_mib(give):
    text = json.dumps([{"small": ZEROS, "large": ZEROS}]).encode()
    assert give("operands", text.ljust(64 * MIB)) is None
    assert "over 64 MiB" in give("operands", size=64 * MIB + 1)


def test_an_elf_may_have_a_million_symbols(give):
    assert give("elf", elf(symbols=1_000_000)) is None
    assert "1000001 symbols, but the limit is 1000000" in give("elf", elf(symbols=1_000_001))


def test_an_elfs_segments_may_take_4_gib_together(give):
    # Zeros outside memory are not loaded.
    zeros = [(0, 1 << 31), (0, (1 << 31) - len(CODE))]
    assert give("elf", elf(zeros)) is None
    assert "limit of 4 GiB for all segments" in give("elf", elf([*zeros, (0, 1)]))
    assert give("elf", elf([(RAM + 64, 1)] * 65_534)) is None


def test_a_segment_may_fill_its_memory(give):
    assert give("elf", elf([(RAM + MIB, 3 * MIB)])) is None
    assert "make it at least 4097 KiB" in give("elf", elf([(RAM + MIB, 3 * MIB + 1)]))


@pytest.mark.parametrize(
    ("kind", "job", "most", "fault"),
    [
        ("operands", {"small": [], "large": []}, 100_000, "job 0 has 0 small coefficients"),
        ("kem_jobs", {"seed": "00"}, 1000, "job 0 seed has 1 bytes"),
    ],
)
def test_a_list_of_jobs_is_read_to_its_end_up_to_the_limit(give, kind, job, most, fault):
    assert fault in give(kind, [job] * most)
    assert f"over {most} jobs; split it" in give(kind, [job] * (most + 1))


def test_a_job_may_have_ten_thousand_values(give):
    assert "has 10000 small" in give("operands", [{"small": [0] * 10_000, "large": []}])
    assert "over 10000 values" in give("operands", [{"small": [0] * 10_000, "large": [0]}])


def memories(*windows):
    devices = {
        f"m{number}": {"type": "memory", "base": base, "size": size}
        for number, (base, size) in enumerate(windows)
    }
    return {"extends": "xnet", "devices": devices}


def test_a_platform_may_have_256_devices(give):
    windows = [(0x9000_0000 + 16 * number, 16) for number in range(253)]  # xnet has four enabled
    assert give("platform", memories(*windows[:-1])) is None
    assert "m252 is one device too many: a platform may have 256" in give(
        "platform", memories(*windows)
    )


def test_memories_may_fill_the_address_space(give):
    top = 0x9000_0000
    assert give("platform", memories((top, (1 << 32) - top))) is None
    assert "32-bit address space" in give("platform", memories((top, (1 << 32) - top + 1)))
    assert "2 GiB" in give("platform", memories((0, (1 << 31) + 1)))


def test_memory_that_is_not_touched_costs_the_host_none():
    # A child's peak counts its parent's at the fork, so a small parent measures it.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    run = (sys.executable, "-m", "pqvp", "run", "xnet", "--set", "ram.size=2GiB")
    peak_kib = subprocess.check_output([sys.executable, "-c", measure, *run]).split()[-1]
    assert int(peak_kib) < 200 * 1024


def test_the_wall_clock_limit_ends_a_wait_for_gdb(on_pqvp, tmp_path):
    (tmp_path / "pass.elf").write_bytes(elf())
    run = on_pqvp(tmp_path / "pass.elf", "--gdb", 0, "--max-wall-time", "50ms")
    assert (run.status, run.result["status"]) == (3, "time_limit")
    assert run.result["message"].endswith("limit of 0.05 s, waiting for GDB to attach")
