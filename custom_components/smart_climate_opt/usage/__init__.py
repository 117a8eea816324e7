"""The forecast of the home's electricity use."""

from .forecast import UsageForecast, UsageState

__all__ = ["UsageForecast", "UsageState"]
