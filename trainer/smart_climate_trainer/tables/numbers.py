"""One cell as a number, in whichever way it is spelt."""

import math
import re
import unicodedata
from typing import NamedTuple

from .units import Unit, unit_named

_MISSING = re.compile(
    r"|-+|–|—|\?|unavailable|unknown|n/?a|nan|null|none|undefined|[-+]?inf(inity)?|#[a-z/0]+[!?]?"
)
_NUMBER = re.compile(
    r"(?P<sign>[-+(]?) ?(?P<digits>[\d.,][\d.,' ]*?)(?P<exponent>e[-+]?\d{1,3})?(?P<end>[-)]?)"
    r" ?(?P<unit>[^-\d.,' ].*)?"
)
_PLAIN = re.compile(r"-?(?:(?P<whole>\d+|[1-9]\d?\d?\.\d{3})|\d+\.\d+)")
_GROUPED = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,' ]\d{3})+)(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d*)?"),
}
_CURRENCY = re.compile(r" ?[€$£](?!/) ?")
_LONGEST = 40


class Number(NamedTuple):
    """What a cell is with each decimal mark; None where that mark does not fit."""

    with_point: float | None
    with_comma: float | None
    unit: Unit | None = None

    @property
    def mark(self) -> str:
        """The decimal mark that this cell proves, if it does."""
        return "," if self.with_point is None else "." if self.with_comma is None else ""

    @property
    def ambiguous(self) -> bool:
        return not self.mark and self.with_point != self.with_comma


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell.casefold()))


def number_of(cell: str) -> Number | None:
    if len(cell) > _LONGEST:
        return None
    if plain := _PLAIN.fullmatch(cell):  # nearly every cell, so it skips the work below
        return Number(float(cell), float(cell.replace(".", "")) if plain["whole"] else None)
    text = unicodedata.normalize("NFKC", cell).casefold().lstrip("'")
    text = _CURRENCY.sub("", text)
    found = _NUMBER.fullmatch(re.sub("[−–]", "-", text).replace("\u2019", "'"))
    if not found or (found["sign"] == "(") != (found["end"] == ")"):
        return None
    unit, digits = unit_named(found["unit"] or ""), found["digits"].strip()
    if (found["unit"] and not unit) or not digits.strip(".,"):
        return None
    sign = "-" if found["sign"] == "-" or found["end"] else ""

    def read(mark: str) -> float | None:
        plain = re.sub(rf"[^\d{mark}]", "", digits).replace(mark, ".")
        if not _GROUPED[mark].fullmatch(digits) or (found["exponent"] and len(plain) < len(digits)):
            return None
        value = float(sign + plain + (found["exponent"] or ""))
        return value if math.isfinite(value) else None

    number = Number(read("."), read(","), unit)
    return None if number.with_point is None and number.with_comma is None else number
