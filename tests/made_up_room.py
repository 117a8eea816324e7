"""A room with physics of its own, which shares no arithmetic with the engine's model."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from smart_climate_engine.clock import DAY, HOUR, STEP
from smart_climate_engine.control.controller import RoomController
from smart_climate_engine.control.decision import Decision, Move
from smart_climate_engine.control.memory import Memory
from smart_climate_engine.room.log import COLUMNS, values_of
from smart_climate_engine.room.model import RoomModel
from smart_climate_engine.room.reading import LevelState, Mode, Reading, ThermostatState
from smart_climate_engine.room.spec import Emitter, HeatSource, Place, RoomSpec, SourceKind
from smart_climate_engine.table import Table

WINTER = 1_799_625_600  # Monday 11 January 2027, 00:00 UTC
SUMMER = WINTER + 182 * DAY
GREENWICH = Place(time_zone="UTC", latitude=51.5, longitude=0.0)
USUAL_PRICE = 0.3
NO_LOG = Table(0, STEP)

HEATER = HeatSource(id="heater", kind=SourceKind.ELECTRIC, emitter=Emitter.AIR, rated_power_w=2000)
SPLIT = HeatSource(id="split", can_cool=True, min_setpoint=16, rated_power_w=600)
VALVE = HeatSource(id="valve", kind=SourceKind.FUEL, rated_power_w=2200, fuel_price=0.1)

AIR_WH_PER_K, MASS_WH_PER_K = 90.0, 1500.0
MASS_W_PER_K, OUTDOOR_W_PER_K, WINDOW_W_PER_K = 110.0, 30.0, 45.0
LAMP_LUX, LEAK_ACH, WINDOW_ACH, DOOR_ACH, BREATH_PPM_PER_H = 400.0, 0.25, 3.5, 1.5, 600.0
_HEAT_PER_WATT = {SourceKind.HEAT_PUMP: 3.2, SourceKind.ELECTRIC: 1.0, SourceKind.FUEL: 0.9}
_SUBSTEPS = 5


def spec_of(*sources, **fields):
    defaults = {"name": "Study", "place": GREENWICH, "has_window": False}
    return RoomSpec(sources=sources, **defaults | fields)


def at(hour, day=WINTER):
    return day + hour * HOUR


def during(start, end, inside=True, outside=False):
    """A function of the hour of the day."""
    return lambda hour: inside if start <= hour < end else outside


def heating(setpoint, **fields):
    return ThermostatState(mode=Mode.HEAT, setpoint=setpoint, **fields)


def cooling(setpoint, **fields):
    return ThermostatState(mode=Mode.COOL, setpoint=setpoint, **fields)


def off(**fields):
    return ThermostatState(mode=Mode.OFF, setpoint=20.0, **fields)


def _value(source, time):
    return source(time % DAY / HOUR) if callable(source) else source


def outlook_of(time, **columns):
    """Each column is a number, or a function of the hour of the day."""
    start = int(time // STEP * STEP)
    columns = {"import_price": USUAL_PRICE, "usual_price": USUAL_PRICE} | columns
    times = range(start, start + DAY, STEP)
    rows = {name: [_value(source, t) for t in times] for name, source in columns.items()}
    return Table(start, STEP, {name: np.array(row, dtype=float) for name, row in rows.items()})


def reading_of(spec, **fields):
    """Noon in winter, with everything off, unless told otherwise."""
    usual = {
        "time": at(12),
        "temperature": 20.5,
        "outdoor_temperature": 5.0,
        "thermostats": {source.id: off() for source in spec.sources},
        "lamp": spec.lamp and LevelState(level=0),
        "blind": LevelState(level=100) if spec.blind and spec.blind.motorised else None,
    }
    return Reading(**usual | fields)


def step(spec, *, memory=None, ahead=None, log=NO_LOG, policy=None, may_prompt=True, **fields):
    """One decision by a new controller, and its memory."""
    reading = reading_of(spec, **fields)
    outlook = outlook_of(reading.time, **ahead or {})
    controller = RoomController(spec, RoomModel(), policy)
    return controller.decide(reading, log, outlook, memory or Memory(), may_prompt=may_prompt)


def decide(spec, **fields):
    return step(spec, **fields)[0]


class Moment(NamedTuple):
    hour: float
    reading: Reading
    decision: Decision
    memory: Memory


@dataclass
class MadeUpRoom:
    """Air and one mass. `outdoor`, `occupied` and `price` may be functions of the hour."""

    spec: RoomSpec
    time: float = WINTER
    air: float = 20.0
    outdoor: object = 5.0
    occupied: object = True
    price: object = USUAL_PRICE
    usual_price: float = USUAL_PRICE
    on_off: bool = False
    unsensed: tuple = ()  # fields of a reading
    unlogged: tuple = ()  # parts of column names
    follows_advice: bool = True
    thermostats: dict = field(default_factory=dict)

    def __post_init__(self):
        self.mass, self.co2, self.lamp, self.blind = self.air, 500.0, 0.0, 100.0
        self.window = self.door = False
        self.electric_w = self.paid = 0.0
        self.loads = {source.id: 0.0 for source in self.spec.sources}
        self.thermostats = {source.id: off() for source in self.spec.sources} | self.thermostats
        self.memory, self.controller = Memory(), RoomController(self.spec, RoomModel(), None)
        self._first, self._rows = int(self.time) + STEP, []

    def reading(self):
        hour = self.time % DAY / HOUR
        daylight = 600 * max(math.sin(math.pi * (hour - 8) / 8), 0) * (8 < hour < 16)
        fields = {
            "time": self.time,
            "temperature": round(self.air, 2),
            "co2": round(self.co2),
            "illuminance": daylight * (0.1 + 0.009 * self.blind) + LAMP_LUX * self.lamp / 100,
            "outdoor_temperature": _value(self.outdoor, self.time),
            "occupied": _value(self.occupied, self.time),
            "window_open": self.window,
            "door_open": self.door,
            "hvac_power": self.electric_w,
            "import_price": _value(self.price, self.time),
            "thermostats": dict(self.thermostats),
            "lamp": self.spec.lamp and LevelState(level=self.lamp),
            "blind": self.spec.blind and LevelState(level=self.blind),
        }
        return Reading(**fields | dict.fromkeys(self.unsensed))

    @property
    def log(self):
        rows = np.array(self._rows).reshape(-1, len(COLUMNS)).T
        columns = zip(COLUMNS, rows, strict=True)
        kept = {n: values for n, values in columns if not any(u in n for u in self.unlogged)}
        return Table(self._first, STEP, kept)

    def advance(self):
        """Let a quarter hour pass, and log it."""
        before, hours = self.reading(), STEP / HOUR / _SUBSTEPS
        people, outdoor = _value(self.occupied, self.time), _value(self.outdoor, self.time)
        drawn = dict.fromkeys(self.loads, 0.0)
        for _ in range(_SUBSTEPS):
            heat = 120.0 * people
            for source in self.spec.sources:
                state = self.thermostats[source.id]
                watts = source.rated_power_w * self._load(source.id, state)
                heat += state.mode * watts * _HEAT_PER_WATT[source.kind]
                drawn[source.id] += watts / _SUBSTEPS
            stored = MASS_W_PER_K * (self.air - self.mass)
            lost = (OUTDOOR_W_PER_K + WINDOW_W_PER_K * self.window) * (self.air - outdoor)
            self.air += hours * (heat - stored - lost) / AIR_WH_PER_K
            self.mass += hours * stored / MASS_WH_PER_K
            changes = LEAK_ACH + WINDOW_ACH * self.window + DOOR_ACH * self.door
            self.co2 += hours * (BREATH_PPM_PER_H * people - changes * (self.co2 - 420))
        self.electric_w, run_times = 0.0, {}
        for source in self.spec.sources:
            state, watts = self.thermostats[source.id], drawn[source.id]
            self.thermostats[source.id] = replace(state, action=Mode(state.mode * (watts > 0)))
            self.electric_w += watts * (source.kind is not SourceKind.FUEL)
            self.paid += watts / 4000 * (source.fuel_price or _value(self.price, self.time))
            if self.on_off:
                run_times[f"{source.kind}_action"] = state.mode * watts / source.rated_power_w
        self.time += STEP
        ended = replace(self.reading(), occupied=before.occupied, import_price=before.import_price)
        values = values_of(ended, self.spec.sources) | run_times
        self._rows.append([values.get(name, np.nan) for name in COLUMNS])

    def run(self, hours):
        """Under the controller."""
        moments = []
        for _ in range(round(hours * HOUR / STEP)):
            reading = self.reading()
            outlook = outlook_of(
                self.time,
                import_price=self.price,
                usual_price=self.usual_price,
                outdoor_temperature=self.outdoor,
            )
            decision, self.memory = self.controller.decide(reading, self.log, outlook, self.memory)
            moments.append(Moment(self.time % DAY / HOUR, reading, decision, self.memory))
            self._obey(decision)
            self.advance()
        return moments

    def live(self, days, seed=0):
        """Under people who turn things up and down as they please. Returns the log."""
        rng = np.random.default_rng(seed)
        for row in range(days * DAY // STEP):
            if row % 12 == 0:
                self.outdoor = 4 + 5 * math.sin(row / 70) + 3 * math.sin(2 * math.pi * row / 96)
                setpoint = float(rng.integers(15, 24))
                self.thermostats = {source.id: heating(setpoint) for source in self.spec.sources}
                self.lamp = float(rng.choice([0, 50, 100])) * (self.spec.lamp is not None)
            self.window = self.spec.has_window and row % 40 in (0, 1)
            self.door = self.spec.has_door and row % 29 < 5
            self.advance()
        return self.log

    def _load(self, source_id, state):
        gap = state.mode * (state.setpoint - self.air)
        if self.on_off:
            load = float(gap > 0.3 or (self.loads[source_id] > 0 and gap > -0.3))
        else:
            load = min(max(gap / 1.5 + 0.6 * self.loads[source_id], 0), 1)
        self.loads[source_id] = load * abs(state.mode)
        return self.loads[source_id]

    def _obey(self, decision):
        for source_id, wish in decision.thermostats.items():
            state = self.thermostats[source_id]
            setpoint = wish.setpoint if wish.mode else state.setpoint
            self.thermostats[source_id] = replace(state, mode=wish.mode, setpoint=setpoint)
        self.lamp = decision.lamp.level if decision.lamp else self.lamp
        self.blind = decision.blind.level if decision.blind else self.blind
        for opening, advice in (("window", decision.window_advice), ("door", decision.door_advice)):
            if advice.prompt and self.follows_advice:
                setattr(self, opening, advice.move is Move.OPEN)
