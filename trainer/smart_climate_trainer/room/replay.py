"""The real controller running the room's own model through a stretch of its history."""

from dataclasses import dataclass, field, replace

import numpy as np

from smart_climate_engine.air import OUTDOOR_CO2
from smart_climate_engine.arrays import fill
from smart_climate_engine.clock import (
    STEP,
    STEPS_PER_DAY,
    STEPS_PER_HOUR,
    between_hours,
    hour_of_day,
    local_seconds,
)
from smart_climate_engine.control.airing import ADVICE_FOLLOWED
from smart_climate_engine.control.choices import Limits
from smart_climate_engine.control.controller import RoomController
from smart_climate_engine.control.decision import Decision, Move
from smart_climate_engine.control.future import USUAL_NIGHT
from smart_climate_engine.control.memory import Memory
from smart_climate_engine.control.objective import Action, Scenario
from smart_climate_engine.control.planner import outside
from smart_climate_engine.control.prices import KWH_PER_WATT_STEP, bill
from smart_climate_engine.room.daylight import device_levels, logged_sky, transmittance
from smart_climate_engine.room.history import MILD_OUTDOORS, bridged
from smart_climate_engine.room.log import COLUMNS, values_of
from smart_climate_engine.room.model import Room, RoomModel
from smart_climate_engine.room.occupancy import presence
from smart_climate_engine.room.reading import LevelState, Mode, Reading, ThermostatState
from smart_climate_engine.room.spec import RoomSpec
from smart_climate_engine.room.thermal import Call, Surroundings, forcing
from smart_climate_engine.room.ventilation import air_changes, diluted, draught, from_hall
from smart_climate_engine.table import Table

_THERMOMETER_NOISE_K = 0.06
_SOME_TIME = 1_767_225_600  # stands for the dates of an empty log


@dataclass
class Outcome:
    cost: float = 0.0  # in the history's money, or in kWh where it has no prices
    discomfort_kh: float = 0.0
    stale_ppmh: float = 0.0
    scenarios: list[tuple[Scenario, Limits]] = field(default_factory=list)


def conditions(room: Room, log: Table, days: int) -> Table:
    """What the log says of the world outside the controller's reach, for at least `days`.

    Row `i` is for the step that begins at its time. A short log is repeated.
    """
    if not len(log):
        log = Table(_SOME_TIME, STEP, {"temperature": np.full(1, np.nan)})
    whole_days = -(-len(log) // STEPS_PER_DAY)
    rows = max(days, whole_days) * STEPS_PER_DAY
    log = log.window(log.end - whole_days * STEPS_PER_DAY * STEP, whole_days * STEPS_PER_DAY)
    log = Table(log.start, STEP, {name: np.resize(log[name], rows) for name in COLUMNS})
    sky, price = logged_sky(room.spec, log), bridged(log["import_price"], 1.0)
    daylight = sky.measured_lux(room.parameters, log["illuminance"], *device_levels(log))
    hours = hour_of_day(local_seconds(log.times, room.spec.place.time_zone))
    following = {
        "occupied": fill(presence(log), 1.0 * ~between_hours(hours, *USUAL_NIGHT)).round(),
        "import_price": price,
        "export_price": bridged(log["export_price"], 0.0),
        "spare_pv": fill(log["spare_pv"], 0),
    }
    columns = {name: np.roll(values, -1) for name, values in following.items()} | {
        "usual_price": np.full(rows, np.abs(price).mean() or 1.0),
        "outdoor_temperature": bridged(log["outdoor_temperature"], MILD_OUTDOORS),
        "hall_temperature": bridged(log["hall_temperature"], np.nan),
        "cloud_coverage": log["cloud_coverage"],
        "daylight": daylight,
        "sun": sky.irradiance(room.parameters, daylight),
    }
    return Table(log.start, STEP, columns)


class _Recorder(RoomController):
    def __init__(self, spec: RoomSpec, model: RoomModel) -> None:
        super().__init__(spec, model, None)
        self.seen: list[tuple[Scenario, Limits]] = []

    def choose(self, scenario: Scenario, limits: Limits) -> tuple[Action, bool | None]:
        self.seen.append((scenario, limits))
        return super().choose(scenario, limits)


class _ModelledRoom:
    def __init__(self, room: Room, world: Table, rng: np.random.Generator) -> None:
        self.room, self.world, self.rng = room, world, rng
        comfort = room.spec.comfort
        self.thermostats = {
            source.id: ThermostatState(mode=Mode.OFF, setpoint=comfort.temperature_min)
            for source in room.spec.sources
        }
        self.lamp, self.blind, self.window, self.door = 0.0, 100.0, False, False
        self.co2, self.electric_w = OUTDOOR_CO2, 0.0
        warm = world["outdoor_temperature"].mean() > comfort.temperature_min
        air = comfort.temperature_max if warm else comfort.temperature_min
        self.state = room.dynamics.at_rest(air, forcing(room.parameters, self._around(0, air)))

    def reading(self, row: int) -> Reading:
        spec, p, world = self.room.spec, self.room.parameters, self.world
        lux = (
            world["daylight"][row] * transmittance(p, self.blind) + p["lamp_lux"] * self.lamp / 100
        )
        hall = world["hall_temperature"][row]
        return Reading(
            time=world.start + row * STEP,
            temperature=float(self.state.air) + self.rng.normal(0, _THERMOMETER_NOISE_K),
            co2=self.co2,
            illuminance=lux,
            hall_temperature=None if np.isnan(hall) else hall,
            outdoor_temperature=world["outdoor_temperature"][row],
            occupied=bool(world["occupied"][row]),
            window_open=self.window,
            door_open=self.door,
            hvac_power=self.electric_w,
            thermostats=dict(self.thermostats),
            lamp=LevelState(level=self.lamp) if spec.lamp else None,
            blind=LevelState(level=self.blind) if spec.blind and spec.blind.motorised else None,
        )

    def obey(self, decision: Decision) -> None:
        for source, wish in decision.thermostats.items():
            setpoint = wish.setpoint if wish.mode else self.thermostats[source].setpoint
            self.thermostats[source] = ThermostatState(mode=wish.mode, setpoint=setpoint)
        self.lamp = decision.lamp.level if decision.lamp else self.lamp
        self.blind = decision.blind.level if decision.blind else self.blind
        if decision.blind_advice.prompt:
            self.blind = 100.0 * (decision.blind_advice.move is Move.OPEN)
        for opening, advice in (("window", decision.window_advice), ("door", decision.door_advice)):
            if advice.move is not Move.NONE and self.rng.random() < ADVICE_FOLLOWED:
                setattr(self, opening, advice.move is Move.OPEN)

    def advance(self, row: int) -> float:
        """Run one step, and return what it cost."""
        room, world, p = self.room, self.world, self.room.parameters
        around, calls = self._around(row, float(self.state.air)), []
        for plant in room.plants:
            state = max((self.thermostats[s.id] for s in plant.sources), key=lambda s: abs(s.mode))
            capacity = (state.mode or 1) * plant.capacity(p, state.mode, around.outdoor)
            calls.append(Call(capacity, np.nan if state.mode else 0.0, state.setpoint))
        self.state, heats = room.dynamics.advance(self.state, forcing(p, around), calls)
        breath = p["breath"] / STEPS_PER_HOUR * around.people
        added = breath + from_hall(p, around.door)
        self.co2 = float(diluted(self.co2, air_changes(p, around.window, around.door), added))
        buy, cost, self.electric_w = world["import_price"][row], 0.0, 0.0
        for plant, heat in zip(room.plants, heats, strict=True):
            watts = plant.watts(p, float(heat), around.outdoor)
            self.electric_w += watts * plant.is_electric
            cost += watts * (not plant.is_electric) * plant.price(buy) * KWH_PER_WATT_STEP
            for source in plant.sources:
                action = Mode(int(np.sign(heat)))
                self.thermostats[source.id] = replace(self.thermostats[source.id], action=action)
        watts = self.electric_w + around.lamp_w
        return float(cost + bill(watts, buy, world["export_price"][row], world["spare_pv"][row]))

    def _around(self, row: int, air: float) -> Surroundings:
        spec, world = self.room.spec, self.world
        outdoor = world["outdoor_temperature"][row]
        return Surroundings(
            outdoor=outdoor,
            hall=float(
                np.nan_to_num(world["hall_temperature"][row], nan=spec.comfort.temperature_min)
            ),
            sun=world["sun"][row : row + 2].mean(),
            blind=self.blind / 100,
            window=self.window * draught(air, outdoor),
            door=float(self.door),
            people=world["occupied"][row],
            lamp_w=self.lamp / 100 * (spec.lamp.power_w if spec.lamp else 0),
        )


def replay(spec: RoomSpec, model: RoomModel, world: Table, rng: np.random.Generator) -> Outcome:
    """Run all of `world` but its last day, which serves as the forecast."""
    controller, memory, outcome = _Recorder(spec, model), Memory(), Outcome()
    room = _ModelledRoom(controller.room, world, rng)
    steps = len(world) - STEPS_PER_DAY
    columns = {name: np.full(steps, np.nan) for name in COLUMNS}
    for row in range(steps):
        reading = room.reading(row)
        logged = values_of(reading, spec.sources) | {"occupied": world["occupied"][max(row - 1, 0)]}
        for name, value in logged.items():
            columns[name][row] = value
        log = Table(
            world.start, STEP, {name: values[: row + 1] for name, values in columns.items()}
        )
        decision, memory = controller.decide(reading, log, world, memory)
        room.obey(decision)
        outcome.cost += room.advance(row)
        hours = world["occupied"][row] / STEPS_PER_HOUR
        band = decision.temperature_min, decision.temperature_max
        outcome.discomfort_kh += hours * float(outside(room.state.air, *band))
        outcome.stale_ppmh += hours * max(room.co2 - spec.comfort.co2_max, 0)
    outcome.scenarios = controller.seen
    return outcome
