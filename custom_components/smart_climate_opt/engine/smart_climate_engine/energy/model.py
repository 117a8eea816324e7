"""A fitted energy model, as it is stored in a bundle."""

from dataclasses import dataclass

USE = "energy_kwh"


@dataclass(frozen=True, kw_only=True, eq=False)
class EnergyModel:
    target: str
    time_zone: str
