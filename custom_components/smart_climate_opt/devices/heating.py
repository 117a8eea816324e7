"""A room's thermostats."""

import time
from dataclasses import replace

from ..engine.smart_climate_engine.clock import HOUR
from ..engine.smart_climate_engine.control.decision import Decision, Status, ThermostatWish
from ..engine.smart_climate_engine.home.boiler import action_of
from ..engine.smart_climate_engine.home.shared_thermostat import Request, merge_requests
from ..engine.smart_climate_engine.home.skew import learn_skew
from ..engine.smart_climate_engine.room.reading import Charge, Mode, Reading, ThermostatState
from ..engine.smart_climate_engine.room.spec import Comfort, HeatSource, SourceKind
from ..settings import SourceSettings
from ..sources.readings import device_temperature, mean_of
from ..sources.units import state_of
from .circuit import Circuit
from .device import Device
from .drivers.base import OFF
from .drivers.thermostat import ThermostatDriver
from .drivers.thermostat_modes import Situation, mode_for, normal_setting, setting_for
from .state import Control

Thermostat = Device[ThermostatDriver]
_STILL_NORMAL = 1.0  # K inside the band's edge, beyond which a setpoint is a boost
_PARKED = 1.5  # K past its setpoint, at which a thermostat has stopped regulating


class Heating(Circuit[ThermostatDriver]):
    control = Control.HEATING
    has_boiler = False
    _temperature: float | None = None  # the room's, at the last decision

    @property
    def device_temperature(self) -> float | None:
        return mean_of(map(_thermometer, self.devices))

    @property
    def burners(self) -> list[Thermostat]:
        """The thermostats that draw on the boiler."""
        return [device for device in self.devices if self._kind(device) is SourceKind.FUEL]

    def calls_for_heat(self, device: Thermostat) -> bool:
        """By the device's own account, whoever set it."""
        return self._action(device) is Mode.HEAT

    def source(self, device: Thermostat) -> HeatSource:
        """A device that has never been seen is taken for one that heats."""
        driver, given = device.driver, self._given(device)
        lowest, highest = map(driver.to_celsius, driver.limits)
        return HeatSource(
            id=device.entity_id,
            can_heat=device.record.traits is None or mode_for(driver, Mode.HEAT) is not None,
            can_cool=mode_for(driver, Mode.COOL) is not None,
            min_setpoint=lowest,
            max_setpoint=highest,
            setpoint_step=driver.step_kelvin,
            **vars(replace(given, kind=self._kind(device))),
        )

    def read(self, device: Thermostat) -> ThermostatState:
        """While our command stands the room sees its own wish, whatever form that took."""
        charge, command = self.charge_of(device), device.record.command
        if device.state is None:
            return ThermostatState(mode=Mode.OFF, charge=charge)
        offset = self._offset(device)
        state = device.driver.plain(device.sender.expected, device.state, offset)
        request = self.record.requests.get(device.entity_id) if self.controlled else None
        if request and command and not command.failed:
            if state.action is None and len(self._requests(device)) > 1:
                state = replace(state, action=self._action(device))  # it may run for another room
            wish = request.wish
            setpoint = round(wish.setpoint - offset, 6) if wish.mode else None
            state = replace(state, mode=wish.mode, setpoint=setpoint)
        return replace(state, charge=charge)

    def apply(self, decision: Decision, reading: Reading, comfort: Comfort) -> None:
        self._temperature = reading.temperature
        for device in self.online:
            self._learn_skew(device, reading)
            self._note_wish(device, decision)
            if self.controlled:
                self._steer(device, comfort)

    def _note_wish(self, device: Thermostat, decision: Decision) -> None:
        wish, offset = decision.thermostats.get(device.entity_id), self._offset(device)
        requests = dict(self.record.requests)
        earlier = requests.pop(device.entity_id, None)
        if self.controlled and wish and (wish.safety or not device.is_held):
            requests[device.entity_id] = Request(
                wish=replace(wish, setpoint=wish.setpoint + offset) if wish.mode else wish,
                temperature=None if self._temperature is None else self._temperature + offset,
                temperature_min=decision.temperature_min + offset,
                temperature_max=decision.temperature_max + offset,
            )
        elif self.controlled and earlier and device.record.command:
            # No wish means "as it is". Frost protection does not outlast the frost, though.
            safety = earlier.wish.safety and decision.status is Status.FROST_PROTECTION
            if safety or not device.is_held:
                requests[device.entity_id] = replace(
                    earlier, wish=replace(earlier.wish, safety=safety)
                )
        self.record.requests = requests

    def _steer(self, device: Thermostat, comfort: Comfort) -> None:
        driver, record, offset = device.driver, device.record, self._offset(device)
        situation = Situation(
            present=device.sender.expected,
            temperature=None if self._temperature is None else self._temperature + offset,
            band=(comfort.temperature_min + offset, comfort.temperature_max + offset),
        )
        if not record.ours:
            record.direction = self._shown(device).mode or record.direction
        wish = self._merged_wish(device)
        setting = setting_for(driver, wish, situation) if wish else None
        if wish is None:
            device.restore_off()
        elif setting and not self._would_lower(device, wish):
            device.want(setting, safety=wish.safety)
            record.direction = wish.mode or record.direction
        record.normal = normal_setting(driver, record.direction, situation)
        if wish and _is_ordinary(wish, situation.band) and setting not in (None, OFF):
            record.normal = setting
        device.publish()

    def _merged_wish(self, device: Thermostat) -> ThermostatWish | None:
        requests = [r for r in self._requests(device) if r.wish.safety or not device.is_held]
        if not requests or device.state is None:
            return None
        command = device.record.command
        rest = self._given(device).min_rest_minutes * 60
        present = device.driver.plain(device.sender.expected, device.state, 0.0).mode
        rested = command is None or time.time() >= command.sent_at + rest
        return merge_requests(requests, present, rested=rested)

    def _would_lower(self, device: Thermostat, wish: ThermostatWish) -> bool:
        """Frost protection raises a person's setpoint, and never lowers it."""
        shown = self._shown(device)
        if not device.is_held or shown.mode is not Mode.HEAT or shown.setpoint is None:
            return False
        return shown.setpoint + self._offset(device) >= wish.setpoint

    def _requests(self, device: Thermostat) -> list[Request]:
        found = (room.requests.get(device.entity_id) for room in self._voters())
        return [request for request in found if request]

    def _learn_skew(self, device: Thermostat, reading: Reading) -> None:
        """Only against a real sensor that is heard from."""
        sensor = state_of(device.driver.hass, self.settings.temperature)
        own = _thermometer(device)
        measured = None if "temperature" in reading.estimated else reading.temperature
        if own is None or measured is None or sensor is None or reading.window_open:
            return
        skew, now = self.record.skews.get(device.entity_id), time.time()
        silent = now > sensor.last_reported_timestamp + HOUR
        if skew and (silent or self._is_parked(device, (measured, own - skew.offset))):
            return
        if skew := learn_skew(skew, now, own - measured, device.driver.step_kelvin):
            self.record.skews = {**self.record.skews, device.entity_id: skew}

    def _is_parked(self, device: Thermostat, temperatures: tuple[float, float]) -> bool:
        """A valve on a cold radiator reads true, which says nothing of its skew at work."""
        shown = self._shown(device)
        if not shown.mode or shown.setpoint is None:
            return True
        return all(shown.mode * (each - shown.setpoint) > _PARKED for each in temperatures)

    def _offset(self, device: Thermostat) -> float:
        skew = self.record.skews.get(device.entity_id)
        return skew.offset if skew else 0.0

    def _shown(self, device: Thermostat) -> ThermostatState:
        if device.state is None:
            return ThermostatState(mode=Mode.OFF, charge=Charge.OFFLINE)
        return device.driver.plain(device.record.seen, device.state, self._offset(device))

    def _action(self, device: Thermostat) -> Mode:
        own = _thermometer(device)
        temperature = self._temperature if own is None else own - self._offset(device)
        return action_of(self._shown(device), temperature)

    def _given(self, device: Thermostat) -> SourceSettings:
        return self.settings.sources.get(device.entity_id, SourceSettings())

    def _kind(self, device: Thermostat) -> SourceKind:
        given = self._given(device)
        if given.kind:
            return given.kind
        if given.fuel_price is not None:
            return SourceKind.FUEL
        if mode_for(device.driver, Mode.COOL):
            return SourceKind.HEAT_PUMP
        return SourceKind.FUEL if self.has_boiler else SourceKind.ELECTRIC


def _thermometer(device: Thermostat) -> float | None:
    return device_temperature(device.driver.hass, device.state) if device.state else None


def _is_ordinary(wish: ThermostatWish, band: tuple[float, float]) -> bool:
    """Neither a setback nor a boost."""
    edge = band[wish.mode is Mode.COOL]
    return bool(wish.mode) and 0 <= wish.mode * (wish.setpoint - edge) <= _STILL_NORMAL
