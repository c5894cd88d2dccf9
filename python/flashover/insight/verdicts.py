"""The four tests with which a comparison ends, and the questions that only people can answer."""

from flashover.insight.application import operators, task_time
from flashover.insight.costs import PRICES, SIDES
from flashover.insight.formats import joules, percent
from flashover.insight.native import Json

_WORTHWHILE = 1.2
_NOISE = 0.95
_OF_A_CARD = ("gpu_price", "card_price", "card_carbon", "runs_per_day")

Verdict = tuple[bool | None, str]


def _side(data: Json, name: str) -> Json:
    return next((side for side in data["sides"] if side["side"] == name), {})


def _best(data: Json) -> Json:
    """A card has to beat the CPU by enough to be worth having."""
    cpu, gpu = _side(data, "cpu"), _side(data, "gpu")
    return gpu if gpu and gpu["speedup"] >= _WORTHWHILE * max(cpu["speedup"], 1) else cpu


def recommended(data: Json) -> str:
    best = _best(data)
    is_worthwhile = best["speedup"] >= _WORTHWHILE and data["results_agree"] is not False
    return str(best["side"]) if is_worthwhile else "no change"


def _workload(data: Json) -> Verdict:
    best = _best(data)
    native = sum(application["native_time_ms"] for application in best["applications"])
    share = percent(native, sum(map(task_time, best["applications"])))
    facts = (
        f"{SIDES[best['side']]} ran at {best['speedup']:.2f}x stock Spark's speed, with {share} "
        "of its task time native"
    )
    if data["results_agree"] is False:
        return False, f"The results differ. {facts}."
    if best["speedup"] < _WORTHWHILE:
        return False, f"{facts}; a change is worth making from {_WORTHWHILE}x."
    agree = data["results_agree"]
    return agree, f"{facts}. The results {'agree' if agree else 'could not be checked'}."


def _sustainability(data: Json) -> Verdict:
    stock, best = _side(data, "stock"), _best(data)
    saved = stock["joules"] - best["joules"]
    facts = (
        f"A run took {joules(best['joules'])} with {SIDES[best['side']]}, and "
        f"{joules(stock['joules'])} on stock Spark."
    )
    needs_schedule = False
    if best["side"] == "gpu":
        balance = data["break_even"][0]
        saved, least = balance["net_joules_saved"], balance["runs_per_day_for_energy"]
        needs_schedule = saved > 0 and not data["prices"]["runs_per_day"]
        if data["prices"]["runs_per_day"]:
            facts += (
                f" The card draws {joules(balance['idle_card_joules'])} more before the next run."
            )
        elif isinstance(least, int):
            facts += f" That outweighs an idle card from {least} runs a day; give --runs-per-day."
    masters = [
        application["settings"].get("spark.master", "") for application in best["applications"]
    ]
    if not all(master.startswith("local") for master in masters):
        return None, f"{facts} The executors' machines were not metered."
    if not (stock["measured"] and best["measured"]):
        return None, f"{facts} Some of that is modelled, not measured."
    return None if needs_schedule else saved > 0, facts


def _access(data: Json) -> Verdict:
    cpu = _side(data, "cpu")
    agree = cpu["results"]["agree"]
    results = {
        True: "the same results",
        False: "other results",
        None: "results that could not be checked",
    }[agree]
    facts = (
        f"Without a card, the same job ran at {cpu['speedup']:.2f}x stock Spark's speed, with "
        f"{results}."
    )
    return cpu["speedup"] >= _NOISE and agree, facts


def _accountability(data: Json) -> Verdict:
    applications = [a for side in data["sides"][1:] for a in side["applications"]]
    if not applications:
        return None, "The job's event logs were not found."
    queries = [query for a in applications for query in a["queries"] if query["tasks"]]
    left = [
        operator
        for a in applications
        for _, operator in operators(a)
        if operator["place"] == "spark"
    ]
    recorded = sum(query["recorded"] for query in queries)
    explained = sum(bool(operator["reason"]) for operator in left)
    kernels = {digest for query in queries for digest in query["kernels"]}
    facts = (
        f"The event logs record the versions, {len(kernels)} kernels and the plans of "
        f"{recorded} of {len(queries)} queries, with a reason for {explained} of {len(left)} "
        "operators that stayed on Spark."
    )
    return recorded == len(queries) and explained == len(left), facts


def four_tests(data: Json) -> Json:
    tests = {
        "workload": _workload,
        "sustainability": _sustainability,
        "access": _access,
        "accountability": _accountability,
    }
    words = {True: "passed", False: "failed", None: "unknown"}
    verdicts = {name: test(data) for name, test in tests.items()}
    return {
        name: {"verdict": words[passed], "evidence": why}
        for name, (passed, why) in verdicts.items()
    }


def questions(data: Json) -> list[str]:
    has_gpu = bool(_side(data, "gpu"))
    asked = [
        f"{question} (--{name.replace('_', '-')})"
        for name, (_, _, question) in PRICES.items()
        if data["prices"][name] is None and (has_gpu or name not in _OF_A_CARD)
    ]
    return [
        *asked,
        "Was this input like production's, and was the machine otherwise idle?",
        "Would the time saved go into more runs, and so into more energy?",
        *["Who gets time on the card, and who decides?"] * has_gpu,
        "Who answers for the change, and who keeps the event logs?",
    ]
