"""Known answers as firmware: count 0 from a digest, and whole files where they are to be found."""

import hashlib
import json
import os
from pathlib import Path

import pytest

from pqvp.cli.commands import make_parser

SHARED = Path(os.environ.get("PQVP_SHARED") or Path(__file__).parents[3] / "shared")
VECTORS = SHARED / "vectors"
FULL = pytest.mark.full
needs_files = pytest.mark.skipif(not VECTORS.is_dir(), reason=f"there is no {VECTORS}")

FIRST_SEED = (
    "061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479"
    "D09D86DC9ABCFDE7056A8C266F9EF97ED08541DBD2E1FFA1"
)
# SHA-256 of the six lines of count 0.
DIGESTS = {
    "lightsaber": "dc2233ae221cfabbb1db5ab1a76c93967d37de9f87a8092561f95ab28eff6061",
    "saber": "c9e2c16f41f162c607a1d5704107159e5e12713b9bb8c356b1d68b216e79096e",
    "firesaber": "937d9b2e139112e13d4093a6afe715deff476e4d578208b9e8e1809de43835cd",
    "kyber768": "89e82a5bf2d4ddb2c6444e10409e6d9ca65dafbca67d1a0db2c9b54920a29172",
    "mlkem768": "5352539586b6c3df58be6158a6250aeff402bd73060b0a3de68850ac074c17c3",
    "ntruhps2048509": "fc314366fbe795e2db6d29abb9f5b2ff43f0f608d0bd66161f9450364f0d271b",
    "ntruhrss701": "501e000c3eb374ffbfb81b0f16673a6282116465936608d7d164b05635e769e8",
    "sntrup653": "91dae8987131825001061f9d194bbfde53b3d17f3962f6992a3ec5fa3cf141d7",
    "ntrulpr653": "6f8be58bb5d9785a0693fa8d34f5d89193757e1244e26f6182372c3e6de84fb2",
}
SCLOUD_RECORD = """count = 0
alpha = 6d83e7e1d2afc275bc4b7d693d3b642b84aaee49d3e257ba48cf5a3380dad96a
z = 33ec31ec4504b088dc94886b31f8ccb5728c7c0dbc58ba51366e4742b1acc7c1
msg = bd2da2fa0f70bdf6e60f006015c9551d
ss = eccd7482cc51e484116381048dbb8cbf
"""

SABERS = ("lightsaber", "saber", "firesaber")
SCHEMES = [
    *SABERS,
    *(f"{family}{size}" for family in ("kyber", "mlkem") for size in (512, 768, 1024)),
    *("ntruhps2048509", "ntruhps2048677", "ntruhps4096821", "ntruhrss701"),
    *(f"{kind}{n}" for kind in ("sntrup", "ntrulpr") for n in (653, 761, 857, 953, 1013, 1277)),
]
# Their key generation takes tens of millions of cycles.
SLOW = ("sntrup857", "sntrup953", "sntrup1013", "sntrup1277")
PAIRS = [
    *(pytest.param("xnet", name, marks=[FULL] * (name in SLOW)) for name in SCHEMES),
    *((platform, name) for platform in ("copma", "small", "copma-coprocessor") for name in SABERS),
]

KECCAK = "keccak.enabled=true"
# These cores' RTL is also built by their own tests.
UNIFIED = "acc.unified=true acc.reduction=readout acc.gamma=3"
RTL = [
    ("xnet", "saber", ""),
    ("copma", "saber", KECCAK),
    ("small", "saber", ""),
    ("xnet", "kyber768", UNIFIED),
    ("xnet", "mlkem768", f"{UNIFIED} {KECCAK}"),
    ("xnet", "ntruhps2048509", f"{UNIFIED} {KECCAK}"),
    ("xnet", "ntrulpr653", UNIFIED),
    ("xnet", "sntrup653", UNIFIED),
    *(("copma-coprocessor", name, "") for name in SABERS),
    *(pytest.param("xnet", name, KECCAK, marks=FULL) for name in DIGESTS if name not in SABERS),
]


@pytest.fixture
def kat(tmp_path, capsys):
    """Runs the command in this process, which is quicker, and gives the records that it wrote."""

    def run(platform, scheme, text, fidelity, settings=""):
        given, written = tmp_path / "given.rsp", tmp_path / "written.rsp"
        given.write_text(text)
        words = ["kat", platform, scheme, str(given), "--fidelity", fidelity]
        for setting in ("workload.strict=true", *settings.split()):
            words += ["--set", setting]
        arguments = make_parser().parse_args([*words, "--write", str(written)])
        status = arguments.execute(arguments)
        printed = capsys.readouterr().out
        assert status == 0, printed
        assert f"on acc ({fidelity.upper()})" in printed
        return written.read_text(), printed

    return run


def records_of(text):
    blocks = (block.splitlines() for block in text.split("\n\n") if "count = " in block)
    return [dict(line.split(" = ") for line in lines if " = " in line) for lines in blocks]


def as_text(count, **fields):
    return "".join(f"{name} = {value}\n" for name, value in {"count": count, **fields}.items())


def with_xor(text, offsets, mask):
    data = bytearray.fromhex(text)
    for offset in offsets:
        data[offset] ^= mask
    return data.hex()


def check_count_zero(kat, platform, scheme, fidelity, settings):
    written, _ = kat(platform, scheme, as_text(0, seed=FIRST_SEED), fidelity, settings)
    lines = written.split("\n\n")[1] + "\n"
    assert hashlib.sha256(lines.encode()).hexdigest() == DIGESTS[scheme]


@pytest.mark.parametrize("fidelity", ["lt", "at"])
@pytest.mark.parametrize("scheme", DIGESTS)
def test_count_zero_has_the_published_digest(kat, scheme, fidelity):
    check_count_zero(kat, "xnet", scheme, fidelity, KECCAK if fidelity == "at" else "")


@pytest.mark.parametrize(("platform", "scheme", "settings"), RTL)
def test_count_zero_has_the_published_digest_at_rtl(kat, platform, scheme, settings):
    check_count_zero(kat, platform, scheme, "rtl", settings)


@pytest.mark.parametrize("fidelity", ["lt", "at", "rtl"])
def test_the_scloud_core_gives_a_known_secret(kat, fidelity):
    assert "1 record passed" in kat("scloud", "scloud128", SCLOUD_RECORD, fidelity)[1]


@pytest.mark.parametrize(
    ("platform", "scheme", "setting"),
    [
        ("lfsr", "brlwe256", "acc.architecture=1"),
        ("lfsr", "brlwe256", "acc.architecture=2"),
        ("small", "brlwe512", "acc.u=8"),
    ],
)
@pytest.mark.parametrize("fidelity", ["lt", "at", "rtl"])
def test_binary_ring_lwe_has_the_schoolbook_public_key(kat, platform, scheme, setting, fidelity):
    """It has no published answers. But p + a r2 is r1, whose coefficients are bits."""
    written, _ = kat(platform, scheme, as_text(0, seed=FIRST_SEED), fidelity, setting)
    pk, sk = (bytes.fromhex(records_of(written)[0][name]) for name in ("pk", "sk"))
    n = len(pk) // 2
    ones = [j for j in range(n) if sk[j // 8] >> j % 8 & 1]
    products = (sum(pk[i - j] if j <= i else -pk[n + i - j] for j in ones) for i in range(n))
    assert {(p + term) % 256 for p, term in zip(pk[n:], products, strict=True)} == {0, 1}


def file_with_rejections(scheme):
    text = (VECTORS / f"kem/{scheme}.rsp").read_text()
    records = records_of(text)
    rows = [line.split() for line in (VECTORS / "kem/rejection.txt").read_text().splitlines()]
    own = [row[1:] for row in rows if row[:1] == [scheme]]
    assert own or scheme.startswith("mlkem")  # whose file has its own
    for number, (count, offset, mask, ss) in enumerate(own, start=len(records)):
        record = records[int(count)]
        ct = with_xor(record["ct"], [int(offset)], int(mask, 16))
        text += "\n" + as_text(number, sk=record["sk"], ct=ct, ss=ss)
    return text, len(records) + len(own)


@needs_files
@pytest.mark.parametrize(("platform", "scheme"), PAIRS)
def test_every_record_and_rejection_of_the_files_passes(kat, platform, scheme):
    text, records = file_with_rejections(scheme)
    for fidelity in ("lt", "at"):
        assert f"\n{records} records passed" in kat(platform, scheme, text, fidelity)[1]


@FULL
@needs_files
@pytest.mark.parametrize("scheme", SABERS)
@pytest.mark.parametrize("v", [64, 128])
def test_the_coprocessors_rtl_passes_the_files(kat, scheme, v):
    text, records = file_with_rejections(scheme)
    printed = kat("copma-coprocessor", scheme, text, "rtl", f"acc.v={v}")[1]
    assert f"\n{records} records passed" in printed


@needs_files
@pytest.mark.parametrize("fidelity", ["lt", "at", pytest.param("rtl", marks=FULL)])
@pytest.mark.parametrize("level", [128, 192, 256])
def test_the_scloud_core_passes_the_files_and_their_rejections(kat, level, fidelity):
    cases = json.loads((VECTORS / f"scloud/kem_hardware_{level}.json").read_text())["cases"]
    inputs = ({name: case[name] for name in ("alpha", "z", "msg", "ss")} for case in cases)
    text = "\n".join(as_text(count, **fields) for count, fields in enumerate(inputs))
    written, _ = kat("scloud", f"scloud{level}", text, fidelity)

    rejections = []
    for case, record in zip(cases, records_of(written), strict=True):
        for name in ("pk", "sk", "ct"):
            assert hashlib.sha3_256(bytes.fromhex(record[name])).hexdigest() == case[f"{name}_sha3"]
        for each in case.get("reject", ()):
            everywhere = range(len(record["ct"]) // 2)
            offsets = everywhere if each["offset"] == "all" else [each["offset"]]
            ct = with_xor(record["ct"], offsets, each["xor"])
            rejections.append(as_text(len(rejections), sk=record["sk"], ct=ct, ss=each["ss"]))
    printed = kat("scloud", f"scloud{level}", "\n".join(rejections), fidelity)[1]
    assert f"\n{len(rejections)} records passed" in printed
