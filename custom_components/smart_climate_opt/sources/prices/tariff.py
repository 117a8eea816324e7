"""Fixed and time-of-use tariffs, which are entered as they are billed."""

import numpy as np

from ...engine.smart_climate_engine.arrays import Floats, fill
from ...engine.smart_climate_engine.clock import DAY, between_hours, hour_of_day, weekday
from ...settings import PriceSettings


def tariff_prices(settings: PriceSettings, local: Floats) -> Floats:
    """The first period that applies, else the fixed price, else the periods' mean, else NaN."""
    prices, hours = np.full(len(local), np.nan), hour_of_day(local)
    for period in settings.periods:
        # A period that passes midnight belongs to the day on which it begins.
        overnight = period.to_hour < period.from_hour
        began = local - DAY * (overnight & (hours < period.from_hour))
        applies = between_hours(hours, period.from_hour, period.to_hour)
        applies &= np.isin(weekday(began), period.weekdays)
        prices = fill(prices, np.where(applies, period.price, np.nan))
    if settings.fixed is not None:
        return fill(prices, settings.fixed)
    if settings.periods:
        return fill(prices, float(np.mean([period.price for period in settings.periods])))
    return prices
