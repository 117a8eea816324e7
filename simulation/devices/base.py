"""What all simulated devices share: their attributes and an unreliable link."""

from dataclasses import dataclass
from typing import Any, ClassVar

from homeassistant.core import Context, HassJob, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.entity import Entity
from homeassistant.helpers.event import async_call_later
from homeassistant.util import slugify


@dataclass(kw_only=True)
class Radio:
    """What happens to a command on its way. It can be changed at any time."""

    delay: float = 0.0  # seconds until the device acts and reports
    lose: float = 0  # so many of the next commands vanish without an error; may be infinite
    keeps_context: bool = True  # otherwise even a prompt echo looks like a person's change
    fails: bool = False  # the service call raises


class Device(Entity):
    """Keyword arguments are the names of Home Assistant's `_attr_` fields, without that prefix."""

    domain: ClassVar[str]
    defaults: ClassVar[dict[str, Any]] = {}
    _attr_should_poll = False

    def __init__(self, name: str, *, radio: Radio | None = None, **attributes: Any) -> None:
        self.entity_id = f"{self.domain}.{slugify(name)}"
        self.radio = radio or Radio()
        self._set(name=name, unique_id=slugify(name), **self.defaults | attributes)

    def report(self, **attributes: Any) -> None:
        """A change at the device itself: a hand on its dial, a measurement, `available=False`."""
        self.async_set_context(Context())
        self._write(**attributes)

    def _command(self, **attributes: Any) -> None:
        if self.radio.fails:
            raise HomeAssistantError(f"{self.name} does not answer")
        if self.radio.lose > 0:
            self.radio.lose -= 1
        elif self.radio.delay:
            self._later(self.radio.delay, attributes)
        else:
            self._arrive(attributes)

    def _later(self, delay: float, attributes: dict[str, Any]) -> None:
        job = HassJob(callback(lambda _: self._arrive(attributes)), cancel_on_shutdown=True)
        self.async_on_remove(async_call_later(self.hass, delay, job))

    def _arrive(self, attributes: dict[str, Any]) -> None:
        if not self.radio.keeps_context:
            self.async_set_context(Context())
        self._write(**attributes)

    def _write(self, **attributes: Any) -> None:
        self._set(**attributes)
        self.async_write_ha_state()

    def _set(self, **attributes: Any) -> None:
        for name, value in attributes.items():
            if not hasattr(type(self), name):
                raise TypeError(f"a {self.domain} entity has no {name}")
            setattr(self, f"_attr_{name}", value)
