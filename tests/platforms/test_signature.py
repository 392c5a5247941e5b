"""ML-DSA and the workload `signature`. test_kat_acvp.py runs NIST's vectors."""

import hashlib
import json
import statistics

import pytest

from pqvp.running.work import work_of

SOFTWARE = {"workload.offload": False}
ENGINE = {"keccak.enabled": True}
LEAN = ENGINE | {"keccak.unaligned": False, "bus.width": 128, "cpu.coherent": False}
NO_PARTS = {"acc.type": "whatif", "acc.offers": "hash", "cpu.coherent": False}
CORE = {"acc.type": "whatif", "acc.offers": "scheme"}
PLACEMENTS = {"software": SOFTWARE, "lean": LEAN, "no parts": NO_PARTS, "core": CORE | ENGINE}
XI, RND = bytes(range(32)), bytes(range(32, 64))
MESSAGE, CONTEXT = bytes(range(251)) * 3, b"context"
# From dilithium-py 1.5.1: SHA-256 of pk, sk, and the signatures of `known_jobs`.
KNOWN = {
    "mldsa44": "90874fd63373a8d690355c5e0c9e3024a68cbde73c278f00082471c9672c5e18",
    "mldsa65": "c815f18d2e5c5aaf32030fe702fcd3f2f22b8aade335c5b684db0c12ce9b8107",
    "mldsa87": "f24c6ccdfe10504adcc111e96261f03afc75f89005ed7d9643fd828c43ef187b",
}
# From the same: the challenge for a key of zeros and no hints, by z's only coefficient.
CHALLENGES = {
    130_993: "7a8f580ad03fa44eaff4f73ccc1ce6c150705e2a643d0f4fad51652b70ae4cc0",
    130_994: "8bfd6b03f96a847903515a4fe26ba0490df604f57b8646f14bc7f4ebac6b0b05",
    -130_994: "1fedb1206a5b07874146ac53d1ce32488c2e77229e4ad7d87ea25e0ce33c8d4f",
}
# In the order of their object identifiers.
PREHASHES = {
    "sha2-256": "sha256",
    "sha2-384": "sha384",
    "sha2-512": "sha512",
    "sha2-224": "sha224",
    "sha2-512/224": "sha512_224",
    "sha2-512/256": "sha512_256",
    "sha3-224": "sha3_224",
    "sha3-256": "sha3_256",
    "sha3-384": "sha3_384",
    "sha3-512": "sha3_512",
    "shake-128": "shake_128",
    "shake-256": "shake_256",
}


def job(*operations, **fields):
    as_text = {k: v.hex() if isinstance(v, bytes) else v for k, v in fields.items()}
    return {"operations": operations} | as_text


@pytest.fixture(scope="module")
def run(simulate):
    """Keys with no dot are the workload's."""

    def run(settings, **options):
        usual = {"name": "signature", "scheme": "mldsa44", "jobs": 1, "baseline": False}
        full = {k if "." in k else f"workload.{k}": v for k, v in (usual | settings).items()}
        return simulate("xnet", full, **{"fidelity": "lt"} | options)

    return run


@pytest.fixture(scope="module")
def outputs(run, tmp_path_factory):
    def outputs(jobs, settings=SOFTWARE):
        file = tmp_path_factory.mktemp("jobs") / "jobs.json"
        file.write_text(json.dumps(jobs))
        return run(settings | {"input": file, "jobs": 0})["workload"]["outputs"]

    return outputs


@pytest.fixture(scope="module")
def signed(outputs):
    """pk, sk, and the signature of the empty message."""
    [made] = outputs([job("keygen", "sign", random=XI + RND, message=b"")])
    fields = made["keygen"] | made["sign"]
    return [bytes.fromhex(fields[name]) for name in ("pk", "sk", "signature")]


def known_jobs():
    return [
        job("keygen", "sign", "verify", random=XI + bytes(32), message=b"", internal=True),
        job("keygen", "sign", "verify", random=XI + RND, message=MESSAGE, context=CONTEXT),
        job("keygen", "sign", "verify", random=XI + RND, message=MESSAGE, prehash="shake-128"),
        job("keygen", "sign_mu", "verify_mu", random=XI + RND, mu=XI + RND),
    ]


def known_cases():
    for scheme in KNOWN:
        for name in PLACEMENTS:
            is_quick = scheme == "mldsa44" or name == "lean"
            yield pytest.param(scheme, name, marks=() if is_quick else pytest.mark.full)


@pytest.mark.parametrize(("scheme", "placement"), list(known_cases()))
def test_keys_and_signatures_are_those_of_another_implementation(outputs, scheme, placement):
    made = outputs(known_jobs(), PLACEMENTS[placement] | {"scheme": scheme})
    parts = [made[0]["keygen"]["pk"], made[0]["keygen"]["sk"]]
    parts += [(each.get("sign") or each["sign_mu"])["signature"] for each in made]
    assert hashlib.sha256(bytes.fromhex("".join(parts))).hexdigest() == KNOWN[scheme]
    assert {(each.get("verify") or each["verify_mu"])["valid"] for each in made} == {"01"}


def test_each_prehash_is_hashlibs_and_is_framed_as_the_standard_says(outputs, signed):
    jobs, digests = [], []
    for number, (name, in_hashlib) in enumerate(PREHASHES.items(), 1):
        length = {"shake-128": [32], "shake-256": [64]}.get(name, [])
        digests.append(hashlib.new(in_hashlib, MESSAGE).digest(*length))
        identifier = bytes.fromhex("06096086480165030402") + bytes([number])
        formatted = bytes([1, len(CONTEXT)]) + CONTEXT + identifier + digests[-1]
        common = job("sign", random=RND, sk=signed[1])
        jobs.append(common | job("sign", message=MESSAGE, context=CONTEXT, prehash=name))
        jobs.append(common | job("sign", message=formatted, internal=True))
    made = outputs(jobs, CORE | ENGINE)
    for digest, hashed, formatted in zip(digests, made[::2], made[1::2], strict=True):
        assert bytes.fromhex(hashed["prehash"]["digest"]) == digest
        assert hashed["sign"]["signature"] == formatted["sign"]["signature"]


def test_hints_count_only_in_their_one_encoding(outputs, signed):
    pk, _, signature = signed
    start, places, ends = signature[:-84], signature[-84:-4], signature[-4:]
    assert ends[0] > 1
    assert ends[-1] < 80
    hints = [
        places + ends,
        places[1::-1] + places[2:] + ends,  # out of order
        places[:1] + places[:-1] + bytes(end + 1 for end in ends),  # one twice
        places[:-1] + b"\1" + ends,  # not filled with zeros
        places + ends[:-1] + b"\xff",  # too many
        places + ends[:-1] + b"\0",  # ends that fall
    ]
    made = outputs([job("verify", pk=pk, message=b"", signature=start + each) for each in hints])
    assert [each["verify"]["valid"] for each in made] == ["01"] + ["00"] * 5


def test_z_must_lie_below_its_bound(outputs):
    jobs = []
    for coefficient, challenge in CHALLENGES.items():
        z = sum(2**17 << 18 * i for i in range(1024)) - coefficient
        signature = bytes.fromhex(challenge) + z.to_bytes(2304, "little") + bytes(84)
        jobs.append(job("verify_mu", pk=bytes(1312), mu=bytes(64), signature=signature))
    assert [each["verify_mu"]["valid"] for each in outputs(jobs)] == ["01", "00", "00"]


@pytest.mark.parametrize("placement", ["software", "core"])
def test_a_secret_out_of_range_is_refused_and_the_run_goes_on(outputs, signed, placement):
    sk = signed[1]
    keys = [sk[:at] + b"\xff" + sk[at + 1 :] for at in (128, 128 + 8 * 96 - 1)]
    jobs = [job("sign", random=RND, sk=each, message=b"") for each in (*keys, sk)]
    *refused, last = outputs(jobs, PLACEMENTS[placement])
    assert [each["sign"].get("refused") for each in refused] == ["sk", "sk"]
    assert bytes.fromhex(last["sign"]["signature"]) == signed[2]


def test_signing_gives_up_on_a_key_whose_hints_never_fit(outputs, signed):
    extremes = hashlib.shake_128(b"t0").digest(1024)
    t0 = sum(byte % 2 * 0x1FFF << 13 * i for i, byte in enumerate(extremes))
    sk = signed[1][: -4 * 416] + t0.to_bytes(4 * 416, "little")
    [made] = outputs([job("sign", random=RND, sk=sk, message=b"")], CORE)
    assert made["sign"]["refused"] == "sk"


def test_a_core_refuses_a_kems_key_too(outputs):
    jobs = [job("encaps", random=RND, pk=byte * 800) for byte in (b"\xff", b"\0")]
    refused, taken = outputs(jobs, CORE | {"name": "kem", "scheme": "mlkem512"})
    assert refused["encaps"]["refused"] == "pk"
    assert "ss" in taken["encaps"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({}, "sign needs sk and message"),
        ({"message": "", "context": "00" * 256}, "context has 256 bytes, but may have at most 255"),
        ({"message": "", "prehash": "md5"}, 'prehash is "md5", but needs one of none, sha2-256'),
        ({"message": "", "context": "00", "internal": True}, "with no context or prehash"),
    ],
)
def test_a_wrong_job_is_refused_by_its_number(pqvp, tmp_path, fields, words):
    (tmp_path / "in.json").write_text(json.dumps([job("keygen", "sign", random=XI * 2, **fields)]))
    options = ("--workload", "signature", "--set", "workload.input=in.json")
    done = pqvp("run", "xnet", *options, cwd=tmp_path)
    assert done.returncode == 2
    assert "in whose job 0" in done.stderr
    assert words in done.stderr


def test_a_seed_gives_the_same_jobs_everywhere_and_in_the_baseline(run):
    work = {"jobs": 9, "operation": "sign", "context_bytes": 5, "prehash": "sha3-256"}
    software = run(work | SOFTWARE)["workload"]
    core = run(work | CORE | ENGINE | {"baseline": True, "acc.sign": 7000})["workload"]
    assert core["digest"] == software["digest"]
    alone, offloaded = (each["operations"]["sign"] for each in (software, core))
    assert offloaded["compute_cycles"] == 7000
    assert alone["min_rounds"] < offloaded["rounds"] == alone["rounds"] < alone["max_rounds"]
    assert offloaded["software_cycles"] == alone["cycles"]
    assert offloaded["speedup"] == pytest.approx(alone["cycles"] / offloaded["cycles"])
    assert core["operations"]["prehash"]["keccak"]["jobs"] == 1


def test_rounds_and_spread_are_those_of_the_jobs(run, signed, tmp_path):
    jobs = [job("sign", random=RND, sk=signed[1], message=bytes([i])) for i in range(5)]
    (tmp_path / "in.json").write_text(json.dumps(jobs))
    workload = run(SOFTWARE | {"input": tmp_path / "in.json", "jobs": 0})["workload"]
    rounds, cycles = ([o["sign"][key] for o in workload["outputs"]] for key in ("rounds", "cycles"))
    sign = workload["operations"]["sign"]
    assert rounds == [10, 2, 9, 2, 4]  # as dilithium-py counts them
    assert (sign["min_rounds"], sign["max_rounds"]) == (min(rounds), max(rounds))
    assert sign["rounds"] == pytest.approx(statistics.mean(rounds), abs=1e-3)
    assert sign["stddev_cycles"] == round(statistics.stdev(cycles))


def test_only_an_unusual_sample_of_rounds_gets_a_warning(run):
    few, many = (run(CORE | {"operation": "sign", "jobs": jobs}) for jobs in (1, 200))
    assert "where mldsa44 expects 4.25" in few["warnings"][0]
    assert many["warnings"] == []


def test_external_mu_gives_the_same_signatures_and_deterministic_signing_others(run):
    work = CORE | {"prehash": "none", "context_bytes": 255, "message_bytes": 0}
    plain, external, deterministic = (
        run(work | each)["workload"]
        for each in ({}, {"external_mu": True}, {"deterministic": True})
    )
    assert list(external["operations"]) == ["keygen", "sign_mu", "verify_mu"]
    assert external["digest"] == plain["digest"] != deterministic["digest"]
    assert plain["invalid_signatures"] == 0


def test_a_corrupted_signature_is_rejected(run):
    workload = run(ENGINE | {"operation": "verify", "jobs": 6, "corrupt": "random"})["workload"]
    assert workload["invalid_signatures"] == 6


def test_a_long_message_is_copied_only_for_an_engine_that_takes_no_parts(run):
    work = {"operation": "verify", "message_bytes": 100_000}
    parts, whole = (run(work | each) for each in (ENGINE, NO_PARTS))
    driver = [
        each["workload"]["operations"]["verify"]["split"]["driver"] for each in (parts, whole)
    ]
    assert driver[0] < 10_000 < 50_000 < driver[1]
    assert parts["warnings"] == []
    assert "cannot take a message in parts" in whole["warnings"][0]


def test_the_software_is_about_as_fast_as_the_published_assembly(run):
    """PQRV's Dilithium3 on this CPU. Its signatures are a mean of 8, as ours are."""
    published = {"keygen": 3.42e6, "sign": 6.87e6, "verify": 3.30e6}
    work = SOFTWARE | {"scheme": "mldsa65", "jobs": 8, "cpu.port": "private"}
    work["cpu.isa"] = "rv32imc"
    operations = run(work)["workload"]["operations"]
    assert operations["sign"]["rounds"] > operations["sign"]["expected_rounds"]
    for name, cycles in published.items():
        assert operations[name]["cycles"] == pytest.approx(cycles, rel=0.25)


@pytest.mark.parametrize(
    ("settings", "request_made"),
    [
        ({"workload.scheme": "mldsa44"}, "mldsa44 sign of 32 bytes"),
        (
            {"workload.operation": "verify", "workload.message_bytes": 0},
            "mldsa44 verify of 0 bytes",
        ),
    ],
)
def test_soc_asks_for_signatures(simulate, settings, request_made):
    core = CORE | {"acc.scheme": "mldsa44", "acc.queue": 2, "workload.name": "soc"}
    result = simulate("xnet", core | settings, fidelity="lt")
    assert result["verified"]
    assert result["workload"]["by_device"]["acc"]["request"] == request_made
    assert not [each for each in result["warnings"] if "no effect" in each]


def test_soc_gives_the_rounds_and_does_not_set_other_seeds_against_them(simulate):
    settings = {"workload.name": "soc", "workload.operation": "sign", "workload.jobs": 3}
    first, second = (simulate("ntt", settings | {"simulation.seed": seed}) for seed in (1, 2))
    assert work_of(first).kind != work_of(second).kind
    assert not work_of(first).is_uniform
    quick, slow = sorted(
        (each["workload"]["by_device"]["acc"] for each in (first, second)),
        key=lambda own: own["core_cycles"],
    )
    assert 1 <= quick["rounds"] < slow["rounds"]


def test_only_points_that_sign_the_same_are_rivals(pqvp, tmp_path):
    study = {
        "format": 1,
        "platform": "xnet",
        "workload": "signature",
        "set": CORE | {"workload.jobs": 1, "workload.baseline": False},
        "axes": {"simulation.seed": [1, 2], "acc.sign": [1000, 2000]},
    }
    (tmp_path / "study.yaml").write_text(json.dumps(study))
    assert pqvp("sweep", "study.yaml", "--out", "out", cwd=tmp_path).returncode == 0
    table = (tmp_path / "out/results.csv").read_text()
    for seed in (1, 2):
        assert table.count(f"mldsa65 signatures with 32-byte messages, seed {seed} (1 job)") == 2


@pytest.mark.full
def test_the_engines_rtl_agrees_with_its_model(pqvp, tmp_path):
    options = ("--set", "keccak.enabled=true", "--set", "workload.jobs=1", "--out", tmp_path)
    done = pqvp("compare", "xnet", "--workload", "signature", *options)
    assert done.returncode == 0, done.stdout + done.stderr
    at, rtl = (json.loads((tmp_path / f"{each}.json").read_text()) for each in ("at", "rtl"))
    assert at["workload"] == rtl["workload"]
    assert (tmp_path / "signature.png").exists()
