"""Scenarios around a room's history, across seasons, prices and user weights."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from smart_climate_engine.arrays import Ints
from smart_climate_engine.clock import DAY, STEPS_PER_DAY
from smart_climate_engine.control.choices import Limits
from smart_climate_engine.control.objective import Scenario
from smart_climate_engine.room.model import FIT_DAYS, Room
from smart_climate_engine.room.spec import Weights
from smart_climate_engine.table import Table

from .replay import conditions, replay

_EPISODE_DAYS = 2
_MOST_EPISODES, _FEWEST_EPISODES = 10, 2
_SCENARIOS_PER_EPISODE = 2000
_ODD_SETPOINT_SHARE = 0.15
_SEASONS = (-2.0, 9.0, 18.0, 28.0)  # mean °C outdoors

# The spread of the factor that scales each group of fields.
_JITTER = {
    ("buy", "sell", "backup_price", "heat_value", "lamp_price"): 0.2,
    ("heat_value",): 0.05,
    ("heat_w", "cool_w"): 0.1,
    ("planned_w",): 0.2,
    ("spare_w",): 0.3,
    ("comfort_price",): 0.3,
    ("blind_value", "blind_w"): 0.5,
    ("door_value", "door_w"): 0.4,
    ("window_value", "window_w"): 0.4,
    ("door_air", "window_air", "both_air"): 1.0,
    ("daylight",): 0.3,
    ("lamp_light",): 0.5,
    ("thermostat_change", "lamp_change", "blind_change"): 0.3,
}


class Scenarios(NamedTuple):
    """Each field holds one value a scenario."""

    scenario: Scenario
    limits: Limits
    origin: Ints  # the replayed step that each was drawn around

    def take(self, rows: Any) -> "Scenarios":
        return Scenarios(
            Scenario(*(values[rows] for values in self.scenario)),
            Limits(*(values[rows] for values in self.limits)),
            self.origin[rows],
        )


def episodes_for(count: int) -> int:
    return int(np.clip(count // _SCENARIOS_PER_EPISODE, _FEWEST_EPISODES, _MOST_EPISODES))


def sample(
    room: Room, log: Table, count: int, rng: np.random.Generator, done: Callable[[], object]
) -> Scenarios:
    """The controller's own runs supply the states; `done` is called after each."""
    world = conditions(room, log.tail(FIT_DAYS * STEPS_PER_DAY), _EPISODE_DAYS + 1)
    seen = []
    for episode in range(episodes_for(count)):
        # Every other run keeps the history's own season, prices and weights.
        stretch, spec = _stretch(world, rng), room.spec
        if episode % 2:
            stretch = _varied(stretch, _SEASONS[episode // 2 % len(_SEASONS)], rng)
            spec = replace(spec, weights=_other_weights(spec.weights, rng))
        seen += replay(spec, room.model, stretch, rng).scenarios
        done()
    scenarios, limits = (np.array(part, dtype=float).T for part in zip(*seen, strict=True))
    replayed = Scenarios(Scenario(*scenarios), Limits(*limits), np.arange(len(seen)))
    return _jittered(replayed.take(rng.integers(len(seen), size=count)), rng)


def _stretch(world: Table, rng: np.random.Generator) -> Table:
    days = _EPISODE_DAYS + 1
    first = int(rng.integers(len(world) // STEPS_PER_DAY - days + 1))
    return world.window(world.start + first * DAY, days * STEPS_PER_DAY)


def _varied(world: Table, season: float, rng: np.random.Generator) -> Table:
    outdoor, usual = world["outdoor_temperature"], world["usual_price"]
    peaks = np.sin(4 * np.pi * world.times / DAY + rng.uniform(0, 2 * np.pi))
    price = world["import_price"] + usual * rng.uniform(0, 0.6) * peaks
    return world.with_columns(
        {"outdoor_temperature": outdoor - outdoor.mean() + season, "import_price": price}
    )


def _other_weights(weights: Weights, rng: np.random.Generator) -> Weights:
    factors = rng.lognormal(0, 0.5, len(vars(weights)))
    return Weights(**{n: w * f for (n, w), f in zip(vars(weights).items(), factors, strict=True)})


def _jittered(drawn: Scenarios, rng: np.random.Generator) -> Scenarios:
    fields, count = drawn.scenario._asdict(), len(drawn.origin)
    for names, spread in _JITTER.items():
        factor = rng.lognormal(0, spread, count)
        fields |= {name: fields[name] * factor for name in names}
    fields["free"] = fields["free"] + rng.normal(0, 0.12, count)
    fields["later_setpoint"] = fields["later_setpoint"] + rng.normal(0, 0.1, count)
    # People and restarts leave setpoints that the controller's own runs seldom hold.
    shift = rng.integers(-4, 5, count) * (rng.random(count) < _ODD_SETPOINT_SHARE)
    limits = drawn.limits
    fields["setpoint"] = np.clip(
        fields["setpoint"] + shift * limits.setpoint_step, limits.setpoint_min, limits.setpoint_max
    )
    return drawn._replace(scenario=Scenario(**fields))
