"""Light in the room: the sun on the window, the blind and the lamp."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..arrays import Floats, fill, hold_last
from ..clock import DAY, STEP, STEPS_PER_DAY
from ..sun import sun_position, wall_irradiance
from ..table import Table
from .fitting import Parameters, Prior, fit, soften
from .size import size_of
from .spec import RoomSpec

USUAL_CLOUD = 55.0
DARK_BELOW_DEG = -1.0
_COMPASS = (0.0, 90.0, 180.0, 270.0)
_LUMENS_PER_WATT = 35  # of an LED lamp's, what reaches the working plane
_LUX_PER_W_M2 = 35  # times glazing per floor area: a daylight factor of about 2 %


def daylight_priors(spec: RoomSpec) -> dict[str, Prior]:
    size = size_of(spec)
    lamp_lux = _LUMENS_PER_WATT * (spec.lamp.power_w if spec.lamp else 1) / size.floor_m2
    lux = Prior(1, 0.005, 20, 1.2).scaled(_LUX_PER_W_M2 * size.window_m2 / size.floor_m2)
    return {
        "lamp_lux": Prior(max(lamp_lux, spec.comfort.illuminance_min, 50), 2, 5000, 1.0),
        "shut_transmittance": Prior(0.1, 0.002, 0.6, 1.0),
        "blind_curve": Prior(1, 0.5, 2.5, 0.3),
        "diffuse_lux": lux,
        **{f"beam_lux_{i}": lux.scaled(share) for i, share in enumerate(_facings(spec).values())},
    }


def transmittance(parameters: Parameters, position: Any) -> Any:
    """The share of daylight that passes a blind at a position from 0 to 100."""
    shut = parameters["shut_transmittance"]
    return shut + (1 - shut) * (position / 100) ** parameters["blind_curve"]


class Sky:
    """The sun at given times, as this room gets it."""

    def __init__(self, spec: RoomSpec, times: Floats, cloud_coverage: Floats) -> None:
        position, facings = sun_position(times, spec.place), _facings(spec)
        self.dark = position[0] < DARK_BELOW_DEG
        self._night = position[0] < -6
        self._parts = wall_irradiance(position, fill(cloud_coverage, USUAL_CLOUD), list(facings))
        self._clear = wall_irradiance(position, np.zeros(len(times)), list(facings))
        self._shares = np.array([1, *facings.values()])

    def lux(self, parameters: Parameters) -> Floats:
        """The expected daylight with the blind open."""
        return np.asarray(
            sum(parameters[n] * p for n, p in zip(self._names, self._parts, strict=True))
        )

    def irradiance(self, parameters: Mapping[str, float], lux: Floats) -> Floats:
        """W/m² on the window, from the daylight with the blind open."""
        per_watt = np.mean([parameters[name] for name in self._names] / self._shares)
        # A ray that falls straight on the sensor says nothing more about the heat.
        return np.asarray(np.minimum(lux / per_watt, 1.2 * self._shares @ self._clear + 60))

    def measured_lux(
        self, parameters: Mapping[str, float], illuminance: Any, lamp: Any, blind: Any
    ) -> Floats:
        """The daylight with the blind open, as far as the sensor tells, and else as expected."""
        expected, passing = self.lux(parameters), transmittance(parameters, blind)
        lamp_lux = parameters["lamp_lux"] * lamp / 100
        seen = np.maximum(illuminance - lamp_lux, 0) / passing
        doubt = ((0.5 + 0.04 * lamp_lux) / passing / (0.7 * expected + 30)) ** 2
        return np.where(self._night, 0, fill((seen + doubt * expected) / (1 + doubt), expected))

    @property
    def _names(self) -> list[str]:
        return ["diffuse_lux", *(f"beam_lux_{i}" for i in range(len(self._shares) - 1))]


def logged_sky(spec: RoomSpec, log: Table) -> Sky:
    """Where no cloud cover was logged, PV power against its best of nearby days tells it."""
    pv = np.full(-(-len(log) // STEPS_PER_DAY) * STEPS_PER_DAY, np.nan)
    pv[: len(log)] = log["pv_power"]
    days = np.sort(np.nan_to_num(pv.reshape(-1, STEPS_PER_DAY)), axis=0)
    cloud = log["cloud_coverage"]
    if len(log) * STEP >= 4 * DAY and days.any():
        clear = np.resize(days[-2], len(log))  # the second best, in case of a glitch
        clearness = log["pv_power"] / np.where(clear > 0.05 * clear.max(), clear, np.nan)
        cloud = fill(cloud, 100 * np.clip(1.15 * (1 - clearness), 0, 1) ** (2 / 3))
    return Sky(spec, log.times, cloud)


def device_levels(log: Table) -> tuple[Floats, Floats]:
    """Lamp and blind; unknown counts as off and open."""
    return fill(log["lamp"], 0), fill(hold_last(log["blind"]), 100)


def fit_daylight(spec: RoomSpec, log: Table, start: Mapping[str, float]) -> dict[str, float]:
    """The level fixes the sun's share; the jumps from step to step fix the lamp and the blind."""
    sky, (lamp, blind) = logged_sky(spec, log), device_levels(log)
    measured = log["illuminance"]
    known = ~np.isnan(measured)
    moved = np.flatnonzero(np.diff(blind) * (known & ~sky.dark)[1:] * known[:-1])
    # Weather makes the daytime errors large and alike for hours.
    weight = np.where(sky.dark, 3.0 * (lamp > 0), 0.4)[known]

    def errors(parameters: Parameters) -> Floats:
        lamp_lux = parameters["lamp_lux"] * lamp / 100
        daylight = sky.lux(parameters) * transmittance(parameters, blind)
        level = np.log((daylight + lamp_lux + 20) / (np.abs(measured) + 20))
        ratio = np.log((daylight + 5) / (np.maximum(measured - lamp_lux, 0) + 5))
        jumps = ratio[:, moved + 1] - ratio[:, moved]
        return np.hstack([soften(level[:, known], 0.5) * weight, soften(jumps, 0.15) / 0.15])

    return fit(errors, daylight_priors(spec), start, rounds=10)


def _facings(spec: RoomSpec) -> dict[float, float]:
    """The share of the glazing by direction: when unknown, most toward the equator."""
    if spec.window_azimuth_deg is not None:
        return {spec.window_azimuth_deg: 1.0}
    equator = 180.0 if spec.place.latitude >= 0 else 0.0
    return {facing: 0.4 if facing == equator else 0.2 for facing in _COMPASS}
