"""What the rooms of a home share: prices, weather, solar power and the boiler."""
