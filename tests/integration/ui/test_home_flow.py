"""Setting up and changing the home."""

import pytest
from homeassistant.data_entry_flow import InvalidData
from pytest_homeassistant_custom_component.common import MockConfigEntry, mock_platform

from custom_components.smart_climate_opt.const import DOMAIN
from custom_components.smart_climate_opt.settings import PriceSettings, TariffPeriod
from tests.integration.support.dialogs import CLEAR, Dialog

NIGHT = {"price": 0.1, "from_hour": "22:30:00", "to_hour": "06:00:00"}
DAY = {"price": 0.4, "from_hour": "06:00:00", "to_hour": "22:30:00"}


def settings_of(hass):
    return hass.config_entries.async_loaded_entries(DOMAIN)[0].runtime_data.settings


@pytest.mark.usefixtures("energy_dashboard")
async def test_three_forms_and_no_typing_give_a_running_room(house):
    dialog = await Dialog.for_home(house.hass)
    assert not dialog.open_sections
    for _ in range(3):
        await dialog.submit()
    await house.advance(5)

    assert dialog.result["type"] == "create_entry"
    assert settings_of(house.hass).import_price.entity == "sensor.price"
    assert settings_of(house.hass).weather == "weather.sky"
    assert house.hass.states.get("sensor.study_status").state == "watching"
    assert not house.calls


async def test_only_what_is_not_discovered_is_asked(house):
    dialog = await Dialog.for_home(house.hass)
    assert dialog.open_sections == {"import_price"}

    await dialog.submit()
    assert dialog.errors == {"import_price": "price_missing"}
    await dialog.submit(import_price={"fixed": 0.25})
    assert settings_of(house.hass).import_price == PriceSettings(fixed=0.25)


@pytest.mark.parametrize(
    ("mistake", "error", "remedy"),
    [
        (
            {"import_price": {"entity": "sensor.text"}},
            {"import_price": "no_prices"},
            {"import_price": {"entity": "sensor.price"}},
        ),
        (
            {"export_price": {"entity": "sensor.bare"}},
            {"export_price": "unknown_unit"},
            {"export_price": {"unit": "Per MWh"}},
        ),
        (
            {"import_tariff": {"periods": [NIGHT, DAY]}},
            {"import_tariff": "tariff_unused"},
            {"import_price": {"entity": CLEAR}},
        ),
        (
            {"import_price": {"entity": CLEAR}, "import_tariff": {"periods": [NIGHT]}},
            {"import_tariff": "tariff_incomplete"},
            {"import_price": {"fixed": 0.3}},
        ),
    ],
)
async def test_each_mistake_has_a_way_out_that_keeps_the_rest(running, mistake, error, remedy):
    running.set("sensor.text", "cheap")
    running.set("sensor.bare", 80)
    dialog = await Dialog.for_home(running.hass, running.entry)

    await dialog.submit(
        **mistake, boiler={"boiler_min_run_minutes": 25}, weather={"weather": CLEAR}
    )
    assert dialog.errors == error
    assert dialog.open_sections == {*error, "weather"}

    assert (await dialog.submit(**remedy))["reason"] == "reconfigure_successful"
    assert settings_of(running.hass).boiler_min_run_minutes == 25
    assert settings_of(running.hass).weather is None


async def test_time_of_use_table_sets_the_price_and_is_shown_again(running):
    periods = [DAY | {"weekdays": ["Mon", "Tue"]}, NIGHT | {"weekdays": []}]
    dialog = await Dialog.for_home(running.hass, running.entry)
    await dialog.submit(
        import_price={"entity": CLEAR, "fixed": 0.2}, import_tariff={"periods": periods}
    )
    await running.advance(5)

    assert settings_of(running.hass).import_price.periods == (
        TariffPeriod(from_hour=6, to_hour=22.5, price=0.4, weekdays=(0, 1)),
        TariffPeriod(from_hour=22.5, to_hour=6, price=0.1),
    )
    assert float(running.state("price_now").state) == 0.4
    dialog = await Dialog.for_home(running.hass, running.entry)
    assert dialog.values["import_tariff"]["periods"][0] == periods[0]


async def test_sections_that_are_not_sent_keep_their_values(running):
    before = dict(running.entry.data)
    dialog = await Dialog.for_home(running.hass, running.entry)
    result = await dialog.manager.async_configure(dialog.result["flow_id"], {})
    assert result["reason"] == "reconfigure_successful"
    assert running.entry.data == before


async def test_form_saves_after_its_entities_and_forecast_were_deleted(running):
    hass = running.hass
    mock_platform(hass, "sunny.energy", type("Energy", (), {"async_get_solar_forecast": None}))
    hass.config.components.add("sunny")
    forecast = MockConfigEntry(domain="sunny", title="Roof")
    forecast.add_to_hass(hass)
    dialog = await Dialog.for_home(hass, running.entry)
    await dialog.submit(energy={"solar_forecasts": [forecast.entry_id]})
    assert settings_of(hass).solar_forecasts == (forecast.entry_id,)

    await hass.config_entries.async_remove(forecast.entry_id)
    hass.states.async_remove("sensor.price")
    dialog = await Dialog.for_home(hass, running.entry)
    assert (await dialog.submit())["reason"] == "reconfigure_successful"
    assert settings_of(hass).import_price.entity == "sensor.price"


async def test_own_price_sensor_cannot_be_chosen(running):
    dialog = await Dialog.for_home(running.hass, running.entry)
    with pytest.raises(InvalidData):
        await dialog.submit(import_price={"entity": running.entity_id("price_now")})


@pytest.mark.usefixtures("energy_dashboard")
async def test_unreadable_settings_can_be_filled_in_again(running):
    running.hass.config_entries.async_update_entry(running.entry, data={"weather": 5})
    await running.advance(5)

    await (await Dialog.for_home(running.hass, running.entry)).submit()
    await running.advance(5)

    assert settings_of(running.hass).weather == "weather.sky"
    assert list(running.entry.runtime_data.rooms) == ["study"]
