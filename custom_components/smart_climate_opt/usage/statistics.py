"""The household's hourly use, from the recorder's long-term statistics."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from homeassistant.components.recorder.statistics import statistics_during_period
from homeassistant.const import UnitOfEnergy, UnitOfPower, UnitOfTemperature
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance
from homeassistant.util import dt as dt_util

from ..engine.smart_climate_engine.arrays import Floats
from ..engine.smart_climate_engine.clock import HOUR
from ..engine.smart_climate_engine.energy.counters import Counter, household, trusted_changes
from ..engine.smart_climate_engine.energy.days import HOURS
from ..engine.smart_climate_engine.energy.model import USE
from ..engine.smart_climate_engine.energy.record import NO_HOURS
from ..engine.smart_climate_engine.energy.totals import SUPPLY
from ..engine.smart_climate_engine.sun import sun_position
from ..engine.smart_climate_engine.table import Table
from ..settings import HomeSettings
from ..sources.dashboard import async_energy_sources
from ..sources.readings import place_of

_UNITS: dict[str, str] = {
    "energy": UnitOfEnergy.KILO_WATT_HOUR,
    "power": UnitOfPower.KILO_WATT,
    "temperature": UnitOfTemperature.CELSIUS,
}
_LOW_SUN = 3.0  # degrees; an inverter may sleep below this
_ROWS_AT_ONCE = 60 * HOURS  # a longer query would hold the interpreter, and with it the event loop

_Field = Literal["change", "mean", "state"]
_FIELDS: tuple[_Field, ...] = ("change", "mean", "state")


async def async_read_statistics(
    hass: HomeAssistant, settings: HomeSettings, now: float, days: int
) -> Table:
    """`USE`, `SUPPLY` and the outdoor sensors for the whole hours of the last days."""
    if "recorder" not in hass.config.components:
        return NO_HOURS
    sources = await async_energy_sources(hass)
    # An extra day at the start shows what the counters stood at.
    reader = _Reader(hass, int(now // HOUR - (days + 1) * HOURS) * HOUR, (days + 1) * HOURS)
    table = await get_instance(hass).async_add_executor_job(reader.table, settings, sources)
    return table.tail(days * HOURS)


class _Reader:
    """Blocks."""

    def __init__(self, hass: HomeAssistant, start: int, rows: int) -> None:
        self._hass, self._start, self._rows = hass, start, rows

    def table(self, settings: HomeSettings, sources: Sequence[Mapping[str, Any]]) -> Table:
        columns = self._dashboard(sources)
        if settings.meter:
            if not np.nansum(np.abs(columns[SUPPLY])):
                del columns[SUPPLY]  # the home may have PV that the dashboard does not know
            found = self._read(settings.meter)
            counted = trusted_changes(Counter(found["change"], found["state"]))
            columns[USE] = found["mean"] if np.isnan(found["change"]).all() else counted
        for name in ("outdoor_temperature", "outdoor_humidity"):
            if entity_id := getattr(settings, name):
                columns[name] = self._read(entity_id)["mean"]
        return Table(self._start, HOUR, columns)

    def _dashboard(self, sources: Sequence[Mapping[str, Any]]) -> dict[str, Floats]:
        def counters(key: str, *kinds: str) -> list[Counter]:
            ids = {source.get(key) for source in sources if source["type"] in kinds}
            found = [self._read(each) for each in sorted(filter(None, ids))]
            return [Counter(each["change"], each["state"]) for each in found]

        middles = self._start + HOUR * (np.arange(self._rows) + 0.5)
        use, supply = household(
            counters("stat_energy_from", "grid"),
            counters("stat_energy_to", "grid"),
            counters("stat_energy_from", "solar", "battery"),
            counters("stat_energy_to", "battery"),
            dark=sun_position(middles, place_of(self._hass))[0] < _LOW_SUN,
        )
        return {USE: use, SUPPLY: supply}

    def _read(self, statistic_id: str) -> dict[_Field, Floats]:
        found = {field: np.full(self._rows, np.nan) for field in _FIELDS}
        for first in range(0, self._rows, _ROWS_AT_ONCE):
            start, end = (
                dt_util.utc_from_timestamp(self._start + HOUR * row)
                for row in (first, min(first + _ROWS_AT_ONCE, self._rows))
            )
            rows = statistics_during_period(
                self._hass, start, end, {statistic_id}, "hour", _UNITS, set(_FIELDS)
            )
            for row in rows.get(statistic_id, ()):
                for field, values in found.items():
                    values[int(row["start"] - self._start) // HOUR] = row.get(field)
        return found
