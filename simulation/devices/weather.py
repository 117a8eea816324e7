"""A weather provider."""

from datetime import timedelta
from typing import Any, ClassVar

from homeassistant.components.weather import Forecast, WeatherEntity
from homeassistant.components.weather.const import WeatherEntityFeature
from homeassistant.const import UnitOfPrecipitationDepth, UnitOfSpeed, UnitOfTemperature
from homeassistant.util import dt as dt_util

from .base import Device


class Weather(Device, WeatherEntity):
    """Until `forecast` is set, the present weather is forecast to last for two days."""

    domain = "weather"
    defaults: ClassVar[dict[str, Any]] = {
        "supported_features": WeatherEntityFeature.FORECAST_HOURLY,
        "condition": "cloudy",
        "native_temperature": 5.0,
        "native_temperature_unit": UnitOfTemperature.CELSIUS,
        "native_wind_speed": 2.0,
        "native_wind_speed_unit": UnitOfSpeed.METERS_PER_SECOND,
        "native_precipitation_unit": UnitOfPrecipitationDepth.MILLIMETERS,
        "humidity": 80.0,
        "cloud_coverage": 90,
    }
    forecast: list[Forecast] | None = None

    async def async_forecast_hourly(self) -> list[Forecast]:
        return self._forecast(timedelta(hours=1))

    async def async_forecast_daily(self) -> list[Forecast]:
        return self._forecast(timedelta(days=1))

    def _forecast(self, step: timedelta) -> list[Forecast]:
        if self.forecast is not None:
            return self.forecast
        start = dt_util.utcnow().replace(minute=0, second=0, microsecond=0)
        return [
            Forecast(
                datetime=(start + index * step).isoformat(),
                condition=self.condition,
                native_temperature=self.native_temperature,
                humidity=self.humidity,
                cloud_coverage=self._attr_cloud_coverage,
            )
            for index in range(timedelta(days=2) // step + 1)
        ]
