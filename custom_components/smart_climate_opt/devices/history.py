"""Recorded device states as plain values."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from homeassistant.core import HomeAssistant, State

from ..engine.smart_climate_engine.home.skew import learn_skew
from ..engine.smart_climate_engine.room.reading import LevelState, Reading, ThermostatState
from ..settings import RoomSettings
from ..sources.readings import device_temperature, mean_of
from .drivers.base import Driver
from .drivers.cover import CoverDriver
from .drivers.lamp import LampDriver
from .drivers.thermostat import ThermostatDriver
from .levels import lamp_level
from .state import Record

D = TypeVar("D", bound=Driver)


def with_recorded_devices(
    hass: HomeAssistant, reading: Reading, settings: RoomSettings, states: Mapping[str, State]
) -> Reading:
    """Add the devices from the states that held at that moment.

    The recorder keeps no brightness, so a lit lamp's level is unknown.
    """

    def available(kind: type[D], entity_ids: tuple[str, ...]) -> Iterator[tuple[D, State]]:
        for entity_id in entity_ids:
            driver = kind(hass, entity_id, Record(inverted=entity_id in settings.inverted_covers))
            if (state := states.get(entity_id)) and driver.is_available(state):
                driver.record.traits = driver.read_traits(state)
                yield driver, state

    lamps = [driver.read(state) for driver, state in available(LampDriver, settings.lights)]
    covers = [driver.read(state) for driver, state in available(CoverDriver, settings.covers)]
    thermostats = list(available(ThermostatDriver, settings.thermostats))
    return replace(
        reading,
        device_temperature=mean_of(device_temperature(hass, state) for _, state in thermostats),
        thermostats={
            driver.entity_id: _thermostat(driver, state, reading.temperature)
            for driver, state in thermostats
        },
        lamp=LevelState(level=lamp_level(lamps, dimmable=True)) if lamps else None,
        blind=LevelState(level=mean_of(cover.value for cover in covers)) if covers else None,
    )


def _thermostat(driver: ThermostatDriver, state: State, room: float | None) -> ThermostatState:
    own, skew = device_temperature(driver.hass, state), None
    if own is not None and room is not None:
        skew = learn_skew(None, 0.0, own - room, driver.step_kelvin)
    return driver.plain(driver.read(state), state, skew.offset if skew else 0.0)
