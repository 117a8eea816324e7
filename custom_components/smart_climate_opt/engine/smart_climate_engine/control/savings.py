"""What was saved against a plain thermostat, by running one beside the real room in the model.

The plain thermostat holds one step inside the band day and night. Nobody airs, the blind stays
open, and the lamp is fully on whenever someone is in the dark. It meets the same weather and the
same unexplained heat as the real room.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..clock import STEP, hour_of_day, local_seconds
from ..room.comfort import asleep_at, wanted_at
from ..room.daylight import device_levels, logged_sky
from ..room.model import Room
from ..room.observer import Step
from ..room.reading import Charge, Reading
from ..room.thermal import Call, State, Surroundings, forcing
from ..table import Table
from .memory import Savings
from .prices import KWH_PER_WATT_STEP, bill

_DAYS_TO_KNOW_THE_BLIND = 20


class _Prices(NamedTuple):
    buy: float
    sell: float
    spare_w: float


def with_step(
    savings: Savings,
    room: Room,
    reading: Reading,
    row: Table,
    around: Surroundings,
    before: State,
    step: Step,
) -> Savings:
    """Add one logged step. Nothing counts while the heating is not in our charge."""
    states = reading.thermostats.values()
    paid = _Prices(
        *(float(np.nan_to_num(row[n][0])) for n in ("import_price", "export_price", "spare_pv"))
    )
    counts = any(state.charge is Charge.US for state in states) and not reading.comfort_off
    if not counts or np.isnan(row["import_price"][0]) or not room.plants:
        return Savings(money=savings.money, until=row.start)
    fresh = row.start - savings.until > STEP or len(savings.emitted) != len(room.plants)
    shadow = before
    if not fresh:
        warmer = np.add(before[:3], savings.warmer).tolist()
        shadow = State(warmer[0], warmer[1], warmer[2], savings.emitted, savings.reset)
    plain = _plain_surroundings(room, reading, row, around)
    force = forcing(room.parameters, plain)
    force = force._replace(drive=force.drive + step.unexplained)
    calls = _plain_calls(room, row, float(room.dynamics.coast(shadow, force)), around.outdoor, paid)
    shadow, heats = room.dynamics.advance(shadow, force, calls)
    real = step.estimate.state
    has_hall = not np.isnan(row["hall_temperature"][0])
    saved = _cost(room, plain, shadow.air, heats, paid, has_hall=has_hall)
    saved -= _cost(room, around, real.air, step.heats, paid, has_hall=has_hall)
    air, quick, slow = np.subtract(shadow[:3], real[:3]).tolist()
    return replace(
        savings,
        money=savings.money + saved,
        until=row.start,
        warmer=(air, quick, slow),
        emitted=tuple(map(float, shadow.emitted)),
        reset=tuple(map(float, shadow.reset)),
    )


def _plain_surroundings(
    room: Room, reading: Reading, row: Table, around: Surroundings
) -> Surroundings:
    """Devices that are not in our charge are the same in both rooms."""
    spec, plain = room.spec, around._replace(window=0.0, door=0.0)
    if reading.blind and reading.blind.charge is Charge.US:
        # A young model has hardly seen the blind open in the sun, and overrates its shade.
        trust = min(room.model.days / _DAYS_TO_KNOW_THE_BLIND, 1) ** 2
        plain = plain._replace(blind=around.blind + trust * (1 - around.blind))
    if (
        spec.lamp
        and reading.lamp
        and reading.lamp.charge is Charge.US
        and reading.occupied is not None
    ):
        hours = hour_of_day(local_seconds(row.start - STEP, spec.place.time_zone))
        daylight = logged_sky(spec, row).measured_lux(
            room.parameters, row["illuminance"], *device_levels(row)
        )
        dark = daylight < wanted_at(spec.comfort, hours).illuminance_min
        lit = bool(dark[0] and not asleep_at(spec.comfort, hours)[0]) * around.people
        plain = plain._replace(lamp_w=lit * spec.lamp.power_w)
    return plain


def _plain_calls(room: Room, row: Table, free: float, outdoor: float, paid: _Prices) -> list[Call]:
    """The plant that is cheapest at the row's price works first."""
    spec = room.spec
    low, high, _ = wanted_at(
        spec.comfort, hour_of_day(local_seconds(row.start, spec.place.time_zone))
    )
    direction = 1 if free < (low[0] + high[0]) / 2 else -1
    capacities = [float(p.capacity(room.parameters, direction, outdoor)) for p in room.plants]
    able = [i for i, p in enumerate(room.plants) if (p.can_heat if direction > 0 else p.can_cool)]
    lead = min(
        able,
        key=lambda i: _unit_price(room, i, paid) * room.plants[i].rated_w / capacities[i],
        default=None,
    )
    inside = min(spec.sources[0].setpoint_step, (high[0] - low[0]) / 2)
    setpoint = low[0] + inside if direction > 0 else high[0] - inside
    return [
        Call(direction * w, np.nan if i == lead else 0.0, setpoint)
        for i, w in enumerate(capacities)
    ]


def _unit_price(room: Room, plant: int, paid: _Prices) -> float:
    return room.plants[plant].price(paid.buy)


def _cost(
    room: Room,
    around: Surroundings,
    air: float,
    heats: Sequence[float],
    paid: _Prices,
    *,
    has_hall: bool,
) -> float:
    p, electric, fuel = room.parameters, around.lamp_w, 0.0
    season = 1 if around.outdoor < room.spec.comfort.temperature_min - 3 else -1
    conductance = p["hall_conductance"] + p["door_conductance"] * around.door
    drawn = max(season * conductance * (around.hall - air), 0) * has_hall
    for i, (plant, heat) in enumerate(zip(room.plants, heats, strict=True)):
        watts = plant.watts(p, heat, around.outdoor)
        watts += plant.watts(p, season * drawn, around.outdoor) if i == 0 else 0
        if plant.is_electric:
            electric += watts
        else:
            fuel += watts * plant.price(paid.buy) * KWH_PER_WATT_STEP
    return float(fuel + bill(electric, *paid))
