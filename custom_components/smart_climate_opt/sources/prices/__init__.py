"""Electricity prices from any provider, as money per kWh by quarter hour."""

from .feed import PriceMemory
from .origin import price_problem
from .pair import Prices

__all__ = ["PriceMemory", "Prices", "price_problem"]
