"""Lamps that dim or only switch, and groups of them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from homeassistant.components.light.const import (
    ATTR_BRIGHTNESS,
    ATTR_BRIGHTNESS_PCT,
    ATTR_SUPPORTED_COLOR_MODES,
    COLOR_MODES_BRIGHTNESS,
)
from homeassistant.const import SERVICE_TURN_OFF, SERVICE_TURN_ON, STATE_OFF, STATE_ON
from homeassistant.core import State

from ...sources.groups import members_of
from ...sources.units import number, texts
from ..state import Command, Setting, Traits
from .base import OFF, Call, Driver

PARTLY_ON = "partly_on"  # a group in which some lamps are off
_FULL_BRIGHTNESS = 255
_DIMMER_LIMITS = 15.0  # % by which a dimmer's lowest level or coarse steps may miss


class LampDriver(Driver):
    patience = 30.0
    stale_seconds = 0.0  # people do switch a lamp straight back
    tolerance = 1.5
    always_online = False  # a wall switch cuts a bulb's power

    @property
    def dimmable(self) -> bool:
        return not COLOR_MODES_BRIGHTNESS.isdisjoint(self.traits.modes)

    @property
    def members(self) -> list[str]:
        return [self.entity_id, *members_of(self.hass, self.entity_id)]

    def setting_for(self, level: float) -> Setting:
        if level <= 0:
            return OFF
        return Setting(mode=STATE_ON, value=_clamp(level) if self.dimmable else None)

    def read_traits(self, state: State) -> Traits:
        modes = texts(state.attributes.get(ATTR_SUPPORTED_COLOR_MODES))
        return replace(super().read_traits(state), modes=tuple(sorted(modes)))

    def read(self, state: State) -> Setting:
        if state.state == STATE_OFF:
            return OFF
        partly = any(self.hass.states.is_state(lamp, STATE_OFF) for lamp in self.members[1:])
        brightness = number(state.attributes.get(ATTR_BRIGHTNESS))
        return Setting(
            mode=PARTLY_ON if partly else STATE_ON,
            value=None if brightness is None else _clamp(brightness / _FULL_BRIGHTNESS * 100),
        )

    def calls(self, wanted: Setting, mode: str | None) -> list[Call]:
        if wanted == OFF:
            return [Call(SERVICE_TURN_OFF, {})]
        data = {} if wanted.value is None else {ATTR_BRIGHTNESS_PCT: round(wanted.value)}
        return [Call(SERVICE_TURN_ON, data)]

    def is_near(self, shown: Setting, wanted: Setting) -> bool:
        miss = abs((shown.value or 0) - (wanted.value or 0))
        return shown.mode == wanted.mode and miss <= _DIMMER_LIMITS

    def is_on_its_way(self, shown: Setting, command: Command) -> bool:
        """Lamps fade, wake at their last brightness, and come on one by one in a group."""
        return shown != OFF and (self.record.seen != OFF or command.setting != OFF)

    def is_default(self, shown: Setting) -> bool:
        return shown != OFF

    def is_set_by(self, service: str, data: Mapping[str, Any]) -> bool:
        """Automations that only tint a lit lamp can work beside us."""
        if service == SERVICE_TURN_ON and self.record.seen != OFF:
            return any(key.startswith(ATTR_BRIGHTNESS) for key in data)
        return super().is_set_by(service, data)

    def is_turned_off_by(self, service: str, data: Mapping[str, Any]) -> bool:
        dark = number(data.get(ATTR_BRIGHTNESS, data.get(ATTR_BRIGHTNESS_PCT))) == 0
        return dark or super().is_turned_off_by(service, data)


def _clamp(level: float) -> float:
    """A lit lamp's level, in whole percent."""
    return float(min(max(round(level), 1), 100))
