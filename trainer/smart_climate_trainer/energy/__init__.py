"""Fitting the energy forecast, and the comparison with the published hybrids."""
