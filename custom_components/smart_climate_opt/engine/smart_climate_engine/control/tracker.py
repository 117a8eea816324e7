"""Keeps a room's estimated state, and its savings, up to date with the log."""

import numpy as np

from ..clock import STEP, STEPS_PER_DAY
from ..room.history import all_known, measured_air, surroundings, usual_hall
from ..room.model import Room
from ..room.observer import Estimate, follow
from ..room.reading import Reading
from ..room.thermal import Surroundings, forcing
from ..table import Table
from .future import Future
from .memory import Savings
from .savings import with_step

_WARM_UP_ROWS = 4 * STEPS_PER_DAY
_STALE_AFTER = 6 * 4 * STEP


class Tracker:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._estimate: Estimate | None = None
        self._until = 0

    def catch_up(self, log: Table, reading: Reading, savings: Savings) -> Savings:
        room, last = self._room, log.end - log.step
        if not 0 <= last - self._until <= _WARM_UP_ROWS * STEP:
            self._estimate = None
        if self._estimate is None:
            log = log.tail(_WARM_UP_ROWS)
            measured = np.flatnonzero(~np.isnan(measured_air(log)))
            count = len(log) - measured[0] if len(measured) else 0
        else:
            count = min((last - self._until) // STEP, len(log))
        if not count:
            return savings
        # One row more, for the means over the first new step.
        rows = log.tail(count + 1)
        around = surroundings(room.spec, room.parameters, rows)
        plants = room.plant_logs(rows)
        seen = all_known(plants, len(rows))[-count:]
        calls = [plant.call(room.parameters, around.outdoor) for plant in plants]
        calls = [type(call)(*(part[-count:] for part in call)) for call in calls]
        around = Surroundings(*(part[-count:] for part in around))
        force, air = forcing(room.parameters, around), measured_air(rows)[-count:]
        for i, step in enumerate(follow(room.dynamics, self._estimate, air, force, calls, seen)):
            time = last - (count - 1 - i) * STEP
            if self._estimate and 0 < savings.until < time:
                then = Surroundings(*(float(part[i]) for part in around))
                row = rows.window(time, 1)
                savings = with_step(savings, room, reading, row, then, self._estimate.state, step)
            self._estimate = step.estimate
        self._until = last
        return savings

    def now(self, log: Table, reading: Reading, future: Future) -> Estimate:
        """The estimate, moved to the present reading."""
        air = reading.temperature
        if self._estimate is None or reading.time - self._until > _STALE_AFTER:
            air = usual_hall(self._room.spec) if air is None else air
            around = Surroundings(float(future.outdoor.mean()), future.hall, 0, 0, 0, 0, 0, 0)
            return Estimate(
                self._room.dynamics.at_rest(air, forcing(self._room.parameters, around))
            )
        if air is None or air in log["temperature"][-1:]:
            return self._estimate
        return self._estimate._replace(state=self._estimate.state._replace(air=air))
