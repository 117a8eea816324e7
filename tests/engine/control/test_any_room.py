"""Random rooms, readings and outlooks: whatever comes, the commands are ones that can be sent."""

import json
from dataclasses import replace

import numpy as np
import pytest

from smart_climate_engine.clock import DAY, STEP
from smart_climate_engine.control.controller import RoomController
from smart_climate_engine.control.decision import Move
from smart_climate_engine.control.memory import Memory
from smart_climate_engine.documents import from_document, to_document
from smart_climate_engine.room import spec as specs
from smart_climate_engine.room.log import log_of
from smart_climate_engine.room.model import RoomModel, fit_room
from smart_climate_engine.room.reading import Charge, LevelState, Mode, Reading, ThermostatState
from smart_climate_engine.sun import sun_position
from smart_climate_engine.table import Table
from tests.made_up_room import HEATER, NO_LOG, WINTER, MadeUpRoom, outlook_of, spec_of

pytestmark = pytest.mark.filterwarnings("error")

PLACES = [
    ("Europe/Berlin", 52.5, 13.4),
    ("Arctic/Longyearbyen", 78.2, 15.6),
    ("Australia/Lord_Howe", -31.5, 159.1),
    ("America/Guayaquil", 0.0, -78.5),
    ("Antarctica/South_Pole", -90.0, 0.0),
]
RANGES = [(7, 30, 0.5), (16, 31, 1), (7.22, 32.2, 5 / 9), (5, 35, 0.1), (21, 21, 1), (17.3, 19, 2)]
BANDS = [(20, 25), (21, 21), (20.2, 20.4), (4, 8), (33, 36), (10, 35)]
MEASURED = {
    "temperature": (-10, 45),
    "humidity": (0, 100),
    "co2": (0, 6000),
    "voc": (0, 3000),
    "illuminance": (0, 100_000),
    "hall_temperature": (0, 40),
    "outdoor_temperature": (-50, 52),
    "outdoor_humidity": (0, 100),
    "cloud_coverage": (0, 100),
    "wind_speed": (0, 20),
    "hvac_power": (0, 9000),
    "import_price": (-1, 4),
    "export_price": (-1, 4),
    "spare_pv": (0, 9000),
}
FLAGS = "occupied", "scheduled", "anyone_home", "window_open", "door_open"
RARE_FLAGS = "raining", "away", "comfort_off", "blind_blocked"


class Dice:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def pick(self, *options):
        return options[self.rng.integers(len(options))]

    def chance(self, share=0.5):
        return bool(self.rng.random() < share)

    def number(self, low, high):
        return float(self.pick(low, high, *self.rng.uniform(low, high, 6)))

    def source(self, index):
        lowest, highest, step = self.pick(*RANGES)
        can_heat, can_cool = self.pick((True, False), (True, True), (False, True))
        return specs.HeatSource(
            id=str(index),
            kind=self.pick(*specs.SourceKind) if not can_cool else specs.SourceKind.HEAT_PUMP,
            emitter=self.pick(None, *specs.Emitter),
            can_heat=can_heat,
            can_cool=can_cool,
            min_setpoint=lowest,
            max_setpoint=highest,
            setpoint_step=step,
            rated_power_w=self.pick(None, 50, 20_000),
            fuel_price=self.pick(None, 0.0, 0.1),
        )

    def spec(self):
        zone, latitude, longitude = self.pick(*PLACES)
        low, high = self.pick(*BANDS)
        comfort = specs.Comfort(
            temperature_min=low,
            temperature_max=high,
            illuminance_min=self.pick(0, 150, 2000),
            co2_max=self.pick(420, 1000),
            sleep=self.pick(None, (22, 7), (8, 16)),
            bedroom=self.chance(),
        )
        blind = specs.Blind(
            motorised=self.chance(0.7), positionable=self.chance(), wind_limit=self.pick(None, 15)
        )
        return specs.RoomSpec(
            name="Any",
            place=specs.Place(time_zone=zone, latitude=latitude, longitude=longitude),
            comfort=comfort,
            weights=specs.Weights(**{n: self.pick(0.1, 1, 10) for n in vars(specs.Weights())}),
            sources=tuple(self.source(i) for i in range(self.pick(0, 1, 1, 2, 3))),
            lamp=self.pick(None, specs.Lamp(dimmable=self.chance(), power_w=self.pick(1, 500))),
            blind=self.pick(None, blind, blind),
            has_window=self.chance(),
            has_door=self.chance(),
            floor_area_m2=self.pick(None, 2, 400),
            window_azimuth_deg=self.pick(None, 0, 200),
        )

    def charge(self):
        return self.pick(*Charge, *[Charge.US] * 6)

    def level(self):
        return LevelState(level=self.pick(None, 0, 100, 37.3), charge=self.charge())

    def reading(self, spec, time):
        fields = {n: self.number(*limits) for n, limits in MEASURED.items() if self.chance(0.8)}
        fields |= {name: self.pick(None, True, False) for name in FLAGS}
        fields |= {name: self.chance(0.1) for name in RARE_FLAGS}
        thermostats = {
            source.id: ThermostatState(
                mode=self.pick(*Mode),
                setpoint=self.pick(None, 21.0, self.number(5, 35)),
                action=self.pick(None, *Mode),
                charge=self.charge(),
            )
            for source in spec.sources
            if self.chance(0.9)
        }
        blind = self.level() if spec.blind and spec.blind.motorised else None
        lamp = spec.lamp and self.level()
        return Reading(time=time, thermostats=thermostats, lamp=lamp, blind=blind, **fields)

    def outlook(self, time):
        rows = self.pick(0, 5, 96, 200)
        columns = {"usual_price": np.full(rows, self.pick(0.3, 4000.0, np.nan))}
        for name in ("import_price", "export_price", "outdoor_temperature", "spare_pv"):
            values = self.rng.uniform(*MEASURED[name], rows) * self.pick(0, 1, 1)
            columns[name] = np.where(self.rng.random(rows) < self.pick(0, 0.5, 1), np.nan, values)
        return Table(int(time // STEP) * STEP, STEP, columns if self.chance(0.9) else {})


def check_thermostats(spec, reading, decision):
    working = set()
    for source in spec.sources:
        wish = decision.thermostats.get(source.id)
        if wish is None:
            continue
        charge = reading.thermostats[source.id].charge
        assert charge is Charge.US or (charge is Charge.PERSON and wish.safety)
        if wish.mode:
            assert source.can_heat if wish.mode is Mode.HEAT else source.can_cool
            assert source.min_setpoint <= wish.setpoint <= source.max_setpoint
            steps = (wish.setpoint - source.min_setpoint) / source.setpoint_step
            assert wish.setpoint == source.max_setpoint or steps == pytest.approx(round(steps))
        measured = reading.temperature is not None
        if measured and not wish.safety and wish.mode * (wish.setpoint - reading.temperature) > 0:
            working.add(wish.mode)
    assert len(working) < 2, "heating and cooling at once"


def check_light_and_advice(spec, reading, decision):
    for wish in filter(None, (decision.lamp, decision.blind)):
        assert 0 <= wish.level <= 100
    if decision.lamp and not reading.lamp.level and not reading.occupied:
        assert decision.lamp.level == 0
    if decision.blind and not decision.blind.safety:
        dark = sun_position(reading.time, spec.place)[0][0] < -6
        assert not dark or decision.blind.level <= (reading.blind.level or 0)
        assert not reading.blind_blocked or decision.blind.level >= (reading.blind.level or 0)
    if decision.window_advice.prompt and decision.window_advice.move is Move.OPEN:
        assert (spec.has_window, reading.raining, reading.occupied is False) == (True, False, False)


@pytest.mark.parametrize("seed", range(60))
def test_any_room_gets_commands_that_are_safe_and_in_range(seed):
    dice = Dice(seed)
    spec, start = dice.spec(), WINTER + dice.number(0, 365) * DAY
    times = start + np.cumsum([dice.pick(5, 300, STEP, STEP, 8 * STEP) for _ in range(20)])
    readings, memory = [dice.reading(spec, time) for time in times.tolist()], Memory()
    model = fit_room(spec, log_of(readings, spec.sources)) if seed % 10 == 0 else RoomModel()
    controller = RoomController(spec, model, None)
    for count, reading in enumerate(readings[-5:], start=16):
        log = log_of(readings[:count], spec.sources) if seed % 3 else NO_LOG
        decision, memory = controller.decide(reading, log, dice.outlook(reading.time), memory)
        check_thermostats(spec, reading, decision)
        check_light_and_advice(spec, reading, decision)
        assert all(np.isfinite(values).all() for values in decision.plan.columns.values())
        json.dumps(to_document(replace(decision, plan=None)), allow_nan=False)
        memory = from_document(Memory, json.loads(json.dumps(to_document(memory))))


def test_a_log_that_was_emptied_or_a_clock_that_went_back_does_not_stop_the_room():
    room = MadeUpRoom(spec_of(HEATER))
    room.run(1)
    for time in (room.time, room.time - DAY):
        reading, emptied = replace(room.reading(), time=time), Table(int(time), STEP)
        decision, _ = room.controller.decide(reading, emptied, outlook_of(time), room.memory)
        assert np.isfinite(decision.plan["temperature"]).all()
