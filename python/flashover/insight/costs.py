"""Energy, carbon, cost and break-even of a comparison, from the user's own figures."""

import math

from flashover.insight.native import Json

SIDES = {"stock": "stock Spark", "cpu": "Flashover on the CPU", "gpu": "Flashover on the GPU"}
# Each option's unit, its help, and the question that stands in the report while it is missing.
PRICES = {
    "grid_intensity": (
        "GRAMS",
        "of CO2e for a kWh of your electricity",
        "How much CO2e does a kWh of your electricity emit?",
    ),
    "electricity_price": (
        "PRICE",
        "of a kWh, if you pay for that apart",
        "What does a kWh cost you?",
    ),
    "machine_price": (
        "PRICE",
        "of an hour of this machine, without the card",
        "What does an hour of the machine cost?",
    ),
    "gpu_price": (
        "PRICE",
        "of an hour of the card, if you rent it",
        "If you rent the card, what does an hour cost?",
    ),
    "card_price": (
        "PRICE",
        "of the card, if you buy it",
        "If you buy the card, what does it cost?",
    ),
    "card_carbon": (
        "KG",
        "of CO2e emitted in making the card",
        "How much CO2e did making the card emit?",
    ),
    "runs_per_day": (
        "N",
        "how often the job runs; the card idles in between",
        "How often does the job run, and does other work keep the card busy?",
    ),
}
_JOULES_PER_KWH = 3.6e6
_SECONDS_PER_DAY = 86400


def charged_parts(side: Json) -> Json:
    """Without the GPU there would be no card, so only that side is charged for it."""
    has_card = side["side"] == "gpu"
    return {name: part for name, part in side["parts"].items() if name != "card" or has_card}


def _add_energy(side: Json, idle_watts: dict[str, float]) -> None:
    parts = charged_parts(side)
    lacks_card = side["side"] == "gpu" and "card" not in parts
    side["joules"] = round(sum(part["joules"] for part in parts.values()), 1)
    side["idle_joules"] = round(sum(idle_watts.get(name, 0) for name in parts) * side["seconds"], 1)
    side["measured"] = all(part["measured"] for part in parts.values()) and not lacks_card


def _add_prices(side: Json, prices: Json) -> None:
    kwh, hours = side["joules"] / _JOULES_PER_KWH, side["seconds"] / 3600
    used = {
        "electricity_price": kwh,
        "machine_price": hours,
        "gpu_price": hours * (side["side"] == "gpu"),
    }
    costs = [prices[name] * amount for name, amount in used.items() if prices[name] is not None]
    side["cost"] = sum(costs) if costs else None
    side["carbon_grams"] = (
        None if prices["grid_intensity"] is None else kwh * prices["grid_intensity"]
    )


def _runs_to_repay(debt: float | None, saved_each_run: float | None) -> int | str | None:
    if debt is None or saved_each_run is None:
        return None
    return math.ceil(debt / saved_each_run) if saved_each_run > 0 else "never"


def _break_even(other: Json, gpu: Json, data: Json) -> Json:
    """Of the card against another side. Between runs the card idles, which eats into the saving."""
    prices, watts = data["prices"], data["idle_watts"].get("card")
    idle = 0.0
    if watts is not None and prices["runs_per_day"]:
        idle = watts * max(_SECONDS_PER_DAY / prices["runs_per_day"] - gpu["seconds"], 0)
    saved = other["joules"] - gpu["joules"]

    def net(key: str, price: float | None) -> float | None:
        if gpu[key] is None:
            return None
        return float(other[key] - gpu[key] - idle / _JOULES_PER_KWH * (price or 0))

    grams = None if prices["card_carbon"] is None else prices["card_carbon"] * 1000
    daily_runs = None
    if watts is not None:
        each_run = saved + watts * gpu["seconds"] if saved > 0 else 0
        daily_runs = _runs_to_repay(watts * _SECONDS_PER_DAY, each_run)
    return {
        "against": other["side"],
        "net_joules_saved": round(saved - idle, 1),
        "idle_card_joules": round(idle, 1),
        "runs_per_day_for_energy": daily_runs,
        "runs_for_price": _runs_to_repay(
            prices["card_price"], net("cost", prices["electricity_price"])
        ),
        "runs_for_carbon": _runs_to_repay(grams, net("carbon_grams", prices["grid_intensity"])),
    }


def add_costs(data: Json) -> None:
    stock, *_ = sides = data["sides"]
    for side in sides:
        side["speedup"] = round(stock["seconds"] / side["seconds"], 3)
        _add_energy(side, data["idle_watts"])
        _add_prices(side, data["prices"])
    has_gpu = sides[-1]["side"] == "gpu"
    data["break_even"] = [_break_even(other, sides[-1], data) for other in sides[:-1] if has_gpu]
