"""For one sensor: which method is best, and how good it is on time that no choice has seen."""

from dataclasses import dataclass

from smart_climate_engine.sensors.model import SensorModel
from smart_climate_engine.table import Table

from .paper import examples
from .validation import Block, Validation, rmse

LINEAR, PAPER, BOTH = "ridge", "xgboost", "ridge + xgboost"
# Trees cannot follow a season that they have not seen, so a narrow or lucky win is not enough.
_CLEAR_WIN = 0.95


@dataclass(frozen=True)
class Outcome:
    method: str
    model: SensorModel  # learnt from all rows
    validation: dict[str, float]  # each method's RMSE; empty with too few rows for a contest
    held_out: Table | None


class Contest:
    """The engine's model against the paper's trees, alone and on its residuals."""

    def __init__(self, validation: Validation, name: str, seed: int) -> None:
        self._validation, self._name, self._seed = validation, name, seed
        self._settings: dict[str, dict[str, int]] = {}

    def run(self) -> Outcome | None:
        """None if the engine cannot learn this sensor at all."""
        rows = len(self._validation.table)
        if (whole := self._linear(rows)) is None:
            return None
        *blocks, last = self._validation.blocks(self._name)
        trials = self._trials(blocks)
        scores = {method: rmse(*each) for method, each in trials.items()}
        clear = [method for method in trials if _beats(trials[method], trials[LINEAR])]
        method = min(clear, key=scores.__getitem__, default=LINEAR)
        held_out = None
        if (earlier := self._linear(last.start)) is not None:
            model = self._by(method, earlier, last.start)
            held_out = self._validation.trial(model, self._name, last)
        return Outcome(method, self._by(method, whole, rows), scores, held_out)

    def _trials(self, blocks: list[Block]) -> dict[str, list[Table]]:
        trials: dict[str, list[Table]] = {}
        for block in blocks:
            if (linear := self._linear(block.start)) is not None:
                for method in (LINEAR, PAPER, BOTH):
                    model = self._by(method, linear, block.start)
                    trial = self._validation.trial(model, self._name, block)
                    trials.setdefault(method, []).append(trial)
        return trials

    def _linear(self, row: int) -> SensorModel | None:
        return self._validation.fit(self._name, row, self._validation.history.retired)

    def _by(self, method: str, linear: SensorModel, row: int) -> SensorModel:
        """The grid is searched once, on the first rows, which no trial is scored on."""
        if method == LINEAR:
            return linear
        table, zone = self._validation.before(row), self._validation.history.time_zone
        found = examples(linear, table, self._name, zone, alone=method == PAPER)
        if method not in self._settings:
            self._settings[method] = found.search(self._seed)
        return found.boosted(self._settings[method], self._seed)


def _beats(trials: list[Table], linear: list[Table]) -> bool:
    always = all(rmse(one) < rmse(other) for one, other in zip(trials, linear, strict=True))
    return len(trials) > 1 and always and rmse(*trials) < _CLEAR_WIN * rmse(*linear)
