"""The room's form, and the way between its document and `RoomSettings`."""

from dataclasses import replace

from ..engine.smart_climate_engine.documents import from_document, to_document
from ..engine.smart_climate_engine.room.spec import Emitter, SourceKind
from ..settings import RoomSettings, SourceSettings
from . import inputs
from .form import Document, Field, Form, Rows
from .inputs import MINUTES, TEXT, TIME_OF_DAY, TOGGLE, Choice, Number, entity, sensor

_ROOM_TEMPERATURE = inputs.temperature(5, 35)
_LUX = Number(0, 2000, "lx")
_CONTACTS = entity("binary_sensor", "input_boolean", multiple=True)
_KINDS = {
    "Heat pump or split unit": SourceKind.HEAT_PUMP.value,
    "Electric heater": SourceKind.ELECTRIC.value,
    "Boiler or district heat": SourceKind.FUEL.value,
}
_EMITTERS = {emitter.title(): emitter.value for emitter in Emitter}

_HEAT_SOURCE = (
    Field("thermostat", entity("climate"), required=True),
    Field("kind", Choice(_KINDS)),
    Field("emitter", Choice(_EMITTERS)),
    Field("fuel_price", replace(inputs.PRICE, low=0)),
    Field("efficiency", Number(0.2, 8)),
    Field("rated_power_w", Number(10, 100_000, "W")),
    Field("min_run_minutes", MINUTES),
    Field("min_rest_minutes", MINUTES),
)
_PREFERENCE = (
    Field("occupant", TEXT),
    Field("temperature_min", _ROOM_TEMPERATURE, required=True),
    Field("temperature_max", _ROOM_TEMPERATURE, required=True),
    Field("from_hour", TIME_OF_DAY),
    Field("to_hour", TIME_OF_DAY),
    Field("illuminance_min", _LUX),
)

ROOM_FORM = Form(
    fields=(Field("name", TEXT, required=True),),
    sections={
        "heating": (Field("sources", Rows("heat_source", _HEAT_SOURCE, ("thermostat", "kind"))),),
        "awnings": (
            Field("inverted_covers", entity("cover", multiple=True)),
            Field("wind_limit", inputs.speed(1, 40)),
        ),
        "devices": (
            Field("thermostats", entity("climate", multiple=True)),
            Field("lights", entity("light", multiple=True)),
            Field("covers", entity("cover", multiple=True)),
        ),
        "sensors": (
            Field("temperature", inputs.THERMOMETER),
            Field("humidity", inputs.HYGROMETER),
            Field("co2", sensor("carbon_dioxide", units=["ppm"])),
            Field("voc", entity("sensor")),  # an index has neither a device class nor a unit
            Field("illuminance", sensor("illuminance", units=["lx"])),
            Field("occupancy", _CONTACTS),
            Field("hvac_power", inputs.POWER_METER),
        ),
        "comfort": (
            Field("comfort.temperature_min", _ROOM_TEMPERATURE, required=True),
            Field("comfort.temperature_max", _ROOM_TEMPERATURE, required=True),
            Field("comfort.frost_temperature", inputs.temperature(3, 15), required=True),
            Field("comfort.illuminance_min", _LUX),
            Field("comfort.co2_max", Number(500, 5000, "ppm")),
            Field("comfort.voc_max", Number(0.001, 10_000_000)),
            Field("comfort.humidity_max", Number(40, 100, "%")),
        ),
        "times": (
            Field("schedule", entity("schedule", "binary_sensor", "input_boolean")),
            Field("sleep_from", TIME_OF_DAY),
            Field("sleep_to", TIME_OF_DAY),
            Field("comfort.bedroom", TOGGLE),
            Field("hold_minutes", Number(5, 24 * 60, "min")),
        ),
        "occupants": (Field("comfort.preferences", Rows("preference", _PREFERENCE)),),
        "airing": (
            Field("windows", _CONTACTS),
            Field("doors", _CONTACTS),
            Field("balcony_doors", _CONTACTS),
            Field("hall_temperature", inputs.THERMOMETER),
            Field("window_advice", TOGGLE),
            Field("door_open_at_night", TOGGLE),
        ),
        "light": (
            Field("lamp_power_w", Number(1, 5000, "W")),
            Field("manual_blind", TOGGLE),
        ),
        "size": (
            Field("area", inputs.AREA),
            Field("floor_area_m2", inputs.area(1, 2000)),
            Field("volume_m3", inputs.volume(2, 20_000)),
            Field("window_area_m2", inputs.area(0, 500)),
            Field("window_azimuth_deg", Number(0, 360, "°")),
        ),
    },
)
# Once the room exists, its switches hold these.
NEW_ROOM_FORM = Form(
    fields=ROOM_FORM.fields,
    sections={
        "control": (
            Field("control_heating", TOGGLE),
            Field("control_lamps", TOGGLE),
            Field("control_blinds", TOGGLE),
        ),
        **ROOM_FORM.sections,
    },
)


def room_document(name: str, settings: RoomSettings) -> Document:
    """The settings as the form edits them, with a row for each thermostat."""
    document: Document = to_document(settings)
    sleep_from, sleep_to = settings.comfort.sleep or (None, None)
    sources = [
        {"thermostat": thermostat} | to_document(settings.sources.get(thermostat, SourceSettings()))
        for thermostat in settings.thermostats
    ]
    extras = {"name": name, "sleep_from": sleep_from, "sleep_to": sleep_to, "sources": sources}
    return document | extras


def room_settings(document: Document) -> RoomSettings:
    """The settings of a checked document. A device that left the room takes its own along."""
    sleep = (document.get("sleep_from"), document.get("sleep_to"))
    comfort = document["comfort"] | {"sleep": None if None in sleep else sleep}
    sources = {
        row["thermostat"]: row
        for row in document.get("sources", ())
        if row["thermostat"] in document.get("thermostats", ())
    }
    covers = document.get("covers", ())
    inverted = [cover for cover in document.get("inverted_covers", ()) if cover in covers]
    parts = {"comfort": comfort, "sources": sources, "inverted_covers": inverted}
    return from_document(RoomSettings, document | parts)
