"""The units that files come in, and the way to the engine's."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from smart_climate_engine.arrays import Floats


class Dimension(StrEnum):
    TEMPERATURE = "temperature"
    POWER = "power"
    ENERGY = "energy"
    PRICE = "price"
    PERCENT = "percent"
    OTHER = "other"  # has only one unit


@dataclass(frozen=True)
class Unit:
    name: str
    dimension: Dimension
    factor: float = 1.0
    zero: float = 0.0

    def to_engine(self, values: Floats) -> Floats:
        return (values - self.zero) * self.factor

    def from_engine(self, values: Floats) -> Floats:
        return values / self.factor + self.zero


CELSIUS = Unit("°C", Dimension.TEMPERATURE)
FAHRENHEIT = Unit("°F", Dimension.TEMPERATURE, 5 / 9, 32)
UNITS = (
    CELSIUS,
    FAHRENHEIT,
    Unit("K", Dimension.TEMPERATURE, zero=273.15),
    Unit("W", Dimension.POWER),
    Unit("kW", Dimension.POWER, 1000),
    Unit("kWh", Dimension.ENERGY),
    Unit("Wh", Dimension.ENERGY, 0.001),
    Unit("MWh", Dimension.ENERGY, 1000),
    Unit("/kWh", Dimension.PRICE),
    Unit("ct/kWh", Dimension.PRICE, 0.01),
    Unit("/MWh", Dimension.PRICE, 0.001),
    Unit("%", Dimension.PERCENT),
    Unit("fraction", Dimension.PERCENT, 100),
    Unit("0-255", Dimension.PERCENT, 100 / 255),
    *(Unit(name, Dimension.OTHER) for name in ("ppm", "ppb", "lx", "hPa", "m/s", "mm", "W/m2")),
)
_SPELLINGS = {unit.name.casefold().lstrip("°"): unit for unit in UNITS}
_SPELLINGS |= {"celsius": CELSIUS, "fahrenheit": FAHRENHEIT, "lux": _SPELLINGS["lx"]}
_SPELLINGS |= {"%rh": _SPELLINGS["%"], "p/kwh": _SPELLINGS["ct/kwh"]}
# A spreadsheet that takes UTF-8 for Windows-1252 saves ° as Â°.
_DEGREE_OR_MONEY = re.compile(r"^(â?°|o(?=[cf]$)|deg(rees?)?)|^([€$£]|(?!ore)[a-z]{3})(?=/[km]wh$)")
_IN_HEADER = re.compile(r"[(\[]([^()\[\]]*)[)\]]$|(Â?°\s?[CF])$", re.IGNORECASE)
_SAYS_FAHRENHEIT = re.compile(r"fahrenheit|(°|(?<![a-z])deg(rees?)?)[ _]?f(?![a-z])", re.IGNORECASE)
_ENDS_IN_F = re.compile(r"[ _.-]f$", re.IGNORECASE)


def unit_named(text: str) -> Unit | None:
    plain = "".join(unicodedata.normalize("NFKC", text).casefold().split()).strip("()[]")
    return _SPELLINGS.get(_DEGREE_OR_MONEY.sub("", plain))


def split_unit(header: str) -> tuple[str, Unit | None]:
    """`Hall (°F)` is the column `Hall`, in °F. `Flat (C)` and `Hall (min)` are only names."""
    header = unicodedata.normalize("NFKC", header).strip()
    found = _IN_HEADER.search(header)
    text = (found[1] or found[2] or "") if found else ""
    unit = unit_named(text)
    only_a_letter = text.casefold() in ("c", "f", "k") and "temp" not in header.casefold()
    if not found or not unit or not found.start() or only_a_letter:
        return header, FAHRENHEIT if _SAYS_FAHRENHEIT.search(header) else None
    return header[: found.start()].strip(), unit


def doubt_about(dimension: Dimension, values: Floats, name: str) -> str:
    """Why values that state no unit cannot be taken to be in the engine's; empty if they can."""
    known = values[np.abs(values) > 0]
    high = np.quantile(known, 0.9) if len(known) else np.nan
    if dimension is Dimension.TEMPERATURE and high > 50:
        return f"reaches {high:.0f}, which looks like °F"
    if dimension is Dimension.TEMPERATURE and _ENDS_IN_F.search(name):
        return "has a name that ends in F, which may mean °F"
    if dimension is Dimension.POWER and high < 30:
        return "is mostly below 30, which looks like kW"
    if dimension is Dimension.PERCENT and high <= 1:
        return "stays within 0 to 1, which looks like a fraction"
    return ""
