"""Forward validation: learn up to a moment, take the sensor away, and compare what follows."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from smart_climate_engine.arrays import Floats
from smart_climate_engine.sensors.choice import MAX_HOURS, Building
from smart_climate_engine.sensors.estimate import estimate
from smart_climate_engine.sensors.fit import MIN_HOURS, fit_sensor
from smart_climate_engine.sensors.model import SensorHistory, SensorModel
from smart_climate_engine.sensors.scales import plausible
from smart_climate_engine.table import Table

# Shares of a sensor's measured hours. The last block is held out from every choice.
_BLOCK_EDGES = (0.35, 0.5, 0.65, 0.8)


@dataclass(frozen=True)
class Block:
    """Rows before `start` are learnt from, and those from there to `end` are estimated."""

    start: int
    end: int


class Validation:
    """Fits and trials on the parts of one history."""

    def __init__(self, history: SensorHistory) -> None:
        self.history = history
        self.table = history.table.tail(MAX_HOURS)
        self._building = lru_cache(maxsize=8)(self._prepare)  # most sensors share their blocks

    def measured(self, name: str) -> Floats:
        return plausible(self.table[name], self.history.channels[name].quantity)

    def blocks(self, name: str) -> list[Block]:
        rows = np.flatnonzero(np.isfinite(self.measured(name)))
        if not len(rows):
            return []
        # Whole days, so that sensors with different gaps still share their blocks.
        edges = [int(rows[int(share * len(rows))]) // 24 * 24 for share in _BLOCK_EDGES]
        return list(map(Block, edges, [*edges[1:], int(rows[-1]) + 1]))

    def before(self, row: int) -> Table:
        return self.table.window(self.table.start, row)

    def fit(self, name: str, row: int, retired: Collection[str]) -> SensorModel | None:
        """The engine's model, from the rows before `row` and nothing else."""
        if row < MIN_HOURS:
            return None
        return fit_sensor(self._building(row), name, retired)

    def trial(self, model: SensorModel, name: str, block: Block) -> Table:
        """The block's `measured` and `estimated` values and the `band`, with the sensor gone."""
        measured = self.measured(name)[: block.end]
        shown = np.where(np.arange(block.end) < block.start, measured, np.nan)
        columns = {each: self.table[each][: block.end] for each in model.inputs.names}
        table = replace(self.table, columns={**columns, name: shown})
        found = estimate(model, table, name, self.history.time_zone)
        compared = {"measured": measured, "estimated": found.values, "band": found.bands}
        return replace(table, columns=compared).tail(block.end - block.start)

    def _prepare(self, row: int) -> Building:
        return Building(replace(self.history, table=self.before(row)))


def errors_of(trial: Table) -> Floats:
    """The errors of the rows that have both a reading and an estimate."""
    errors: Floats = trial["estimated"] - trial["measured"]
    return errors[np.flatnonzero(np.isfinite(errors))]


def rmse(*trials: Table) -> float:
    """Infinite if there is nothing to compare."""
    errors = np.concatenate([errors_of(trial) for trial in trials])
    return float(np.sqrt(np.mean(errors**2))) if len(errors) else np.inf
