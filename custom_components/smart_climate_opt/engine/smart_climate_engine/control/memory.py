"""What a controller carries from one decision to the next, and over a restart."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..clock import DAY
from ..room.reading import Mode
from .decision import AdviceReason, Move


@dataclass(frozen=True, kw_only=True)
class Run:
    """What a heat source is doing, and since when."""

    action: Mode = Mode.OFF
    since: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Asked:
    """The advice given about one opening."""

    move: Move = Move.NONE  # still standing
    reason: AdviceReason | None = None
    at: float = 0.0  # of the last prompt
    prompts: int = 0  # for this piece of advice
    last: Move = Move.NONE  # the last move advised, standing or not
    opened_for: AdviceReason | None = None


@dataclass(frozen=True, kw_only=True)
class Light:
    """The lux sensor's last word."""

    at: float
    lux: float
    lamp: float
    blind: float
    lamp_lux: float | None = None  # what the lamp added at 100 % when it was last switched


@dataclass(frozen=True, kw_only=True)
class Savings:
    """The money saved so far, and how the room would be under a plain thermostat."""

    money: float = 0.0
    until: float = 0.0
    warmer: tuple[float, float, float] = (0.0, 0.0, 0.0)  # K: air, quick mass and slow mass
    emitted: tuple[float, ...] = ()
    reset: tuple[float, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Memory:
    decided_at: float = 0.0
    commands: tuple[float, ...] = ()  # times within the last day
    prompts: tuple[float, ...] = ()
    wished: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # last time, by device
    band: tuple[float, ...] = ()  # the comfort band, last time
    runs: Mapping[str, Run] = field(default_factory=dict)  # by source id
    asked: Mapping[str, Asked] = field(default_factory=dict)  # by opening
    light: Light | None = None
    frost: bool = False
    windy_at: float = 0.0
    wind_unknown_since: float | None = None
    blind_moved_to: float | None = None  # by us, unless a person has moved it since
    savings: Savings = Savings()


def within_day(times: tuple[float, ...], now: float) -> tuple[float, ...]:
    return tuple(time for time in times if now - DAY < time <= now)
