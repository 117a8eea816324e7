"""Virtual temperature, humidity and CO₂ sensors."""
