"""From the chosen action to each thermostat's wish, under limits that no model can override."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from ..room.reading import Charge, Mode
from ..room.spec import HeatSource, SourceKind
from .choices import on_grid
from .decision import Status, ThermostatWish
from .memory import Run
from .objective import Action
from .rules import out_of_commands
from .situation import Situation, calls_for, parks

_FROST_LIFT_K = 2.0
_FROST_OVER_K = 1.5
_IDLE_GAP_K = 1.0
_LIMIT_AHEAD_K = 0.3
_TIMER_SLACK_SECONDS = 30


class Setting(NamedTuple):
    mode: Mode
    setpoint: float


class Guarded(NamedTuple):
    wishes: dict[str, ThermostatWish]
    runs: dict[str, Run]
    overruled_by: Status | None
    frost: bool
    fuel_demand: bool


def guard(situation: Situation, action: Action, working: set[str], free: float) -> Guarded:
    """The `working` sources carry out the action and the others idle.

    `free` is the air at the step's end if no source runs.
    """
    reading, limit = situation.reading, situation.room.spec.comfort.frost_temperature
    threshold = limit + _FROST_OVER_K * situation.memory.frost
    frost = reading.temperature is not None and reading.temperature <= threshold
    setting, reason = _room_setting(situation, action)
    limited = _within_limits(situation, setting, free) if reason is None else setting
    if limited.mode is not setting.mode or _past_limits(situation):
        working = {source.id for source in situation.room.spec.sources}
    setting = limited
    against_frost = Setting(Mode.HEAT, limit + _FROST_LIFT_K)
    if frost:
        setting, reason = max(setting, against_frost), Status.FROST_PROTECTION
    wishes, runs = {}, _observed_runs(situation)
    for source in situation.room.spec.sources:
        state = situation.thermostat(source)
        safety = frost and source.can_heat
        if state.charge is not Charge.US and not (safety and state.charge is Charge.PERSON):
            continue
        able = source.can_heat if setting.mode is Mode.HEAT else source.can_cool
        chosen = source.id in working and not _opposed(situation, source, setting.mode)
        works = able and setting.mode and (chosen or safety)
        own = setting if works else _idle(situation, source, reason)
        own = _within_device(source, own if state.charge is Charge.US else against_frost)
        if not safety and own.mode is not state.mode and _far_from_running(situation, own):
            own = Setting(Mode.OFF, limit)
        if safety and state.mode is Mode.HEAT and (state.setpoint or 0) >= own.setpoint:
            continue
        if reason not in (Status.FROST_PROTECTION, Status.WINDOW_OPEN, Status.OFF):
            waiting = _timer(situation, source, own, runs)
            if waiting:
                reason = waiting
                continue
        if _changes_run(situation, source, own):
            runs[source.id] = Run(action=calls_for(*own, situation.air), since=reading.time)
        wishes[source.id] = ThermostatWish(mode=own.mode, setpoint=own.setpoint, safety=safety)
    return Guarded(wishes, runs, reason, frost, _fuel_demand(situation, wishes))


def _fuel_demand(situation: Situation, wishes: Mapping[str, ThermostatWish]) -> bool:
    """Whether a valve on the boiler is open, or is about to be."""
    for source in situation.room.spec.sources:
        wish = wishes.get(source.id)
        action = situation.action(source)
        if wish and _changes_run(situation, source, Setting(wish.mode, wish.setpoint)):
            action = calls_for(wish.mode, wish.setpoint, situation.air)
        if source.kind is SourceKind.FUEL and action is Mode.HEAT:
            return True
    return False


def _room_setting(situation: Situation, action: Action) -> tuple[Setting, Status | None]:
    reading, future, spec = situation.reading, situation.future, situation.room.spec
    limit = spec.comfort.frost_temperature
    low, high = situation.band
    if reading.window_open or reading.comfort_off:
        # With no thermometer of ours, only the device's own can keep the frost away.
        mode = Mode.HEAT if reading.temperature is None and future.season > 0 else Mode.OFF
        return Setting(mode, limit), Status.OFF if reading.comfort_off else Status.WINDOW_OPEN
    edge = Setting(Mode.HEAT, low) if future.season > 0 else Setting(Mode.COOL, high)
    if reading.temperature is None:
        resting = Setting(edge.mode, future.floor[0] if future.season > 0 else future.ceiling[0])
        return resting if reading.away else edge, Status.NO_TEMPERATURE
    chosen = Setting(Mode(int(action.mode)), float(action.setpoint))
    return edge if out_of_commands(situation) else chosen, None


def _past_limits(situation: Situation) -> bool:
    return not situation.future.floor[0] <= situation.air <= situation.future.ceiling[0]


def _within_limits(situation: Situation, setting: Setting, free: float) -> Setting:
    """No price takes an occupied room far from its band, or an empty one down to mould."""
    floor, ceiling, air = situation.future.floor[0], situation.future.ceiling[0], situation.air
    too_cold = air < floor + _LIMIT_AHEAD_K or free < floor
    too_warm = air > ceiling - _LIMIT_AHEAD_K or free > ceiling
    if too_warm or (setting.mode is Mode.COOL and not too_cold):
        return min(setting, Setting(Mode.COOL, math.floor(ceiling - _LIMIT_AHEAD_K)))
    if too_cold or setting.mode is Mode.HEAT:
        return max(setting, Setting(Mode.HEAT, math.ceil(floor + _LIMIT_AHEAD_K)))
    return setting


def _far_from_running(situation: Situation, setting: Setting) -> bool:
    """No device is switched on merely to be given an idle value."""
    measured = situation.reading.temperature is not None
    return measured and setting.mode * (situation.air - setting.setpoint) > _IDLE_GAP_K


def _opposed(situation: Situation, source: HeatSource, mode: Mode) -> bool:
    """Whether another source works the other way; this one then idles rather than fight it."""
    others = (other for other in situation.room.spec.sources if other is not source)
    return any(situation.action(other) == -mode for other in others)


def _idle(situation: Situation, source: HeatSource, reason: Status | None) -> Setting:
    frost = situation.room.spec.comfort.frost_temperature
    if not parks(source):
        return Setting(Mode.OFF, frost)
    parked = float(situation.future.floor.min())
    would_fight = situation.air < parked + _IDLE_GAP_K and _opposed(situation, source, Mode.HEAT)
    if would_fight or reason in (Status.WINDOW_OPEN, Status.OFF):
        return Setting(Mode.HEAT if source.min_setpoint <= frost + 1 else Mode.OFF, frost)
    return Setting(Mode.HEAT, parked)


def _within_device(source: HeatSource, setting: Setting) -> Setting:
    if not setting.mode:
        return setting
    lowest, highest = source.min_setpoint, source.max_setpoint
    return Setting(
        setting.mode,
        float(on_grid(setting.setpoint, lowest, highest, source.setpoint_step, lowest)),
    )


def _observed_runs(situation: Situation) -> dict[str, Run]:
    """A change that the device made by itself happened at some time since the last decision."""
    memory, runs = situation.memory, {}
    for source in situation.room.spec.sources:
        run, action = memory.runs.get(source.id, Run()), situation.action(source)
        just_told = situation.reading.time - run.since < 60 * source.min_rest_minutes
        unchanged = action is run.action or just_told
        runs[source.id] = run if unchanged else Run(action=action, since=memory.decided_at)
    return runs


def _changes_run(situation: Situation, source: HeatSource, setting: Setting) -> bool:
    state = situation.thermostat(source)
    same = state.mode is setting.mode and (
        not setting.mode or abs((state.setpoint or 0) - setting.setpoint) < source.setpoint_step / 2
    )
    return not same and calls_for(*setting, situation.air) is not situation.action(source)


def _timer(
    situation: Situation, source: HeatSource, setting: Setting, runs: Mapping[str, Run]
) -> Status | None:
    """The wait, if any, that keeps a source from starting or stopping now."""
    wanted, run = calls_for(*setting, situation.air), runs[source.id]
    now = situation.reading.time + _TIMER_SLACK_SECONDS
    # People who change the band expect an answer at once, which only a compressor cannot give.
    asked_for = situation.memory.band not in ((), situation.band)
    urgent = asked_for and source.kind is not SourceKind.HEAT_PUMP
    if urgent or not _changes_run(situation, source, setting):
        return None
    if run.action and wanted is not run.action and now - run.since < 60 * source.min_run_minutes:
        return Status.MINIMUM_RUN_TIME
    resting = not run.action and now - run.since < 60 * source.min_rest_minutes
    return Status.MINIMUM_REST_TIME if wanted and resting else None
