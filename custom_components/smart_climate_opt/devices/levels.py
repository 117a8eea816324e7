"""A room's lamps, and its blinds: each set acts as one device with one level."""

import time
from collections.abc import Iterable
from typing import TypeVar

from homeassistant.const import STATE_ON

from ..engine.smart_climate_engine.control.decision import LevelWish
from ..engine.smart_climate_engine.room.reading import Charge, LevelState, Reading
from ..engine.smart_climate_engine.room.spec import Blind, Lamp
from ..sources.readings import mean_of
from .circuit import Circuit
from .device import Device
from .drivers.base import OFF
from .drivers.cover import RAISED, CoverDriver, lowers
from .drivers.lamp import LampDriver
from .state import Control, Setting

# Awnings of EN 13561's common wind class 2 are rated for 38 km/h.
DEFAULT_WIND_LIMIT = 10.0  # m/s
_VISIT_OVER = 15 * 60  # seconds for which a room must be empty; sensors miss people who sit still
D = TypeVar("D", LampDriver, CoverDriver)


def lamp_level(settings: Iterable[Setting], *, dimmable: bool) -> float | None:
    """The brightness of those that are lit."""
    lit = [setting for setting in settings if setting != OFF]
    if not lit:
        return 0.0
    return mean_of(setting.value for setting in lit) if dimmable else 100.0


class _Levels(Circuit[D]):
    @property
    def charge(self) -> Charge:
        """A hand on one of them holds them all."""
        charges = {self.charge_of(device) for device in self.devices}
        order = (Charge.NOBODY, Charge.PERSON, Charge.US)
        return next((charge for charge in order if charge in charges), Charge.OFFLINE)

    def _targets(self, wish: LevelWish | None, level: float | None) -> dict[Device[D], Setting]:
        """Where rooms share a device, the one that wants the most light has its way."""
        own = {device.entity_id for device in self.devices}
        levels = {name: wished for name, wished in self.record.levels.items() if name not in own}
        if not (self.charge is Charge.US or (self.controlled and wish and wish.safety)):
            self.record.levels = levels
            return {}
        if wish is None:
            return {}
        self.record.levels = levels | dict.fromkeys(own, wish.level)
        if wish.level == level and not wish.safety:
            return {}  # "as they are" must not draw those that differ to their mean
        return {
            device: device.driver.setting_for(
                max(room.levels.get(device.entity_id, 0) for room in self._voters())
            )
            for device in self.online
        }


class Lamps(_Levels[LampDriver]):
    control = Control.LAMPS
    _empty_since: float | None = None

    @property
    def spec(self) -> Lamp | None:
        if not self.devices:
            return None
        dimmable = any(device.driver.dimmable for device in self.devices)
        return Lamp(power_w=self.settings.lamp_power_w, dimmable=dimmable)

    @property
    def level(self) -> float | None:
        if not self.online:
            return None
        lit = [device for device in self.online if device.sender.expected != OFF]
        dimmable = any(device.driver.dimmable for device in lit)
        return lamp_level((device.sender.expected for device in lit), dimmable=dimmable)

    def read(self, reading: Reading) -> LevelState | None:
        for device in self.devices:
            device.refresh()  # a group stays silent when one of its lamps goes out
        self._end_visit(reading)
        return LevelState(level=self.level, charge=self.charge) if self.devices else None

    def apply(self, wish: LevelWish | None) -> None:
        """Dimming is for lamps that are lit: there is no call that dims without lighting."""
        for device in self.devices:
            device.refresh()
        level = self.level
        for device, setting in self._targets(wish, level).items():
            if setting == OFF or level == 0 or device.sender.expected.mode == STATE_ON:
                device.want(setting)

    def _end_visit(self, reading: Reading) -> None:
        """A lamp that was turned off by hand is ours again once that person has left.

        Where nothing tells, the hold time stands in: such a room's lamps are never lit by us.
        """
        now = time.time()
        for device in self.devices:
            touched_at = device.record.touched_at
            if not device.record.turned_off or touched_at is None:
                continue
            if not self.settings.occupancy:
                over = now >= touched_at + device.hold.seconds
            else:
                over = now >= max(self._empty_since or now, touched_at) + _VISIT_OVER
            if over:
                device.hold.forget_change()
                device.publish()
        self._empty_since = (self._empty_since or now) if reading.occupied is False else None


class Blinds(_Levels[CoverDriver]):
    control = Control.BLINDS

    @property
    def spec(self) -> Blind | None:
        if not self.devices:
            return (
                Blind(motorised=False, positionable=False) if self.settings.manual_blind else None
            )
        drivers = [device.driver for device in self.devices]
        limit = self.settings.wind_limit
        if limit is None and any(driver.is_awning for driver in drivers):
            limit = DEFAULT_WIND_LIMIT
        return Blind(positionable=any(driver.positionable for driver in drivers), wind_limit=limit)

    @property
    def level(self) -> float | None:
        """Those that can stop halfway speak for those that cannot."""
        leading = [device for device in self.online if device.driver.positionable] or self.online
        return mean_of(device.sender.expected.value for device in leading)

    def read(self) -> LevelState | None:
        return LevelState(level=self.level, charge=self.charge) if self.devices else None

    def apply(self, wish: LevelWish | None, *, blocked: bool) -> None:
        for device, setting in self._targets(wish, self.level).items():
            if not (blocked and lowers(device.record.seen, setting)):
                device.want(setting, safety=wish is not None and wish.safety)

    def clear_doorway(self) -> None:
        """A door has opened: send back up what we have just set off downwards."""
        now = time.time()
        for device in self.online:
            command, driver = device.record.command, device.driver
            if not (command and command.tries and lowers(command.origin, command.setting)):
                continue
            travel_time = driver.stale_seconds if command.due is None else driver.patience
            if now < max(command.sent_at, command.moved_at or 0) + travel_time:
                device.want(RAISED, safety=True)
