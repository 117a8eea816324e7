"""Which of a thermostat's modes and setpoints carry out a wish."""

from dataclasses import dataclass

from homeassistant.components.climate.const import ClimateEntityFeature, HVACMode

from ...engine.smart_climate_engine.control.decision import ThermostatWish
from ...engine.smart_climate_engine.room.reading import Mode
from ..state import Setting
from .base import OFF
from .thermostat import BOTH_WAYS, SETPOINTS, ThermostatDriver

_RANGE_GAP = 2.0  # K; devices refuse a narrower range, or widen it themselves
_HYSTERESIS = 1.0  # K past the setpoint at which we stop a device that would not stop itself
_CANDIDATES = {
    Mode.HEAT: (HVACMode.HEAT, HVACMode.HEAT_COOL, HVACMode.AUTO),
    Mode.COOL: (HVACMode.COOL, HVACMode.HEAT_COOL),
}


@dataclass(frozen=True, kw_only=True)
class Situation:
    """Temperatures are °C on the scale of the device's own thermometer."""

    present: Setting
    temperature: float | None
    band: tuple[float, float]


def mode_for(driver: ThermostatDriver, direction: Mode) -> str | None:
    """None if the device cannot work in that direction."""
    modes = driver.traits.modes
    if HVACMode.COOL in modes and HVACMode.HEAT not in modes:
        modes = tuple(mode for mode in modes if mode != HVACMode.AUTO)  # which then only cools
    return next((mode.value for mode in _CANDIDATES[direction] if mode in modes), None)


def setting_for(driver: ThermostatDriver, wish: ThermostatWish, now: Situation) -> Setting | None:
    """None if the device has no way of doing it."""
    if wish.mode is Mode.OFF:
        return _idle(driver, wish.setpoint, now)
    mode = _mode_from(driver, wish.mode, now.present)
    if mode is None:
        return None
    if driver.takes_range(mode):
        return _range(driver, mode, wish, now)
    has_setpoint = driver.traits.features & ClimateEntityFeature.TARGET_TEMPERATURE
    setpoint = wish.setpoint
    # With one setpoint for both ways, a setback for heating would start the cooling.
    if not has_setpoint or (mode in BOTH_WAYS and not now.band[0] <= setpoint <= now.band[1]):
        if HVACMode.OFF in driver.traits.modes:
            if _is_past_setpoint(wish, now):
                return OFF
        elif mode == HVACMode.HEAT_COOL:
            setpoint = min(max(setpoint, now.band[0]), now.band[1])
    return Setting(mode=mode, value=driver.setpoint_for(setpoint) if has_setpoint else None)


def normal_setting(driver: ThermostatDriver, direction: Mode, now: Situation) -> Setting | None:
    """What keeps the room at the near edge of its band, with nobody steering."""
    mode = _mode_from(driver, direction, now.present) if direction else None
    if mode is None or not driver.traits.features & SETPOINTS:
        return OFF if HVACMode.OFF in driver.traits.modes else None
    low, high = map(driver.setpoint_for, now.band)
    if driver.takes_range(mode):
        return Setting(mode=mode, low=low, high=high)
    return Setting(mode=mode, value=low if direction is Mode.HEAT else high)


def _mode_from(driver: ThermostatDriver, direction: Mode, present: Setting) -> str | None:
    """A device that holds a range already serves both directions."""
    if present.mode == HVACMode.HEAT_COOL and driver.takes_range(present.mode):
        return present.mode
    return mode_for(driver, direction)


def _is_past_setpoint(wish: ThermostatWish, now: Situation) -> bool:
    if now.temperature is None:
        return not wish.safety
    past = wish.mode * (now.temperature - wish.setpoint)
    return past >= (0 if now.present == OFF else _HYSTERESIS)


def _range(driver: ThermostatDriver, mode: str, wish: ThermostatWish, now: Situation) -> Setting:
    """The far end stays where it is, unless it is left over from the other direction."""
    heats = wish.mode is Mode.HEAT
    kept = now.present.high if heats else now.present.low
    far = now.band[heats]
    if kept is not None and driver.record.direction != -wish.mode:
        far = driver.to_celsius(kept)
    far = wish.mode * max(wish.mode * far, wish.mode * wish.setpoint + _RANGE_GAP)
    low, high = sorted(map(driver.setpoint_for, (wish.setpoint, far)))
    return Setting(mode=mode, low=low, high=high)


def _idle(driver: ThermostatDriver, frost_limit: float, now: Situation) -> Setting | None:
    """A device with no off mode gets the setpoint at which it does least."""
    if HVACMode.OFF in driver.traits.modes:
        return OFF
    cooling = driver.direction_of(now.present) is Mode.COOL or not mode_for(driver, Mode.HEAT)
    highest = driver.to_celsius(driver.limits[1])
    wish = ThermostatWish(
        mode=Mode.COOL if cooling else Mode.HEAT, setpoint=highest if cooling else frost_limit
    )
    setting = setting_for(driver, wish, now)
    if setting and setting.low is not None:
        low, high = driver.setpoint_for(frost_limit), driver.limits[1]
        return Setting(mode=setting.mode, low=low, high=high)
    return setting
