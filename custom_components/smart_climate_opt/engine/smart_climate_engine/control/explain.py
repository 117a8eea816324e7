"""Why the controller does what it does, and what the user should look into."""

import numpy as np

from ..clock import STEPS_PER_HOUR
from ..room.reading import Charge, Mode
from ..room.spec import Emitter
from .airing import present_staleness
from .decision import AdviceReason, Notice, Status
from .objective import Action, Scenario, Terms, coasting, delivered, terms
from .planner import Plan, outside
from .rules import must_close
from .situation import Situation

_WELL_INSIDE_K = 0.6
_NEARLY_STALE_PPM = 100
_FAR_FROM_SETPOINT_K, _NO_WARMER_K = 1.5, 0.2
_HOURS_WITHOUT_EFFECT, _HOURS_FOR_A_FLOOR = 3, 6


def status_of(
    situation: Situation, plan: Plan, s: Scenario, action: Action, overruled_by: Status | None
) -> Status:
    charges = {situation.thermostat(source).charge for source in situation.room.spec.sources}
    if overruled_by is Status.FROST_PROTECTION and charges & {Charge.US, Charge.PERSON}:
        return overruled_by
    if Charge.US not in charges:
        if Charge.PERSON in charges:
            return Status.MANUAL_HOLD
        return Status.DEVICE_OFFLINE if charges == {Charge.OFFLINE} else Status.WATCHING
    if overruled_by:
        return overruled_by
    future, shut = situation.future, action._replace(window=0.0)
    heat = float(delivered(s, shut, coasting(s, shut)))
    occupied = future.occupancy[0] > 0.5
    if abs(heat) < 0.02 * max(s.heat_w, s.cool_w):
        if not occupied:
            return Status.EMPTY
        under = s.band_min - situation.air if s.heat_w else 0
        over = situation.air - s.band_max if s.cool_w else 0
        return (
            Status.WAITING_FOR_LOWER_PRICE
            if max(under, over) > _WELL_INSIDE_K
            else Status.COMFORTABLE
        )
    heating = heat > 0
    inside = action.setpoint - s.band_min if heating else s.band_max - action.setpoint
    short = outside(situation.air, s.band_min, s.band_max) > 0
    if (occupied and (short or inside <= _WELL_INSIDE_K)) or plan.air[0] < future.floor[0] + 1:
        return Status.HEATING if heating else Status.COOLING
    if s.spare_w > 0.2 * s.rated_w and s.sell < s.buy:
        return Status.STORING_SOLAR_ENERGY
    if future.buy[: 6 * STEPS_PER_HOUR].max() - future.buy[0] > 0.15:
        return Status.STORING_CHEAP_ENERGY
    if occupied:
        return Status.HEATING if heating else Status.COOLING
    return Status.PREHEATING_FOR_ARRIVAL if heating else Status.PRECOOLING_FOR_ARRIVAL


def reason_for(situation: Situation, s: Scenario, action: Action, opening: str) -> AdviceReason:
    """What the objective gains most from the opening standing as chosen."""
    opens, warms = getattr(action, opening) > 0, getattr(s, f"{opening}_w") > 0
    if not opens:
        forced = None if opening == "blind" else must_close(situation, opening)
        if situation.asked(opening).opened_for in (AdviceReason.STALE_AIR, AdviceReason.DAMP_AIR):
            return forced or AdviceReason.AIRED
        return forced or (AdviceReason.KEEP_COOL if warms else AdviceReason.KEEP_WARM)
    gain = Terms(
        *np.subtract(terms(s, action._replace(**{opening: np.float64(0)})), terms(s, action))
    )
    thermal, comfort = gain.energy + gain.temperature, situation.room.spec.comfort
    free = AdviceReason.FREE_WARMTH if warms else AdviceReason.FREE_COOLING
    if opening == "blind":
        return AdviceReason.DAYLIGHT if gain.light > thermal else free
    ppm = present_staleness(situation)
    if ppm > comfort.co2_max - _NEARLY_STALE_PPM:
        return AdviceReason.STALE_AIR
    if opening == "window" and (situation.reading.humidity or 0) > comfort.humidity_max:
        return AdviceReason.DAMP_AIR
    helps = thermal > 0 and s.planned_w * (1 if warms else -1) > -1
    return free if helps or np.isnan(ppm) else AdviceReason.STALE_AIR


def notices_of(situation: Situation, *, frost: bool, wind_unknown: bool) -> frozenset[Notice]:
    found = {Notice.FROST_WITH_OPEN_WINDOW} if frost and situation.reading.window_open else set()
    if wind_unknown:
        found.add(Notice.WIND_UNKNOWN)
    for plant in situation.room.plants:
        slow = any(source.emitter is Emitter.FLOOR for source in plant.sources)
        rows = STEPS_PER_HOUR * (_HOURS_FOR_A_FLOOR if slow else _HOURS_WITHOUT_EFFECT)
        log = situation.log.tail(rows + 1)
        air = log["temperature"]
        asked = (log[f"{plant.kind}_mode"] == Mode.HEAT) & ~(log["window_open"] > 0)
        asked &= log[f"{plant.kind}_setpoint"] - air > _FAR_FROM_SETPOINT_K
        if len(log) > rows and asked.all() and air[-1] - air.min() < _NO_WARMER_K:
            found.add(Notice.HEATING_HAS_NO_EFFECT)
    return frozenset(found)
