"""Long-term statistics for the recorder, as its own compiler would have booked them."""

import time

import numpy as np
from homeassistant.components.recorder.models import StatisticMeanType
from homeassistant.components.recorder.statistics import async_import_statistics
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_recording_done,
)

from tests.made_up_meter import HOUR


def hours_ago(hours):
    return int(time.time() // HOUR - hours) * HOUR


async def record_counter(hass, entity_id, readings, unit="kWh"):
    """A reading for the end of each hour up to the last whole one. A fall counts as a reset."""
    rises = np.diff(readings, prepend=readings[0])
    sums = np.cumsum(np.where(rises < 0, readings, rises))
    rows = [{"state": state, "sum": total} for state, total in zip(readings, sums, strict=True)]
    await _record(hass, entity_id, rows, unit, "energy")


async def record_means(hass, entity_id, means, unit, unit_class):
    await _record(hass, entity_id, [{"mean": mean} for mean in means], unit, unit_class)


async def _record(hass, entity_id, rows, unit, unit_class):
    counts = "sum" in rows[0]
    metadata = {
        "statistic_id": entity_id,
        "source": "recorder",
        "name": None,
        "has_sum": counts,
        "mean_type": StatisticMeanType.NONE if counts else StatisticMeanType.ARITHMETIC,
        "unit_class": unit_class,
        "unit_of_measurement": unit,
    }
    starts = (dt_util.utc_from_timestamp(hours_ago(age)) for age in range(len(rows), 0, -1))
    dated = [row | {"start": start} for row, start in zip(rows, starts, strict=True)]
    async_import_statistics(hass, metadata, dated)
    await async_wait_recording_done(hass)
