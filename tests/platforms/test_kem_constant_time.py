"""Decapsulation's cycles tell nothing of the secret key, nor of whether a ciphertext is valid."""

import hashlib
import json

import pytest

KEYS = 3
SCLOUD128_C2_BITS = 7
FULL = pytest.mark.full
SOFTWARE = {"workload.offload": False}
KECCAK = {"keccak.enabled": True}
FAMILIES = {
    "saber": "copma",
    "kyber768": "xnet",
    "mlkem512": "xnet",
    "ntruhps2048509": "xnet",
    "ntruhrss701": "xnet",
    "sntrup653": "xnet",
    "ntrulpr653": "xnet",
    "brlwe256": "lfsr",
}
PLACEMENTS = [
    *((scheme, platform, KECCAK) for scheme, platform in FAMILIES.items()),
    *((scheme, platform, SOFTWARE) for scheme, platform in FAMILIES.items()),
    ("lightsaber", "small", {"workload.wait": "poll"}),
    ("brlwe512", "small", {}),
    ("ntruhrss701", "xnet", {"acc.unified": True, "acc.reduction": "readout"}),
    ("saber", "copma-coprocessor", {}),
    ("scloud128", "scloud", {}),
    pytest.param("scloud128", "scloud", SOFTWARE, marks=FULL),
]


def flipped(data, bit):
    changed = bytearray(data)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)


def under_one_matrix(scheme, sk, first_sk, pk_bytes):
    """Kyber's matrix and Scloud+'s coins are sampled by rejection, from public data."""
    if not scheme.startswith(("kyber", "mlkem", "scloud")):
        return sk
    start = len(sk) - 64 - pk_bytes
    if scheme.startswith("scloud"):
        return sk[:start] + first_sk[start:-32] + sk[-32:]
    pk = sk[start:-96] + first_sk[-96:-64]
    return sk[:start] + pk + hashlib.sha3_256(pk).digest() + sk[-32:]


@pytest.mark.parametrize(("scheme", "platform", "settings"), PLACEMENTS, ids=str)
def test_decapsulation_takes_the_same_cycles(simulate, tmp_path, scheme, platform, settings):
    def outputs(jobs, more):
        (tmp_path / "jobs.json").write_text(json.dumps(jobs))
        workload = {"name": "kem", "scheme": scheme, "jobs": 0, "baseline": False}
        workload["input"] = tmp_path / "jobs.json"
        own = {f"workload.{name}": value for name, value in workload.items()}
        return simulate(platform, own | more)["workload"]["outputs"]

    def decapsulations(pairs):
        """The first job also sets registers that later ones find set, so it runs twice."""
        jobs = [{"operations": ["decaps"], "sk": sk.hex(), "ct": ct.hex()} for sk, ct in pairs]
        return [each["decaps"] for each in outputs([jobs[0], *jobs], settings)[1:]]

    seeds = [{"seed": f"{k:096x}", "operations": ["keygen", "encaps"]} for k in range(KEYS)]
    made = outputs(seeds, {})
    sks = [bytes.fromhex(each["keygen"]["sk"]) for each in made]
    cts = [bytes.fromhex(each["encaps"]["ct"]) for each in made]
    corrupted = [flipped(cts[0], 0), flipped(cts[0], 8 * len(cts[0]) - 1)]
    sks = [under_one_matrix(scheme, sk, sks[0], len(made[0]["keygen"]["pk"]) // 2) for sk in sks]
    assert len(set(sks)) == KEYS

    if scheme.startswith("scloud"):
        # Its sampler's time follows the decrypted message. The lowest bit of the first or the last
        # entry leaves that alone, and a ciphertext of zeros gives the same one under every secret.
        corrupted[1] = flipped(cts[0], 8 * len(cts[0]) - SCLOUD128_C2_BITS)
        groups = [[(sks[0], ct) for ct in (cts[0], *corrupted)]]
        groups.append([(sk, bytes(len(cts[0]))) for sk in sks])
    else:
        others = [*corrupted, bytes(len(cts[0])), b"\xff" * len(cts[0])]
        groups = [[*zip(sks, cts, strict=True), *((sks[0], ct) for ct in others)]]
    results = [decapsulations(pairs) for pairs in groups]
    assert results[0][0]["ss"] == made[0]["encaps"]["ss"]
    for group in results:
        assert len({each["ss"] for each in group}) > 1
        assert [each["cycles"] for each in group] == [group[0]["cycles"]] * len(group)


def test_the_workload_can_corrupt_a_ciphertext(simulate):
    settings = {"workload.name": "kem", "workload.operation": "decaps", "workload.baseline": False}
    runs = [
        simulate("copma", settings | {"workload.corrupt": bit})["workload"]
        for bit in ("none", "first", "last", "random")
    ]
    assert len({run["digest"] for run in runs}) == len(runs)
    assert all(run["operations"] == runs[0]["operations"] for run in runs)
