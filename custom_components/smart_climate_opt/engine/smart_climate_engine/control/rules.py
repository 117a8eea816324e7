"""The rules that narrow the choice before any model is asked."""

import numpy as np

from ..clock import HOUR, between_hours
from ..room.reading import Charge, Mode
from ..room.spec import HeatSource
from .advice import may_ask_to_close, may_ask_to_open
from .airing import lets_in_damp
from .choices import Limits
from .decision import AdviceReason, Move
from .future import USUAL_NIGHT
from .memory import within_day
from .objective import Scenario
from .situation import Situation, parks

MOST_COMMANDS_PER_DAY = 36  # beyond it only comfort and safety move anything
_FINEST_STEP_K = 0.25
_SHUT_STEPS_BEFORE_NIGHT = 2
_UNSEEN_AIRING_SECONDS = 2 * HOUR  # how long a window with no contact is left to stand open

Range = tuple[float, float]


def out_of_commands(situation: Situation) -> bool:
    return (
        len(within_day(situation.memory.commands, situation.reading.time)) >= MOST_COMMANDS_PER_DAY
    )


def limits_for(situation: Situation, s: Scenario, source: HeatSource | None) -> Limits:
    openings = _opening(situation, "door") + _opening(situation, "window")
    return Limits._make(
        _thermostat(situation, s, source) + _lamp(situation, s) + _blind(situation, s) + openings
    )


def must_close(situation: Situation, opening: str) -> AdviceReason | None:
    """Why an opening should be shut, whatever the money says."""
    reading, asked = situation.reading, situation.asked(opening)
    if opening == "window" and reading.raining:
        return AdviceReason.RAIN
    if asked.last is not Move.OPEN and asked.move is not Move.CLOSE:
        return None  # what people opened by themselves is their own affair
    if _night_within(situation, opening, _SHUT_STEPS_BEFORE_NIGHT):
        return AdviceReason.NIGHT
    if not situation.can_ask and not situation.future.quiet[0]:
        return AdviceReason.ROOM_EMPTY
    unseen = opening == "window" and reading.window_open is None
    return (
        AdviceReason.AIRED if unseen and reading.time - asked.at > _UNSEEN_AIRING_SECONDS else None
    )


def _night_within(situation: Situation, opening: str, steps: int) -> bool:
    """A shut door holds back fire, so leaving it open for the night is the user's choice."""
    spec, future = situation.room.spec, situation.future
    if opening == "window":
        return bool(future.quiet[: steps + 1].any())
    night = between_hours(future.hours[: steps + 1], *(spec.comfort.sleep or USUAL_NIGHT))
    return not spec.door_open_at_night and bool(night.any())


def _thermostat(situation: Situation, s: Scenario, source: HeatSource | None) -> tuple[float, ...]:
    if source is None:
        return 0, 0, s.setpoint, s.setpoint, 1.0
    state, step = situation.thermostat(source), source.setpoint_step
    if state.charge is not Charge.US:
        return s.mode, s.mode, s.setpoint, s.setpoint, step
    lowest = Mode.HEAT if parks(source) else -int(source.can_cool)
    step *= round(0.5 / step) if step < _FINEST_STEP_K else 1
    return lowest, int(source.can_heat), source.min_setpoint, source.max_setpoint, step


def _lamp(situation: Situation, s: Scenario) -> tuple[float, float, float]:
    lamp, reading = situation.room.spec.lamp, situation.reading
    if lamp is None or reading.lamp is None or reading.lamp.charge is not Charge.US:
        return s.lamp, s.lamp, 5
    step = 5 if lamp.dimmable and not out_of_commands(situation) else 100
    if reading.occupied is None:
        # Only a real sensor switches a lamp on, and only an empty home proves it unwanted.
        if reading.anyone_home is False:
            return 0, 0, step
        adjusts = s.lamp > 0 and reading.illuminance is not None and s.dark_price > 0
        return (0, 100, step) if adjusts else (s.lamp, s.lamp, step)
    return 0, 100 if s.dark_price > 0 else 0, step


def _blind(situation: Situation, s: Scenario) -> tuple[float, float, float]:
    blind, future, state = situation.room.spec.blind, situation.future, situation.reading.blind
    if blind is None:
        return s.blind, s.blind, 100
    if blind.motorised:
        free = state is not None and state.charge is Charge.US and not out_of_commands(situation)
    else:
        free = may_ask_to_open(situation, "blind")
    if not free or future.asleep[0]:
        return s.blind, s.blind, 100
    lowest = s.blind if situation.reading.blind_blocked or situation.lacks_wind else 0
    highest = s.blind if future.dark[0] else 100
    return lowest, highest, 10 if blind.motorised and blind.positionable else 100


def _opening(situation: Situation, opening: str) -> Range:
    spec, reading, is_open = situation.room.spec, situation.reading, situation.is_open(opening)
    if not (spec.has_window if opening == "window" else spec.has_door):
        return is_open, is_open
    if is_open:
        if must_close(situation, opening):
            return 0, 0
        return (0, 1) if may_ask_to_close(situation, opening) else (1, 1)
    unfit = opening == "window" and (
        reading.raining
        or reading.outdoor_temperature is None
        or lets_in_damp(reading, situation.air)
        or bool(np.less(situation.air, situation.future.floor[0] + 0.5))
    )
    late = _night_within(situation, opening, 2 * _SHUT_STEPS_BEFORE_NIGHT)
    return 0, not unfit and not late and may_ask_to_open(situation, opening)
