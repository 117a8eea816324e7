"""The one room that most tests need, and what its thermostat was told."""

from custom_components.smart_climate_opt.settings import (
    HomeSettings,
    PriceSettings,
    RoomSettings,
)
from simulation.devices import Cover, Light, Thermostat, Weather

STUDY = "Study"
THERMOMETER = "sensor.study_temperature"
FLAT_PRICE = PriceSettings(fixed=0.3)


async def set_up_study(home, *devices, temperature=20.0, price=FLAT_PRICE, **settings):
    """All control is on. The weather is a grey 5 °C unless one of the devices is another."""
    if not any(isinstance(device, Weather) for device in devices):
        devices = (*devices, Weather("Sky"))
    await home.add(*devices)

    def ids(kind):
        return tuple(device.entity_id for device in devices if isinstance(device, kind))

    usual = {
        "thermostats": ids(Thermostat),
        "lights": ids(Light),
        "covers": ids(Cover),
        "control_heating": True,
        "control_lamps": True,
        "control_blinds": True,
    }
    if temperature is not None:
        usual["temperature"] = home.set(THERMOMETER, temperature, "temperature")
    room = RoomSettings(**usual | settings)
    await home.set_up({STUDY: room}, HomeSettings(weather=ids(Weather)[0], import_price=price))
    await home.advance(10)


def split_unit(name="Split unit", **attributes):
    return Thermostat(name, hvac_modes=["off", "heat", "cool"], min_temp=16, **attributes)


def heats_to(thermostat):
    """The temperature below which it gives heat."""
    return thermostat.target_temperature if thermostat.hvac_mode == "heat" else float("-inf")


def cools_to(thermostat):
    return thermostat.target_temperature if thermostat.hvac_mode == "cool" else float("inf")


def moves_advised(home, opening="window"):
    return [event.data["move"] for event in home.advice if event.data["opening"] == opening]


async def plan_of(home, room=STUDY):
    """The planned quarter hours, as the action gives them."""
    response = await home.call("smart_climate_opt.get_plan")
    return next(each for each in response["rooms"] if each["room"] == room)["plan"]
