"""Home Assistant's states, actions and history as plain values in the engine's units."""
