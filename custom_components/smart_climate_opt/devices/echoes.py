"""Tells a device's own late, stale and passing reports from a person's change.

A context cannot: it stays on an entity for five seconds, so a slow echo looks foreign and a quick
hand looks like us. A report is ours if what we sent lately explains it.
"""

from homeassistant.core import State

from .drivers.base import OFF, Driver
from .state import Command, Echo, Setting

_LATE_ARRIVAL = 10  # times a device's patience, for which an unanswered command may yet land
_STALE_AFTER_RETRY = 60.0  # seconds; whoever sets it back once more means it
_PROMPT_ANSWER = 10.0  # seconds


def after_sending(driver: Driver, command: Command, now: float) -> tuple[Echo, ...]:
    """The device may show its old setting again for a while."""
    seconds = driver.stale_seconds
    if command.tries > 1:
        seconds = min(seconds, _STALE_AFTER_RETRY)
    return _with(driver, command.origin, now + seconds, now)


def after_proof(driver: Driver, command: Command) -> tuple[Echo, ...]:
    """A device that has really obeyed does not fall back."""
    stale_until = command.sent_at + driver.stale_seconds
    return tuple(echo for echo in driver.record.echoes if echo.until > stale_until)


def after_dropping(driver: Driver, command: Command, now: float) -> tuple[Echo, ...]:
    """A command that no longer stands may still land, or be reported late."""
    # Only a single try that changed the device is sure to have landed.
    landed = command.due is None and command.tries == 1 and not command.failed
    if landed and not driver.shows(command.origin, command.setting):
        return _with(driver, command.setting, command.sent_at + 2 * driver.stale_seconds, now)
    last_hope = now if command.failed else command.sent_at
    return _with(driver, command.setting, last_hope + _LATE_ARRIVAL * driver.patience, now)


def after_absence(driver: Driver, now: float) -> tuple[Echo, ...]:
    """A device that is back may show a default first, and then what it had before."""
    return _with(driver, driver.record.seen, now + 2 * driver.stale_seconds, now)


def is_echo(driver: Driver, shown: Setting, now: float) -> bool:
    """Whether each part that changed is one that we sent or that the device had lately."""
    record = driver.record
    changed = driver.differences(record.seen, shown)
    if "mode" in changed:
        changed = {"mode"}  # a mode brings its own setpoints along
    recent = [echo.setting for echo in record.echoes if now < echo.until]
    recent += [record.command.setting] if record.command and not record.command.failed else []
    return all(
        any(name in one.parts and name not in driver.differences(one, shown) for one in recent)
        for name in changed
    )


def is_proof(driver: Driver, before: State, state: State, command: Command, now: float) -> bool:
    """Whether a report shows real obedience. A prompt one may be its integration's optimism."""
    shown = driver.read(state)
    news = shown != driver.read(before) or driver.activity(state) != driver.activity(before)
    late = now > command.sent_at + _PROMPT_ANSWER
    obeyed = late and news and not driver.travels and driver.shows(shown, command.setting)
    return obeyed or driver.is_at_work(state, command)


def is_settling(driver: Driver, shown: Setting, command: Command, now: float) -> bool:
    """Whether the device is on its way. Some claim at once to be there, and then set off."""
    if command.due is None:
        in_time = now < command.sent_at + max(driver.stale_seconds, _PROMPT_ANSWER)
    else:
        in_time = now < max(command.sent_at, command.moved_at or 0) + driver.patience
    return in_time and driver.is_on_its_way(shown, command)


def is_rounded(driver: Driver, shown: Setting, command: Command, now: float) -> bool:
    """Whether a report is the device's own rounding of the command."""
    seconds = driver.stale_seconds if shown == OFF else _PROMPT_ANSWER
    answers = command.due is not None or now < command.sent_at + seconds
    moved = bool(driver.differences(shown, command.origin))
    return answers and moved and driver.is_near(shown, command.setting)


def _with(driver: Driver, setting: Setting, until: float, now: float) -> tuple[Echo, ...]:
    echoes = (*driver.record.echoes, Echo(setting=setting, until=until))
    return tuple(echo for echo in echoes if now < echo.until)
