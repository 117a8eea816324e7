"""What opening the door or the window is worth.

An opening can only change while someone is there to ask, so a door that is left open at five may
cost heat all night. Dynamic programming over who is in, what is open, how stale the air is and
how many of the day's prompts are left prices that.
"""

from typing import Any, NamedTuple

import numpy as np

from ..air import OUTDOOR_CO2, relative_humidity, vapour_pressure
from ..arrays import Floats, Ints, fill
from ..clock import STEPS_PER_HOUR
from ..room.occupancy import presence
from ..room.reading import Reading
from ..room.ventilation import (
    ASLEEP_BREATH,
    air_changes,
    breathing,
    diluted,
    draught,
    from_hall,
    staleness,
)
from . import prices
from .advice import ROOM_PROMPTS_PER_DAY, just_asked, prompt_price, prompts_counted
from .future import HORIZON, fade, known
from .planner import Plan, outside
from .situation import Situation

_LEVELS = np.r_[np.linspace(0, 1.6, 21), 1.8, 2.1, 2.5, 3, 4, 6]  # of the excess that is allowed
_DOOR, _WINDOW = np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1])  # the four ways to stand
_ONE_MOVE_AWAY = np.arange(4) ^ np.array([[1], [2]])  # by the door, and by the window
ADVICE_FOLLOWED = 0.7
_PAUSE_STEPS = {1: 3, -1: 7}  # by season: airing is brief in the cold, and lasts when it is mild
_RECENT_STEPS = 8
_BREATH_MARGIN = 1.1  # too little airing costs more than too much
_DOUBT_PPM = 40.0
_UNFORESEEN_PPM = 110.0  # expected above the limit where nothing can be opened
_TWICE_AS_BAD_PPM = 130.0  # this far above the limit, each ppm counts double
_DRY_ENOUGH = 55.0  # %: outdoor air below this at room temperature harms no room


class Airing(NamedTuple):
    """Money gained by opening: in this step's heat, and in air and all that comes later."""

    door_value: float
    window_value: float
    door_air: float = 0.0
    window_air: float = 0.0
    both_air: float = 0.0


def outdoor_humidity_inside(reading: Reading, air: float) -> float:
    """The relative humidity that outdoor air has at the room's temperature."""
    vapour = vapour_pressure(known(reading.outdoor_temperature), known(reading.outdoor_humidity))
    return float(relative_humidity(air, vapour))


def lets_in_damp(reading: Reading, air: float) -> bool:
    return outdoor_humidity_inside(reading, air) > max(reading.humidity or 100, _DRY_ENOUGH)


def present_staleness(situation: Situation) -> float:
    """NaN without a CO₂ or VOC reading."""
    room, reading = situation.room, situation.reading
    return float(staleness(room.spec, room.model.voc_limit, known(reading.co2), known(reading.voc)))


def opening_watts(situation: Situation, plan: Plan) -> tuple[Floats, Floats]:
    """W that an open door and an open window bring in, along the plan."""
    future, p = situation.future, situation.room.parameters
    flow = draught(plan.air, future.outdoor)
    door_w = p["door_conductance"] * (future.hall - plan.air)
    return door_w, p["window_conductance"] * flow * (future.outdoor - plan.air)


def airing(situation: Situation, plan: Plan) -> Airing:
    future = situation.future
    door_w, window_w = opening_watts(situation, plan)
    door = plan.air_value * door_w - plan.hall_price * np.maximum(future.season * door_w, 0)
    window = plan.air_value * window_w
    if not situation.can_ask:
        return Airing(door[0], window[0])
    # With the window open the plant pauses, so the air leaves the plan. Where it is open already,
    # the objective itself counts the first step of that, but not the wait for the plant to resume.
    drift = plan.response.to_air[: _PAUSE_STEPS[future.season]].sum() * (window_w - plan.heat)
    low, high, _ = future.wanted
    worse = outside(plan.air + drift, low, high) - outside(plan.air, low, high)
    chill = future.comfort_price * np.maximum(worse, 0)
    gains = np.array([door, window - chill])
    gains[:, 0] = 0, -chill[0] / (1 + situation.is_open("window"))
    gains[1] += _drying(situation) * fade(4) * (plan.heat >= 0)  # cooling dries the air by itself
    shut, by_door, by_window, both = _costs_to_go(situation, gains)
    overlap = shut - by_door - by_window + both
    return Airing(door[0], window[0], shut - by_door, shut - by_window, overlap)


def _drying(situation: Situation) -> float:
    """Money for the damp that an open window takes out in a step, which stays out for hours."""
    reading, spec, air = situation.reading, situation.room.spec, situation.air
    changes = air_changes(situation.room.parameters, draught(air, situation.future.outdoor[0]), 0)
    removed = (known(reading.humidity) - outdoor_humidity_inside(reading, air)) * -np.expm1(
        -changes
    )
    excess = known(reading.humidity) - spec.comfort.humidity_max
    # Drying as far below the limit as the room is above it puts the next airing off.
    useful = np.nan_to_num(np.minimum(removed, 2 * excess))
    return spec.weights.air * prices.DAMP_PERCENT * max(float(useful), 0.0)


def _costs_to_go(situation: Situation, gains: Floats) -> list[float]:
    """For each way to stand that may be advised now, the least expected cost of the hours ahead.

    The axes of `later` are: someone is in, the way to stand, the prompts given from now on, and
    the level of staleness.
    """
    room, future, ppm = situation.room, situation.future, present_staleness(situation)
    limit = room.spec.comfort.co2_max
    levels = OUTDOOR_CO2 + max(limit - OUTDOOR_CO2, 100) * _LEVELS
    price = 0 if np.isnan(ppm) else room.spec.weights.air * prices.PPM_HOUR * prices.STEP_HOURS
    excess = _DOUBT_PPM * np.logaddexp(0, (levels - limit) / _DOUBT_PPM)
    stale = price * excess * (1 + excess / _TWICE_AS_BAD_PPM)
    stale = stale * np.array([0, 1])[:, None, None, None]
    moves = _moves(situation, levels).swapaxes(-1, -2).copy()
    staleness_cost, asleep = stale @ moves, future.asleep.astype(int)
    heat_cost = -(np.outer(gains[0], _DOOR) + np.outer(gains[1], _WINDOW))[:, :, None, None]
    asking, comings = _asking_costs(situation), future.comings_and_goings()
    # More people may come than the habits know of, so a shut room should keep an "open" in hand.
    spent = _counted(situation, ROOM_PROMPTS_PER_DAY + 1) > ROOM_PROMPTS_PER_DAY - 2
    risk = price * _UNFORESEEN_PPM * spent[..., None]
    later = np.zeros((2, 4, ROOM_PROMPTS_PER_DAY + 1, len(levels)))
    for step in range(HORIZON - 1, -1, -1):
        expected = (comings[step] @ later.reshape(2, -1)).reshape(later.shape)
        # A door that is open as people leave is told to close, which uses a prompt up.
        expected[1, 1::2, :-1] += comings[step, 1, 0] * np.diff(later[0, 1::2], axis=1)
        later = expected @ moves[asleep[step]] + staleness_cost[asleep[step]] + heat_cost[step]
        later[1, 0] += risk[step]
        if step == 0:
            break
        later[0, 2:] = later[0, :2]  # people shut a window when they leave or go to sleep
        if future.quiet[step]:
            later[1, 2:] = later[1, :2]
        else:
            asked = later[1, :, 1:]
            best = (asking[step] + ADVICE_FOLLOWED * asked[_ONE_MOVE_AWAY]).min(axis=0)
            unasked = later[1, :, :-1]
            np.minimum(unasked, best + (1 - ADVICE_FOLLOWED) * asked, out=unasked)
    place = np.interp(np.nan_to_num(ppm), levels, np.arange(len(levels)))
    costs = later[1] @ _shared(place, len(levels))
    return _with_first_prompts(situation, costs)


def _counted(situation: Situation, cases: int) -> Ints:
    """The prompts of the last day, by step and by how many are given from now on."""
    return prompts_counted(situation, HORIZON)[:, None] + np.arange(cases)


def _asking_costs(situation: Situation) -> Floats:
    """By step, opening that is to move, way to stand and prompts given from now on."""
    counted = _counted(situation, ROOM_PROMPTS_PER_DAY)[:, None, None]
    is_open = np.array([_DOOR, _WINDOW])[..., None]
    able = np.array([situation.room.spec.has_door, _window_helps(situation)])[:, None, None]
    # An "open" needs room for its "close".
    allowed = np.where(is_open, counted < ROOM_PROMPTS_PER_DAY, counted < ROOM_PROMPTS_PER_DAY - 1)
    return np.where(allowed & (able | is_open > 0), prompt_price(situation, counted), np.inf)[
        ..., None
    ]


def _with_first_prompts(situation: Situation, costs: Floats) -> list[float]:
    """From costs by way and prompts given to those of advising each way, which may be ignored."""
    present = situation.is_open("door") + 2 * situation.is_open("window")
    prompts = sum(
        (stands != stands[present]) * (not just_asked(situation, opening))
        for opening, stands in (("door", _DOOR), ("window", _WINDOW))
    )
    followed, ignored = costs[np.arange(4), prompts], costs[present, prompts]
    return list(ADVICE_FOLLOWED * followed + (1 - ADVICE_FOLLOWED) * ignored)


def _shared(place: Any, count: int) -> Floats:
    """How a place between two levels is shared by them."""
    return np.asarray(np.maximum(1 - abs(np.asarray(place)[..., None] - np.arange(count)), 0))


def _window_helps(situation: Situation) -> bool:
    reading = situation.reading
    unfit = reading.raining or lets_in_damp(reading, situation.air)
    return situation.room.spec.has_window and not unfit


def _moves(situation: Situation, levels: Floats) -> Floats:
    """Awake and asleep, for each state: the shares of the levels in the next step's staleness."""
    flow = draught(situation.air, situation.future.outdoor[0])
    changes = air_changes(situation.room.parameters, _WINDOW * flow, _DOOR)[:, None]
    breath = _recent_breath(situation) * np.outer([1, ASLEEP_BREATH], [0, 1])[..., None, None]
    added = breath + from_hall(situation.room.parameters, _DOOR)[:, None]
    reached = np.interp(diluted(levels, changes, added), levels, np.arange(len(levels)))
    return _shared(reached, len(levels))


def _recent_breath(situation: Situation) -> float:
    """The ppm a step that those in the room add awake: there may be more or fewer than usual."""
    room, log = situation.room, situation.log.tail(_RECENT_STEPS + 1)
    ppm = staleness(room.spec, room.model.voc_limit, log["co2"], log["voc"])
    window, door = fill(log["window_open"], 0), fill(log["door_open"], 0)
    changes = air_changes(room.parameters, window, door)[1:]
    seen = (ppm[1:] - diluted(ppm[:-1], changes, 0)) * changes / -np.expm1(-changes)
    seen -= from_hall(room.parameters, door)[1:]
    seen /= np.maximum(breathing(room.spec, log)[1:], ASLEEP_BREATH)
    # The flow through an opening is uncertain, so a shut room says more.
    weights = (
        (fill(presence(log), 1)[1:] > 0.9)
        * ~np.isnan(seen)
        * air_changes(room.parameters, 0, 0)
        / changes
    )
    usual = room.parameters["breath"] / STEPS_PER_HOUR
    return _BREATH_MARGIN * max(float(fill(seen, 0) @ weights + usual) / (weights.sum() + 1), 0.0)
