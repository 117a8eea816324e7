"""The interface of a driver, and comparing settings."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

from homeassistant.const import (
    ATTR_DEVICE_CLASS,
    ATTR_SUPPORTED_FEATURES,
    SERVICE_TOGGLE,
    SERVICE_TURN_OFF,
    SERVICE_TURN_ON,
    STATE_OFF,
    STATE_UNAVAILABLE,
    STATE_UNKNOWN,
)
from homeassistant.core import HomeAssistant, State

from ...sources.units import number
from ..state import Command, Record, Setting, Traits

OFF = Setting(mode=STATE_OFF)


class Call(NamedTuple):
    """An action of the device's own domain."""

    service: str
    data: Mapping[str, Any]


class Driver(ABC):
    """Translates for one entity. It reads the record and changes nothing."""

    patience: ClassVar[float]  # seconds that the device may take to obey
    stale_seconds: ClassVar[float]  # for which it may fall back to its old state after obeying
    tolerance: ClassVar[float] = 0.0  # within which two values are the same
    travels: ClassVar[bool] = False  # one that stops halfway was stopped by someone
    always_online: ClassVar[bool] = True  # being unavailable for long is a fault
    services: ClassVar[frozenset[str]] = frozenset(
        {SERVICE_TURN_ON, SERVICE_TURN_OFF, SERVICE_TOGGLE}
    )

    def __init__(self, hass: HomeAssistant, entity_id: str, record: Record) -> None:
        self.hass, self.entity_id, self.record = hass, entity_id, record

    @property
    def traits(self) -> Traits:
        return self.record.traits or Traits()

    @property
    def members(self) -> list[str]:
        """The entities whose service calls reach this device."""
        return [self.entity_id]

    def is_available(self, state: State) -> bool:
        return state.state not in (STATE_UNAVAILABLE, STATE_UNKNOWN)

    def read_traits(self, state: State) -> Traits:
        device_class = state.attributes.get(ATTR_DEVICE_CLASS)
        return Traits(
            features=int(number(state.attributes.get(ATTR_SUPPORTED_FEATURES)) or 0),
            device_class=str(device_class) if device_class else None,
        )

    @abstractmethod
    def read(self, state: State) -> Setting:
        """The setting that an available device shows."""

    @abstractmethod
    def calls(self, wanted: Setting, mode: str | None) -> list[Call]:
        """The calls that lead to a setting, from `mode` if that is certain."""

    def normal(self) -> Setting | None:
        """What to hand the device back with; None leaves it as it is."""
        return None

    def permits(self, wanted: Setting) -> bool:
        """Whether it is safe to send this at this very moment."""
        return True

    def is_near(self, shown: Setting, wanted: Setting) -> bool:
        """Whether a miss could be the best that the device can do."""
        return False

    def is_on_its_way(self, shown: Setting, command: Command) -> bool:
        """Whether the device may pass through this setting while it carries out the command."""
        return False

    def is_default(self, shown: Setting) -> bool:
        """Whether devices of this kind commonly come back from a power cut like this."""
        return False

    def activity(self, state: State) -> object:
        """What the equipment says that it is doing, as opposed to how it is set."""
        return None

    def is_at_work(self, state: State, command: Command) -> bool:
        """Whether the equipment itself, and not only its entity, shows that it has obeyed."""
        return False

    def is_set_by(self, service: str, data: Mapping[str, Any]) -> bool:
        """Whether someone else's call touches what we control."""
        return service in self.services

    def is_turned_off_by(self, service: str, data: Mapping[str, Any]) -> bool:
        return service == SERVICE_TURN_OFF or (
            service == SERVICE_TOGGLE and self.record.seen != OFF
        )

    def differences(self, one: Setting, other: Setting) -> set[str]:
        """The parts that both settings know and in which they disagree."""
        ones, others = one.parts, other.parts
        return {name for name in ones.keys() & others if not self._same(ones[name], others[name])}

    def shows(self, shown: Setting, wanted: Setting) -> bool:
        """Whether every wanted part is known to be there."""
        return wanted.parts.keys() <= shown.parts.keys() and not self.differences(shown, wanted)

    def _same(self, one: str | float, other: str | float) -> bool:
        if isinstance(one, str) or isinstance(other, str):
            return one == other
        return abs(one - other) <= self.tolerance
