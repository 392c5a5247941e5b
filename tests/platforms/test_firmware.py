"""Loading a program, the ways in which it ends, and the command around it."""

import hashlib
import json
import struct
import subprocess
import sys
from pathlib import Path

import pytest

_CASES = Path(__file__).parents[1] / "cases/firmware"
_EXIT = "li t0, 0x100000\nli t1, 0x5555\nsw t1, 0(t0)"
_FINISH_WITH_A0 = "slli a0, a0, 16\nli t1, 0x3333\nor a0, a0, t1\nli t0, 0x100000\nsw a0, 0(t0)"
_HELLO = '#include <stdio.h>\nint main(void) { printf("%d\\n", 6 * 7); }'
_FLASH = (
    "--set",
    "flash.type=memory",
    "--set",
    "flash.base=0x20000000",
    "--set",
    "flash.size=4KiB",
)


@pytest.fixture(scope="module")
def bare(build_firmware):
    return lambda text, *flags: build_firmware(
        f".globl _start\n_start:\n{text}", bare=True, flags=flags
    )


@pytest.fixture(scope="module")
def hello(build_firmware):
    return build_firmware(_HELLO)


def code_of(elf):
    binary = elf.with_suffix(".bin")
    subprocess.run(["riscv64-unknown-elf-objcopy", "-O", "binary", elf, binary], check=True)
    return binary.read_bytes()


def write_elf(path, entry, *segments):
    """Each segment is (load address, run address, bytes, size in memory)."""
    header = b"\x7fELF\x01\x01\x01" + bytes(9)
    header += struct.pack(
        "<HHIIIIIHHHHHH", 2, 243, 1, entry, 52, 0, 1, 52, 32, len(segments), 0, 0, 0
    )
    offset = 52 + 32 * len(segments)
    for load, run, data, size in segments:
        header += struct.pack("<8I", 1, offset, run, load, len(data), size, 7, 1)
        offset += len(data)
    path.write_bytes(header + b"".join(segment[2] for segment in segments))
    return path


def test_standard_output_is_the_firmware_s_alone(hello, on_pqvp):
    run = on_pqvp(hello)
    assert (run.status, run.output) == (0, "42\n")
    assert "exit code 0" in run.diagnostics
    assert run.result["firmware"]["exit_code"] == 0
    assert run.result["provenance"]["elf"] == hashlib.sha3_256(hello.read_bytes()).hexdigest()
    assert not run.result["verified"]


def test_a_result_on_standard_output_is_not_mixed_with_it(hello, pqvp):
    done = pqvp("run", "xnet", "--elf", hello, "--json", "-")
    assert json.loads(done.stdout)["workload"]["output_bytes"] == 3
    assert done.stderr == "42\n"


def test_compare_says_whether_the_output_is_the_same(hello, pqvp, tmp_path):
    done = pqvp("compare", "xnet", "--elf", hello, "--fidelity", "lt,at", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    assert "the same output at LT and AT" in done.stdout


def test_a_stripped_program_gives_the_same_output_and_cycles(hello, on_pqvp):
    stripped = hello.with_name("stripped.elf")
    subprocess.run(["riscv64-unknown-elf-strip", "-o", stripped, hello], check=True)
    whole, without = on_pqvp(hello), on_pqvp(stripped)
    assert without.output == whole.output
    assert without.result["devices"] == whole.result["devices"]
    assert [entry["function"] for entry in without.result["firmware"]["profile"]] == ["(no symbol)"]


def test_segments_load_as_on_hardware(bare, on_pqvp, tmp_path):
    # It dirties the tail and resets once, so the zeros that it then finds are the loader's.
    code = code_of(
        bare(f"""
            li s0, 0x80002000
            li t0, 0x80003000
            lw t1, 0(t0)
            bnez t1, 1f
            sw s0, 0(t0)
            sw s0, 4(s0)
            sw s0, 0x100(s0)
            li t0, 0x100000
            li t1, 0x7777
            sw t1, 0(t0)
            1: lw a0, 0(s0)
            lw t0, 4(s0)
            add a0, a0, t0
            lw t0, 0x100(s0)
            add a0, a0, t0
            lw t0, 0x200(s0)
            add a0, a0, t0
            li t0, 0x20000000
            lw t0, 0(t0)
            add a0, a0, t0
            {_FINISH_WITH_A0}
        """)
    )
    elf = write_elf(
        tmp_path / "segments.elf",
        0x8000_0400,
        (0x8000_0400, 0x8000_0400, code, len(code)),
        (0x8000_2000, 0x8000_2000, b"\x05\0\0\0", 64),
        (0x8000_2100, 0x8000_2100, b"", 64),
        (0x6000_0000, 0x6000_0000, b"", 0),
        (0x2000_0000, 0x8000_2200, b"\x20\0\0\0", 4),
    )
    assert on_pqvp(elf, *_FLASH).result["firmware"]["exit_code"] == 0x25


@pytest.mark.parametrize("page", [0x1000, 0x10000])
def test_the_linker_s_headers_below_memory_are_left_out(on_pqvp, tmp_path, page):
    (tmp_path / "a.S").write_text(f".globl _start\n_start:\n{_EXIT}\n")
    flags = (
        "-march=rv32imc",
        "-mabi=ilp32",
        "-nostdlib",
        f"-Wl,-Ttext=0x80000000,-zmax-page-size={page}",
    )
    subprocess.run(["riscv64-unknown-elf-gcc", *flags, "a.S"], cwd=tmp_path, check=True)
    assert on_pqvp(tmp_path / "a.out").status == 0


@pytest.mark.parametrize(("bytes_", "status"), [(52 + 2 * 32, 0), (52 + 2 * 32 + 4, 2)])
def test_a_segment_outside_memory_may_hold_headers_alone(bare, pqvp, tmp_path, bytes_, status):
    code = code_of(bare(_EXIT))
    segments = ((0x1_0000, 0x1_0000, b"", bytes_), (0x8000_0000, 0x8000_0000, code, len(code)))
    elf = write_elf(tmp_path / "a.elf", 0x8000_0000, *segments)
    image = bytearray(elf.read_bytes())
    struct.pack_into("<I", image, 52 + 4, 0)  # As lld has it, the first starts with the file.
    struct.pack_into("<I", image, 52 + 16, bytes_)
    elf.write_bytes(image)
    assert pqvp("run", "xnet", "--elf", elf).returncode == status


def test_a_reset_spares_what_is_not_initialised(build_firmware, build_semihosted, on_pqvp):
    source = (_CASES / "preserve.c").read_text()
    for elf in (build_semihosted(source), build_firmware(source.replace(".preserve.1", ".noinit"))):
        assert on_pqvp(elf, "--max-time", "1ms").output == "first boot\nsecond boot\n"


def test_an_exit_that_carries_no_code_says_so(build_firmware, on_pqvp):
    run = on_pqvp(build_firmware(_CASES / "plain_exit.S", bare=True))
    assert "the program gave no exit code" in run.diagnostics
    assert "exit code 0" not in run.diagnostics


def test_a_fault_at_a_disabled_device_names_the_setting(build_firmware, on_pqvp):
    elf = build_firmware(Path(__file__).parent / "firmware/drivers/bad_driver.c")
    assert "set keccak.enabled=true" in on_pqvp(elf).result["message"]
    assert "disabled" not in on_pqvp(elf, "--set", "keccak.base=0x40002000").result["message"]


def test_a_sleep_of_weeks_ends_on_time(build_firmware, pqvp):
    elf = build_firmware(_CASES / "long_sleep.S", bare=True, flags=["-DHI=0x4000"])
    # Even one event in each simulated millisecond would take many minutes.
    done = pqvp("run", "xnet", "--elf", elf, "--max-wall-time", "60s")
    assert done.returncode == 0, done.stderr
    mcycleh, _, timeh = (int(word, 16) for word in done.stdout.split())
    assert (mcycleh, timeh) == (25 * 0x4000, 0x4000)


@pytest.mark.parametrize(
    ("entry", "segment", "said"),
    [
        (0x1_0000, (0x1_0000, 0x1_0000, bytes(4), 4), "loads 0x10000 to 0x10003"),
        (0x803F_FFFE, (0x803F_FFFE, 0x803F_FFFE, bytes(4), 4), "make it at least 4104 KiB"),
        (0x7FFF_FFFE, (0x7FFF_FFFE, 0x7FFF_FFFE, bytes(4), 4), "ram is at 0x80000000 to 0x803f"),
        (0x8000_0000, (0x8000_0000, 0x8000_0000, bytes(4), 5 << 20), "make it at least 5124 KiB"),
        (0x10, (0x8000_0000, 0x8000_0000, bytes(4), 4), "starts at 0x10"),
        (0x803F_F000, (0x803F_F000, 0x803F_F000, bytes(4), 4), "which traffic overwrites"),
    ],
)
def test_a_program_that_does_not_fit_is_refused(pqvp, tmp_path, entry, segment, said):
    elf = write_elf(tmp_path / "misfit.elf", entry, segment)
    done = pqvp("run", "xnet", "--elf", elf, "--set", "traffic.load=0.1")
    assert done.returncode == 2
    assert "misfit.elf" in done.stderr
    assert said in done.stderr


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("-march=rv64imc", "-mabi=lp64", "-mcmodel=medany"), "64"),
        (("-march=rv32imfc", "-mabi=ilp32f"), "float"),
        (("-c",), "object"),
    ],
)
def test_a_program_for_another_machine_is_refused(bare, pqvp, flags, said):
    done = pqvp("run", "xnet", "--elf", bare("nop", *flags))
    assert done.returncode == 2
    assert said in done.stderr.split(".elf")[-1]


def test_a_file_that_is_no_whole_program_is_refused(hello, pqvp, tmp_path):
    (tmp_path / "cut.elf").write_bytes(hello.read_bytes()[:300])
    for file in (tmp_path / "cut.elf", tmp_path / "absent.elf", sys.executable):
        done = pqvp("run", "xnet", "--elf", file)
        assert done.returncode == 2
        assert str(file) in done.stderr
        assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("cpu=null", "firmware needs a CPU"),
        ("second.type=cpu", "a platform has one"),
        ("acc.irq=10", "the UART's"),
        ("acc.base=0x10000000", "overlaps the CPU's uart"),
        ("workload.folder=/no/such/folder", "workload.folder"),
        ("workload.stdin=/no/such/file", "workload.stdin"),
    ],
)
def test_a_platform_that_cannot_run_it_is_refused(hello, pqvp, setting, said):
    done = pqvp("run", "xnet", "--elf", hello, "--set", setting)
    assert done.returncode == 2
    assert said in done.stderr


@pytest.mark.parametrize("option", [["--strict"], ["--profile"], ["--gdb", "0"]])
def test_an_option_for_firmware_needs_firmware(pqvp, option):
    done = pqvp("run", "xnet", *option)
    assert done.returncode == 2
    assert f"{option[0]}: needs firmware" in done.stderr


def _to_host(value):
    return f"li t0, {value}; la t1, tohost; sw t0, 0(t1); 1: j 1b; .data; tohost: .dword 0"


def _semihosted_exit(reason):
    return f"li a0, 0x18\nli a1, {reason}\n.option norvc\nslli x0, x0, 31\nebreak\nsrai x0, x0, 7"


@pytest.mark.parametrize(
    ("program", "code", "by"),
    [
        (_EXIT, 0, "finisher"),
        (f"li a0, 256\n{_FINISH_WITH_A0}", 256, "finisher"),
        (f"li a0, 0\n{_FINISH_WITH_A0}", 1, "finisher"),
        (_to_host(1), 0, "tohost"),
        (_to_host(2 * 9 + 1), 9, "tohost"),
        (_semihosted_exit(0x20026), 0, "semihosting"),
        (_semihosted_exit(0x20023), 1, "semihosting"),
    ],
)
def test_each_way_to_exit_gives_its_code(bare, on_pqvp, program, code, by):
    run = on_pqvp(bare(program))
    assert (run.result["firmware"]["exit_code"], run.result["firmware"]["exit_by"]) == (code, by)
    assert (run.status, run.result["status"]) == ((1, "firmware_failure") if code else (0, "ok"))


def test_a_system_call_by_tohost_is_explained(bare, on_pqvp):
    run = on_pqvp(bare(_to_host(0x8000_1000)))
    assert run.status == 1
    assert "takes only an exit" in run.diagnostics


def test_picolibc_s_semihosting_reaches_the_named_folder_alone(build_semihosted, on_pqvp, tmp_path):
    (tmp_path / "inside").mkdir()
    (tmp_path / "inside/in.txt").write_text("17")
    (tmp_path / "outside.txt").write_text("1")
    elf = build_semihosted(r"""
        #include <stdio.h>
        #include <stdlib.h>
        int main(void) {
          int n = 0;
          FILE* in = fopen("in.txt", "r");
          if (!in || fscanf(in, "%d", &n) != 1) exit(3);
          FILE* out = fopen("out.txt", "w");
          fprintf(out, "%d", n + 1);
          fclose(out);
          puts(fopen("../outside.txt", "r") ? "reached" : "refused");
          exit(0);
        }
    """)
    run = on_pqvp(elf, "--set", f"workload.folder={tmp_path / 'inside'}")
    assert (run.status, run.output) == (0, "refused\n")
    assert (tmp_path / "inside/out.txt").read_text() == "18"
    assert on_pqvp(elf).result["firmware"]["exit_code"] == 3


def test_the_uart_receives_the_named_file(build_firmware, on_pqvp, tmp_path):
    (tmp_path / "typed").write_text("ab")
    elf = build_firmware("#include <stdio.h>\nint main(void) { getchar(); putchar(getchar()); }")
    assert on_pqvp(elf, "--set", f"workload.stdin={tmp_path / 'typed'}").output == "b"


@pytest.mark.parametrize("setting", ["ram.dmi=true", "ram.dmi=false", "cpu.port=shared"])
def test_an_instruction_and_a_word_may_lie_across_two_memories(bare, on_pqvp, setting):
    elf = bare(f"""
        li s0, 0x80000ffe
        li t0, 0x02a00513  # li a0, 42
        sw t0, 0(s0)
        li t0, 0x8082      # ret
        sh t0, 4(s0)
        fence.i
        jalr s0
        {_FINISH_WITH_A0}
    """)
    second = (
        "high.type=memory",
        "high.base=0x80001000",
        "high.size=4KiB",
        "ram.size=4KiB",
        setting,
    )
    run = on_pqvp(elf, *(word for each in second for word in ("--set", each)))
    assert run.result["firmware"]["exit_code"] == 42


@pytest.mark.parametrize("fence", ["fence.i", "nop"])
def test_code_that_is_rewritten_runs_in_its_new_form(bare, on_pqvp, fence):
    elf = bare(f"""
        .option norvc
        la s0, 2f
        li s1, 4
        1: lw t0, 0(s0)
        li t1, 1 << 20
        add t0, t0, t1
        sw t0, 0(s0)
        {fence}
        2: addi a0, a0, 0
        addi s1, s1, -1
        bnez s1, 1b
        {_FINISH_WITH_A0}
    """)
    assert on_pqvp(elf).result["firmware"]["exit_code"] == 1 + 2 + 3 + 4
