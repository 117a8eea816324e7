"""One room's devices, as the rest of the integration sees them."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from homeassistant.core import HomeAssistant, State

from ..engine.smart_climate_engine.control.decision import Decision
from ..engine.smart_climate_engine.room.reading import Reading
from ..engine.smart_climate_engine.room.spec import Blind, Comfort, HeatSource, Lamp
from ..settings import RoomSettings
from .circuit import Circuit
from .device import Device
from .drivers.base import Driver
from .heating import Heating
from .history import with_recorded_devices
from .levels import Blinds, Lamps
from .state import Control, RoomRecord


@dataclass(frozen=True, kw_only=True, eq=False)
class RoomDevices:
    hass: HomeAssistant
    settings: RoomSettings
    record: RoomRecord
    heating: Heating
    lamps: Lamps
    blinds: Blinds
    on_decided: Callable[[], None]
    on_update: Callable[[], None]
    on_switched: Callable[[], None]
    on_resumed: Callable[[], None]

    @property
    def circuits(self) -> tuple[Circuit[Driver], ...]:
        return self.heating, self.lamps, self.blinds

    def heat_sources(self) -> tuple[HeatSource, ...]:
        return tuple(map(self.heating.source, self.heating.devices))

    def lamp(self) -> Lamp | None:
        return self.lamps.spec

    def blind(self) -> Blind | None:
        return self.blinds.spec

    def read(self, reading: Reading) -> Reading:
        """Add the devices' states to a reading that has all else."""
        return replace(
            reading,
            device_temperature=self.heating.device_temperature,
            thermostats={each.entity_id: self.heating.read(each) for each in self.heating.devices},
            lamp=self.lamps.read(reading),
            blind=self.blinds.read(),
        )

    def read_past(self, states: Mapping[str, State], reading: Reading) -> Reading:
        """The same from recorded states. Safe outside the event loop."""
        return with_recorded_devices(self.hass, reading, self.settings, states)

    def apply(self, decision: Decision, reading: Reading, comfort: Comfort) -> None:
        """Carry out what is ours to carry out. The calls go on in the background."""
        wishes = self._wishes()
        self.record.decided_at, self.record.fuel_demand = time.time(), decision.fuel_demand
        self.blinds.apply(decision.blind, blocked=reading.blind_blocked)
        self.lamps.apply(decision.lamp)
        self.heating.apply(decision, reading, comfort)
        if self._wishes() != wishes:
            self.on_update()
        self.on_decided()

    def let_go(self) -> None:
        """The room cannot decide: put its devices at their normal settings until it can."""
        self.record.decided_at, self.record.requests, self.record.levels = 0.0, {}, {}
        for circuit in self.circuits:
            circuit.let_go()
        self.on_decided()

    def controls(self, control: Control) -> bool:
        return control in self.record.controls

    def set_control(self, control: Control, on: bool) -> None:
        """Switching off hands the devices back."""
        controls = self.record.controls
        self.record.controls = controls | {control} if on else controls - {control}
        self.on_switched()

    def hold(
        self, seconds: float | None = None, controls: Iterable[Control] = tuple(Control)
    ) -> None:
        """Leave devices as they are, by default for the room's hold time."""
        for device in self._devices(*controls):
            device.hold_for(self.settings.hold_minutes * 60 if seconds is None else seconds)

    def resume(self, controls: Iterable[Control] = tuple(Control)) -> None:
        """End every hold, also on devices that a person turned off."""
        controls = tuple(controls)
        for device in self._devices(*controls):
            device.resume()
        if Control.HEATING in controls:
            self.on_resumed()

    def hold_until(self, control: Control) -> float | None:
        now = time.time()
        ends = (device.hold.until(now) for device in self._devices(control))
        return max(filter(None, ends), default=None)

    def turned_off(self, control: Control) -> bool:
        """Whether a person has turned one of these devices off, which holds it with no end."""
        return any(device.hold.keeps_off(time.time()) for device in self._devices(control))

    def _wishes(self) -> object:
        """What is worth a write to an SD card. The rest is saved along with it, or at a stop."""
        record = self.record
        thermostats = {entity_id: request.wish for entity_id, request in record.requests.items()}
        return thermostats, record.levels, record.fuel_demand

    def _devices(self, *controls: Control) -> list[Device[Driver]]:
        chosen = (circuit for circuit in self.circuits if circuit.control in controls)
        return [device for circuit in chosen for device in circuit.devices]
