"""Window and door contacts, which drop off the radio now and then."""

from collections.abc import Mapping
from dataclasses import dataclass

from homeassistant.core import HomeAssistant

from .units import flag

_GRACE_SECONDS = 30 * 60


@dataclass(frozen=True, kw_only=True)
class Contact:
    open: bool
    lost_at: float | None = None


class Contacts:
    """A silent contact keeps its last state for a while, so a dead one cannot stop the heating."""

    def __init__(self, hass: HomeAssistant, remembered: Mapping[str, Contact]) -> None:
        self._hass = hass
        self.remembered = dict(remembered)

    def is_open(self, entity_id: str, now: float) -> bool | None:
        if (is_open := flag(self._hass.states.get(entity_id))) is not None:
            self.remembered[entity_id] = Contact(open=is_open)
            return is_open
        if (last := self.remembered.get(entity_id)) is None:
            return None
        lost_at = now if last.lost_at is None else last.lost_at
        self.remembered[entity_id] = Contact(open=last.open, lost_at=lost_at)
        return last.open if now - lost_at < _GRACE_SECONDS else None
