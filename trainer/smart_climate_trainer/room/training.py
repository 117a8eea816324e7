"""From a room's history to its model and policy."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from smart_climate_engine.arrays import Floats
from smart_climate_engine.clock import STEPS_PER_DAY
from smart_climate_engine.control.policy import Policy
from smart_climate_engine.room.model import Room, RoomModel, fit_room
from smart_climate_engine.room.spec import RoomSpec
from smart_climate_engine.table import Table

from .genetic import evolve
from .learning import Learnt, learn
from .replay import conditions, replay
from .scenarios import episodes_for, sample

SCENARIOS = 35_040  # four rooms' hours of a year, as in the paper
_COST_WEIGHTS = (0.3, 1.0, 3.0, 10.0)
_MOST_TRADE_OFF_DAYS = 7
_SCENARIOS_PER_TRADE_OFF_DAY = 1000  # so that a quick run stays quick


class TradeOff(NamedTuple):
    """A day's means under one cost weight."""

    cost_weight: float
    cost: float
    discomfort_kh: float
    stale_ppmh: float


@dataclass(frozen=True)
class RoomTraining:
    model: RoomModel
    learnt: Learnt
    convergence: Floats
    scenarios: int
    trade_off: list[TradeOff]  # empty unless it was asked for
    trade_off_days: int

    @property
    def policy(self) -> Policy:
        return self.learnt.policy

    def summary(self) -> str:
        model, learnt = self.model, self.learnt
        error = "not measured" if model.error_k is None else f"{model.error_k:.2f} K"
        lines = [
            f"Room model: {model.days:.1f} days of data, RMSE six hours ahead {error}",
            f"Policy, on a held-out fifth of {self.scenarios:,} scenarios:",
            f"  {'':22}{'exact match':>12}{'money lost*':>13}",
            *(
                f"  {c.name + ' (shipped)' * (i == 0):24}{c.exact_match:10.1%}{c.money_lost:13.5f}"
                for i, c in enumerate(learnt.classifiers)
            ),
            f"  {'commonest action':24}{learnt.commonest_match:10.1%}",
            *(
                f"  {r.name}, degree {r.degree}: MAE {r.mae:.2f}, RMSE {r.rmse:.2f}, "
                f"R² {r.r2:.3f}, adjusted R² {r.adjusted_r2:.3f}"
                for r in learnt.regressions
            ),
            "  * against the genetic algorithm, for each decision, in kWh at the usual price",
        ]
        return "\n".join(lines)


def train_room(
    spec: RoomSpec,
    log: Table,
    *,
    seed: int,
    scenarios: int = SCENARIOS,
    progress: bool = True,
    with_trade_off: bool = False,
) -> RoomTraining:
    rng = np.random.default_rng(seed)
    bar = partial(tqdm, disable=None if progress else True, leave=False)
    model = fit_room(spec, log)
    with bar(desc=f"{spec.name}: replaying", total=episodes_for(scenarios), unit="run") as shown:
        sampled = sample(Room(spec, model), log, scenarios, rng, shown.update)
    with bar(desc=f"{spec.name}: evolving", total=scenarios, unit="scenario") as shown:
        evolved = evolve(sampled, rng, shown.update)
    with bar(desc=f"{spec.name}: learning", total=1):
        learnt = learn(sampled, evolved.actions, seed)
    days = min(scenarios // _SCENARIOS_PER_TRADE_OFF_DAY, len(log) // STEPS_PER_DAY - 1)
    days = min(max(days, 1), _MOST_TRADE_OFF_DAYS)
    with bar(desc=f"{spec.name}: weighing cost against comfort", total=1):
        points = trade_off(spec, model, log, days) if with_trade_off else []
    return RoomTraining(model, learnt, evolved.convergence, scenarios, points, days)


def trade_off(spec: RoomSpec, model: RoomModel, log: Table, days: int) -> list[TradeOff]:
    """The last days of the history, run again in the room's model under several cost weights."""
    world = conditions(Room(spec, model), log.tail((days + 1) * STEPS_PER_DAY), days + 1)
    own, found = spec.weights.cost, []
    nearest = min(_COST_WEIGHTS, key=lambda weight: abs(np.log(weight / own)))
    for weight in (own if each == nearest else each for each in _COST_WEIGHTS):
        weighted = replace(spec, weights=replace(spec.weights, cost=weight))
        run = replay(weighted, model, world, np.random.default_rng(0))
        daily = np.array([run.cost, run.discomfort_kh, run.stale_ppmh]) / days
        found.append(TradeOff(weight, *daily.tolist()))
    return found
