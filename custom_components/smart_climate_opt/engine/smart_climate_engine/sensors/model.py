"""A building's hourly history, and the virtual sensors learnt from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..table import Table
from .channels import Channel


@dataclass(frozen=True, kw_only=True, eq=False)
class SensorHistory:
    """Measured values only, one row an hour. `targets` are the columns to learn."""

    table: Table
    channels: Mapping[str, Channel]
    targets: tuple[str, ...]
    time_zone: str
    room_names: Mapping[str, str] = field(default_factory=dict)  # by room id


@dataclass(frozen=True, kw_only=True, eq=False)
class SensorModel:
    target: Channel


@dataclass(frozen=True, kw_only=True, eq=False)
class SensorModels:
    """Every virtual sensor of a building, by the column that it stands in for."""

    time_zone: str
    models: Mapping[str, SensorModel] = field(default_factory=dict)
    room_names: Mapping[str, str] = field(default_factory=dict)
