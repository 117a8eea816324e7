"""For how long a device is a person's."""

from .drivers.base import OFF
from .state import Record


class Hold:
    """A change lasts for the hold time, and turning a device off lasts until it is turned on."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self.seconds = 0.0
        self._undo: tuple[str, float | None, bool] | None = None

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

    def forget_change(self) -> None:
        self._record.touched_at, self._record.turned_off = None, False
