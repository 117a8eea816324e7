"""One room at run time: from readings to its log, a decision and its devices."""

import asyncio
import logging
import time
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from homeassistant.config_entries import ConfigEntry, ConfigSubentry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator, UpdateFailed

from ..choices import Band, Choices, band_at
from ..devices import Control, Devices
from ..engine.smart_climate_engine.clock import HOUR
from ..engine.smart_climate_engine.control.controller import RoomController
from ..engine.smart_climate_engine.control.decision import Decision, Notice
from ..engine.smart_climate_engine.control.memory import Memory, Savings
from ..engine.smart_climate_engine.control.policy import Policy
from ..engine.smart_climate_engine.room.log import log_of
from ..engine.smart_climate_engine.room.model import RoomModel, fit_room
from ..engine.smart_climate_engine.room.reading import Mode, Reading
from ..engine.smart_climate_engine.room.spec import RoomSpec
from ..engine.smart_climate_engine.table import Table
from ..issues import async_report_once, async_set_notice
from ..registry import device_id_of
from ..settings import RoomSettings
from ..sources.home import HomeSources
from ..storage.room_log import RoomLog
from ..storage.stores import StoredChoices, StoredModels, Stores
from ..virtual import VirtualSensors
from ..worker import async_in_worker
from .announcer import Announcer
from .sampler import Sampler
from .scheduler import Scheduler

FEW_DAYS = 4  # of data; with fewer, a model is still mostly its prior

_LOGGER = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Shared:
    """What all rooms use."""

    stores: Stores
    sources: HomeSources
    devices: Devices
    virtual: VirtualSensors
    announcer: Announcer
    scheduler: Scheduler
    deciding: asyncio.Lock  # one room at a time, or two would count on the same spare watt


class Room(DataUpdateCoordinator[Decision | None]):
    """A refresh is one decision."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        subentry: ConfigSubentry,
        settings: RoomSettings,
        shared: Shared,
        *,
        is_new: bool,
    ) -> None:
        super().__init__(hass, _LOGGER, config_entry=entry, name=subentry.title)
        self.id, self.settings, self._shared = subentry.subentry_id, settings, shared
        self.device_id = device_id_of(hass, entry.entry_id, self.id)
        self.sources = shared.sources.add_room(self.id, settings, self.async_decide_soon)
        self.devices = shared.devices.rooms[self.id]
        self.virtual = shared.virtual
        self.stored_log = RoomLog(hass, shared.stores.folder / f"{self.id}.log")

        stores = shared.stores
        stored = stores.choices.value.rooms.get(self.id)
        choices = Choices.for_form(settings.comfort, stored)
        if self.id not in stores.devices.value.rooms and (stored or not is_new):
            # Its record is lost, and the settings might switch on what the user has switched off.
            self.devices.record.controls = choices.controls
        self.choices = replace(choices, controls=self.devices.record.controls)
        if self.choices != stored:
            self._async_store_choices()
        self.model = stores.models.value.rooms.get(self.id) or RoomModel()
        self.memory = stores.memory.value.rooms.get(self.id) or Memory()
        self.policy: Policy | None = None
        self.spec = self._with_choices(RoomSpec(name=self.name, place=shared.sources.place))
        self.reading: Reading | None = None
        self.outlook: Table | None = None
        self.proposals_made = self.proposals_kept = 0
        self._sampler = Sampler()
        self._fitting = asyncio.Lock()
        self._controller_for = lru_cache(maxsize=1)(RoomController)

    @property
    def decision(self) -> Decision | None:
        return self.data

    @property
    def log(self) -> Table:
        """The last six weeks."""
        return self.stored_log.recent

    @property
    def band(self) -> Band:
        return band_at(self.spec.comfort, time.time(), self.spec.place.time_zone)

    @property
    def action(self) -> Mode | None:
        """What the thermostats say that they are doing."""
        states = self.reading.thermostats.values() if self.reading else ()
        return max((s.action for s in states if s.action is not None), key=abs, default=None)

    @property
    def cooling(self) -> bool:
        """Whether it is the band's upper edge that matters now."""
        states = self.reading.thermostats.values() if self.reading else ()
        if modes := {state.mode for state in states} - {Mode.OFF}:
            return Mode.COOL in modes
        temperature, band = self.reading.temperature if self.reading else None, self.band
        warm = temperature is not None and temperature > (band.low + band.high) / 2
        sources = self.spec.sources
        return any(s.can_cool for s in sources) and (warm or not any(s.can_heat for s in sources))

    @property
    def hold_until(self) -> float | None:
        """When the last of the room's holds ends."""
        return max(filter(None, map(self.devices.hold_until, Control)), default=None)

    @property
    def lasting_spec(self) -> RoomSpec:
        """Without a passing exception to the preferences."""
        comfort = replace(self.spec.comfort, preferences=self.settings.comfort.preferences)
        return replace(self.present_spec(), comfort=comfort)

    def present_spec(self) -> RoomSpec:
        """Devices tell what they can do only once they are there, so this may change."""
        settings = self.settings
        spec = RoomSpec(
            name=self.name,
            place=self._shared.sources.place,
            sources=self.devices.heat_sources(),
            lamp=self.devices.lamp(),
            blind=self.devices.blind(),
            has_window=settings.window_advice,
            has_door=bool(settings.doors),
            door_open_at_night=settings.door_open_at_night,
            floor_area_m2=settings.floor_area_m2,
            volume_m3=settings.volume_m3,
            window_area_m2=settings.window_area_m2,
            window_azimuth_deg=settings.window_azimuth_deg,
        )
        return self._with_choices(spec)

    def _with_choices(self, spec: RoomSpec) -> RoomSpec:
        comfort = self.choices.comfort(self.settings.comfort, time.time(), spec.place.time_zone)
        return replace(spec, comfort=comfort, weights=self.choices.weights)

    @callback
    def async_decide_soon(self) -> None:
        self._shared.scheduler.async_decide_soon([self.id])

    @callback
    def async_choose(self, choices: Choices) -> None:
        self.choices = choices
        self._async_store_choices()
        self.spec = self._with_choices(self.spec)
        self.async_update_listeners()
        self.async_decide_soon()

    @callback
    def async_set_control(self, control: Control, on: bool) -> None:
        self.devices.set_control(control, on)
        self.choices = replace(self.choices, controls=self.devices.record.controls)
        self._async_store_choices()

    @callback
    def async_choose_band(self, band: Band) -> None:
        comfort, time_zone = self.settings.comfort, self.spec.place.time_zone
        self.async_choose(self.choices.with_band(band, comfort, time.time(), time_zone))

    @callback
    def async_use_model(self, model: RoomModel) -> None:
        self.model, store = model, self._shared.stores.models
        store.async_save(StoredModels({**store.value.rooms, self.id: model}), within=60)
        self.async_decide_soon()

    async def async_add_history(self, log: Table) -> None:
        """Fill in the log's past, and learn from it."""
        await self.stored_log.async_merge(log)
        await self.async_refit()

    async def async_refit(self) -> None:
        async with self._fitting:
            start, spec, log = self.model, self.present_spec(), self.log
            model = await async_in_worker(
                self.hass, lambda: fit_room(spec, self.virtual.trusted(self.id, log), start)
            )
            # A trained model is not given up for a few hours of log, nor one installed meanwhile.
            if self.model is start and not model.days < FEW_DAYS <= start.days:
                self.async_use_model(model)

    async def async_read(self) -> Reading:
        """Take a reading, and log the quarter hour that it may end."""
        now = float(int(time.time()))  # Home Assistant fires timers a random fraction late
        reading = await self.virtual.async_complete(self.id, self.sources.reading(now))
        self.reading = self.devices.read(replace(reading, comfort_off=self.choices.comfort_off))
        if finished := self._sampler.add(self.reading):
            row = await self.hass.async_add_executor_job(log_of, finished, self.spec.sources)
            await self.stored_log.async_append(row)
        return self.reading

    async def async_shutdown(self) -> None:
        """Free what is large now; the garbage collector may take long to get to a room."""
        await super().async_shutdown()
        self.stored_log.close()
        self.policy = None
        self._controller_for.cache_clear()

    async def _async_update_data(self) -> Decision:
        async with self._shared.deciding:
            try:
                decision = await self._async_decide()
            except Exception as error:
                if self.last_update_success:
                    _LOGGER.exception("Cannot decide for %s", self.name)
                async_set_notice(self.hass, "room_fault", self.id, True, room=self.name)
                self.devices.let_go()
                raise UpdateFailed(error) from error
        async_set_notice(self.hass, "room_fault", self.id, False)
        for notice in Notice:
            async_set_notice(self.hass, notice, self.id, notice in decision.notices, room=self.name)
        return decision

    async def _async_decide(self) -> Decision:
        shared = self._shared
        self.spec = spec = self.present_spec()
        self.sources.wind_limit = spec.blind.wind_limit if spec.blind else None
        reading = await self.async_read()
        self.outlook = outlook = self.sources.outlook(reading.time)
        decision, memory = await self._async_run_engine(reading, outlook)
        if reading.import_price is None:  # the flat stand-in is no price to show to anyone
            unknown = {"import_price": np.full(len(decision.plan), np.nan)}
            decision = replace(decision, plan=decision.plan.with_columns(unknown))
        wishes = dict(decision.thermostats), decision.lamp, decision.blind
        _LOGGER.debug(
            "%s is %s: thermostats %s, lamp %s, blind %s", self.name, decision.status, *wishes
        )
        self.sources.report(reading, decision.plan)
        self.devices.apply(decision, reading, spec.comfort)
        about = {"room": self.name, "room_id": self.id, "device_id": self.device_id}
        shared.announcer.async_announce(decision, reading.time, about)
        self.proposals_made += decision.proposal_kept is not None
        self.proposals_kept += bool(decision.proposal_kept)
        self._async_remember(memory)
        return decision

    async def _async_run_engine(self, reading: Reading, outlook: Table) -> tuple[Decision, Memory]:
        log, run = self.log, self.hass.async_add_executor_job
        spec = _without_fuel_prices(self.spec) if reading.import_price is None else self.spec
        may_prompt = self._shared.announcer.may_prompt(reading.time)

        def decide(
            model: RoomModel, policy: Policy | None, memory: Memory
        ) -> tuple[Decision, Memory]:
            controller = self._controller_for(spec, model, policy)
            return controller.decide(reading, log, outlook, memory, may_prompt=may_prompt)

        try:
            return await run(decide, self.model, self.policy, self.memory)
        except Exception:
            # If it works from a blank slate, the fault is in what was learnt, and would never pass.
            blank = Memory(savings=Savings(money=self.memory.savings.money))
            outcome = await run(decide, RoomModel(), None, blank)
            _LOGGER.exception("What was learnt about %s is unusable", self.name)
        self.policy = None
        self.async_use_model(RoomModel())
        async_report_once(self.hass, "learning_again", self.id, room=self.name)
        return outcome

    @callback
    def _async_store_choices(self) -> None:
        store = self._shared.stores.choices
        store.async_save(StoredChoices({**store.value.rooms, self.id: self.choices}), within=1)

    @callback
    def _async_remember(self, memory: Memory) -> None:
        before, self.memory, store = self.memory, memory, self._shared.stores.memory
        # A crash must not lose a run timer, an "open" that needs its "close", or an awning put out.
        pressing = (before.runs, before.asked) != (memory.runs, memory.asked)
        if self.sources.wind_limit:
            pressing |= before.blind_moved_to != memory.blind_moved_to
        rooms = {**store.value.rooms, self.id: memory}
        stored = replace(store.value, rooms=rooms, prompts=self._shared.announcer.prompts)
        store.async_save(stored, within=30 if pressing else HOUR)


def _without_fuel_prices(spec: RoomSpec) -> RoomSpec:
    """Real money cannot be compared with a stand-in, so fuel gets its typical share of that."""
    return replace(spec, sources=tuple(replace(each, fuel_price=None) for each in spec.sources))
