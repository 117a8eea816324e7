"""What the whole home sees: prices, weather, the roof and the meter."""

from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from homeassistant import loader
from homeassistant.components.weather import Forecast
from homeassistant.config_entries import SOURCE_USER, ConfigEntry
from homeassistant.util.json import load_json_object

from custom_components.smart_climate_opt.engine.smart_climate_engine.table import Table
from custom_components.smart_climate_opt.settings import HomeSettings, PriceSettings

from . import integration
from .devices import Weather
from .installation import Installation

_SENSOR_KINDS = {
    "outdoor_temperature": "temperature",
    "outdoor_humidity": "humidity",
    "pv_power": "power",
    "household_power": "power",
}
_FORECAST_FIELDS = {
    "outdoor_temperature": "native_temperature",
    "outdoor_humidity": "humidity",
    "cloud_coverage": "cloud_coverage",
    "wind_speed": "native_wind_speed",
    "precipitation": "native_precipitation",
}
_RAIN_MM = 0.1
_FOLDER = Path(integration.__file__).parent
_MANIFEST = load_json_object(_FOLDER / "manifest.json")
_FILES = {path.name for path in _FOLDER.iterdir()}


class Surroundings:
    """An entity exists once it has been shown a value, and `settings` names those that do."""

    def __init__(self, home: Installation) -> None:
        self._home = home
        self._entities: dict[str, str] = {}
        self._weather: Weather | None = None
        self._solar: ConfigEntry | None = None

    def show(self, **values: float | None) -> None:
        for name, value in values.items():
            self._entities[name] = self._home.set(f"sensor.{name}", value, _SENSOR_KINDS[name])

    def show_prices(self, prices: Table, now: float) -> None:
        """Each column becomes a sensor with a price list."""
        starts = _moments(prices)
        for name, values in prices.columns.items():
            self._entities[name] = self._home.set(
                f"sensor.{name}",
                prices.window(now, 1)[name][0],
                unit_of_measurement=f"{self._home.hass.config.currency}/kWh",
                prices=[
                    {"start": start, "price": price}
                    for start, price in zip(starts, values.tolist(), strict=True)
                    if np.isfinite(price)
                ],
            )

    async def show_forecast(self, hours: Table) -> None:
        """The first hour is also the present weather."""
        starts = _moments(hours)
        forecast = [Forecast(datetime=start) for start in starts]
        for name in _FORECAST_FIELDS.keys() & hours.columns.keys():
            for row, value in zip(forecast, hours[name].tolist(), strict=True):
                row[_FORECAST_FIELDS[name]] = value  # type: ignore[literal-required]
        await self._show_weather(forecast)
        if "pv_power" in hours.columns:
            solar = self._solar = self._solar or await self._add_solar_provider()
            solar.runtime_data = dict(zip(starts, hours["pv_power"].tolist(), strict=True))

    def settings(self) -> HomeSettings:
        found = self._entities.get
        return HomeSettings(
            import_price=PriceSettings(entity=found("import_price")),
            export_price=PriceSettings(entity=found("export_price")),
            weather=found("weather"),
            outdoor_temperature=found("outdoor_temperature"),
            outdoor_humidity=found("outdoor_humidity"),
            solar_forecasts=(self._solar.entry_id,) if self._solar else (),
            pv_power=found("pv_power"),
            meter=found("household_power"),
        )

    async def _show_weather(self, forecast: list[Forecast]) -> None:
        if self._weather is None:
            self._weather = Weather("Sky")
            self._entities["weather"] = self._weather.entity_id
            await self._home.add(self._weather)
        self._weather.forecast = forecast
        now = forecast[0]
        cloudy = "cloudy" if (now.get("cloud_coverage") or 0) > 70 else "partlycloudy"
        self._weather.report(
            condition="rainy" if (now.get("native_precipitation") or 0) >= _RAIN_MM else cloudy,
            native_temperature=now.get("native_temperature"),
            native_wind_speed=now.get("native_wind_speed"),
            humidity=now.get("humidity"),
            cloud_coverage=now.get("cloud_coverage"),
        )

    async def _add_solar_provider(self) -> ConfigEntry:
        hass = self._home.hass
        # The loader looks only in `custom_components`, where this does not belong.
        hass.data[loader.DATA_INTEGRATIONS].setdefault(
            integration.DOMAIN,
            loader.Integration(hass, integration.__name__, _FOLDER, dict(_MANIFEST), _FILES),  # type: ignore[arg-type]
        )
        if not hass.config_entries.async_entries(integration.DOMAIN):
            await hass.config_entries.flow.async_init(
                integration.DOMAIN, context={"source": SOURCE_USER}
            )
        return hass.config_entries.async_entries(integration.DOMAIN)[0]


def _moments(table: Table) -> list[str]:
    return [datetime.fromtimestamp(time, UTC).isoformat() for time in table.times.tolist()]
