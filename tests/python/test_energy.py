"""The meter, on made-up counters, and what `flashover compare` concludes from its readings."""

import json
import os
import subprocess
import sys

import pytest

from flashover.insight.agreement import Results, agreement
from flashover.insight.comparison import comparison_report
from flashover.insight.costs import PRICES, add_costs
from flashover.insight.html import as_html
from flashover.insight.native import energy_readings
from flashover.insight.output import as_text
from flashover.insight.verdicts import four_tests, questions, recommended

NVML = """
#include <string.h>
static unsigned long long millijoules;
int nvmlInit_v2(void) { return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **card) { return index != 1; }
int nvmlDeviceGetName(void *card, char *name, unsigned size) { return !strcpy(name, "Mock"); }
int nvmlDeviceGetTotalEnergyConsumption(void *card, unsigned long long *out) {
    *out = millijoules += 5000;
    return FAILS;
}
"""
READ_TWICE = """
import json
from flashover.insight.native import energy_readings
meter = energy_readings()
next(meter)
print(json.dumps(next(meter)["parts"]["card"]))
"""


def test_rapl_is_summed_over_packages_and_across_a_wrap(tmp_path):
    def count(microjoules):
        for zone, name in {
            "0": "package-0",
            "1": "package-1",
            "0:0": "core",
            "0:1": "dram",
        }.items():
            folder = tmp_path / f"intel-rapl:{zone}"
            folder.mkdir(exist_ok=True)
            for file, text in (
                ("name", name),
                ("energy_uj", microjoules),
                ("max_energy_range_uj", 10**7),
            ):
                (folder / file).write_text(f"{text}\n")

    count(9_000_000)
    meter = energy_readings(str(tmp_path))
    next(meter)
    count(2_000_000)
    parts = next(meter)["parts"]
    got = [(parts[name]["joules"], parts[name]["measured"]) for name in ("processors", "memory")]
    assert got == [(6, True), (3, True)]


def test_a_part_without_a_meter_is_marked_as_modelled(tmp_path):
    processors = next(energy_readings(str(tmp_path)))["parts"]["processors"]
    assert processors["measured"] is False
    assert "0.74 W idle and 3.5 W busy, as there is no RAPL counter" in processors["source"]


@pytest.mark.parametrize("fails", [0, 1])
def test_the_visible_card_is_measured_if_it_reports_power(tmp_path, fails):
    build = [
        "cc",
        "-shared",
        "-fPIC",
        f"-DFAILS={fails}",
        "-xc",
        "-",
        "-o",
        tmp_path / "libnvidia-ml.so.1",
    ]
    subprocess.run(build, input=NVML, text=True, check=True)
    environment = os.environ | {"LD_LIBRARY_PATH": str(tmp_path), "CUDA_VISIBLE_DEVICES": "1,0"}
    card = json.loads(subprocess.check_output([sys.executable, "-c", READ_TWICE], env=environment))
    assert (card["measured"], card["joules"] == 10) == (not fails, not fails)
    assert "Mock" in card["source"]


def comparison(seconds=(100, 50, 10), measured=True, agree=True, **prices):
    """The host draws 200 W, and the card 50 W idle and 300 W in use."""

    def side(name, time):
        watts = {"processors": 200, "card": 300 if name == "gpu" else 50}
        parts = {
            key: {"joules": w * time, "measured": measured, "source": ""}
            for key, w in watts.items()
        }
        return {
            "side": name,
            "seconds": time,
            "all_seconds": [time],
            "parts": parts,
            "results": {"agree": agree, "evidence": ""},
            "applications": [],
            "watts": [{"seconds": at, **watts} for at in (1, time)],
        }

    data = {"command": "job.py", "not_run": {}, "idle_watts": {"processors": 80, "card": 50}}
    data |= {"sides": list(map(side, ("stock", "cpu", "gpu"), seconds)), "results_agree": agree}
    data["prices"] = dict.fromkeys(PRICES) | prices
    add_costs(data)
    return data | {
        "tests": four_tests(data),
        "questions": questions(data),
        "recommendation": recommended(data),
    }


def test_costs_and_break_even():
    data = comparison(grid_intensity=360, machine_price=3.6, card_price=90, card_carbon=0.15)
    stock, _, gpu = data["sides"]
    assert (stock["joules"], stock["idle_joules"]) == (20_000, 8000)
    assert (gpu["joules"], gpu["idle_joules"], gpu["speedup"]) == (5000, 1300, 10)
    assert (stock["carbon_grams"], stock["cost"]) == pytest.approx((2, 0.1))
    balance = data["break_even"][0]
    assert balance["runs_per_day_for_energy"] == 279  # 50 W all day, over 15 kJ and 10 s of it
    assert (balance["runs_for_price"], balance["runs_for_carbon"]) == pytest.approx(
        (1000, 100), abs=1
    )
    assert not any("--grid-intensity" in question for question in data["questions"])
    assert any("--runs-per-day" in question for question in data["questions"])
    report = comparison_report(data)
    assert as_text(report).splitlines()[-1].split()[:2] == ["accountability", "unknown"]
    assert as_html(report).count("<polyline") == 3


@pytest.mark.parametrize(
    ("given", "choice", "verdicts"),
    [
        ({}, "gpu", "passed unknown passed"),
        ({"runs_per_day": 279}, "gpu", "passed passed passed"),
        ({"runs_per_day": 278}, "gpu", "passed failed passed"),
        ({"runs_per_day": 500, "measured": False}, "gpu", "passed unknown passed"),
        ({"seconds": (100, 50, 49)}, "cpu", "passed passed passed"),
        ({"seconds": (100, 120, 110)}, "no change", "failed failed failed"),
        ({"agree": False}, "no change", "failed unknown failed"),
        ({"agree": None}, "gpu", "unknown unknown unknown"),
    ],
)
def test_workload_sustainability_and_access(given, choice, verdicts):
    data = comparison(**given)
    assert data["recommendation"] == choice
    assert [test["verdict"] for test in data["tests"].values()][:3] == verdicts.split()


@pytest.mark.parametrize(
    ("stock", "other", "agree"),
    [
        ("a 1\nb 2", "b 2\na 1", True),
        ("[Row(a=1), Row(a=2)]", "[Row(a=2), Row(a=1)]", True),
        ("+---+\n|0.3|", "+-------------------+\n|0.30000000000000004|", True),
        ("sum 0.3", "sum 0.3001", False),
        ("1234567890.12", "1234567890.13", False),
        ("10000000000001", "10000000000002", False),
        ("a\na\nb", "a\nb\nb", False),
        ("a", "a\nb", False),
        ("", "", None),
    ],
)
def test_printed_results(stock, other, agree):
    assert (
        agreement(Results(stock.splitlines(), []), Results(other.splitlines(), []))["agree"]
        is agree
    )


def test_written_results():
    def writing(digest):
        return Results(["done"], [("a write to x", digest)])

    assert [agreement(writing("1"), writing(d))["agree"] for d in ("1", "2", None)] == [
        True,
        False,
        None,
    ]
