"""Gets one device to a setting: sends, confirms, retries with growing pauses, then gives up."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import replace

from homeassistant.const import ATTR_ENTITY_ID
from homeassistant.core import Context, split_entity_id

from ..const import DOMAIN
from ..engine.smart_climate_engine.clock import HOUR
from . import echoes
from .drivers.base import Call, Driver
from .state import Command, Setting

_LOGGER = logging.getLogger(__name__)
TRIES = 4
_SECOND_CHANCE_AFTER = 6 * HOUR


class OwnContext(Context):
    """Marks our calls, also where a group passes them on to its members."""

    __slots__ = ()


class Sender:
    """Keeps the record's command. Whether we may send at all is for `Device` to say."""

    def __init__(self, driver: Driver, on_sent: Callable[[], None]) -> None:
        self._driver, self._record, self._on_sent = driver, driver.record, on_sent
        self._attempt: object = None
        self.task: asyncio.Task[None] | None = None

    @property
    def expected(self) -> Setting:
        """What the device will show once it has obeyed, or what it shows if it will not."""
        command = self._record.command
        return command.setting if command and not command.failed else self._record.seen

    def send(self, setting: Setting, *, safety: bool = False) -> None:
        """Make a setting the standing command. Nothing goes out if it is there already."""
        record, earlier = self._record, self._record.command
        under_way = earlier.setting if earlier and earlier.due is not None else record.seen
        self.drop()
        record.command = Command(setting=setting, origin=record.seen, safety=safety)
        if all(self._driver.shows(known, setting) for known in (record.seen, under_way)):
            return
        if not record.ours and record.seen.parts:
            record.found = record.seen
        record.ours = True
        self._try(record.command, record.seen.mode if under_way.mode == record.seen.mode else None)

    def drop(self) -> None:
        """Stop pursuing the command."""
        if command := self._record.command:
            self._record.echoes = echoes.after_dropping(self._driver, command, time.time())
            self._record.command = None
        self.interrupt()

    def interrupt(self) -> None:
        """Make no further call of a command that takes two.

        The call in progress is left to finish: cancelling one could leave a motor running.
        """
        self._attempt = None

    def is_met(self, shown: Setting) -> bool:
        """Whether nothing in a report speaks against the command."""
        command = self._record.command
        return command is not None and any(
            wanted and not self._driver.differences(shown, wanted)
            for wanted in (command.setting, command.answer)
        )

    def review(self, shown: Setting, *, moved: bool = False) -> None:
        """Take in a report that was not a person's."""
        if not (command := self._record.command):
            return
        now = time.time()
        if self.is_met(shown):
            self._record.command = replace(command, due=None, failed=False)
        elif moved:
            self._record.command = replace(command, due=now + self._driver.patience, moved_at=now)
        elif command.due is None and not command.failed:
            self._record.command = replace(command, due=now + self._driver.patience)

    def accept(self, shown: Setting) -> None:
        """Settle for what the device made of the command."""
        if command := self._record.command:
            self._record.command = replace(command, answer=shown, due=None, failed=False)

    def follow_up(self, command: Command, *, may_retry: bool) -> None:
        """The device has had its time. Only a safety rule is never given up."""
        seen = self._record.seen
        responded = command.tries > 1 or self._driver.differences(seen, command.origin)
        if responded and seen.parts and self._driver.is_near(seen, command.setting):
            self.accept(seen)
        elif not self._driver.permits(command.setting):
            self.drop()
        elif may_retry and (command.tries < TRIES or command.safety):
            self._try(replace(command, failed=command.tries >= TRIES), seen.mode)
        else:
            self._record.command = replace(command, due=None, failed=True)

    def try_again_after_a_while(self) -> None:
        """A radio may recover unseen, and the room must not stay cold until the wish changes."""
        command = self._record.command
        if command and command.failed and time.time() - command.sent_at > _SECOND_CHANCE_AFTER:
            self._try(command, self._record.seen.mode)

    def _try(self, command: Command, mode: str | None) -> None:
        driver, now = self._driver, time.time()
        pause = driver.patience * 2 ** min(command.tries, TRIES - 1)
        command = replace(
            command, tries=command.tries + 1, sent_at=now, due=now + pause, moved_at=None
        )
        self._record.command = command
        self._record.echoes = echoes.after_sending(driver, command, now)
        self._attempt = attempt = object()
        # A task of its own, so that a call that hangs holds up nothing else.
        self.task = driver.hass.async_create_background_task(
            self._async_call(driver.calls(command.setting, mode), command.setting, attempt),
            f"{DOMAIN} {driver.entity_id}",
        )

    async def _async_call(self, calls: list[Call], setting: Setting, attempt: object) -> None:
        hass, entity_id = self._driver.hass, self._driver.entity_id
        for service, data in calls:
            _LOGGER.debug("Telling %s to %s %s", entity_id, service, data)
            try:
                await hass.services.async_call(
                    split_entity_id(entity_id)[0],
                    service,
                    {ATTR_ENTITY_ID: entity_id, **data},
                    blocking=True,
                    context=OwnContext(),
                )
            except Exception as error:  # other integrations raise whatever their libraries do
                _LOGGER.warning("%s did not take %s: %r", entity_id, service, error)
                return
            if attempt is not self._attempt:
                return
            if self._driver.shows(self._record.seen, setting):
                break
        # For a device without feedback, a call that returns is all the confirmation there is.
        self.review(self._record.seen)
        self._on_sent()
