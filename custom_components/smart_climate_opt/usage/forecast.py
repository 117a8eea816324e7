"""Keeps the home's hourly history and its forecast up to date."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from homeassistant.core import HomeAssistant

from ..engine.smart_climate_engine.arrays import Floats
from ..engine.smart_climate_engine.energy.model import EnergyModel
from ..engine.smart_climate_engine.energy.totals import Totals
from ..engine.smart_climate_engine.room.spec import RoomSpec
from ..engine.smart_climate_engine.table import Table
from ..settings import HomeSettings


@dataclass(frozen=True, kw_only=True)
class UsageState:
    history: Table | None = None


class UsageForecast:
    def __init__(
        self, hass: HomeAssistant, settings: HomeSettings, state: UsageState | None = None
    ) -> None:
        self.state = state or UsageState()
        self.totals: Totals | None = None
        self.hours: Table | None = None

    def async_start(self) -> None: ...

    def async_stop(self) -> None: ...

    def set_model(self, model: EnergyModel | None) -> None: ...

    async def async_update(
        self, now: float, outlook: Table, rooms: Sequence[tuple[RoomSpec, Table]]
    ) -> None: ...

    async def async_seed(self, history: Table) -> None: ...

    async def async_history(self) -> Table | None:
        return None

    def other_load(self, start: float, rows: int) -> Floats:
        return np.full(rows, 300.0)
