"""Everything that is learnt about a room. Home Assistant and the trainer fit it alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats
from ..clock import STEPS_PER_DAY
from ..table import Table
from .daylight import daylight_priors, fit_daylight
from .fitting import Prior, within
from .history import PlantLog, cycles, measured_air, surroundings
from .occupancy import Habits, fit_habits
from .plant import metered_peak, plants_of
from .size import size_of
from .spec import RoomSpec, SourceKind
from .thermal import Dynamics, fabric_priors
from .thermal_fit import SHOWN_HORIZON, Forecasts, fit_thermal
from .ventilation import fit_ventilation, ventilation_priors, voc_limit

FIT_DAYS = 42  # longer, and one set of parameters would have to span the seasons
_FEWEST_ROWS = 8


@dataclass(frozen=True, kw_only=True, eq=False)
class RoomModel:
    parameters: Mapping[str, float] = field(default_factory=dict)  # the prior's where absent
    habits: Habits = field(default_factory=Habits)
    peak_power_w: float | None = None
    cycling: frozenset[SourceKind] = frozenset()  # plants that run at full load or not at all
    voc_limit: float | None = None
    days: float = 0.0  # of measured temperature
    error_k: float | None = None  # RMSE six hours ahead, over the fitted log
    fitted_until: float = 0.0


class Room:
    """A spec and a model put together, every parameter within its physical limits."""

    def __init__(self, spec: RoomSpec, model: RoomModel) -> None:
        self.spec, self.model = spec, model
        self.plants = plants_of(spec, model.peak_power_w)
        capacity = max((plant.rated_w * plant.efficiency for plant in self.plants), default=None)
        self.size = size_of(spec, capacity)
        self.thermal_priors: dict[str, Prior] = fabric_priors(self.size)
        for plant in self.plants:
            self.thermal_priors |= plant.priors()
        priors = self.thermal_priors | ventilation_priors(self.size) | daylight_priors(spec)
        self.parameters = within(priors, model.parameters)
        self.dynamics = Dynamics(self.parameters, self.plants)

    def plant_logs(self, log: Table) -> list[PlantLog]:
        return [
            PlantLog(plant, self.plants, log, cycling=plant.kind in self.model.cycling)
            for plant in self.plants
        ]

    def forecasts(self, log: Table) -> Forecasts:
        around = surroundings(self.spec, self.parameters, log)
        return Forecasts(measured_air(log), around, self.plant_logs(log))

    def forecast_errors(self, log: Table, steps: int = SHOWN_HORIZON) -> Floats:
        """For each row, the error of the forecast made there for `steps` later; NaN if unknown."""
        forecasts = self.forecasts(log)
        forecasts.infer_heat(self.parameters)
        return np.asarray(
            forecasts.errors(self.parameters, np.arange(len(log)), np.array([steps]))[0, 0]
        )


def fit_room(spec: RoomSpec, log: Table, start: RoomModel | None = None) -> RoomModel:
    """Fit on the last weeks of the log. With next to no temperature, the heat balance stays."""
    log, start = log.tail(FIT_DAYS * STEPS_PER_DAY), start or RoomModel()
    if len(log) < _FEWEST_ROWS:
        return start
    model = replace(
        start,
        habits=fit_habits(log, spec.place.time_zone),
        peak_power_w=max(metered_peak(log) or 0, 0.98 * (start.peak_power_w or 0)) or None,
        cycling=frozenset(plant.kind for plant in plants_of(spec, None) if cycles(log, plant)),
        voc_limit=voc_limit(spec, log),
        fitted_until=log.end - log.step,
    )
    room = Room(spec, model)
    parameters = fit_ventilation(spec, room.size, log, fit_daylight(spec, log, room.parameters))
    model = replace(model, parameters=parameters)
    rows = int(np.count_nonzero(~np.isnan(measured_air(log))))
    if rows < _FEWEST_ROWS:
        return model
    rounds = 6 if start.days > 7 else 20
    parameters = fit_thermal(
        Room(spec, model).forecasts(log), room.thermal_priors, parameters, rounds
    )
    model = replace(model, parameters=parameters, days=rows / STEPS_PER_DAY)
    errors = Room(spec, model).forecast_errors(log)
    errors = errors[~np.isnan(errors)]
    return replace(model, error_k=float(np.sqrt(np.mean(errors**2))) if len(errors) else None)
