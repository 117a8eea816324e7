"""The same day lived again in a fresh Home Assistant, with one thing changed."""

from datetime import datetime
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

import pytest

from custom_components.smart_climate_opt.settings import PriceSettings, TariffPeriod
from simulation.clock import simulated_clock
from simulation.core import running_core
from simulation.devices import Cover, Light
from simulation.live_home import PLACE
from smart_climate_engine.bundle import Bundle, RoomBundle, write_bundle
from smart_climate_trainer.made_up_home import MadeUpHome
from smart_climate_trainer.room.training import train_room
from tests.integration.support.heated_room import HeatedRoom, live
from tests.integration.support.home import SimulatedHome
from tests.integration.support.single_room import STUDY, set_up_study, split_unit

START = datetime(2027, 1, 12, 13, 1, tzinfo=ZoneInfo(PLACE.time_zone))


@pytest.fixture(scope="module")
def bundles():
    """For the study, from the real trainer on two rooms of different size and habits."""
    rooms = MadeUpHome(START.timestamp() // 3600 * 3600 - 7 * 86400).live(7).rooms

    def bundle(room):
        trained = train_room(room.spec, room.log, seed=0, scenarios=1000, progress=False)
        part = RoomBundle(name=STUDY, model=trained.model, policy=trained.policy)
        return write_bundle(Bundle(rooms={"study": part}))

    return [bundle(rooms[name]) for name in ("living_room", "office")]


async def afternoon(bundle, *, currency=1.0, peak=0.9):
    """Every command and piece of advice, with its minute."""
    evening = TariffPeriod(from_hour=17, to_hour=20, price=peak * currency)
    with simulated_clock(START) as clock, TemporaryDirectory() as folder:
        async with running_core(folder, PLACE) as hass:
            home, unit = SimulatedHome(hass, clock), split_unit()
            await set_up_study(
                home,
                unit,
                Light("Lamp"),
                Cover("Blind"),
                price=PriceSettings(fixed=0.2 * currency, periods=(evening,)),
                occupancy=(home.set("binary_sensor.presence", False, "presence"),),
                co2=home.set("sensor.co2", 1300, "carbon_dioxide"),
            )
            await home.entry.runtime_data.async_install_bundle(bundle)
            room = HeatedRoom(STUDY, {unit: 2500})
            await live(home, room, hours=3)
            home.set("binary_sensor.presence", True)
            await live(home, room, hours=3)
            assert home.entry.runtime_data.rooms["study"].proposals_kept > 0
            await hass.config_entries.async_unload(home.entry.entry_id)
    calls = [(f"{call.time:%H:%M}", call.entity_id, call.service, call.data) for call in home.calls]
    return calls + [(f"{e.time_fired:%H:%M}", e.data["message"]) for e in home.advice]


async def test_prices_a_hundred_times_as_large_give_the_same_commands(bundles):
    usual = await afternoon(bundles[0])
    assert await afternoon(bundles[0], currency=100) == usual
    assert await afternoon(bundles[0], peak=0.2) != usual  # so prices do matter on this day


async def test_another_bundle_changes_the_commands(bundles):
    assert await afternoon(bundles[0]) != await afternoon(bundles[1])
