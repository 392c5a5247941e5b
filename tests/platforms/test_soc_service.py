"""Like devices get equal service from the `soc` firmware."""

import random

import pytest
import yaml


def like_devices(file, kind, irqs, clocks, **own):
    devices = {"cpu": {"type": "cpu", "clock": "cpu"}, "ram": {"type": "memory", "size": "16 MiB"}}
    for i, irq in enumerate(irqs):
        place = {"base": 0x4000_0000 + 4096 * i, "irq": irq, "clock": "core"}
        devices[f"d{i}"] = {"type": kind} | place | own
    megahertz = {n: f"{f} MHz" for n, f in zip(("sys", "cpu", "core"), clocks, strict=True)}
    platform = {"format": 1, "clocks": megahertz, "devices": devices, "workload": {"name": "soc"}}
    file.write_text(yaml.safe_dump(platform, sort_keys=False))
    return file


def assert_equal_service(result):
    served = result["workload"]["by_device"].values()
    rates = [own["requests_per_second"] for own in served]
    assert max(rates) < 1.01 * min(rates)
    assert max(own["requests"] for own in served) <= 102


@pytest.mark.parametrize(
    ("kind", "irqs", "clocks", "own", "limits"),
    [
        ("xnet", range(11, 19), (500, 1000, 500), {"ring": "mlkem768"}, {"cpu"}),
        ("xnet", range(18, 10, -1), (500, 2000, 500), {"ring": "mlkem768"}, {"cpu"}),
        ("lfsr", range(63, 31, -1), (500, 1000, 500), {}, {"cpu"}),
        ("keccak", range(1, 5), (500, 1000, 500), {}, {"bus"}),
        ("copma", (40, 3), (500, 1000, 100), {}, set()),
    ],
)
def test_service_is_equal_whatever_the_limit(simulate, tmp_path, kind, irqs, clocks, own, limits):
    result = simulate(like_devices(tmp_path / "soc.yaml", kind, irqs, clocks, **own))
    shares = {"cpu": result["workload"]["cpu_share"], "bus": result["bus"]["read_utilisation"]}
    assert {name for name, share in shares.items() if share > 0.9} == limits
    assert_equal_service(result)


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(s, marks=pytest.mark.full) for s in range(2, 30))]
)
def test_service_is_equal_on_drawn_platforms(simulate, tmp_path, seed):
    draw = random.Random(seed)
    irqs = draw.sample([irq for irq in range(1, 64) if irq != 10], draw.randint(2, 32))
    clocks = [draw.choice((200, 500, 1000)) for _ in range(3)]
    kind = draw.choice(("xnet", "copma", "lfsr"))
    assert_equal_service(simulate(like_devices(tmp_path / "soc.yaml", kind, irqs, clocks)))
