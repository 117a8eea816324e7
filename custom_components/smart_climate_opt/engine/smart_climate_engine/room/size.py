"""A room's dimensions, with typical values for those that were not given."""

from typing import NamedTuple

from .spec import RoomSpec

_FLOOR_M2, _HEIGHT_M, _GLAZING_SHARE = 20.0, 2.5, 0.17
DESIGN_HEAT_W_PER_M2 = 80.0


class Size(NamedTuple):
    floor_m2: float
    volume_m3: float
    window_m2: float

    @property
    def wall_m2(self) -> float:
        """One wall of a square room."""
        return float(self.volume_m3 / self.floor_m2**0.5)


def size_of(spec: RoomSpec, heat_w: float | None = None) -> Size:
    """Without a floor area, the volume or else the heating's known capacity tells it."""
    floor = spec.floor_area_m2 or (spec.volume_m3 or 0) / _HEIGHT_M
    floor = floor or max((heat_w or 0) / DESIGN_HEAT_W_PER_M2 / 1.5, _FLOOR_M2)
    window = spec.window_area_m2 or _GLAZING_SHARE * floor
    return Size(floor, spec.volume_m3 or _HEIGHT_M * floor, window)
