"""For how long a device is a person's."""

from copy import copy

from .drivers.base import OFF, Driver
from .state import Record, Setting

_PASSING_SECONDS = 6 * 60


class Hold:
    """A change lasts for the hold time, and turning a device off lasts until it is turned on."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self.seconds = 0.0
        self._undo: tuple[str, float | None, bool] | None = None
        self._before: tuple[float, Record] | None = None  # a doubt's end, and what preceded it

    def until(self, now: float) -> float | None:
        """When the timed hold ends, if there is one."""
        record = self._record
        lasting = record.turned_off and record.seen == OFF
        ends = [record.held_until or 0.0]
        if record.touched_at is not None and not lasting:
            ends.append(record.touched_at + self.seconds)
        return max(ends) if now < max(ends) else None

    def keeps_off(self, now: float) -> bool:
        """A fading lamp is not off yet, and frost protection may have lit a thermostat.

        But a device that never obeyed the person does not stay theirs for good.
        """
        record = self._record
        recent = record.touched_at is not None and now < record.touched_at + self.seconds
        return record.turned_off and (record.seen == OFF or record.ours or recent)

    def is_active(self, now: float) -> bool:
        return self.keeps_off(now) or self.until(now) is not None

    def begin(self, now: float, context_id: str, *, turned_off: bool) -> None:
        record = self._record
        if not self._undo or self._undo[0] != context_id:
            self._undo = (context_id, record.touched_at, record.turned_off)
        record.touched_at = now
        record.turned_off = record.turned_off or turned_off

    def undo(self, context_id: str) -> bool:
        """Forget the hold that a call in this context began, and say whether one did."""
        if not self._undo or self._undo[0] != context_id:
            return False
        _, self._record.touched_at, self._record.turned_off = self._undo
        return True

    def doubt(self, now: float) -> None:
        """The change that follows may be a default, a stale report or a slip of the hand."""
        if not self._before or now >= self._before[0]:
            self._before = now + _PASSING_SECONDS, copy(self._record)

    def withdraw(self, now: float, driver: Driver, shown: Setting) -> bool:
        """Forget a doubted change if the device is soon back as it was, and say whether it is."""
        if not self._before:
            return False
        (until, before), record = self._before, self._record
        if now >= until or not driver.shows(shown, before.seen):
            return False
        record.touched_at, record.ours, self._before = before.touched_at, before.ours, None
        record.turned_off = before.turned_off and (before.seen == OFF or before.ours)
        return True

    def end_doubt(self) -> None:
        self._before = None

    def forget_change(self) -> None:
        self._record.touched_at, self._record.turned_off = None, False
        self.end_doubt()
