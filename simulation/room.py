"""The devices and sensors of one room, made from the engine's description of it."""

from homeassistant.components.climate.const import HVACAction, HVACMode
from homeassistant.const import UnitOfTemperature
from homeassistant.core import split_entity_id
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.util import slugify
from homeassistant.util.unit_conversion import TemperatureConverter

from custom_components.smart_climate_opt.engine.smart_climate_engine.room.reading import Mode
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import RoomSpec
from custom_components.smart_climate_opt.settings import RoomSettings, SourceSettings

from .devices import Cover, Light, Thermostat
from .installation import Installation
from .integration import DOMAIN

_CELSIUS = UnitOfTemperature.CELSIUS
MODES = {HVACMode.OFF: Mode.OFF, HVACMode.HEAT: Mode.HEAT, HVACMode.COOL: Mode.COOL}
_HVAC_ACTIONS = {
    Mode.OFF: HVACAction.IDLE,
    Mode.HEAT: HVACAction.HEATING,
    Mode.COOL: HVACAction.COOLING,
}
# By the field of `Reading` that it measures: domain, name and device class.
SENSORS = {
    "temperature": ("sensor", "temperature", "temperature"),
    "humidity": ("sensor", "humidity", "humidity"),
    "co2": ("sensor", "CO2", "carbon_dioxide"),
    "illuminance": ("sensor", "illuminance", "illuminance"),
    "hall_temperature": ("sensor", "hall temperature", "temperature"),
    "hvac_power": ("sensor", "heating power", "power"),
    "occupied": ("binary_sensor", "presence", "presence"),
    "window_open": ("binary_sensor", "window", "window"),
    "door_open": ("binary_sensor", "door", "door"),
}


class EquippedRoom:
    """One thermostat, and a lamp and a blind where the room has them, all in the room's area.

    A sensor exists once it has been shown a value, and `settings` names those that do.
    """

    def __init__(self, home: Installation, spec: RoomSpec) -> None:
        self._home, self.spec = home, spec
        self._unit = home.hass.config.units.temperature_unit
        (source,) = spec.sources
        able = {HVACMode.OFF: True, HVACMode.HEAT: source.can_heat, HVACMode.COOL: source.can_cool}
        self.thermostat = Thermostat(
            f"{spec.name} thermostat",
            hvac_modes=[mode for mode in able if able[mode]],
            hvac_mode=HVACMode.HEAT if source.can_heat else HVACMode.COOL,
            temperature_unit=self._unit,
            min_temp=self._local(source.min_setpoint),
            max_temp=self._local(source.max_setpoint),
            target_temperature=self._local(spec.comfort.temperature_min),
            target_temperature_step=source.setpoint_step if self._unit == _CELSIUS else 1,
        )
        self.lamp = Light(f"{spec.name} lamp", dimmable=spec.lamp.dimmable) if spec.lamp else None
        self.blind = Cover(f"{spec.name} blind", device_class="blind") if spec.blind else None
        self._area = ar.async_get(home.hass).async_get_or_create(spec.name).id
        self._sensors: dict[str, str] = {}

    async def add_devices(self) -> None:
        for device in filter(None, (self.thermostat, self.lamp, self.blind)):
            await self._home.add(device)
            er.async_get(self._home.hass).async_update_entity(device.entity_id, area_id=self._area)

    def show(self, **values: float | bool | None) -> None:
        for field, value in values.items():
            domain, name, kind = SENSORS[field]
            name = f"{self.spec.name} {name}"
            if field not in self._sensors:
                self._sensors[field] = self._register(f"{domain}.{slugify(name)}", name, kind)
            attributes = {"friendly_name": name}
            if kind == "temperature" and value is not None:
                value, attributes["unit_of_measurement"] = self._local(value), self._unit
            self._home.set(self._sensors[field], value, kind, **attributes)

    def show_thermostat(self, temperature: float, action: Mode) -> None:
        off = self.thermostat.hvac_mode == HVACMode.OFF
        self.thermostat.report(
            current_temperature=self._local(temperature),
            hvac_action=HVACAction.OFF if off else _HVAC_ACTIONS[action],
        )

    @property
    def mode(self) -> Mode:
        return MODES[self.thermostat.hvac_mode or HVACMode.OFF]

    @property
    def setpoint(self) -> float:
        """°C, whatever the home's units."""
        target = self.thermostat.target_temperature or 0
        return TemperatureConverter.convert(target, self._unit, _CELSIUS)

    def settings(self, *, control: bool) -> RoomSettings:
        spec, found = self.spec, self._sensors.get
        (source,) = spec.sources

        def listed(field: str) -> tuple[str, ...]:
            return (self._sensors[field],) if field in self._sensors else ()

        return RoomSettings(
            area=self._area,
            thermostats=(self.thermostat.entity_id,),
            sources={
                self.thermostat.entity_id: SourceSettings(
                    kind=source.kind, emitter=source.emitter, rated_power_w=source.rated_power_w
                )
            },
            lights=(self.lamp.entity_id,) if self.lamp else (),
            covers=(self.blind.entity_id,) if self.blind else (),
            temperature=found("temperature"),
            humidity=found("humidity"),
            co2=found("co2"),
            illuminance=found("illuminance"),
            hall_temperature=found("hall_temperature"),
            hvac_power=found("hvac_power"),
            occupancy=listed("occupied"),
            windows=listed("window_open"),
            doors=listed("door_open"),
            comfort=spec.comfort,
            control_heating=control,
            control_lamps=control,
            control_blinds=control,
            lamp_power_w=spec.lamp.power_w if spec.lamp else RoomSettings.lamp_power_w,
            door_open_at_night=spec.door_open_at_night,
            floor_area_m2=spec.floor_area_m2,
            volume_m3=spec.volume_m3,
            window_area_m2=spec.window_area_m2,
            window_azimuth_deg=spec.window_azimuth_deg,
        )

    async def switch_control_on(self) -> None:
        present = {"heating": self.thermostat, "lamp": self.lamp, "blind": self.blind}
        for name in filter(present.get, present):
            switch = self._home.entity_id(f"{name}_control", self.spec.name)
            await self._home.call("switch.turn_on", switch)

    def _local(self, celsius: float) -> float:
        return round(TemperatureConverter.convert(celsius, _CELSIUS, self._unit), 2)

    def _register(self, entity_id: str, name: str, kind: str) -> str:
        registry = er.async_get(self._home.hass)
        domain, object_id = split_entity_id(entity_id)
        entry = registry.async_get_or_create(
            domain,
            DOMAIN,
            object_id,
            suggested_object_id=object_id,
            original_name=name,
            original_device_class=kind,
        )
        return registry.async_update_entity(entry.entity_id, area_id=self._area).entity_id
