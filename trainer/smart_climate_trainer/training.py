"""Everything that a site needs, trained side by side."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from textwrap import indent
from typing import Any

from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky.process_executor import TerminatedWorkerError
from tqdm import tqdm

from smart_climate_engine.bundle import Bundle, RoomBundle
from smart_climate_engine.energy.model import USE
from smart_climate_engine.errors import InputError
from smart_climate_engine.room.spec import RoomSpec
from smart_climate_engine.site import Site

from .energy.training import EnergyTraining, train_energy
from .names import quoted
from .room.training import RoomTraining, train_room
from .sensors.results import SensorTraining
from .sensors.training import train_sensors

_LOGGER = logging.getLogger(__name__)
_SENSORS, _ENERGY = ("home", "Virtual sensors"), ("home", "Energy forecast")


@dataclass(frozen=True)
class LeftOut:
    """A part that has no model in the bundle."""

    part: str
    reason: str
    by_fault: bool  # rather than for want of data


@dataclass(frozen=True, kw_only=True, eq=False)
class SiteTraining:
    """All that one run learnt and measured."""

    site: Site
    seed: int
    rooms: Mapping[str, RoomTraining]  # by room id
    sensors: SensorTraining | None
    energy: EnergyTraining | None
    left_out: tuple[LeftOut, ...]

    @property
    def bundle(self) -> Bundle:
        rooms = {
            key: RoomBundle(
                name=self.site.rooms[key].spec.name, model=room.model, policy=room.policy
            )
            for key, room in self.rooms.items()
        }
        sensors = self.sensors.models if self.sensors and self.sensors.models.models else None
        return Bundle(
            rooms=rooms, sensors=sensors, energy=self.energy.model if self.energy else None
        )

    def summary(self) -> str:
        texts = [
            f"{_label(self.site, key)}\n{indent(room.summary(), '  ')}"
            for key, room in self.rooms.items()
        ]
        texts += [part.summary() for part in (self.sensors, self.energy) if part]
        return "\n\n".join(
            texts + [f"{each.part} left out: {each.reason}" for each in self.left_out]
        )


def train_site(
    site: Site,
    *,
    seed: int = 0,
    scenarios: int | None = None,
    jobs: int | None = None,
    progress: bool = True,
    with_trade_off: bool = False,
) -> SiteTraining:
    """One part's failure leaves that part out, and never stops the others."""
    jobs = min(jobs or cpu_count(), len(site.rooms) + 2)
    tasks = _tasks(site, seed, scenarios, progress and jobs == 1, with_trade_off)
    hidden = None if progress and jobs > 1 else True  # None: unless on a terminal
    try:
        finishing = Parallel(n_jobs=jobs, batch_size=1, return_as="generator_unordered")(
            delayed(_attempt)(key, label, task) for key, (label, task) in tasks.items()
        )
        bar = tqdm(finishing, "Training", len(tasks), leave=False, unit="part", disable=hidden)
        done = dict(bar)
    except TerminatedWorkerError as error:
        raise InputError(
            "a training process was killed, most likely for lack of memory; try --jobs 1"
        ) from error
    results = {key: done[key] for key in tasks if not isinstance(done[key], LeftOut)}
    return SiteTraining(
        site=site,
        seed=seed,
        rooms={key: result for (kind, key), result in results.items() if kind == "room"},
        sensors=results.get(_SENSORS),
        energy=results.get(_ENERGY),
        left_out=tuple(done[key] for key in tasks if key not in results),
    )


def _tasks(
    site: Site, seed: int, scenarios: int | None, progress: bool, with_trade_off: bool
) -> dict[tuple[str, str], tuple[str, Callable[[], Any]]]:
    options: dict[str, Any] = {"seed": seed, "progress": progress}
    effort: dict[str, Any] = {"scenarios": scenarios} if scenarios else {}
    effort["with_trade_off"] = with_trade_off
    tasks: dict[tuple[str, str], tuple[str, Callable[[], Any]]] = {
        ("room", key): (
            _label(site, key),
            partial(train_room, _in_calm(room.spec), room.log, **options, **effort),
        )
        for key, room in site.rooms.items()
    }
    if site.sensors is not None:
        tasks[_SENSORS] = (_SENSORS[1], partial(train_sensors, site.sensors, **options))
    if site.energy is not None:
        zone, country = site.place.time_zone, site.place.country
        tasks[_ENERGY] = (
            _ENERGY[1],
            partial(train_energy, site.energy, USE, zone, country, seed=seed),
        )
    return tasks


def _in_calm(spec: RoomSpec) -> RoomSpec:
    """A log has no wind, and in unknown wind a replay would never get to use an awning."""
    return replace(spec, blind=spec.blind and replace(spec.blind, wind_limit=None))


def _label(site: Site, key: str) -> str:
    return f"Room {quoted(site.rooms[key].spec.name)}"


def _attempt(
    key: tuple[str, str], label: str, task: Callable[[], Any]
) -> tuple[tuple[str, str], Any]:
    try:
        return key, task()
    except InputError as error:
        return key, LeftOut(label, str(error), by_fault=False)
    except MemoryError:
        reason = "out of memory; try --jobs 1, fewer --scenarios or less history"
        return key, LeftOut(label, reason, by_fault=True)
    except Exception as error:
        _LOGGER.exception("%s failed. This is a fault in the trainer; please report it.", label)
        return key, LeftOut(label, f"{type(error).__name__}: {error}", by_fault=True)
