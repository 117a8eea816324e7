"""The hourly use of a made-up home, in plain arrays, for the tests of every part."""

import numpy as np

HOUR, DAY = 3600, 86_400


def made_up_hours(start, days, *, seed=0, noise=0.15, holidays=()):
    """Columns for the hours from `start`: an evening peak, busier days off, electric heating."""
    rng = np.random.default_rng(seed)
    times = start + HOUR * np.arange(days * 24)
    day, hour = times // DAY, times % DAY // HOUR
    spells = np.convolve(rng.normal(0, 2.5, days + 3), np.full(3, 0.6), "valid")[day - day[0]]
    temperature = 9 - 9 * np.cos(2 * np.pi * (day - 15) / 365.25) + spells
    temperature -= 3 * np.cos(2 * np.pi * (hour - 3) / 24)
    day_off = ((day + 3) % 7 >= 5) | np.isin(day, holidays)
    usual = 0.25 + 0.6 * np.exp(-(((hour - 18) / 2.5) ** 2)) + 0.35 * day_off * (hour > 7)
    usual += 0.04 * np.maximum(15 - temperature, 0)
    return {
        "energy_kwh": usual * rng.lognormal(0, noise, len(times)),
        "outdoor_temperature": temperature,
        "outdoor_humidity": 70 + rng.normal(0, 8, days + 1)[day - day[0]],
    }


def relative_error(found, actual):
    return np.sqrt(np.nanmean((found - actual) ** 2)) / np.nanmean(actual)
