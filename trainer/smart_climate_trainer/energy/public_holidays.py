"""A country's holidays as plain day numbers, which is how they reach Home Assistant."""

from collections import Counter
from datetime import UTC, date, datetime

import holidays
import numpy as np

from smart_climate_engine.arrays import Ints
from smart_climate_engine.energy.fit import MAX_DAYS, NO_HOLIDAYS
from smart_climate_engine.errors import InputError

YEARS_AHEAD = 10


def holidays_until(end: float, country: str | None) -> Ints:
    """The holidays around a history that ends at `end`, for `DE` or for a region like `DE-BY`.

    A country's are those that most of its regions keep: Easter Monday is not one in Scotland.
    """
    if not country:
        return NO_HOLIDAYS
    code, _, region = country.strip().upper().partition("-")
    last = datetime.fromtimestamp(end, UTC).year
    years = range(last - MAX_DAYS // 365 - 1, last + YEARS_AHEAD + 1)
    try:
        regions = [region] if region else holidays.country_holidays(code).subdivisions or [None]
        kept = Counter(
            day for each in regions for day in holidays.country_holidays(code, each, years)
        )
    except NotImplementedError:
        raise InputError(
            f"no holidays are known for {country!r}; give a country code such as DE, "
            "one with a region such as DE-BY, or none"
        ) from None
    days = [
        (day - date(1970, 1, 1)).days for day, count in kept.items() if 2 * count > len(regions)
    ]
    return np.array(sorted(days), dtype=np.int64)
