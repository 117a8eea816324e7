"""The readings of the running quarter hour, until they make a row of the log."""

from dataclasses import replace

from ..engine.smart_climate_engine.clock import STEP
from ..engine.smart_climate_engine.room.reading import Reading

_ON_TIME = 5.0  # seconds after a quarter hour in which a reading still counts as taken at it


class Sampler:
    def __init__(self) -> None:
        self._readings: list[Reading] = []

    def add(self, reading: Reading) -> list[Reading]:
        """Take a reading. If it ends a quarter hour, return all that the row is made from."""
        if self._readings and not 0 <= reading.time - self._readings[-1].time < 1.5 * STEP:
            self._readings = []  # the clock was set, or the computer slept: nothing was seen
        edge = reading.time // STEP * STEP
        if not self._readings or self._readings[-1].time >= edge:
            self._readings.append(reading)
            return []
        at_edge = reading if reading.time - edge <= _ON_TIME else self._readings[-1]
        finished = [*self._readings, replace(at_edge, time=edge)]
        self._readings = [finished[-1], reading]
        return finished
