"""One device of any kind, and who is in charge of it: we, a person, a safety rule or nobody."""

import logging
import time
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from typing import Any, Generic, TypeVar

from homeassistant.const import ATTR_ASSUMED_STATE
from homeassistant.core import Context, State, callback

from ..engine.smart_climate_engine.clock import HOUR
from ..engine.smart_climate_engine.room.reading import Charge
from ..issues import async_report_once, async_set_notice
from . import echoes
from .alarm import Alarm
from .drivers.base import OFF, Driver
from .holds import Hold
from .sender import Sender
from .state import Command, Setting

_LOGGER = logging.getLogger(__name__)
_AWAY_TOO_LONG = HOUR
_START_UP = 10 * 60  # seconds in which a device that appears was only waiting for Home Assistant
D = TypeVar("D", bound=Driver, covariant=True)


class Device(Generic[D]):
    """Every command passes through `want`, `restore_off` or `hand_back`."""

    def __init__(
        self, driver: D, on_change: Callable[[str], None], on_update: Callable[[], None]
    ) -> None:
        self.driver, self.record, self.entity_id = driver, driver.record, driver.entity_id
        self._published = copy(self.record)
        self.hold = Hold(self.record)
        self.sender = Sender(driver, self.publish)
        self.controlled = False
        self.state: State | None = None  # while it is available
        self._on_change, self._on_update = on_change, on_update
        self._alarm = Alarm(driver.hass, self._wake)
        self._running = False
        self._made_at = self._away_since = time.time()
        self._excused = ""  # the context of the last call that was meant for the whole room
        self._lenient_until = 0.0  # while the device may still be carrying out such a call
        self._told: object = None

    @property
    def is_held(self) -> bool:
        return self.hold.is_active(time.time())

    @property
    def charge(self) -> Charge:
        if self.state is None:
            return Charge.OFFLINE
        if not self.controlled:
            return Charge.NOBODY
        return Charge.PERSON if self.is_held else Charge.US

    def start(self) -> None:
        """Pick up where the record ends."""
        self.refresh()
        self._told = self._situation
        self._running = True
        self._hand_back_if_owed()
        self.publish()

    def stop(self) -> None:
        self._running = False
        self._alarm.set(None)
        if self.controlled:
            self.sender.interrupt()

    def set_controlled(self, controlled: bool) -> None:
        if controlled and not self.controlled and self._running:
            self.sender.drop()
        if not controlled:
            self.hold.end_doubt()
        self.controlled = controlled
        self._hand_back_if_owed()
        self.publish()

    def want(self, setting: Setting, *, safety: bool = False) -> None:
        """Bring the device to a setting, if we may and have not already."""
        allowed = (Charge.US, Charge.PERSON) if safety else (Charge.US,)
        if not (self._running and self.charge in allowed and self.driver.permits(setting)):
            return
        self.hold.end_doubt()  # from here on, its old setting may come back by our doing
        if not self.is_held:
            self.hold.forget_change()
        command = self.record.command
        if command is None or command.setting != setting:
            self.sender.send(setting, safety=safety)
        elif safety and not command.safety and not self.driver.shows(self.record.seen, setting):
            self.sender.send(setting, safety=True)  # it may have been moved unseen
        else:
            self.record.command = replace(command, safety=safety)
            self.sender.try_again_after_a_while()
        self.publish()

    def restore_off(self) -> None:
        """Turn off again what a person had turned off and a safety rule had turned on."""
        record = self.record
        told = record.command is not None and record.command.setting == OFF
        lit = record.turned_off and record.ours and not told
        if lit and self._running and self.charge is Charge.PERSON:
            self.sender.send(OFF)
            self.publish()

    def hand_back(self) -> None:
        """Replace a setting of ours by a normal one."""
        record = self.record
        if not self._running or self.state is None or not record.ours:
            return
        normal = None if record.turned_off else self.driver.normal()
        if normal is None:
            self.sender.drop()
        else:
            self.sender.send(normal)
        record.ours = record.turned_off and self.controlled  # its owner's off is yet to be restored
        self.publish()

    def hold_for(self, seconds: float) -> None:
        self.record.held_until = time.time() + seconds
        if not (self.record.command and self.record.command.safety):
            self.sender.drop()
        self.publish()

    def resume(self) -> None:
        self.hold.forget_change()
        self.record.held_until = None
        if self.record.command and self.record.command.failed:
            self.sender.drop()  # so that it is tried afresh
        self.publish()

    def note_call(self, service: str, data: Mapping[str, Any], context: Context) -> None:
        """Someone else's call counts at once, however long the device takes to show it."""
        if self.state is None or not self.driver.is_set_by(service, data):
            return
        self.hold.end_doubt()
        if context.id == self._excused and self.controlled:
            self._lenient_until = time.time() + self.driver.patience
            self.sender.drop()
        else:
            self._lenient_until = 0.0
            self._yield_to_person(context, turned_off=self.driver.is_turned_off_by(service, data))
        self.publish()

    def excuse(self, context: Context) -> None:
        """Calls in this context are meant for the room. A voice command makes one per entity."""
        self._excused = context.id
        if self.hold.undo(context.id):
            self._lenient_until = time.time() + self.driver.patience
            self.publish()

    def refresh(self) -> None:
        """Take in the entity's present state."""
        state = self.driver.hass.states.get(self.entity_id)
        if state is None or not self.driver.is_available(state):
            if self.state is not None:
                _LOGGER.info("%s is unavailable; it gets no commands meanwhile", self.entity_id)
                self.state, self._away_since = None, time.time()
                self.sender.interrupt()
        else:
            self.record.traits = self.driver.read_traits(state)
            before, self.state = self.state, state
            if before is None:
                self._welcome_back(state)
            else:
                self._observe(self.driver.read(state), state.context)
                command = self.record.command
                if command and echoes.is_proof(self.driver, before, state, command, time.time()):
                    self.record.echoes = echoes.after_proof(self.driver, command)
        self.publish()

    def publish(self) -> None:
        """Let the timer, the notices, the store and the rooms follow the record."""
        if not self._running:
            return
        now, command = time.time(), self.record.command
        overdue = None
        if self.state is None and self.controlled and self.driver.always_online:
            overdue = self._away_since + _AWAY_TOO_LONG
        due = command.due if command and self.state else None
        upcoming = (self.hold.until(now), due, overdue if overdue and now < overdue else None)
        self._alarm.set(min(filter(None, upcoming), default=None))
        self._notify("device_unavailable", overdue is not None and now >= overdue)
        if not (self.controlled and self.hold.keeps_off(now)):
            self._notify("device_found_off", False)
        if command and command.failed:
            self._notify("device_not_responding", True)
        elif (command and command.tries and command.due is None) or not self.controlled:
            self._notify("device_not_responding", False)
        # What a device that we only watch has been up to is not worth a write to an SD card.
        if self.record != self._published and (self.controlled or self._published.ours):
            self._published = copy(self.record)
            self._on_update()
        if self._situation != self._told:
            self._told = self._situation
            self._on_change(self.entity_id)

    @property
    def _situation(self) -> object:
        """What calls for a new decision when it changes."""
        record = self.record
        failed = record.command is not None and record.command.failed
        return self.charge, record.traits, self.hold.until(time.time()), self._lenient_until, failed

    def _welcome_back(self, state: State) -> None:
        record, now, shown = self.record, time.time(), self.driver.read(state)
        if self._running:
            _LOGGER.info("%s is available", self.entity_id)
        changed = self.driver.differences(record.seen, shown)
        if changed and self._was_set_unseen(state, shown):
            self.hold.doubt(now)
            self._yield_to_change(shown, Context())
            if shown == OFF and self.driver.always_online:
                hass, entity_id = self.driver.hass, self.entity_id
                async_report_once(hass, "device_found_off", entity_id, entity=entity_id)
        elif changed:
            record.echoes = echoes.after_absence(self.driver, now)
            record.ours = record.ours and (self.controlled or self.sender.is_met(shown))
            if record.turned_off and record.seen == OFF:
                record.touched_at = now  # turned on meanwhile, or about to say that it is off
        due = record.command.due if record.command else None
        if self.sender.is_met(shown):
            self.sender.review(shown)
        elif self._running or changed or (due and now > due + self.driver.patience):
            self.sender.drop()  # the next decision sends what is wanted by then
        record.seen = shown
        self._hand_back_if_owed()

    def _was_set_unseen(self, state: State, shown: Setting) -> bool:
        """Whether to take what changed during a gap for a person's doing.

        If the device itself was gone, it may have come back with defaults, so only off counts.
        """
        if not self.controlled or state.attributes.get(ATTR_ASSUMED_STATE):
            return False
        if self.driver.is_default(shown) or self.sender.is_met(shown):
            return False
        we_were_gone = time.time() < self._made_at + _START_UP
        return (we_were_gone or shown == OFF) and not self._is_explained(shown, Context())

    def _observe(self, shown: Setting, context: Context) -> None:
        record, sender = self.record, self.sender
        changed = self.driver.differences(record.seen, shown)
        passed = changed and self.hold.withdraw(time.time(), self.driver, shown)
        if passed or not changed or sender.is_met(shown):
            if shown.parts:
                sender.review(shown)
        elif not self._is_explained(shown, context):
            if self.controlled and record.seen != OFF:  # whoever turns it on and off means off
                self.hold.doubt(time.time())
            self._yield_to_change(shown, context)
        # A value that creeps within the tolerance is measured from where it started.
        if changed or shown.parts.keys() != record.seen.parts.keys():
            record.seen = shown

    def _is_explained(self, shown: Setting, context: Context) -> bool:
        """Whether a change is no person's. If so, it is booked to the command."""
        driver, command, now = self.driver, self.record.command, time.time()
        settling = command is not None and echoes.is_settling(driver, shown, command, now)
        if now < self._lenient_until and not settling:
            if shown != OFF:
                self.record.turned_off = False
            self.sender.drop()
            self._told = None
        elif context.user_id and now >= self._lenient_until:
            return False
        elif echoes.is_echo(driver, shown, now):
            self.sender.review(shown)
        elif settling:
            arrived = command is not None and command.due is None
            self.sender.review(shown, moved=driver.travels or arrived)
        elif command and echoes.is_rounded(driver, shown, command, now):
            self.sender.accept(shown)
        else:
            return False
        return True

    def _yield_to_change(self, shown: Setting, context: Context) -> None:
        if "mode" in self.driver.differences(self.record.seen, shown):
            self.record.turned_off = False
        self._yield_to_person(context, turned_off=shown == OFF)

    def _yield_to_person(self, context: Context, *, turned_off: bool) -> None:
        record = self.record
        # A hand is on it now. Only a command that is still under way can explain more.
        record.echoes = ()
        if record.command and record.command.due is None:
            record.command = None
        self.sender.drop()
        record.ours = False
        if self.controlled:
            self.hold.begin(time.time(), context.id, turned_off=turned_off)
        self._notify("device_not_responding", False)

    def _hand_back_if_owed(self) -> None:
        """One command and no retry. A device that is away gets it when it returns."""
        if not self.controlled:
            self.hand_back()

    @callback
    def _wake(self) -> None:
        command = self.record.command
        if self.state and command and command.due is not None and time.time() >= command.due:
            if self._was_stopped(command):
                self._yield_to_person(Context(), turned_off=False)
            else:
                self.sender.follow_up(command, may_retry=self.controlled)
        self.publish()

    def _was_stopped(self, command: Command) -> bool:
        """What moved and came to rest elsewhere met a hand or an obstacle: do not push on."""
        arrived = self.driver.is_near(self.record.seen, command.setting)
        return command.moved_at is not None and not arrived and not command.safety

    def _notify(self, key: str, active: bool) -> None:
        async_set_notice(self.driver.hass, key, self.entity_id, active, entity=self.entity_id)
