"""One quantity in one room: its sensor while that lives, and a stand-in otherwise."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from homeassistant.core import HomeAssistant, State

from ..engine.smart_climate_engine.clock import HOUR
from ..engine.smart_climate_engine.sensors.channels import Channel, Quantity
from ..engine.smart_climate_engine.sensors.liveness import Watch
from ..engine.smart_climate_engine.sensors.model import SensorModel
from ..engine.smart_climate_engine.sensors.stand_in import HANDOVER_SECONDS, Handover
from ..issues import async_set_notice
from ..sources import units
from .placement import area_of, has_left, thermometer
from .state import Placement, SensorState, SensorValue, Source, VirtualRoom

_UNITS = {
    Quantity.TEMPERATURE: units.TEMPERATURE,
    Quantity.HUMIDITY: units.HUMIDITY,
    Quantity.CO2: units.CO2,
}
_GRACE_SECONDS = HOUR / 2  # restarts and radio drop-outs pass without a notice
_NOTICES = ("sensor_unavailable", "sensor_frozen", "sensor_left")

Estimator = Callable[[], Awaitable[SensorValue | None]]


class RoomSensor:
    def __init__(
        self, hass: HomeAssistant, room: VirtualRoom, channel: Channel, state: SensorState
    ) -> None:
        self._hass, self.room, self.channel = hass, room, channel
        self.placement, self.watch, self.offset = state.placement, state.watch, state.offset
        self.entity: str | None = getattr(room.settings, channel.quantity)
        self.is_new = self.entity is not None and self.entity != self.placement.entity
        if self.entity != self.placement.entity:
            self.placement = Placement(entity=self.entity, area=area_of(hass, self.entity))
        if self.is_new:
            self.watch = Watch()
        self.value: SensorValue | None = None
        self._valued_at = 0.0
        self._handover = Handover()
        self._silent_since: float | None = None

    @property
    def state(self) -> SensorState:
        return SensorState(placement=self.placement, watch=self.watch, offset=self.offset)

    @property
    def has_left(self) -> bool:
        return has_left(self._hass, self.placement, self.room.settings.area)

    @property
    def thermometer(self) -> float | None:
        """The thermostats' own reading, if this is a temperature."""
        is_temperature = self.channel.quantity is Quantity.TEMPERATURE
        return thermometer(self._hass, self.room.settings) if is_temperature else None

    @property
    def is_echoed(self) -> bool:
        """Whether the thermostat shows nothing but this sensor's last value."""
        own, last = self.thermometer, self.watch.value
        return own is not None and last is not None and self.offset.is_echo(own, last)

    @property
    def thermostat_channel(self) -> Channel:
        return replace(self.channel, quantity=Quantity.DEVICE_TEMPERATURE)

    def knows_better(self, model: SensorModel) -> bool:
        """A thermometer in the room, once compared, beats a model that has never seen it."""
        unseen = self.thermostat_channel.column not in model.inputs.names
        return (
            unseen
            and self.offset.seconds > 0
            and self.thermometer is not None
            and not self.is_echoed
        )

    def reading(self) -> float | None:
        """The sensor's present value, unless it is known to be wrong."""
        shown = self._shown()
        return (
            None if not shown or (self.watch.frozen and shown[0] == self.watch.value) else shown[0]
        )

    async def async_update(self, now: float, estimator: Estimator) -> None:
        """Judge the sensor and set `value`."""
        if (area := self.room.settings.area) and area_of(self._hass, self.entity) == area:
            self.placement = replace(self.placement, area=area)
        if shown := self._shown():
            value, state = shown
            await self._async_judge(value, state.last_reported_timestamp, now, estimator)
            if not self.watch.frozen:
                self.value, self._valued_at = SensorValue(value, Source.MEASURED), now
                return
        self._hand_over(await estimator() or self._from_thermostat(now), now)

    def report(self, now: float, *, has_model: bool) -> None:
        """Raise or clear this sensor's repair notice."""
        problem = None
        if self.entity is None or self.reading() is not None or (has_model and self.has_left):
            self._silent_since = None
        elif self.watch.frozen and not self.has_left:
            problem = "sensor_frozen"
        else:
            self._silent_since = self._silent_since or now
            if now - self._silent_since >= _GRACE_SECONDS:
                problem = "sensor_left" if self.has_left else "sensor_unavailable"
        for key in _NOTICES:
            about = {"room": self.room.name, "entity": self.entity or ""}
            async_set_notice(self._hass, key, self.channel.column, key == problem, **about)

    def _shown(self) -> tuple[float, State] | None:
        state = None if self.has_left else units.state_of(self._hass, self.entity)
        value = _UNITS[self.channel.quantity].of(self._hass, state)
        if state is None or value is None or self.watch.is_glitch(value, self.channel.quantity):
            return None
        return value, state

    async def _async_judge(
        self, value: float, reported_at: float, now: float, estimator: Estimator
    ) -> None:
        self.watch = self.watch.heard(reported_at).shown(value, now)
        is_fresh = self.watch.changed_at == now or not self.offset.seconds
        if is_fresh and not self.watch.frozen and (own := self.thermometer) is not None:
            self.offset = self.offset.compared(value - own, now)
        if not self.watch.frozen and self.watch.is_suspect(reported_at, now):
            witnesses = (await estimator(), None if self.is_echoed else self._from_thermostat(now))
            values = [witness.value for witness in witnesses if witness]
            seen = max(values, key=lambda each: abs(each - value), default=None)
            self.watch = self.watch.judged(self.channel.quantity, reported_at, now, seen)

    def _from_thermostat(self, now: float) -> SensorValue | None:
        if (own := self.thermometer) is None:
            return None
        label = self.thermostat_channel.label({self.channel.room: self.room.name})
        return SensorValue(own + self.offset.at(now), Source.THERMOSTAT, (label,), self.offset.band)

    def _hand_over(self, found: SensorValue | None, now: float) -> None:
        """Start from the last value in use. That of a frozen sensor is wrong, so it is let go."""
        last, last_at = self.value, self._valued_at
        if last is None and self.watch.value is not None:
            last, last_at = SensorValue(self.watch.value, Source.MEASURED), self.watch.seen_at
        if found and (not last or (last.source, last.inputs) != (found.source, found.inputs)):
            self._handover = Handover()
            wrong = last and last.source is Source.MEASURED and self.watch.frozen
            if last and not wrong and now - last_at < HANDOVER_SECONDS:
                self._handover = Handover(last.value - found.value, now)
        self.value = found and replace(found, value=found.value + self._handover.at(now))
        self._valued_at = now
