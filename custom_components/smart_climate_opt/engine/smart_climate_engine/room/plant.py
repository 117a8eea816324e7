"""The heating and cooling equipment: all of a room's sources of one kind act as one plant."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..table import Table
from .fitting import Parameters, Prior
from .size import DESIGN_HEAT_W_PER_M2, size_of
from .spec import Emitter, HeatSource, RoomSpec, SourceKind

# Typical ratings at full load; a heat pump's are at EN 14511's 7 °C and 35 °C.
_EFFICIENCY = {SourceKind.HEAT_PUMP: 3.5, SourceKind.ELECTRIC: 1.0, SourceKind.FUEL: 0.9}
_COOLING_PER_HEATING = 0.9
_HEATING_RATED_AT, _COOLING_RATED_AT = 7.0, 35.0
_LAG_HOURS = {Emitter.AIR: 0.12, Emitter.RADIATOR: 0.7, Emitter.FLOOR: 3.0}
_FUEL_PER_ELECTRICITY = 0.35  # a typical ratio of prices, where the fuel's is not given
_RUNNING_W = 30.0  # above a unit's standby


@dataclass(frozen=True)
class Plant:
    kind: SourceKind
    sources: tuple[HeatSource, ...]
    rated_w: float
    efficiency: float

    @property
    def can_heat(self) -> bool:
        return any(source.can_heat for source in self.sources)

    @property
    def can_cool(self) -> bool:
        return any(source.can_cool for source in self.sources)

    @property
    def is_electric(self) -> bool:
        return self.kind is not SourceKind.FUEL

    def watts(self, parameters: Parameters, heat: float, outdoor: float) -> float:
        """What so many W of heat, negative for cooling, draw."""
        load = abs(heat) / self.capacity(parameters, heat, outdoor)
        return float(self.rated_w * drawn_share(load, self.part_load_gain(parameters)))

    def price(self, electricity: float) -> float:
        """Per kWh drawn, given the price of electricity."""
        if self.is_electric:
            return electricity
        given = (source.fuel_price for source in self.sources if source.fuel_price is not None)
        return next(given, _FUEL_PER_ELECTRICITY * electricity)

    def capacity(self, parameters: Parameters, direction: Any, outdoor: Any) -> Any:
        """W of heat or cold at full load."""
        rated = self.rated_w * self.efficiency * parameters[f"{self.kind}_gain"]
        if self.kind is not SourceKind.HEAT_PUMP:
            return rated * np.ones_like(outdoor)
        heating = parameters["heating_slope"] * (np.minimum(outdoor, 20) - _HEATING_RATED_AT)
        cooling = parameters["cooling_slope"] * (_COOLING_RATED_AT - np.maximum(outdoor, 20))
        cooling = cooling + np.log(parameters["cooling_gain"])
        return rated * np.exp(np.where(direction < 0, cooling, heating))

    def part_load_gain(self, parameters: Parameters) -> Any:
        return parameters["part_load_gain"] if self.kind is SourceKind.HEAT_PUMP else 0.0

    def priors(self) -> dict[str, Prior]:
        emitter = next((source.emitter for source in self.sources if source.emitter), None)
        guess = Emitter.AIR if self.can_cool else Emitter.RADIATOR
        found = {
            f"{self.kind}_gain": Prior(
                1, 0.15, 5, 0.03 if self.kind is SourceKind.ELECTRIC else 0.25
            ),
            f"{self.kind}_lag_hours": Prior(_LAG_HOURS[emitter or guess], 0.03, 8, 0.8),
            f"{self.kind}_band_k": Prior(1, 0.1, 5, 0.7),
            f"{self.kind}_reset_hours": Prior(0.5 if self.can_cool else 1.5, 0.08, 12, 0.8),
        }
        if self.kind is SourceKind.HEAT_PUMP:
            # Data sheets show a COP that moves by 2 to 3 % a kelvin and rises at part load.
            found["heating_slope"] = Prior(0.025, 0.008, 0.05, 0.25)
            found["cooling_slope"] = Prior(0.028, 0.008, 0.05, 0.25)
            found["cooling_gain"] = Prior(_COOLING_PER_HEATING, 0.4, 1.6, 0.15)
            found["part_load_gain"] = Prior(0.3, 0.03, 0.8, 0.4)
        return found


def drawn_share(load: Any, part_load_gain: Any) -> Any:
    """The share of the rated power that a share of the full heat takes."""
    return load / (1 + part_load_gain * (1 - load))


def load_share(drawn: Any, part_load_gain: Any) -> Any:
    """The inverse of `drawn_share`."""
    return drawn * (1 + part_load_gain) / (1 + part_load_gain * drawn)


def metered_peak(log: Table) -> float | None:
    """The most that the equipment draws, glitches aside."""
    running = log["hvac_power"][log["hvac_power"] > _RUNNING_W]
    return float(np.quantile(running, 0.99)) if len(running) >= 8 else None


def plants_of(spec: RoomSpec, peak_w: float | None) -> tuple[Plant, ...]:
    """A rating that is not given comes from the meter, else from the floor area."""
    kinds = [kind for kind in SourceKind if any(s.kind is kind for s in spec.sources)]
    electric = [kind for kind in kinds if kind is not SourceKind.FUEL]
    plants = []
    for kind in kinds:
        sources = tuple(source for source in spec.sources if source.kind is kind)
        efficiency = next((s.efficiency for s in sources if s.efficiency), _EFFICIENCY[kind])
        guess = DESIGN_HEAT_W_PER_M2 * size_of(spec).floor_m2 / efficiency
        if peak_w and electric == [kind]:
            guess = max(peak_w, guess / 2)
        rated = sum(source.rated_power_w or guess / len(sources) for source in sources)
        plants.append(Plant(kind, sources, rated, efficiency))
    return tuple(plants)
