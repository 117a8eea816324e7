"""From a site file to the same `Site` that Home Assistant exports."""

import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from smart_climate_engine.clock import HOUR, STEP
from smart_climate_engine.energy.model import USE
from smart_climate_engine.energy.record import WEATHER
from smart_climate_engine.errors import InputError
from smart_climate_engine.room.log import INSTANT
from smart_climate_engine.room.spec import Place, RoomSpec, SourceKind
from smart_climate_engine.sensors.history import history_of
from smart_climate_engine.site import RoomHistory, Site
from smart_climate_engine.table import Table

from ..energy.meters import recognise
from ..files import check_output
from ..tables.hourly import grid, hour_holding
from ..tables.meter import samples_to_fit
from ..tables.series import Series, merged
from ..tables.sheet import MAX_TABLE_BYTES, columns_named, read_sheet
from ..tables.units import CELSIUS, Dimension
from .quantities import History
from .schema import Origin, validate
from .yaml_text import read_yaml

_MAX_LOG_VALUES = 100_000_000  # about as much as an export can hold


def load_site(path: Path, out: Path | None = None) -> Site:
    """Its tables are found relative to the file. Whatever is left out is logged as a warning.

    `out` is a file that is going to be written, and so must not be one of the tables.
    """
    document = read_yaml(path)
    with _within(str(path)):
        content = validate(document)
        if "rooms" not in content and "meter" not in content:
            raise InputError("there is nothing to train; add rooms or a meter")
        place, history = content["place"], _history(content, path.parent, out)
        shared = _quantities(history, content["history"].get("columns", {}), "history")
        rooms: dict[str, RoomHistory] = {}
        for key, room in content.get("rooms", {}).items():
            own = _quantities(history, room["columns"], f"rooms.{key}")
            with _within(f"rooms.{key}"):
                spec = _spec(key, room, place)
                _check_room(spec, [other.spec for other in rooms.values()])
                rooms[key] = RoomHistory(spec=spec, log=_log(spec, own, shared))
            if sum(len(r.log) * len(r.log.columns) for r in rooms.values()) > _MAX_LOG_VALUES:
                raise InputError(
                    f"its rooms are over the limit of {_MAX_LOG_VALUES:,} quarter-hourly values; "
                    "use fewer rooms or a shorter period"
                )
        site = Site(place=place, rooms=rooms)
        if rooms and content.get("virtual_sensors", True):
            sensors = history_of(
                {key: room.log for key, room in rooms.items()},
                time_zone=place.time_zone,
                room_names={key: room.spec.name for key, room in rooms.items()},
                floors={key: r["floor"] for key, r in content["rooms"].items() if "floor" in r},
            )
            site = replace(site, sensors=sensors)
        if "meter" in content:
            with _within("meter"):
                site = replace(site, energy=_energy(history, content["meter"], shared, place))
        return site


@contextmanager
def _within(where: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _history(content: Mapping[str, Any], folder: Path, out: Path | None) -> History:
    given = content["history"]
    names = [name.replace("\\", "/") for name in given["files"]]
    paths = [Path(name).expanduser() if name.startswith("~/") else folder / name for name in names]
    for path in paths:
        if not path.is_file():
            raise InputError(f"history.files: there is no file {path}")
    if out:
        check_output(out, *paths)
    if not paths or sum(path.stat().st_size for path in paths) > MAX_TABLE_BYTES:
        raise InputError(
            f"history.files: name files of at most {MAX_TABLE_BYTES / 1e6:g} MB in all"
        )
    sheets = [read_sheet(path, content["place"].time_zone) for path in paths]
    owners = [given, *content.get("rooms", {}).values()]
    units = [origin.unit for owner in owners for origin in owner.get("columns", {}).values()]
    units += [column.unit for sheet in sheets for column in sheet.columns.values()]
    other = any(u and u.dimension is Dimension.TEMPERATURE and u != CELSIUS for u in units)
    return History(sheets, given.get("temperature_unit"), other)


def _quantities(history: History, origins: Mapping[str, Origin], where: str) -> dict[str, Series]:
    found = {}
    for name, origin in sorted(origins.items()):
        with _within(f"{where}.columns.{name}"):
            found[name] = history.quantity(name, origin)
    return found


def _spec(key: str, room: Mapping[str, Any], place: Place) -> RoomSpec:
    given = {name: value for name, value in room.items() if name not in ("columns", "floor")}
    sources = enumerate(given.get("sources", ()), start=1)
    given["sources"] = tuple(replace(source, id=f"source_{i}") for i, source in sources)
    given["name"] = unicodedata.normalize("NFC", given.get("name", key))  # as Home Assistant has it
    return RoomSpec(place=place, **given)


def _check_room(spec: RoomSpec, others: list[RoomSpec]) -> None:
    if spec.name.casefold() in (other.name.casefold() for other in others):
        raise InputError("another room has its name, by which Home Assistant finds it; rename one")
    comfort = spec.comfort
    lowest = min([comfort.temperature_min, *(p.temperature_min for p in comfort.preferences)])
    if comfort.frost_temperature > lowest:
        raise InputError("comfort.frost_temperature is above a temperature_min; lower it")


def _log(spec: RoomSpec, own: Mapping[str, Series], shared: Mapping[str, Series]) -> Table:
    """The log of the time in which the room has a temperature."""
    kinds = {source.kind for source in spec.sources}
    for name in own:
        if (kind := name.rpartition("_")[0]) in set(SourceKind) - kinds:
            raise InputError(f"columns.{name} needs an entry in sources with kind: {kind}")
    air = own.get("temperature")
    if air is None or not air.starts[0] or np.isnan(air.values).all():
        raise InputError("columns.temperature must name a column with values")
    known = np.flatnonzero(~np.isnan(air.values))
    columns = {**shared, **own}
    start = int(np.ceil(air.starts[known[0]] / STEP)) * STEP
    edges = grid(start - STEP, air.ends[known[-1]] - STEP - 1e-3, STEP, len(columns))
    log = {
        name: series.smoothly_at(edges[1:]) if name in INSTANT else series.means(edges, 0.499)
        for name, series in columns.items()
    }
    return Table(start, STEP, log)


def _energy(history: History, origin: Origin, shared: Mapping[str, Series], place: Place) -> Table:
    """The household's kWh in each hour, beside the weather."""
    if origin.column is None:
        raise InputError("name its column")
    parts = [column.series() for column in columns_named(origin.column, *history.sheets)]
    units = {part.stated_unit(origin.unit) for part in parts}
    if len(units) > 1 or None in units:
        raise InputError("it needs one unit, as in {column: NAME, unit: kWh}")
    samples, unit = samples_to_fit(merged(parts), units.pop())
    start = hour_holding(samples[0][0], place.time_zone)
    edges = grid(start, samples[0][-1], HOUR, len(WEATHER))
    weather = {name: shared[name].means(edges) for name in WEATHER if name in shared}
    hours = Table(start, HOUR, {**weather, USE: np.full(len(edges) - 1, np.nan)})
    meter, _ = recognise(origin.column, samples, hours, unit)
    return hours.with_columns({USE: meter.hourly(samples, hours)})
