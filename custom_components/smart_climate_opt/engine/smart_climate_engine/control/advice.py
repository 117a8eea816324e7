"""Turning a wish for a window, a door or a blind into few prompts that are worth following."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Ints
from ..clock import DAY, HOUR, STEP
from . import prices
from .decision import Advice, AdviceReason, Move
from .memory import Asked, within_day
from .situation import Situation

ROOM_PROMPTS_PER_DAY = 7  # an "open" needs room for its "close"
_USUAL_PROMPTS_PER_DAY = 3.0
_DAYS_TO_KNOW_HABITS, _DEARER_AT_FIRST = 18, 4  # until then, more is unforeseen
HOME_PROMPTS_PER_DAY = 16
_REMIND_AFTER = 2 * STEP - 60
_MOST_PROMPTS_FOR_ONE_ADVICE = 2
_ASK_AFRESH_AFTER = 3 * HOUR
_SHORTEST_AIRING = STEP - 60


def _prompts_left(situation: Situation) -> int:
    memory = situation.memory
    owed = sum(memory.asked.get(name, Asked()).last is Move.OPEN for name in ("window", "door"))
    return ROOM_PROMPTS_PER_DAY - owed - len(within_day(memory.prompts, situation.reading.time))


def prompts_counted(situation: Situation, steps: int) -> Ints:
    """For each step from now, how many of the prompts given so far are less than a day old."""
    now = situation.reading.time
    given = np.array(within_day(situation.memory.prompts, now))
    return np.asarray((given > now - DAY + STEP * np.arange(steps)[:, None]).sum(axis=1))


def prompt_price(situation: Situation, counted: Any) -> Any:
    """It rises as the day's budget runs out, so that the last prompts wait for the unforeseen."""
    youth = max(1 - situation.room.model.days / _DAYS_TO_KNOW_HABITS, 0)
    price = prices.PROMPT * (1 + _DEARER_AT_FIRST * youth)
    return price * (1 + (counted / _USUAL_PROMPTS_PER_DAY) ** 4)


def just_asked(situation: Situation, opening: str) -> bool:
    """Whether advice stands that is too fresh for a reminder."""
    asked = situation.asked(opening)
    return asked.move is not Move.NONE and situation.reading.time - asked.at <= _REMIND_AFTER


def may_ask_to_open(situation: Situation, opening: str) -> bool:
    asked = situation.asked(opening)
    affordable = situation.may_prompt and _prompts_left(situation) >= 2
    rested = asked.last is not Move.CLOSE or situation.reading.time - asked.at > _REMIND_AFTER
    return situation.can_ask and (asked.move is Move.OPEN or (affordable and rested))


def may_ask_to_close(situation: Situation, opening: str) -> bool:
    asked = situation.asked(opening)
    affordable = situation.may_prompt and _prompts_left(situation) >= 1
    return situation.can_ask and (asked.move is Move.CLOSE or asked.last is Move.OPEN or affordable)


def advise(
    situation: Situation, opening: str, wanted_open: bool, reason: AdviceReason | None
) -> tuple[Advice, Asked]:
    """The advice for one opening, and what to remember of it."""
    asked, now = situation.asked(opening), situation.reading.time
    waited = now - asked.at
    reading = situation.reading
    seen = {"window": reading.window_open, "door": reading.door_open}.get(opening) is not None
    if not seen and waited < _SHORTEST_AIRING:
        return Advice(move=asked.move, reason=asked.reason), asked
    if wanted_open == situation.is_open(opening):
        # Seen shut, it is owed no "close" any more, unless the "open" may yet be followed.
        settled = seen and not wanted_open and waited > _REMIND_AFTER
        done = replace(asked, move=Move.NONE, reason=None)
        return Advice(), replace(done, last=Move.NONE, opened_for=None) if settled else done
    move = Move.OPEN if wanted_open else Move.CLOSE
    owed = move is Move.CLOSE and asked.last is Move.OPEN
    if owed and waited < _SHORTEST_AIRING and reason is not AdviceReason.RAIN:
        return Advice(), replace(asked, move=Move.NONE, reason=None)
    repeats = asked.prompts if asked.last is move and waited < _ASK_AFRESH_AFTER else 0
    needed = 1 + (wanted_open and asked.last is not Move.OPEN)
    welcome = situation.can_ask and situation.may_prompt and _prompts_left(situation) >= needed
    due = not repeats or (repeats < _MOST_PROMPTS_FOR_ONE_ADVICE and waited > _REMIND_AFTER)
    if owed or (welcome and due):
        asked = replace(asked, move=move, reason=reason, at=now, prompts=repeats + 1, last=move)
        asked = replace(asked, opened_for=reason) if wanted_open else asked
        return Advice(move=move, reason=reason, prompt=True), asked
    return Advice(move=move, reason=reason), replace(asked, move=move, reason=reason)
