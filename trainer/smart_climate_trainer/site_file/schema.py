"""What a site file may hold. A room's keys are the fields of the engine's `RoomSpec`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, fields, is_dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

import voluptuous as vol

from smart_climate_engine.errors import InputError
from smart_climate_engine.room.log import COLUMNS
from smart_climate_engine.room.spec import Place, RoomSpec
from smart_climate_engine.site import MAX_ROOMS, zone_named

from ..names import did_you_mean, key_of, quoted, zone_spelt
from ..tables.numbers import number_of
from ..tables.units import UNITS, Dimension, Unit, unit_named

VERSION = 1
MAX_FILES = 200
Validator = Callable[[Any], Any]
# By the end of a field's name. Temperatures here are °C, so one in °F is caught.
_RANGES = {
    "latitude": (-90, 90),
    "longitude": (-180, 180),
    "temperature|temperature_min|temperature_max|_setpoint": (0, 45),
    "setpoint_step": (0.05, 5),
    "_hour|sleep": (0, 24),
    "_deg": (0, 360),
    "humidity_max": (20, 100),
    "co2_max": (450, 10_000),
    "rated_power_w": (50, 200_000),
    "efficiency": (0.1, 10),
    "floor_area_m2|volume_m3": (1, 10_000),
    "": (0, 1_000_000),
}


@dataclass(frozen=True, kw_only=True)
class Origin:
    """Where one quantity comes from: a column of the history, or a constant."""

    column: str | None = None
    value: float | None = None
    unit: Unit | None = None
    states: Mapping[str, float] | None = None

    def __post_init__(self) -> None:
        if (self.column is None) == (self.value is None):
            raise InputError("needs either a column or a value")


def validate(document: Any) -> dict[str, Any]:
    """The file's content with the engine's types in it, or an `InputError` that names the key."""
    if document is None:
        raise InputError("it is empty; a site file needs version, place and history")
    try:
        # First, since a newer version may have keys that are unknown here.
        vol.Schema({"version": _version}, extra=vol.ALLOW_EXTRA)(_respelt(document))
        content: dict[str, Any] = _site()(document)
    except vol.Invalid as error:
        where = ".".join(quoted(part)[1:-1] for part in error.path)
        raise InputError(f"{where}: {error.msg}" if where else error.msg) from None
    return content


def _site() -> Validator:
    columns = _keys(dict.fromkeys(COLUMNS, _origin))
    room = _fields(RoomSpec) | {"columns": columns, "floor": _text}
    del room["place"]
    history = {
        "files": _list_of(_text, MAX_FILES),
        "temperature_unit": _temperature_unit,
        "columns": columns,
    }
    site: dict[str, Validator] = {
        "version": _version,
        "place": _dataclass(Place),
        "history": _keys(history, "files"),
        "rooms": vol.All(_mapping_of(_keys(room, "columns")), _at_most(MAX_ROOMS)),
        "virtual_sensors": _flag,
        "meter": _origin,
    }
    return _keys(site, "version", "place", "history")


def _expect(kind: type, value: Any) -> Any:
    if not isinstance(value, kind):
        raise vol.Invalid(
            f"expected {'one value' if kind is str else 'keys with values (key: value)'}"
        )
    return value


def _respelt(value: Any) -> dict[str, Any]:
    """`Time zone` is the key `time_zone`."""
    found = {}
    for key, item in _expect(dict, value).items():
        if key_of(key) in found:
            raise vol.Invalid("this key is given twice; keep one", path=[key])
        found[key_of(key)] = item
    return found


def _keys(validators: Mapping[str, Validator], *required: str) -> Validator:
    schema = vol.Schema(dict(validators))

    def check(value: Any) -> Any:
        value = _respelt(value)
        for key in value:
            if key not in validators:
                raise vol.Invalid(f"unknown key{did_you_mean(key, validators)}", path=[key])
        for key in required:
            if key not in value:
                raise vol.Invalid("this key is required", path=[key])
        return schema(value)

    return check


def _mapping_of(item: Validator) -> Validator:
    return vol.All(lambda value: _expect(dict, value), vol.Schema({str: item}))


def _at_most(count: int) -> Validator:
    return vol.Length(min=1, max=count, msg=f"expected from 1 to {count} entries")


def _list_of(item: Validator, most: int) -> Validator:
    """One entry needs no list around it."""
    check = vol.All(_at_most(most), vol.Schema([item]))
    return lambda value: (
        tuple(check(value if isinstance(value, list) else [value])) if value != [] else ()
    )


def _built(kind: Callable[..., Any], keys: Validator) -> Validator:
    def build(value: Any) -> Any:
        try:
            return kind(**keys(value))
        except InputError as error:
            raise vol.Invalid(str(error)) from None

    return build


def _fields(kind: type) -> dict[str, Validator]:
    hints = get_type_hints(kind)
    return {field.name: _of_type(hints[field.name], field.name) for field in fields(kind)}


def _dataclass(kind: type) -> Validator:
    required = [f.name for f in fields(kind) if f.default is MISSING and f.name != "id"]
    keys = _keys(_fields(kind), *required)
    if "id" in get_type_hints(kind):  # a heat source, which is numbered later
        return _built(kind, lambda value: {"id": "the source"} | keys(value))
    return _built(kind, keys)


def _of_type(kind: Any, name: str) -> Validator:
    arguments = [each for each in get_args(kind) if each is not NoneType]
    if get_origin(kind) is UnionType:
        inner = _of_type(arguments[0], name)
        return _or_flag(inner) if is_dataclass(arguments[0]) else inner
    if get_origin(kind) is tuple:
        items = _list_of(_of_type(arguments[0], name), 50)
        pair = vol.Length(min=2, max=2, msg="expected two values, like [23, 7]")
        return items if arguments[-1] is Ellipsis else vol.All(items, pair)
    if isinstance(kind, type) and is_dataclass(kind):
        return _dataclass(kind)
    if issubclass(kind, Enum):
        return _one_of({member.value: member for member in kind})
    by_name = {"time_zone": _time_zone, "country": _country}
    return by_name.get(name) or {str: _text, bool: _flag, float: _bounded(name)}[kind]


def _or_flag(device: Validator) -> Validator:
    """`lamp: true` is a lamp with every default."""
    return lambda value: (
        (device({}) if _flag(value) else None) if isinstance(value, str) else device(value)
    )


def _text(value: Any) -> str:
    if not 0 < len(_expect(str, value)) <= 1000 or re.search(r"[\x00-\x1f\x7f-\x9f]", value):
        raise vol.Invalid("expected one line of text")
    return str(value)


def _one_of(choices: Mapping[str, Any]) -> Validator:
    def choose(value: Any) -> Any:
        if key_of(_expect(str, value)) not in choices:
            raise vol.Invalid(f"{quoted(value)} is not a choice{did_you_mean(value, choices)}")
        return choices[key_of(value)]

    return choose


_flag = _one_of(
    dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)
)


def _number(value: Any) -> float:
    number = number_of(_expect(str, value))
    if not number or number.with_point is None or number.unit or "," in value:
        raise vol.Invalid(f"{quoted(value)} is not a number like 20.5, without a unit")
    return number.with_point


def _bounded(name: str) -> Validator:
    low, high = next(ends for end, ends in _RANGES.items() if re.search(f"({end})$", name))

    def check(value: Any) -> float:
        clock = high == 24 and re.fullmatch(r"(\d\d?):([0-5]\d)(:00)?", _expect(str, value))
        number = int(clock[1]) + int(clock[2]) / 60 if clock else _number(value)
        if not low <= number <= high:
            raise vol.Invalid(f"{number:g} is not within {low} to {high:,}{' °C' * (high == 45)}")
        return number

    return check


def _version(value: Any) -> int:
    if _number(value) != VERSION:
        raise vol.Invalid(
            f"this release reads version {VERSION}; for a later one, update the trainer"
        )
    return VERSION


def _time_zone(value: Any) -> str:
    try:
        return zone_named(zone_spelt(_text(value))).key
    except InputError as error:
        raise vol.Invalid(str(error)) from None


def _country(value: Any) -> str:
    if not re.fullmatch("[A-Za-z]{2}(-[A-Za-z0-9]{1,3})?", _text(value)):
        raise vol.Invalid(f"{quoted(value)} is not a code like DE, or DE-BY for a region")
    return str(value).upper()


def _unit(value: Any) -> Unit:
    if not (unit := unit_named(_text(value))):
        names = ", ".join(unit.name for unit in UNITS)
        raise vol.Invalid(f"{quoted(value)} is not one of the units {names}")
    return unit


def _temperature_unit(value: Any) -> Unit:
    if (unit := _unit(value)).dimension is not Dimension.TEMPERATURE:
        raise vol.Invalid("expected °C or °F")
    return unit


def _origin(value: Any) -> Any:
    keys = {"column": _text, "value": _number, "unit": _unit, "states": _mapping_of(_number)}
    return _built(Origin, _keys(keys))({"column": value} if isinstance(value, str) else value)
