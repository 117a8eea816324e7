"""The home's form."""

from homeassistant.components.energy.websocket_api import async_get_energy_platforms
from homeassistant.const import WEEKDAYS
from homeassistant.core import HomeAssistant

from . import inputs
from .form import Field, Form, Rows
from .inputs import MINUTES, PRICE, TIME_OF_DAY, TOGGLE, Choice, Number, entity, sensor

_UNIT = Choice({"Per kWh": "kWh", "Cents per kWh": "cents", "Per MWh": "MWh"})
_DAYS = Choice({day.title(): number for number, day in enumerate(WEEKDAYS)}, multiple=True)
_TARIFF = Rows(
    "tariff_period",
    (
        Field("price", PRICE, required=True),
        Field("from_hour", TIME_OF_DAY, required=True),
        Field("to_hour", TIME_OF_DAY, required=True),
        Field("weekdays", _DAYS),
    ),
)


def _price_fields(price: str) -> tuple[Field, ...]:
    return (
        Field(f"{price}.entity", entity("sensor", "event", "input_number", "number")),
        Field(f"{price}.fixed", PRICE),
        Field(f"{price}.surcharge", PRICE),
        Field(f"{price}.vat_percent", Number(0, 100, "%")),
        Field(f"{price}.unit", _UNIT),
        Field(f"{price}.billed_hourly", TOGGLE),
    )


async def async_home_form(hass: HomeAssistant) -> Form:
    """The form, which offers the solar forecasts that this home has."""
    providers = await async_get_energy_platforms(hass)
    forecasts = {
        entry.entry_id: entry.title or entry.domain
        for entry in hass.config_entries.async_entries(include_ignore=False)
        if entry.domain in providers
    }
    return Form(
        fields=(),
        sections={
            "import_price": _price_fields("import_price"),
            "import_tariff": (Field("import_price.periods", _TARIFF),),
            "export_price": _price_fields("export_price"),
            "export_tariff": (Field("export_price.periods", _TARIFF),),
            "weather": (
                Field("weather", entity("weather")),
                Field("outdoor_temperature", inputs.THERMOMETER),
                Field("outdoor_humidity", inputs.HYGROMETER),
                Field("wind_speed", sensor("wind_speed", "speed")),
            ),
            "energy": (
                Field("pv_power", inputs.POWER_METER),
                Field("solar_forecasts", inputs.Named(forecasts)),
                Field("meter", sensor("power", "energy", units=["W", "kW", "Wh", "kWh"])),
            ),
            "presence": (
                Field("people", entity("person", "device_tracker", multiple=True)),
                Field("away", entity("input_boolean", "binary_sensor", "switch", "calendar")),
            ),
            "boiler": (
                Field("boiler", entity("switch", "input_boolean")),
                Field("boiler_min_run_minutes", MINUTES),
                Field("boiler_min_rest_minutes", MINUTES),
            ),
        },
    )
