"""A building's hourly history, and the virtual sensors learnt from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from ..clock import HOUR
from ..errors import InputError
from ..models import Linear, Model
from ..table import Table
from .carry import SHAPES
from .channels import Channel
from .features import LAGS, feature_count
from .inputs import Inputs


@dataclass(frozen=True, kw_only=True, eq=False)
class SensorHistory:
    """Measured values only, one row an hour. `targets` are the columns to learn."""

    table: Table
    channels: Mapping[str, Channel]
    targets: tuple[str, ...]
    time_zone: str
    retired: tuple[str, ...] = ()  # columns whose sensors are gone or going: never inputs
    room_names: Mapping[str, str] = field(default_factory=dict)  # by room id

    def __post_init__(self) -> None:
        if self.table.step != HOUR or not set(self.targets) <= set(self.channels):
            raise InputError("a sensor history needs hourly rows and a channel for each target")


@dataclass(frozen=True, kw_only=True, eq=False)
class Booster:
    """The paper's trees, on the last hours of a few inputs."""

    picked: tuple[int, ...]  # places among the inputs
    model: Model
    alone: bool  # otherwise it adds to the linear model


@dataclass(frozen=True, kw_only=True, eq=False)
class SensorModel:
    """One virtual sensor. Its numbers are on the scale of `scales.to_scale`."""

    target: Channel
    inputs: Inputs
    linear: Linear  # the room's difference from the inputs' baseline
    lowest: Floats  # features are held within these, so nothing is extrapolated far
    highest: Floats
    band: float  # 90 % of errors are smaller, once the sensor is long gone
    persistence: Floats  # how an error fades: the share of each of `carry.SHAPES`
    hours: int  # measured hours that it learnt from
    until: float  # the last of them
    booster: Booster | None = None

    def __post_init__(self) -> None:
        features = (feature_count(self.inputs),)
        numbers = (self.linear.weights, self.lowest, self.highest)
        booster, places = self.booster, range(len(self.inputs.names))
        if not (
            all(each.shape == features and np.isfinite(each).all() for each in numbers)
            and self.persistence.shape == (SHAPES,)
            and np.all((self.persistence > 0) & (self.persistence <= 1))
            and self.band >= 0
            and (booster is None or all(place in places for place in booster.picked))
            and (booster is None or booster.model.features == len(booster.picked) * LAGS + 1)
        ):
            raise InputError("a virtual sensor's model is damaged; train it again")


@dataclass(frozen=True, kw_only=True, eq=False)
class SensorModels:
    """Every virtual sensor of a building, by the column that it stands in for."""

    time_zone: str
    models: Mapping[str, SensorModel] = field(default_factory=dict)
    room_names: Mapping[str, str] = field(default_factory=dict)

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(self.models)

    @property
    def inputs(self) -> tuple[str, ...]:
        """Every column that a model reads."""
        return tuple(sorted({name for each in self.models.values() for name in each.inputs.names}))
