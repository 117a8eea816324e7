"""The next 24 hours for one room, with a stand-in for whatever is unknown."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..air import relative_humidity, vapour_pressure
from ..arrays import Bools, Floats, fill
from ..clock import STEP, STEPS_PER_DAY, between_hours, hour_of_day, local_seconds
from ..room.comfort import Wanted, asleep_at, wanted_at
from ..room.daylight import Sky
from ..room.history import MILD_OUTDOORS, bridged, over_step, usual_hall
from ..room.model import Room
from ..room.occupancy import empty_steps
from ..room.reading import LevelState, Reading
from ..table import Table
from .lux import lamp_lux
from .memory import Light
from .prices import KELVIN_HOUR, STEP_HOURS

HORIZON = STEPS_PER_DAY
AHEAD = np.arange(HORIZON)
BAND_MARGIN_K = 2.0  # no price takes an occupied room further from its band
# Mould grows where a wall, which is colder than the air, stays above 80 % relative humidity.
MOULD_HUMIDITY = 70.0  # % in the air
MOULD_LIMITS = (12.0, 17.0)  # °C for the driest and the dampest room
MOULD_LIMIT_UNMEASURED = 15.0
USUAL_NIGHT = (23.0, 7.0)  # local hours, where the room has no sleep hours
_CAUTIOUS_DAYS = 7.0  # a young model errs more, so comfort counts up to double at first
_CHURN = 0.1  # where presence is uncertain, people also come and go
_UNUSED_CEILING = 40.0
_HEATING_SEASON_BELOW_K = 3.0  # the day's mean outdoors, under the band


def fade(steps: float) -> Floats:
    return np.asarray(np.exp(-AHEAD / steps))


def known(value: float | None) -> float:
    return np.nan if value is None else value


def level_of(state: LevelState | None, otherwise: float) -> float:
    return otherwise if state is None or state.level is None else state.level


@dataclass(frozen=True, kw_only=True)
class Future:
    """One value a step, from the present step on. Prices are multiples of the usual one."""

    start: int
    hours: Floats  # local
    buy: Floats
    sell: Floats
    usual_price: float
    spare_w: Floats
    outdoor: Floats
    hall: float
    hall_is_paid: bool  # a real space behind the door, which someone heats or cools
    season: int  # 1 while the home is heated, -1 while it is cooled
    daylight: Floats  # lx with the blind open, at the step's start
    lamp_lux: float
    sun: Floats  # W/m² on the window
    dark: Bools
    asleep: Bools
    quiet: Bools  # nobody is to be prompted
    occupancy: Floats  # chance
    wanted: Wanted
    comfort_price: Floats  # per K outside the band at the step's end
    floor: Floats  # the hard limits
    ceiling: Floats

    @property
    def awake(self) -> Floats:
        """The chance that someone is in who wants light."""
        return self.occupancy * ~self.asleep

    def comings_and_goings(self) -> Floats:
        """For each step, the chances of going from (out, in) to (out, in) by the next."""
        now, then = self.occupancy, np.r_[self.occupancy[1:], self.occupancy[-1]]
        leaving = np.clip(1 - then / np.maximum(now, 1e-6), _CHURN * (1 - now), 1)
        arriving = np.clip((then - now * (1 - leaving)) / np.maximum(1 - now, 1e-6), 0, 1)
        return np.array([[1 - arriving, arriving], [leaving, 1 - leaving]]).transpose(2, 0, 1)


def foresee(
    room: Room, reading: Reading, log: Table, outlook: Table, light: Light | None
) -> Future:
    spec, start = room.spec, int(reading.time // STEP * STEP)
    ahead = (
        outlook.window(start, HORIZON) if len(outlook) else Table(start, STEP, {"": AHEAD * 0.0})
    )
    local = local_seconds(start + STEP * AHEAD, spec.place.time_zone)
    hours = hour_of_day(local)
    wanted, asleep = wanted_at(spec.comfort, hours), asleep_at(spec.comfort, hours)
    occupancy = _occupancy(room, reading, log, ahead["scheduled"], local)
    occupancy = np.maximum(occupancy, asleep & (spec.comfort.bedroom and not reading.away))
    outdoor = _outdoor(known(reading.outdoor_temperature), ahead["outdoor_temperature"])
    daylight, sun, dark = _sunlight(room, reading, light, start, ahead["cloud_coverage"])
    usual = float(bridged(ahead["usual_price"], 1.0)[0]) or 1.0
    buy = bridged(ahead["import_price"], usual)
    floor, ceiling = _limits(room, reading, wanted, occupancy)
    warm = outdoor.mean() > wanted.temperature_min.mean() - _HEATING_SEASON_BELOW_K
    night_unknown = spec.comfort.sleep is None and reading.occupied is None
    return Future(
        start=start,
        hours=hours,
        # Rounding makes every currency give the very same numbers.
        buy=(buy / usual).round(6),
        sell=(bridged(ahead["export_price"], 0.0) / usual).round(6),
        usual_price=usual,
        spare_w=np.maximum(fill(ahead["spare_pv"], 0), 0),
        outdoor=outdoor,
        hall=usual_hall(spec) if reading.hall_temperature is None else reading.hall_temperature,
        hall_is_paid=reading.hall_temperature is not None,
        season=-1 if warm else 1,
        daylight=daylight,
        lamp_lux=lamp_lux(room, light),
        sun=sun,
        dark=dark,
        asleep=asleep,
        quiet=between_hours(hours, *USUAL_NIGHT) if night_unknown else asleep,
        occupancy=occupancy,
        wanted=wanted,
        comfort_price=_comfort_price(room, occupancy) * (not reading.comfort_off),
        floor=floor,
        ceiling=ceiling,
    )


def _occupancy(
    room: Room, reading: Reading, log: Table, scheduled: Floats, local: Floats
) -> Floats:
    """By the room's sensor, else its schedule, else anyone at home, else always."""
    if reading.away:
        return fade(4) * bool(reading.occupied)
    told = reading.occupied, reading.scheduled, reading.anyone_home
    present = next((value for value in told if value is not None), None)
    if present is None:
        return np.ones(HORIZON)
    habit = room.model.habits.chances(local, present, empty_steps(log))
    timetable = np.r_[known(reading.scheduled), scheduled[1:]]
    return fill(timetable, habit) if reading.occupied is None else np.fmax(habit, timetable)


def _comfort_price(room: Room, occupancy: Floats) -> Floats:
    """The end of a step is also the start of the next, so both count."""
    chance = (occupancy + np.r_[occupancy[1:], occupancy[-1]]) / 2
    caution = 1 + chance * np.exp(-room.model.days / _CAUTIOUS_DAYS)
    return np.asarray(room.spec.weights.temperature * caution * KELVIN_HOUR * STEP_HOURS * chance)


def _outdoor(now: float, forecast: Floats) -> Floats:
    """The forecast, drawn toward the present reading for the first hours."""
    expected = bridged(forecast, MILD_OUTDOORS if np.isnan(now) else now)
    return np.asarray(expected + np.nan_to_num(now - expected[0]) * fade(12))


def _sunlight(
    room: Room, reading: Reading, light: Light | None, start: int, cloud: Floats
) -> tuple[Any, Any, Any]:
    parameters = room.parameters | {"lamp_lux": lamp_lux(room, light)}
    cloud = bridged(np.r_[cloud, np.nan], known(reading.cloud_coverage))
    sky = Sky(room.spec, np.r_[reading.time, start + STEP * (AHEAD + 1)], cloud)
    expected = sky.lux(parameters)
    seen = expected[0]
    if light:
        seen = sky.measured_lux(parameters, light.lux, light.lamp, light.blind)[0]
    # The present error of the sky model lasts for an hour or two.
    error = np.clip((seen + 50) / (expected[0] + 50), 0.1, 4)
    daylight = expected * (1 + (error - 1) * np.r_[fade(6), 0])
    daylight[0] = seen
    sun = over_step(sky.irradiance(parameters, daylight))[1:]
    return daylight[:-1], sun, sky.dark[:-1]


def _limits(
    room: Room, reading: Reading, wanted: Wanted, occupancy: Floats
) -> tuple[Floats, Floats]:
    frost = room.spec.comfort.frost_temperature
    if reading.comfort_off:
        return np.full(HORIZON, frost), np.full(HORIZON, _UNUSED_CEILING)
    lowest = wanted.temperature_min - BAND_MARGIN_K
    occupied = occupancy > 0.9
    floor = np.where(occupied, lowest, np.minimum(lowest, _mould_limit(reading)))
    ceiling = np.where(occupied, wanted.temperature_max + BAND_MARGIN_K, _UNUSED_CEILING)
    return np.maximum(floor, frost), ceiling


def _mould_limit(reading: Reading) -> float:
    """The whole degree above which the room's present moisture is harmless."""
    if reading.humidity is None or reading.temperature is None:
        return MOULD_LIMIT_UNMEASURED
    degrees = np.arange(MOULD_LIMITS[0], MOULD_LIMITS[1])
    humidity = relative_humidity(degrees, vapour_pressure(reading.temperature, reading.humidity))
    return MOULD_LIMITS[0] + float((humidity > MOULD_HUMIDITY).sum())
