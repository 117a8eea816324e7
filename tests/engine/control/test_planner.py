from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog

from smart_climate_engine.control.decision import Status
from smart_climate_engine.control.prices import bill
from smart_climate_engine.control.response import outlasting
from smart_climate_engine.control.solver import Solver
from smart_climate_engine.room.reading import Charge, Mode
from smart_climate_engine.room.spec import Blind, Comfort, Preference, Weights
from tests.made_up_room import (
    HEATER,
    SPLIT,
    SUMMER,
    USUAL_PRICE,
    VALVE,
    at,
    decide,
    during,
    heating,
    off,
    spec_of,
)

pytestmark = pytest.mark.filterwarnings("error")

COLD = {"temperature": 20.0, "outdoor_temperature": -5.0}
HOT = {"time": at(12, SUMMER), "temperature": 25.0, "outdoor_temperature": 34.0}


def hours(decision, column, start, end):
    return decision.plan[column][4 * (start - 12) : 4 * (end - 12)]


def exact_minimum(response, free, blocks):
    """The same problem as a linear programme, with a variable for each segment."""
    maps = [*np.hsplit(response, len(blocks) - 1), -np.eye(len(free))]
    pairs = list(zip(maps, blocks, strict=True))
    found = linprog(
        np.concatenate([block.slopes.ravel() for block in blocks]),
        A_eq=np.hstack([np.tile(part, len(block.widths)) for part, block in pairs]),
        b_eq=-free - sum(part @ block.lowest for part, block in pairs),
        bounds=[(0, width) for block in blocks for width in block.widths.ravel()],
    )
    ends = np.cumsum([block.widths.size for block in blocks])[:-1]
    filled = zip(blocks, np.split(found.x, ends), strict=True)
    return [block.lowest + x.reshape(block.widths.shape).sum(axis=0) for block, x in filled]


def true_cost(response, free, blocks, inputs):
    total = 0.0
    for block, values in zip(blocks, [*inputs, free + response @ np.hstack(inputs)], strict=True):
        starts = block.lowest + block.widths.cumsum(axis=0) - block.widths
        total += (np.clip(values - starts, 0, block.widths) * block.slopes).sum()
    return total


@pytest.mark.parametrize(
    ("spec", "fields"),
    [
        (spec_of(HEATER), COLD),
        (spec_of(SPLIT, VALVE, blind=Blind()), COLD),
        (spec_of(SPLIT, blind=Blind()), HOT),
    ],
    ids=["heater", "two sources", "cooling"],
)
def test_the_plan_costs_hardly_more_than_the_exact_optimum(spec, fields, monkeypatch):
    seen = {}

    class Watched(Solver):
        def __init__(self, response, stiffness):
            super().__init__(response, stiffness)
            seen["response"] = response

        def solve(self, step, free, costs):
            answer = super().solve(step, free, costs)
            seen.update(free=free, blocks=costs, values=answer[0])
            return answer

    monkeypatch.setattr("smart_climate_engine.control.planner.Solver", Watched)
    decide(spec, **fields, ahead={"import_price": during(17, 21, 0.7, 0.25)})
    values = seen.pop("values")
    exact = exact_minimum(**seen)
    for block in seen["blocks"]:
        for slopes, widths in zip(block.slopes.T, block.widths.T, strict=True):
            assert (np.diff(slopes[widths > 1e-6]) > -1e-9).all(), "the problem must be convex"
    excess = true_cost(**seen, inputs=values[:-1]) - true_cost(**seen, inputs=exact[:-1])
    assert -1e-6 < excess < 0.1  # kWh at the usual price, over a whole day
    assert np.abs(values[-1] - exact[-1])[:48].mean() < 0.1


def test_at_a_flat_price_the_plan_keeps_to_the_cheap_edge_of_the_band():
    assert hours(decide(spec_of(SPLIT), **COLD), "temperature", 13, 32) == pytest.approx(
        20, abs=0.2
    )
    assert hours(decide(spec_of(SPLIT), **HOT), "temperature", 13, 18) == pytest.approx(25, abs=0.2)


@pytest.mark.parametrize(("fields", "sign"), [(COLD, 1), (HOT, -1)], ids=["heat", "cold"])
def test_energy_is_stored_before_a_dear_period(fields, sign):
    flat = decide(spec_of(SPLIT), **fields)
    peak = decide(spec_of(SPLIT), **fields, ahead={"import_price": during(13, 17, 1.2, 0.15)})
    assert sign * (peak.plan["temperature"][3] - flat.plan["temperature"][3]) > 1
    assert hours(peak, "hvac_power", 13, 17).sum() < 0.85 * hours(flat, "hvac_power", 13, 17).sum()


@pytest.mark.parametrize(
    ("ahead", "status"),
    [
        ({"import_price": during(12, 12.5, 0.03, 0.6)}, Status.STORING_CHEAP_ENERGY),
        ({"import_price": during(12, 14, -0.2, 0.3)}, Status.STORING_CHEAP_ENERGY),
        ({"spare_pv": during(12, 14, 3000, 0), "export_price": 0.0}, Status.STORING_SOLAR_ENERGY),
    ],
    ids=["cheap", "negative", "solar"],
)
def test_cheap_energy_raises_the_setpoint_but_not_past_the_band(ahead, status):
    decision = decide(spec_of(SPLIT), **COLD, ahead=ahead)
    wish = decision.thermostats["split"]
    assert (decision.status, wish.mode) == (status, Mode.HEAT)
    assert 21 <= wish.setpoint <= 25
    assert decision.plan["temperature"].max() < 25.3


def test_solar_power_that_sells_well_is_not_stored():
    ahead = {"spare_pv": during(12, 14, 3000, 0), "export_price": USUAL_PRICE}
    assert decide(spec_of(SPLIT), **COLD, ahead=ahead).plan["temperature"].max() < 20.5


@pytest.mark.parametrize(("spare_w", "money"), [(0, 0.15), (500, 0.125), (9000, 0.05)])
def test_a_quarter_hours_bill(spare_w, money):
    assert bill(2000, buy=0.3, sell=0.1, spare_w=spare_w) == pytest.approx(money)


def test_an_empty_room_cools_down_and_is_warm_again_for_the_arrival():
    decision = decide(spec_of(HEATER), **COLD, scheduled=False, ahead={"scheduled": during(20, 24)})
    assert decision.status is Status.EMPTY
    assert hours(decision, "temperature", 14, 19).min() < 18.5
    assert hours(decision, "temperature", 20, 23).min() > 19.7


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        (COLD | {"temperature": 17.0}, Status.PREHEATING_FOR_ARRIVAL),
        (HOT | {"temperature": 30.0}, Status.PRECOOLING_FOR_ARRIVAL),
    ],
)
def test_work_starts_before_an_arrival(fields, status):
    ahead = {"scheduled": during(12.5, 18)}
    assert decide(spec_of(SPLIT), **fields, scheduled=False, ahead=ahead).status is status


def test_a_slow_radiator_starts_before_the_band_rises():
    evening = Preference(from_hour=16, to_hour=23, temperature_min=23, temperature_max=25)
    decision = decide(spec_of(VALVE, comfort=Comfort(preferences=(evening,))), **COLD)
    assert (decision.temperature_min, hours(decision, "temperature_min", 16, 17)[0]) == (20, 23)
    assert hours(decision, "temperature", 15, 16)[-1] > 21


def test_a_dear_hour_is_waited_out_in_an_occupied_room():
    ahead = {"import_price": during(12, 13, 6.0, 0.3)}
    decision = decide(spec_of(HEATER), temperature=19.2, outdoor_temperature=12.0, ahead=ahead)
    assert decision.status is Status.WAITING_FOR_LOWER_PRICE


def test_the_weights_trade_cost_against_comfort():
    def plan(**weights):
        ahead = {"import_price": during(14, 20, 0.9, 0.3)}
        return decide(spec_of(HEATER, weights=Weights(**weights)), **COLD, ahead=ahead).plan

    thrifty, cosy = plan(cost=10), plan(temperature=10)
    assert thrifty["hvac_power"].sum() < 0.95 * cosy["hvac_power"].sum()
    assert thrifty["temperature"].min() < 19 < 19.8 < cosy["temperature"][2:].min()


@pytest.mark.parametrize(("fuel_price", "cheaper"), [(0.03, "valve"), (0.25, "split")])
def test_the_cheaper_of_two_sources_heats(fuel_price, cheaper):
    spec = spec_of(SPLIT, replace(VALVE, fuel_price=fuel_price))
    decision = decide(spec, temperature=19.8)
    working = [i for i, wish in decision.thermostats.items() if wish.mode and wish.setpoint > 19.8]
    assert working == [cheaper]
    assert decision.fuel_demand == (cheaper == "valve")
    assert (decision.plan["hvac_power"][:48].sum() > 100) == (cheaper == "split")


def test_the_dearer_source_heats_while_the_cheaper_one_is_offline():
    spec = spec_of(SPLIT, replace(VALVE, fuel_price=0.03))
    thermostats = {"split": off(), "valve": heating(20, charge=Charge.OFFLINE, action=Mode.OFF)}
    wishes = decide(spec, temperature=19.0, thermostats=thermostats).thermostats
    assert (list(wishes), wishes["split"].mode) == (["split"], Mode.HEAT)


def test_the_plan_shows_prices_in_money_and_marks_those_that_are_guessed():
    ahead = {"import_price": 0.42, "price_estimated": during(0, 12)}
    plan = decide(spec_of(HEATER), **COLD, ahead=ahead).plan
    assert (plan.start, len(plan)) == (at(12), 96)
    assert plan["import_price"] == pytest.approx(0.42)
    assert plan["price_estimated"].tolist() == [0] * 48 + [1] * 48
    assert plan["hvac_power"] == pytest.approx(plan["heat"])


def test_what_outlasts_the_plan_is_the_rest_of_an_inputs_effect():
    impulse = 0.98 ** np.arange(3000)
    after_the_last_step = [impulse[96 - step :].sum() for step in range(96)]
    assert outlasting(impulse[:96]) == pytest.approx(after_the_last_step)
