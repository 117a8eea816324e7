"""Hourly readings of a made-up building whose rooms share weather, heating and habits."""

import numpy as np

from smart_climate_engine.arrays import Floats

START = 1_798_761_600  # 1 January 2027, 00:00 UTC


def wandering(rng: np.random.Generator, hours: int, memory: int) -> Floats:
    """Noise with a standard deviation of 1 that takes about `memory` hours to change."""
    kernel = np.exp(-np.arange(5 * memory) / memory)
    noise = rng.normal(size=hours + len(kernel) - 1)
    return np.convolve(noise, kernel / np.linalg.norm(kernel), "valid").astype(float)


def building(rooms: int = 4, days: int = 30, seed: int = 0) -> dict[str, Floats]:
    """Columns such as `room101_temperature`. Each room adds a little noise of its own."""
    rng, hours = np.random.default_rng(seed), days * 24
    day = np.sin(2 * np.pi * (np.arange(hours) - 9) / 24)
    outdoors = 6 + 3 * day + 3 * wandering(rng, hours, 48)
    warmth, damp = 0.2 * outdoors + wandering(rng, hours, 24), 5 * wandering(rng, hours, 24)
    people = np.maximum(day, 0) * np.exp(0.4 * wandering(rng, hours, 6))
    columns = {"outdoor_temperature": outdoors}
    for index in range(rooms):
        room, own = f"room{index // 4 + 1}{index % 4 + 1:02}", wandering(rng, hours, 6)
        habit = rng.uniform(0, 1) * np.roll(day, rng.integers(24))
        columns[f"{room}_temperature"] = rng.uniform(18, 21) + warmth + habit + 0.15 * own
        columns[f"{room}_humidity"] = rng.uniform(40, 50) + damp - 2 * habit + np.roll(own, 99)
        columns[f"{room}_co2"] = 450 + rng.uniform(200, 600) * people + 10 * np.roll(own, 50)
    return {name: values.round(2) for name, values in columns.items()}
