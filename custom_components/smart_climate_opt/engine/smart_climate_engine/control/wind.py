"""Keeping a blind with a wind limit in: in strong wind, and when nothing tells the wind."""

from typing import NamedTuple

from ..room.reading import Charge
from .decision import LevelWish
from .situation import Situation

CALM_SECONDS = 1800  # after the last gust above the limit
DROPOUT_SECONDS = 600  # for which a source may be away, or still starting
_SAME_POSITION = 8.0  # % by which a motor may miss
_IN = 100


class Wind(NamedTuple):
    windy_at: float
    unknown_since: float | None
    unguarded: bool  # unknown for longer than a dropout, with the blind under our control
    pull_in: bool


def watch_wind(situation: Situation) -> Wind:
    """A gust outranks a person. Unknown wind only takes back what we did ourselves."""
    blind, reading, memory = situation.room.spec.blind, situation.reading, situation.memory
    now, state, limit = reading.time, reading.blind, blind and blind.wind_limit
    gusty = limit and reading.wind_speed is not None and reading.wind_speed > limit
    windy_at = now if gusty else memory.windy_at
    since = min(memory.wind_unknown_since or now, now) if situation.lacks_wind else None
    if state is None or state.charge is Charge.NOBODY:
        return Wind(windy_at, since, unguarded=False, pull_in=False)
    unguarded = since is not None and now - since >= DROPOUT_SECONDS
    ours = _our_position(situation)
    still_out = state.level is not None and state.level < _IN - _SAME_POSITION
    out_by_us = ours is not None and (ours < _IN or still_out)
    pull_in = now - windy_at < CALM_SECONDS or (unguarded and out_by_us)
    return Wind(windy_at, since, unguarded, pull_in)


def moved_to(situation: Situation, wish: LevelWish | None) -> float | None:
    """Where we have put the blind. What a person put out stays theirs until we go further."""
    ours = _our_position(situation)
    if wish and (wish.safety or ours is not None or wish.level < situation.openings.blind):
        return wish.level
    return ours


def _our_position(situation: Situation) -> float | None:
    state, ours = situation.reading.blind, situation.memory.blind_moved_to
    if state is None or ours is None or state.charge in (Charge.US, Charge.OFFLINE):
        return ours
    untouched = state.level is not None and abs(state.level - ours) <= _SAME_POSITION
    return ours if untouched else None
