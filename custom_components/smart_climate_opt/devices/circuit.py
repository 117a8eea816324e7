"""A room's devices of one kind."""

import time
from collections.abc import Iterator, Sequence
from typing import ClassVar, Generic, TypeVar

from ..engine.smart_climate_engine.clock import HOUR
from ..engine.smart_climate_engine.room.reading import Charge
from ..settings import RoomSettings
from .device import Device
from .drivers.base import Driver
from .state import Control, RoomRecord

_WISH_LIFETIME = HOUR  # a room that has stopped deciding must not bind the others
D = TypeVar("D", bound=Driver, covariant=True)


class Circuit(Generic[D]):
    """`rooms` has the record of every room in the home, as devices may be shared."""

    control: ClassVar[Control]

    def __init__(
        self,
        settings: RoomSettings,
        record: RoomRecord,
        devices: Sequence[Device[D]],
        rooms: Sequence[RoomRecord],
    ) -> None:
        self.settings, self.record, self.devices, self._rooms = settings, record, devices, rooms

    @property
    def controlled(self) -> bool:
        return self.control in self.record.controls

    @property
    def online(self) -> list[Device[D]]:
        return [device for device in self.devices if device.state]

    def charge_of(self, device: Device[D]) -> Charge:
        """Another room may control a device that this one only watches."""
        return device.charge if self.controlled or not device.state else Charge.NOBODY

    def let_go(self) -> None:
        """Hand back the devices that no other room steers."""
        steered = {name for room in self._voters() for name in (*room.requests, *room.levels)}
        for device in self.devices:
            if device.entity_id not in steered:
                device.hand_back()

    def _voters(self) -> Iterator[RoomRecord]:
        """The rooms whose wishes count."""
        return (room for room in self._rooms if is_steering(room, self.control))


def is_steering(room: RoomRecord, control: Control) -> bool:
    return control in room.controls and time.time() < room.decided_at + _WISH_LIFETIME
