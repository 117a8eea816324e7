"""Named columns on an even grid of UTC times: the one shape of every history and forecast."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from .arrays import Floats
from .errors import InputError


@dataclass(frozen=True, eq=False)
class Table:
    """Row `i` is at `start + i * step` seconds since the epoch. NaN marks a missing value."""

    start: int
    step: int
    columns: Mapping[str, Floats] = field(default_factory=dict)

    def __post_init__(self) -> None:
        shapes = {values.shape for values in self.columns.values()}
        if self.step <= 0 or len(shapes) > 1 or any(len(shape) != 1 for shape in shapes):
            raise InputError("a table needs a positive step and columns of one length")

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, name: str) -> Floats:
        """A column; one that the table lacks is all missing."""
        found = self.columns.get(name)
        return np.full(len(self), np.nan) if found is None else found

    @property
    def end(self) -> int:
        """The time that the next row would have."""
        return self.start + len(self) * self.step

    @property
    def times(self) -> Floats:
        return self.start + self.step * np.arange(len(self), dtype=np.float64)

    def window(self, start: float, rows: int) -> "Table":
        """`rows` rows from the one that holds `start`, missing where the table does not reach."""
        first = int((start - self.start) // self.step)
        low, high = max(first, 0), min(first + rows, len(self))
        columns = {name: np.full(rows, np.nan) for name in self.columns}
        if low < high:
            for name, values in self.columns.items():
                columns[name][low - first : high - first] = values[low:high]
        return Table(self.start + first * self.step, self.step, columns)

    def tail(self, rows: int) -> "Table":
        """At most the last `rows` rows, sharing their memory."""
        first = max(len(self) - rows, 0)
        columns = {name: values[first:] for name, values in self.columns.items()}
        return Table(self.start + first * self.step, self.step, columns)

    def with_columns(self, columns: Mapping[str, Floats]) -> "Table":
        """The same rows with columns added or replaced."""
        return Table(self.start, self.step, {**self.columns, **columns})
