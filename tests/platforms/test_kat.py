"""`pqvp kat` on vector files as they come, and on broken ones."""

import hashlib
import json
import re
import shutil
import textwrap
from pathlib import Path

import pytest

from pqvp.base import locations

REQUEST = "# ours\n\n" + "".join(
    f"count = {count}\nseed = {count + 0xABC:096X}\npk =\nsk =\nct =\nss =\n\n"
    for count in range(3)
)
OTHER_LAYOUT = (Path(__file__).parents[1] / "cases/mlkem768-other-layout.rsp").read_text()
D, Z, M = ("D0" * 32, "A1" * 32, "B2" * 32)


@pytest.fixture
def kat(pqvp, tmp_path):
    def run(content, *options, scheme="lightsaber", platform="xnet", env=None):
        data = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "in.rsp").write_bytes(data)
        return pqvp("kat", platform, scheme, "in.rsp", *options, cwd=tmp_path, env=env)

    return run


def completed(pqvp, folder, scheme, request):
    (folder / "in.req").write_text(request)
    done = pqvp("kat", "xnet", scheme, "in.req", "--write", "-", cwd=folder)
    assert done.returncode == 0, done.stderr
    assert "computed, with nothing to check" in done.stderr
    assert "passed" not in done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def answers(pqvp, tmp_path_factory):
    """Three records. Count k begins at line 3 + 7k."""
    return completed(pqvp, tmp_path_factory.mktemp("kat"), "lightsaber", REQUEST)


@pytest.fixture(scope="module")
def mlkem(pqvp, tmp_path_factory):
    request = record(d=D, z=Z, m=M)
    return first_record(completed(pqvp, tmp_path_factory.mktemp("kat"), "mlkem512", request))


def record(count=0, **fields):
    return "".join(f"{name} = {value}\n" for name, value in {"count": count, **fields}.items())


def first_record(text):
    return dict(reversed(re.findall(r"^(\w+) = (\w+)$", text, re.M)))


def with_flip(text, byte, mask=1):
    data = bytearray.fromhex(text)
    data[byte] ^= mask
    return data.hex().upper()


def edited(text, number, change):
    lines = text.split("\n")
    lines[number - 1] = change(lines[number - 1])
    return "\n".join(lines)


def test_a_request_is_filled_in_and_otherwise_left_as_it_is(answers):
    assert re.sub(r"^(pk|sk|ct|ss) = [0-9A-F]+$", r"\1 =", answers, flags=re.M) == REQUEST


SPELLINGS = {
    "as written": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "lower case": str.lower,
    "upper case": str.upper,
    "no last newline": str.rstrip,
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "no spaces": lambda text: text.replace(" ", ""),
    "tabs and comments": lambda text: text.replace(" = ", "\t=\t").replace("\n", " # x\n# y\n"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "wrapped by mail": lambda text: "\n".join(textwrap.fill(x, 72) for x in text.split("\n")),
    "wrapped after the name": lambda text: re.sub(r"([0-9A-F]{64})", r"\n    \1", text),
    "spaces between bytes": lambda text: re.sub(r"([0-9A-F]{2})", r"\1 ", text),
    "pasted spaces": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
    "a heading": lambda text: f"[LightSaber, l = 2]\n\n{text}",
    "a comment in Latin-1": lambda text: f"# caf\xe9\n{text}".encode("latin-1"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_spelling_of_a_file_does_not_change_the_verdict(kat, answers, spelling):
    done = kat(SPELLINGS[spelling](answers))
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith("\n3 records passed, with 12 outputs checked\n")


@pytest.mark.parametrize(
    ("line", "field", "byte"), [(12, "pk", 0), (13, "sk", 1567), (14, "ct", 300), (15, "ss", 31)]
)
def test_a_changed_digit_is_named_by_count_field_and_byte(kat, answers, line, field, byte):
    wrong = edited(answers, line, lambda text: text[:5] + with_flip(text[5:], byte, 0x10))
    done = kat(wrong.lower().replace("\n", "\r\n"))
    assert done.returncode == 1
    _, fault, verdict = done.stdout.splitlines()
    assert fault.startswith(f"in.rsp:{line}: count 1: {field} differs first at byte {byte}: ")
    assert verdict == "FAILED: 1 of 3 records"


BROKEN = {
    "empty": (lambda text: "", "in.rsp: has no records"),
    "only comments": (lambda text: "# saber\n\n", "in.rsp: has no records"),
    "cut in a value": (
        lambda text: text[:-23],
        "in.rsp:22: count 2: ss ends at byte 21, but needs",
    ),
    "cut after a line": (
        lambda text: text[: text.rindex("ct =")],
        "in.rsp:17: count 2 ends before byte 0 of ct",
    ),
    "cut after a name": (lambda text: text[:-66], "in.rsp:17: count 2 ends before byte 0 of ss"),
    "cut in a name": (lambda text: text[:-69], "in.rsp:22: ss is not `name = value`"),
    "cut after a seed": (
        lambda text: text[: text.rindex("pk =")],
        "in.rsp:17: count 2 ends before byte 0 of pk",
    ),
    "cut in the first record": (
        lambda text: text[: text.index("sk =")],
        "in.rsp:3: count 0 ends before byte 0 of sk",
    ),
    "cut after a count": (lambda text: text + "count = 3\n", "in.rsp:24: count 3 lacks sk and ct"),
    "a request": (lambda text: REQUEST, "in.rsp:3: count 0 has no output to check"),
    "too long": (
        lambda text: edited(text, 5, lambda line: line + "00"),
        "in.rsp:5: count 0: pk ends at byte 673, but needs 672 bytes",
    ),
    "not hexadecimal": (
        lambda text: edited(text, 8, lambda line: line[:9] + "O" + line[10:]),
        "in.rsp:8: count 0: ss has 'O' in byte 2",
    ),
    "an unknown field": (lambda text: text.replace("seed", "sead"), "in.rsp:4: sead is no field"),
    "a lost count": (
        lambda text: text.replace("count = 1\n", ""),
        "in.rsp:10: count 0: seed is given twice, first at in.rsp:4",
    ),
    "no first count": (lambda text: text.replace("count = 0", ""), "in.rsp:4: seed comes before"),
    "a bad count": (lambda text: text.replace("count = 1", "count = -1"), "in.rsp:10: count is -1"),
    "binary": (lambda text: bytes(range(255, 35, -1)), "in.rsp:1: "),
    "UTF-16": (lambda text: text.encode("utf-16"), "in.rsp: is not UTF-8 text; save the file as"),
    "Ctrl-Z": (lambda text: text + "\x1a", "in.rsp:24: holds the invisible character U+001A"),
    "two files with marks": (
        lambda text: text.encode("utf-8-sig") * 2,
        "in.rsp:24: holds the invisible character U+FEFF",
    ),
    "a wrapped value that lost a line": (
        lambda text: edited(text, 5, lambda line: f"{line[:69]}\n{line[133:]}"),
        "in.rsp:5: count 0: pk ends at byte 640, but needs 672 bytes",
    ),
    "digits after a whole value": (
        lambda text: edited(text, 5, lambda line: f"{line}\nAB"),
        "in.rsp:6: AB is not `name = value`",
    ),
}


@pytest.mark.parametrize("damage", BROKEN)
def test_a_broken_file_is_refused_at_its_line(kat, answers, damage):
    change, message = BROKEN[damage]
    done = kat(change(answers))
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith(message)


def test_a_file_beyond_the_limits_is_refused(kat):
    done = kat("count = 0\n" * 10_001)
    assert done.stderr.startswith("in.rsp:10001: passes the limit of 10,000 records")
    done = kat(
        record(seed="00" * 48) * 3000, "--write", "out", platform="scloud", scheme="scloud256"
    )
    assert done.stderr.startswith("--write out: would have over 256 MiB")


def test_a_record_with_some_outputs_passes_with_a_warning(kat, answers):
    fields = first_record(answers)
    done = kat(record(seed=fields["seed"], ss=fields["ss"]))
    assert done.returncode == 0
    assert "1 record passed, with 1 output checked" in done.stdout
    assert "in.rsp:1: count 0 has no pk, sk and ct to check" in done.stderr


def test_the_scheme_s_own_decryption_failure_is_named_and_is_no_fault(kat, simulate, tmp_path):
    seed = f"{754:096x}"
    done = kat(f"count = 0\nseed = {seed}\n", "--write", "-", scheme="brlwe512", platform="lfsr")
    assert (done.returncode, "ss = " in done.stdout) == (0, True)
    assert "count 0: does not decrypt to its message" in done.stderr

    # More jobs than the preset's eight, which the file overrides, and than the baseline's.
    (tmp_path / "jobs.json").write_text(json.dumps([{"seed": "00" * 48}] * 9 + [{"seed": seed}]))
    settings = {"name": "kem", "scheme": "brlwe512", "input": tmp_path / "jobs.json"}
    result = simulate("lfsr", {f"workload.{key}": value for key, value in settings.items()})
    assert (result["workload"]["jobs"], result["workload"]["decryption_failures"]) == (10, 1)
    assert result["workload"]["operations"]["decaps"]["speedup"] > 1
    assert "in 1 of 10 jobs" in result["warnings"][0]


def test_more_records_than_one_simulation_takes_are_all_judged(kat, tmp_path):
    options = {"platform": "lfsr", "scheme": "brlwe256"}
    request = "".join(record(count, seed=f"{count:096x}") for count in range(120))
    assert kat(request, "--write", "out.rsp", **options).returncode == 0
    text = (tmp_path / "out.rsp").read_text()
    done = kat(text[:-4] + with_flip(text[-4:-2], 0), **options)
    assert "count 119: ss differs first at byte 31" in done.stdout
    assert "FAILED: 1 of 120 records" in done.stdout


@pytest.mark.parametrize(("byte", "mask"), [(0, 0x01), (-1, 0x80)])
def test_a_flipped_ciphertext_bit_gives_exactly_the_rejection_secret(kat, answers, byte, mask):
    fields = first_record(answers)
    ct = with_flip(fields["ct"], byte, mask)
    z, ct_hash = bytes.fromhex(fields["sk"])[-32:], hashlib.sha3_256(bytes.fromhex(ct)).digest()
    rejected = record(sk=fields["sk"], ct=ct, ss=hashlib.sha3_256(z + ct_hash).hexdigest())
    done = kat(rejected + record(1, sk=fields["sk"], ct=ct, ss=fields["ss"]))
    assert "count 1: ss differs" in done.stdout
    assert "FAILED: 1 of 2 records" in done.stdout


def test_ml_kem_has_four_kinds_of_record(kat, mlkem):
    ek, dk, c, k = (mlkem[name] for name in ("ek", "dk", "c", "k"))
    bad_c = with_flip(c, 0)
    text = (
        record(0, d=D, z=Z, ek=ek, dk=dk)
        + record(1, ek=ek, dk=dk, m=M, c=c, k=k)
        + record(2, dk=dk, c=c, k=k)
        + record(3, dk=dk, c=bad_c, k=hashlib.shake_256(bytes.fromhex(Z + bad_c)).hexdigest(32))
    )
    assert "4 records passed, with 6 outputs checked" in kat(text, scheme="mlkem512").stdout


def test_records_with_a_second_ciphertext_and_an_idle_seed_are_checked_whole(kat):
    done = kat(OTHER_LAYOUT, "--write", "-", scheme="mlkem768")
    assert done.stdout.lower() == f"# mlkem768\n\n{OTHER_LAYOUT}\n".lower()
    assert "1 record passed, with 5 outputs checked" in done.stderr
    assert "in.rsp:1: count 0 has d, z and msg, so its seed is not checked" in done.stderr

    fields = dict(line.split(" = ") for line in OTHER_LAYOUT.splitlines()[1:])
    faults = {"msg": "ct", "ct_n": "ss_n", "ss_n": "ss_n"}
    spoilt = (fields | {name: with_flip(fields[name], 3)} for name in faults)
    done = kat("".join(record(n, **each) for n, each in enumerate(spoilt)), scheme="mlkem768")
    assert done.returncode == 1
    for count, name in enumerate(faults.values()):
        assert f"count {count}: {name} differs" in done.stdout


def test_ml_kem_records_with_bad_keys_fail(kat, mlkem):
    ek, dk, c, k = (mlkem[name] for name in ("ek", "dk", "c", "k"))
    text = (
        record(0, ek="FFFF" + ek[4:], m=M, c=c, k=k)
        + record(1, dk=with_flip(dk, -40), c=c, k=k)
        + record(2, ek=ek, dk=with_flip(dk, 5), m=M, c=c, k=k)
    )
    done = kat(text, scheme="mlkem512")
    assert done.returncode == 1
    assert "count 0: ek fails the input check of encaps" in done.stdout
    assert "count 1: dk fails the input check of decaps" in done.stdout
    assert re.search(r"count 2: k differs first at byte \d+: decaps gives", done.stdout)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"d": D}, "count 0 lacks z"),
        ({"m": M}, "count 0 lacks ek"),
        ({"seed": "00" * 48, "d": D}, "has both seed and d"),
        ({"d": D, "z": Z, "ss_n": M}, "lacks dk and ct_n to compute ss_n from"),
        ({"d": D, "z": Z, "k": M}, "has k, but no m"),
        ({"d": D, "z": Z, "k": M, "ss": M}, "k is another name for ss"),
    ],
)
def test_a_record_whose_inputs_do_not_go_together_is_refused(kat, fields, words):
    done = kat(record(**fields), "--write", "-", scheme="mlkem512")
    assert done.returncode == 2
    assert words in done.stderr


def test_write_spares_its_input_and_an_old_file(kat, answers, tmp_path):
    (tmp_path / "link.rsp").symlink_to("in.rsp")
    for name in ("in.rsp", "link.rsp", "nowhere/out.rsp"):
        assert kat(REQUEST, "--write", name).returncode == 2
        assert (tmp_path / "in.rsp").read_text() == REQUEST
    (tmp_path / "out.rsp").write_text("old")
    wrong = edited(answers, 22, lambda line: line[:5] + with_flip(line[5:], 0))
    assert kat(wrong, "--write", "out.rsp").returncode == 1
    stopped = kat(answers, "--write", "out.rsp", "--set", "simulation.max_time=6ms")
    assert stopped.returncode == 3
    assert "count 1: the simulation failed (time_limit)" in stopped.stdout
    assert "FAILED: 1 of 3 records, and 1 not run" in stopped.stdout
    assert (tmp_path / "out.rsp").read_text() == "old"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["in.rsp", "link.rsp", "out.rsp"]


def test_wrong_arguments_are_refused(kat, pqvp, answers):
    refusals = {
        "the accelerators that fit it are: ntt, xnet": kat(
            answers, platform="copma", scheme="kyber512"
        ),
        "did you mean saber?": kat(answers, scheme="sabre"),
        "or for another scheme": kat(answers, scheme="saber"),
        "is set by SCHEME and FILE": kat(answers, "--set", "workload.scheme=saber"),
        "nothing.rsp: cannot be read": pqvp("kat", "xnet", "saber", "nothing.rsp"),
    }
    for words, done in refusals.items():
        assert done.returncode == 2
        assert words in done.stderr


def test_firmware_that_computes_wrongly_is_caught(kat, answers, tmp_path):
    """A copy of the simulator gets firmware whose Keccak has one wrong round constant."""
    built = locations.simulator().parents[1]
    (tmp_path / "bin").mkdir()
    simulator = shutil.copy(built / "bin/pqvp-sim", tmp_path / "bin")
    elf = (built / "share/pqvp/firmware/rv32imc/kem-pqvp_saber_kems.elf").read_bytes()
    constant = (0x800000000000808A).to_bytes(8, "little")
    assert constant in elf
    (tmp_path / "share/pqvp/firmware/rv32imc").mkdir(parents=True)
    (tmp_path / "share/pqvp/firmware/rv32imc/kem-pqvp_saber_kems.elf").write_bytes(
        elf.replace(constant, bytes(8))
    )
    done = kat(answers, env={"PQVP_SIM": simulator})
    assert done.returncode == 1
    assert "in.rsp:3: count 0: pk is wrong at byte 0" in done.stdout
    assert "wrong_result: keygen of job 0: byte 0 of pk is" in done.stderr
