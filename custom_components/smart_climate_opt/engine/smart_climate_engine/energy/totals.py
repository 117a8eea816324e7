"""The totals that users see."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """A forecast and the range that holds the outcome four times in five."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Totals:
    today: Estimate  # kWh
    tomorrow: Estimate
    month: Estimate
    month_cost: Estimate | None  # money; None without a price
    days_of_data: float
    method: str  # "simple", "light" or "trained"
