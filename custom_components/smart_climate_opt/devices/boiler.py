"""The home's heat demand, and the switch that follows it."""

import time
from collections.abc import Callable, Sequence

from homeassistant.const import STATE_ON
from homeassistant.core import HomeAssistant

from ..engine.smart_climate_engine.home.boiler import HeatDemand, next_demand
from ..engine.smart_climate_engine.room.reading import Charge
from ..issues import async_set_notice
from ..settings import HomeSettings
from .alarm import Alarm
from .circuit import is_steering
from .device import Device
from .drivers.base import OFF, Driver
from .heating import Heating
from .state import Control, Setting

_ON = Setting(mode=STATE_ON)


class Boiler:
    def __init__(
        self,
        hass: HomeAssistant,
        settings: HomeSettings,
        rooms: Sequence[Heating],
        switch: Device[Driver] | None,
        demand: HeatDemand,
        on_update: Callable[[], None],
    ) -> None:
        self.switch, self.demand = switch, demand
        self._hass, self._settings, self._rooms = hass, settings, rooms
        self._on_update = on_update
        self._alarm = Alarm(hass, self.update)

    def stop(self) -> None:
        self._alarm.set(None)

    def update(self) -> None:
        """Ask the rooms again."""
        demand = next_demand(
            self.demand,
            time.time(),
            wanted=any(map(_wants_heat, self._rooms)),
            min_run=self._settings.boiler_min_run_minutes * 60,
            min_rest=self._settings.boiler_min_rest_minutes * 60,
        )
        self._alarm.set(demand.waits_until)
        if demand != self.demand:
            self.demand = demand
            self._on_update()
        if self.switch:
            self._drive(self.switch)

    def _drive(self, switch: Device[Driver]) -> None:
        steering = [room for room in self._rooms if is_steering(room.record, Control.HEATING)]
        frost = self.demand.on and any(map(_fights_frost, steering))
        if switch.is_held and not frost:
            switch.restore_off()
        else:
            switch.want(_ON if self.demand.on else OFF, safety=frost)
        left_off = switch.charge in (Charge.PERSON, Charge.NOBODY) and switch.record.seen == OFF
        # A switch that we have never driven is not our business.
        unserved = left_off and self.demand.on and (switch.controlled or switch.record.found)
        async_set_notice(
            self._hass, "boiler_left_off", switch.entity_id, bool(unserved), entity=switch.entity_id
        )


def _wants_heat(room: Heating) -> bool:
    """The decision speaks for the valves that we steer, and the others for themselves."""
    steering = is_steering(room.record, Control.HEATING)
    if steering and room.record.fuel_demand:
        return True
    return any(
        room.calls_for_heat(valve)
        for valve in room.burners
        if not steering or valve.charge is Charge.PERSON
    )


def _fights_frost(room: Heating) -> bool:
    requests = (room.record.requests.get(valve.entity_id) for valve in room.burners)
    return any(request and request.wish.safety for request in requests)
