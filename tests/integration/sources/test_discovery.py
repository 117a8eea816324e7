import pytest
from homeassistant.components.energy.data import async_get_manager
from homeassistant.const import EntityCategory
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from custom_components.smart_climate_opt.const import DOMAIN
from custom_components.smart_climate_opt.settings import HomeSettings, PriceSettings, RoomSettings
from custom_components.smart_climate_opt.sources.discovery import async_discover_home, discover_room
from tests.integration.support.sources import provider_entry


@pytest.fixture
def add(home):
    """Puts an entity in the study, through its device if it has one."""
    hass, entry = home.hass, provider_entry(home.hass, "test")
    entities, devices = er.async_get(hass), dr.async_get(hass)
    for name in ("study", "hall"):
        ar.async_get(hass).async_create(name)

    def add(entity_id, kind=None, value=21, *, device=None, area="study", members=None, **fields):
        domain, name = entity_id.split(".")
        if device:
            found = devices.async_get_or_create(
                config_entry_id=entry.entry_id, identifiers={("test", device)}
            )
            fields["device_id"] = devices.async_update_device(found.id, area_id="study").id
        platform = fields.pop("platform", "test")
        fields["original_name"] = name
        made = entities.async_get_or_create(domain, platform, name, **fields).entity_id
        own_area = None if device and area == "study" else area
        entities.async_update_entity(made, area_id=own_area, new_entity_id=entity_id)
        attributes = {"device_class": kind, "unit_of_measurement": "°C", "entity_id": members}
        hass.states.async_set(entity_id, str(value), attributes)

    return add


async def test_an_area_fills_in_the_room_and_leaves_out_what_is_not_its_own(home, add):
    add("climate.valve", device="valve")
    add("sensor.a_valve", "temperature", device="valve")
    add("binary_sensor.valve_window", "window", device="valve")
    add("sensor.valve_power", "power", device="valve")
    add("climate.ours", platform=DOMAIN)
    add("sensor.a_virtual", "temperature", platform=DOMAIN)
    add("sensor.a_chip", "temperature", entity_category=EntityCategory.DIAGNOSTIC)
    add("sensor.a_dew_point", "temperature", device="air")
    add("sensor.a_moved", "temperature", device="air", area="hall")
    add("sensor.a_pipe", "temperature", 55, device="air")
    add("sensor.a_plug", "temperature", device="plug")
    add("sensor.a_plug_power", "power", device="plug")
    for kind in ("temperature", "humidity", "carbon_dioxide", "illuminance"):
        add(f"sensor.{kind}", kind, device="air")
    add("binary_sensor.pir", "motion")
    add("binary_sensor.left_window", "door")
    add("binary_sensor.study_door", "door")
    add("binary_sensor.terrace", "door")
    add("binary_sensor.front_door", "door")
    add("binary_sensor.fridge", "door")
    add("climate.wine_fridge")
    add("light.desk")
    add("light.unused", disabled_by=er.RegistryEntryDisabler.USER)
    for name, kind in [
        ("a", "shutter"),
        ("b", "garage"),
        ("c", "gate"),
        ("d", None),
        ("blind", None),
    ]:
        add(f"cover.{name}", kind)

    assert discover_room(home.hass, "study") == RoomSettings(
        area="study",
        thermostats=("climate.valve",),
        lights=("light.desk",),
        covers=("cover.a", "cover.blind"),
        temperature="sensor.temperature",
        humidity="sensor.humidity",
        co2="sensor.carbon_dioxide",
        illuminance="sensor.illuminance",
        occupancy=("binary_sensor.pir",),
        windows=("binary_sensor.front_door", "binary_sensor.left_window"),
        doors=("binary_sensor.study_door",),
        balcony_doors=("binary_sensor.terrace",),
        hvac_power="sensor.valve_power",
    )


async def test_the_areas_own_name_says_nothing_about_an_entity(home, add):
    ar.async_get(home.hass).async_update("study", name="Pool house")
    add("climate.pool_house")
    add("climate.pool_heater")

    assert discover_room(home.hass, "study").thermostats == ("climate.pool_house",)


async def test_a_group_replaces_its_members_only_if_all_of_them_belong(home, add):
    for name in "abcd":
        add(f"light.{name}")
    add("light.hall", area="hall")
    add("light.pair", members=["light.a", "light.b"])
    add("light.nested", members=["light.pair", "light.c", "light.nested_too"])
    add("light.downstairs", members=["light.d", "light.hall"])
    add("cover.shutter", "shutter")
    add("cover.gate", "gate", hidden_by=er.RegistryEntryHider.INTEGRATION)
    add("cover.all", members=["cover.shutter", "cover.gate"])

    room = discover_room(home.hass, "study")

    assert (room.lights, room.covers) == (("light.d", "light.nested"), ("cover.shutter",))


@pytest.mark.parametrize(("platform", "expected"), [("test", "sensor.b"), (DOMAIN, "sensor.a")])
async def test_the_areas_own_thermometer_goes_first_unless_it_is_ours(
    home, add, platform, expected
):
    add("sensor.a", "temperature")
    add("sensor.b", "temperature", platform=platform)
    ar.async_get(home.hass).async_update("study", temperature_entity_id="sensor.b")

    assert discover_room(home.hass, "study").temperature == expected


async def test_the_energy_dashboard_and_the_weather_fill_in_the_home(home):
    assert await async_discover_home(home.hass) == HomeSettings()
    home.set("weather.a_daily", "sunny", supported_features=1)
    home.set("weather.hourly", "sunny", supported_features=3)
    grid = {"type": "grid", "entity_energy_price": home.set("input_number.price", 0.3)}
    solar = {"type": "solar", "stat_energy_from": "sensor.pv", "stat_rate": "sensor.pv_power"}
    manager = await async_get_manager(home.hass)
    await manager.async_update(
        {"energy_sources": [grid | {"number_energy_price_export": 0}, solar]}
    )

    assert await async_discover_home(home.hass) == HomeSettings(
        import_price=PriceSettings(entity="input_number.price", unit="kWh"),
        export_price=PriceSettings(fixed=0),
        weather="weather.hourly",
        pv_power="sensor.pv_power",
    )


@pytest.mark.parametrize("provider", ["nord_pool", "easy_energy"])
async def test_a_price_provider_is_found_without_the_dashboard(home, cloud, provider):
    sensor = await getattr(cloud, provider)()

    assert (await async_discover_home(home.hass)).import_price == PriceSettings(entity=sensor)
