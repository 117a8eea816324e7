"""Reading a lux sensor that sees the lamp, and that reports a while after the lamp has changed."""

from dataclasses import replace

from ..room.model import Room
from ..room.reading import Reading
from .memory import Light

_TELLING_JUMP = 20.0  # % of the lamp
_SAME_DAYLIGHT_SECONDS = 300
_MODEL_TRUSTED_WITHIN = 1.3


def light_seen(last: Light | None, reading: Reading, lamp: float, blind: float) -> Light | None:
    """The sensor's value, with the lamp and blind that it was measured under."""
    lux = reading.illuminance
    if lux is None:
        return None
    seen = Light(at=reading.time, lux=lux, lamp=lamp, blind=blind)
    if last is None:
        return seen
    if lux == last.lux and (lamp, blind) != (last.lamp, last.blind):
        return last
    jump, soon = lamp - last.lamp, reading.time - last.at < _SAME_DAYLIGHT_SECONDS
    tells = (
        abs(jump) >= _TELLING_JUMP and blind == last.blind and soon and (lux - last.lux) / jump > 0
    )
    return replace(seen, lamp_lux=100 * (lux - last.lux) / jump if tells else last.lamp_lux)


def lamp_lux(room: Room, seen: Light | None) -> float:
    """The model's, unless the sensor's jump at the last switching clearly said otherwise."""
    learnt = room.parameters["lamp_lux"]
    if seen is None or seen.lamp_lux is None:
        return learnt
    agrees = 1 / _MODEL_TRUSTED_WITHIN < seen.lamp_lux / learnt < _MODEL_TRUSTED_WITHIN
    return learnt if agrees else max(seen.lamp_lux, 1.0)
