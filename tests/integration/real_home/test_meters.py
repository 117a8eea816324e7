"""Meters that are younger than the history asked for, or that blink to zero."""

import numpy as np
import pytest

from custom_components.smart_climate_opt.settings import HomeSettings
from tests.integration.support.statistics import hours_ago, record_counter, record_means
from tests.made_up_meter import made_up_hours

pytestmark = pytest.mark.real_home
METER = "sensor.house"


async def test_a_meter_four_days_old_gives_a_simple_forecast_that_says_so(recorded_home, caplog):
    home = recorded_home
    await record_means(home.hass, METER, np.full(96, 500.0), "W", "power")
    await home.set_up({}, HomeSettings(meter=home.set(METER, 500, "power")))

    month = home.state("use_this_month")
    assert float(home.state("use_tomorrow").state) == pytest.approx(12, rel=0.01)
    assert float(month.state) == pytest.approx(31 * 12, rel=0.01)
    assert (month.attributes["days_of_data"], month.attributes["method"]) == (4, "simple")
    assert "Traceback" not in caplog.text


@pytest.mark.parametrize("ended_hours_ago", [14, 0], ids=["over", "going on"])
async def test_a_meter_that_blinks_to_zero_changes_no_forecast(recorded_home, ended_hours_ago):
    home = recorded_home
    readings = 200 + np.cumsum(made_up_hours(hours_ago(240), 10)["energy_kwh"])
    await record_counter(home.hass, METER, readings)
    await home.set_up({}, HomeSettings(meter=home.set(METER, readings[-1], "energy")))
    keys = ("use_today", "use_tomorrow", "use_this_month")
    clean = [float(home.state(key).state) for key in keys]

    readings[-12 - ended_hours_ago :][:12] = 0
    await record_counter(home.hass, "sensor.blinking", readings)
    settings = home.entry.data | {"meter": home.set("sensor.blinking", readings[-1], "energy")}
    home.hass.config_entries.async_update_entry(home.entry, data=settings)
    await home.advance(minutes=1)

    found = [float(home.state(key).state) for key in keys]
    assert found != clean
    assert found == pytest.approx(clean, rel=0.1)
