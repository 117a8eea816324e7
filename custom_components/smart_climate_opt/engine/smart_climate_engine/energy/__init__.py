"""The forecast of the home's electricity use."""
