"""Blinds, shutters and awnings. A setting's value is 100 where the sun is let in."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from homeassistant.components.cover.const import (
    ATTR_CURRENT_POSITION,
    ATTR_CURRENT_TILT_POSITION,
    ATTR_POSITION,
    ATTR_TILT_POSITION,
    CoverDeviceClass,
    CoverEntityFeature,
    CoverState,
)
from homeassistant.const import (
    ATTR_DEVICE_CLASS,
    SERVICE_CLOSE_COVER,
    SERVICE_CLOSE_COVER_TILT,
    SERVICE_OPEN_COVER,
    SERVICE_OPEN_COVER_TILT,
    SERVICE_SET_COVER_POSITION,
    SERVICE_SET_COVER_TILT_POSITION,
    SERVICE_STOP_COVER,
    SERVICE_STOP_COVER_TILT,
    SERVICE_TOGGLE,
    SERVICE_TOGGLE_COVER_TILT,
    STATE_OFF,
    STATE_UNAVAILABLE,
)
from homeassistant.core import State
from homeassistant.helpers.sun import is_up

from ...sources.units import number
from ..state import Command, Setting
from .base import Call, Driver

RAISED = Setting(value=100.0)
_STOPPING_ERROR = 8.0  # % by which a motor that counts seconds may miss
_NOT_SHADING = (
    CoverDeviceClass.DAMPER,
    CoverDeviceClass.DOOR,
    CoverDeviceClass.GARAGE,
    CoverDeviceClass.GATE,
    CoverDeviceClass.WINDOW,
)
_ENDS = {
    CoverState.OPEN.value: 100.0,
    CoverState.OPENING.value: 100.0,
    CoverState.CLOSING.value: 0.0,
    CoverState.CLOSED.value: 0.0,
}


class _Axis(NamedTuple):
    """Travel or tilt."""

    ends: int
    positioning: int
    attribute: str
    field: str
    set: str
    open: str
    close: str
    stop: str
    toggle: str


_TRAVEL = _Axis(
    CoverEntityFeature.OPEN | CoverEntityFeature.CLOSE,
    CoverEntityFeature.SET_POSITION,
    ATTR_CURRENT_POSITION,
    ATTR_POSITION,
    SERVICE_SET_COVER_POSITION,
    SERVICE_OPEN_COVER,
    SERVICE_CLOSE_COVER,
    SERVICE_STOP_COVER,
    SERVICE_TOGGLE,
)
_TILT = _Axis(
    CoverEntityFeature.OPEN_TILT | CoverEntityFeature.CLOSE_TILT,
    CoverEntityFeature.SET_TILT_POSITION,
    ATTR_CURRENT_TILT_POSITION,
    ATTR_TILT_POSITION,
    SERVICE_SET_COVER_TILT_POSITION,
    SERVICE_OPEN_COVER_TILT,
    SERVICE_CLOSE_COVER_TILT,
    SERVICE_STOP_COVER_TILT,
    SERVICE_TOGGLE_COVER_TILT,
)


class CoverDriver(Driver):
    patience = 120.0
    stale_seconds = 30.0
    tolerance = 3.0
    travels = True
    doors: tuple[str, ...] = ()  # the contacts of the doors under it

    @property
    def positionable(self) -> bool:
        return bool(self.traits.features & self._axis.positioning)

    @property
    def is_awning(self) -> bool:
        return self.traits.device_class == CoverDeviceClass.AWNING

    @property
    def _axis(self) -> _Axis:
        """Slats are left to people, unless they are all that moves."""
        features = self.traits.features
        travels, tilts = (features & (axis.ends | axis.positioning) for axis in (_TRAVEL, _TILT))
        return _TILT if tilts and not travels else _TRAVEL

    def setting_for(self, level: float) -> Setting:
        if self.positionable:
            return Setting(value=float(min(max(round(level), 0), 100)))
        return RAISED if level >= 50 else Setting(value=0.0)

    def is_available(self, state: State) -> bool:
        """A cover without feedback is `unknown` all its life."""
        shades = state.attributes.get(ATTR_DEVICE_CLASS) not in _NOT_SHADING
        return shades and state.state != STATE_UNAVAILABLE

    def read(self, state: State) -> Setting:
        position = number(state.attributes.get(self._axis.attribute))
        # `open` means anything but shut, so it tells little of a cover that can stop halfway.
        telling = not self.positionable or state.state == CoverState.CLOSED
        if position is None and self._axis is _TRAVEL and telling:
            position = _ENDS.get(state.state)
        return Setting(value=None if position is None else self._flip(min(max(position, 0), 100)))

    def calls(self, wanted: Setting, mode: str | None) -> list[Call]:
        axis, position = self._axis, round(self._flip(wanted.value or 0))
        if self.positionable:
            return [Call(axis.set, {axis.field: position})]
        return [Call(axis.open if position >= 50 else axis.close, {})]

    def normal(self) -> Setting | None:
        """After dark a shut blind is the normal thing, but an awning left out never is."""
        return RAISED if self.is_awning or is_up(self.hass) else None

    def permits(self, wanted: Setting) -> bool:
        shut = all(self.hass.states.is_state(door, STATE_OFF) for door in self.doors)
        command = self.record.command
        # One that is on its way up may already be higher than it last said.
        heading = [command.setting] if command and command.due is not None else []
        return shut or not any(lowers(start, wanted) for start in (self.record.seen, *heading))

    def is_near(self, shown: Setting, wanted: Setting) -> bool:
        return abs((shown.value or 0) - (wanted.value or 0)) <= _STOPPING_ERROR

    def is_on_its_way(self, shown: Setting, command: Command) -> bool:
        start, end = command.origin.value, command.setting.value
        if shown.value is None or start is None or end is None:
            return True
        margin = _STOPPING_ERROR
        return min(start, end) - margin <= shown.value <= max(start, end) + margin

    def is_set_by(self, service: str, data: Mapping[str, Any]) -> bool:
        axis = self._axis
        return service in (axis.set, axis.open, axis.close, axis.stop, axis.toggle)

    def is_turned_off_by(self, service: str, data: Mapping[str, Any]) -> bool:
        return False

    def _flip(self, position: float) -> float:
        return 100 - position if self.record.inverted else position


def lowers(start: Setting, end: Setting) -> bool:
    """From an unknown position, every move but the one to the top may be downwards."""
    return (end.value or 0) < (100 if start.value is None else start.value)
