"""The exchange with the trainer: the site that goes out, and the bundle that comes back."""

import asyncio
from collections.abc import Mapping

from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError

from ..engine.smart_climate_engine.bundle import Bundle, RoomBundle, read_bundle
from ..engine.smart_climate_engine.control.controller import RoomController
from ..engine.smart_climate_engine.control.memory import Memory
from ..engine.smart_climate_engine.errors import InputError
from ..engine.smart_climate_engine.on_demand import OnDemand
from ..engine.smart_climate_engine.room.model import RoomModel
from ..engine.smart_climate_engine.site import RoomHistory, Site, write_site
from ..issues import async_set_notice
from ..names import matched_rooms
from ..storage.files import async_report_left, async_set_aside, write_whole
from ..usage import UsageForecast
from ..worker import async_in_worker
from .room import FEW_DAYS, Room, Shared


class Training:
    def __init__(
        self, hass: HomeAssistant, rooms: Mapping[str, Room], shared: Shared, usage: UsageForecast
    ) -> None:
        self._hass, self._rooms, self._shared, self._usage = hass, rooms, shared, usage
        self._path = shared.stores.folder / "bundle.zip"
        self._installing = asyncio.Lock()
        self.bundle: Bundle | None = None

    async def async_export(self) -> bytes:
        """The logs are read one at a time: together they may be larger than the free memory."""
        virtual, place, rooms = self._shared.virtual, self._shared.sources.place, self._rooms
        for room in rooms.values():
            await room.stored_log.async_mend()
        specs = {key: room.lasting_spec for key, room in rooms.items()}
        logs = OnDemand(rooms, lambda key: rooms[key].stored_log.whole())
        site = Site(
            place=place,
            rooms=OnDemand(
                rooms, lambda key: RoomHistory(spec=specs[key], log=virtual.trusted(key, logs[key]))
            ),
            sensors=await virtual.async_history(logs),
            energy=await self._usage.async_history(),
        )
        return await async_in_worker(self._hass, write_site, site)

    async def async_load(self) -> None:
        """Take up the stored bundle, if there is one."""
        try:
            data = await async_in_worker(self._hass, self._path.read_bytes)
            self._async_use(await async_in_worker(self._hass, read_bundle, data))
        except FileNotFoundError:
            return
        except OSError as error:
            async_report_left(self._hass, self._path, error)
        except InputError as error:
            try:
                await async_set_aside(self._hass, self._path, error)
            except OSError as refusal:
                async_report_left(self._hass, self._path, refusal)

    def close(self) -> None:
        """Free the bundle now, or a reload would hold two until the garbage collector comes."""
        self.bundle = None

    async def async_install(self, data: bytes) -> list[str]:
        """Check a bundle whole, then store and use it. Returns the names of the parts taken."""
        async with self._installing:
            bundle = await async_in_worker(self._hass, read_bundle, data)
            matched = self._matched(bundle)
            taken = [room.name for room in matched]
            taken += ["virtual sensors"] * bool(bundle.sensors)
            taken += ["energy forecast"] * bool(bundle.energy)
            if not taken:
                raise InputError(self._nothing_matches(bundle))
            for room, trained in matched.items():
                await async_in_worker(self._hass, _try_out, room, trained)
            try:
                await async_in_worker(self._hass, write_whole, self._path, data)
            except (OSError, HomeAssistantError) as error:
                raise InputError(
                    f"The bundle cannot be stored ({error}). Free some disk space and try again."
                ) from error
            async_set_notice(self._hass, "file_left", self._path.name, False)
            self._async_use(bundle)
        return taken

    @callback
    def _async_use(self, bundle: Bundle) -> None:
        self.bundle, matched = bundle, self._matched(bundle)
        self._shared.virtual.use_bundle(bundle.sensors)
        self._usage.set_model(bundle.energy)
        for room in self._rooms.values():
            trained = matched.get(room)
            room.policy = trained.policy if trained else None
            if trained and _is_better(trained.model, room.model):
                room.async_use_model(trained.model)

    def _matched(self, bundle: Bundle) -> dict[Room, RoomBundle]:
        """By id or, for rooms from a site file, by name."""
        found = matched_rooms(
            {key: trained.name or key for key, trained in bundle.rooms.items()},
            {room.id: room.name for room in self._rooms.values()},
        )
        keys = {room_id: key for key, room_id in found.items()}
        return {room: bundle.rooms[keys[id_]] for id_, room in self._rooms.items() if id_ in keys}

    def _nothing_matches(self, bundle: Bundle) -> str:
        theirs = ", ".join(trained.name or key for key, trained in bundle.rooms.items())
        ours = ", ".join(room.name for room in self._rooms.values())
        return (
            f"Nothing in this bundle is for this home: it has the rooms [{theirs}], and the home "
            f"has [{ours}]. Train on this home's export, or use the same names in the site file."
        )


def _is_better(trained: RoomModel, own: RoomModel) -> bool:
    return trained.fitted_until >= own.fitted_until or own.days < min(FEW_DAYS, trained.days)


def _try_out(room: Room, trained: RoomBundle) -> None:
    """Make one decision, which goes nowhere, with what the bundle has for a room."""
    try:
        controller = RoomController(room.spec, trained.model, trained.policy)
        if room.reading and room.outlook:
            controller.decide(room.reading, room.log, room.outlook, Memory())
    except Exception as error:
        raise InputError(
            f"The bundle's models for {room.name} do not run ({error}). Train again with the "
            "trainer of the same version as the integration."
        ) from error
