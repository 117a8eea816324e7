"""One decision: readings, planner, policy, check and guard, in that order."""

from dataclasses import replace

import numpy as np

from ..clock import STEP
from ..room.model import Room, RoomModel
from ..room.reading import Charge, LevelState, Reading
from ..room.spec import RoomSpec
from ..table import Table
from . import prices
from .advice import advise
from .choices import Limits, search
from .decision import Advice, Decision, LevelWish, ThermostatWish
from .explain import notices_of, reason_for, status_of
from .future import foresee, level_of
from .guard import guard
from .lux import light_seen
from .memory import Memory, within_day
from .objective import Action, Scenario, coasting, cost, delivered
from .planner import Plan, Planner
from .policy import Policy
from .rules import limits_for
from .scenario import describe, leading
from .situation import Situation
from .supply import electric_watts
from .tracker import Tracker
from .wind import Wind, moved_to, watch_wind


class RoomController:
    """Holds only what can be worked out again; what must survive a restart is in `Memory`."""

    def __init__(self, spec: RoomSpec, model: RoomModel, policy: Policy | None) -> None:
        self.room, self.policy = Room(spec, model), policy
        self._planner, self._tracker = Planner(self.room), Tracker(self.room)

    def decide(
        self,
        reading: Reading,
        log: Table,
        outlook: Table,
        memory: Memory,
        *,
        may_prompt: bool = True,
    ) -> tuple[Decision, Memory]:
        savings = self._tracker.catch_up(log, reading, memory.savings)
        savings = replace(savings, until=savings.until or reading.time)
        levels = level_of(reading.lamp, 0), level_of(reading.blind, 100)
        light = light_seen(memory.light, reading, *levels)
        future = foresee(self.room, reading, log, outlook, light)
        estimate = self._tracker.now(log, reading, future)
        situation = Situation(self.room, reading, log, future, estimate, memory, may_prompt)
        plan = self._planner.plan(future, estimate, situation.openings, situation.running)
        scenario = describe(situation, plan)
        lead = leading(situation, plan)
        limits = limits_for(situation, scenario, lead and lead[1])
        action, kept = self.choose(scenario, limits)
        working = _working(situation, plan, scenario, action)
        guarded = guard(situation, action, working, float(scenario.free))
        advice, advised = _advice(situation, scenario, action)
        wind = watch_wind(situation)
        decision = Decision(
            status=status_of(situation, plan, scenario, action, guarded.overruled_by),
            temperature_min=float(scenario.band_min),
            temperature_max=float(scenario.band_max),
            plan=_plan_table(situation, plan, outlook),
            thermostats=guarded.wishes,
            lamp=_level_wish(reading.lamp, action.lamp),
            blind=_blind_wish(situation, action, wind),
            window_advice=advice.get("window", Advice()),
            door_advice=advice.get("door", Advice()),
            blind_advice=advice.get("blind", Advice()),
            fuel_demand=guarded.fuel_demand,
            notices=notices_of(situation, frost=guarded.frost, wind_unknown=wind.unguarded),
            proposal_kept=kept,
        )
        now = reading.time
        return decision, Memory(
            decided_at=now,
            commands=within_day(memory.commands, now) + (now,) * _commands(situation, decision),
            prompts=within_day(advised.prompts, now),
            wished=_wished(decision),
            band=situation.band,
            runs=guarded.runs,
            asked=advised.asked,
            light=light,
            frost=guarded.frost,
            windy_at=wind.windy_at,
            wind_unknown_since=wind.unknown_since,
            blind_moved_to=moved_to(situation, decision.blind),
            savings=savings,
        )

    def choose(self, scenario: Scenario, limits: Limits) -> tuple[Action, bool | None]:
        """The check: the policy's proposal, unless another action is clearly better."""
        best, lowest = search(scenario, limits)
        if self.policy is None:
            return best, None
        proposal = Action(*np.concatenate(self.policy.propose(scenario, limits)))
        kept = bool(cost(scenario, proposal) - lowest <= prices.CLEARLY)
        return proposal if kept else best, kept


def _advice(situation: Situation, s: Scenario, action: Action) -> tuple[dict[str, Advice], Memory]:
    """One opening after the other, so that each sees the prompts that those before it took."""
    advice, memory = {}, situation.memory
    for opening in _advised(situation.room.spec):
        wanted = getattr(action, opening) > 0
        moves = wanted != situation.is_open(opening)
        reason = reason_for(situation, s, action, opening) if moves else None
        advice[opening], asked = advise(replace(situation, memory=memory), opening, wanted, reason)
        prompts = memory.prompts + (situation.reading.time,) * advice[opening].prompt
        memory = replace(memory, asked={**memory.asked, opening: asked}, prompts=prompts)
    return advice, memory


def _advised(spec: RoomSpec) -> list[str]:
    by_hand = spec.blind is not None and not spec.blind.motorised
    has = {"window": spec.has_window, "door": spec.has_door, "blind": by_hand}
    return [opening for opening, present in has.items() if present]


def _working(situation: Situation, plan: Plan, s: Scenario, action: Action) -> set[str]:
    """The leading plant's sources, and every source once that plant is not enough."""
    lead, shut = leading(situation, plan), action._replace(window=0.0)
    if lead is None:
        return set()
    able = s.heat_w if action.mode > 0 else s.cool_w
    short = min(abs(delivered(s, shut, coasting(s, shut))), abs(s.planned_w)) > able or not able
    sources = situation.room.spec.sources if short else lead[0].plant.sources
    return {source.id for source in sources}


def _level_wish(state: LevelState | None, level: float) -> LevelWish | None:
    return LevelWish(level=float(level)) if state and state.charge is Charge.US else None


def _blind_wish(situation: Situation, action: Action, wind: Wind) -> LevelWish | None:
    state = situation.reading.blind
    if wind.pull_in:
        return LevelWish(level=100, safety=True)
    # A blind whose position is unknown is taken as open, which is no reason to move it.
    unmoved = action.blind == situation.openings.blind
    return None if state and state.level is None and unmoved else _level_wish(state, action.blind)


def _wished(decision: Decision) -> dict[str, tuple[float, ...]]:
    levels = {"lamp": decision.lamp, "blind": decision.blind}
    wished: dict[str, tuple[float, ...]] = {n: (w.level,) for n, w in levels.items() if w}
    return wished | {n: (float(w.mode), w.setpoint) for n, w in decision.thermostats.items()}


def _commands(situation: Situation, decision: Decision) -> int:
    """Thermostats that move together count once, and so does a wish that a device fails to meet."""
    reading, before = situation.reading, situation.memory.wished
    new = {name for name, wish in _wished(decision).items() if wish != before.get(name)}

    def changes(source_id: str, wish: ThermostatWish) -> int:
        state = reading.thermostats[source_id]
        moved = bool(wish.mode) and abs(wish.setpoint - (state.setpoint or 0)) > 0.24
        return ((wish.mode is not state.mode) + moved) * (source_id in new)

    levels = ("lamp", reading.lamp, decision.lamp), ("blind", reading.blind, decision.blind)
    moved = sum(
        name in new and state is not None and wish is not None and state.level != wish.level
        for name, state, wish in levels
    )
    return moved + max((changes(*item) for item in decision.thermostats.items()), default=0)


def _plan_table(situation: Situation, plan: Plan, outlook: Table) -> Table:
    future = situation.future
    heat, cold = np.maximum(plan.heat, 0), np.maximum(-plan.heat, 0)
    estimated = outlook.window(future.start, len(heat))["price_estimated"]
    columns = {
        "temperature": plan.air,
        "temperature_min": future.wanted.temperature_min,
        "temperature_max": future.wanted.temperature_max,
        "occupancy": future.occupancy,
        "heat": plan.heat,
        "hvac_power": electric_watts(plan.heating, heat) + electric_watts(plan.cooling, cold),
        "import_price": future.buy * future.usual_price,
        "price_estimated": np.nan_to_num(estimated, nan=1)
        if len(estimated)
        else np.ones(len(heat)),
        "spare_pv": future.spare_w,
        "outdoor_temperature": future.outdoor,
    }
    return Table(future.start, STEP, columns)
