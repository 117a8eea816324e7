"""Names as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from zoneinfo import available_timezones


def key_of(name: str) -> str:
    """One spelling for `Living Room`, `living-room` and `living_room`."""
    plain = unicodedata.normalize("NFKC", name).casefold().strip()
    return re.sub(r"(?:[^\w.]|_)+", "_", plain).strip("_.") or plain


def zone_spelt(name: str) -> str:
    """`europe/berlin` opens on macOS, and a bundle that named it would not open on Linux."""
    wanted = name.strip().replace(" ", "_").casefold()
    return next((zone for zone in available_timezones() if zone.casefold() == wanted), name)


def quoted(text: object) -> str:
    """Someone's text for a message: short, on one line, and without terminal codes."""
    whole = str(text)
    return repr(whole if len(whole) <= 60 else whole[:60] + "…")


def did_you_mean(name: str, valid: Iterable[str]) -> str:
    nearest = get_close_matches(name.casefold()[:100], list(valid), n=1, cutoff=0)
    return f"; did you mean {quoted(nearest[0])}?" if nearest else ""
