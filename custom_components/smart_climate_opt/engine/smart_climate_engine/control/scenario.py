"""The next step as the objective sees it, from the situation and the plan."""

from typing import Any

import numpy as np

from ..room.history import overshoot
from ..room.reading import Charge, Mode
from ..room.spec import HeatSource
from ..room.thermal import Surroundings, forcing, sunshine
from ..room.ventilation import draught
from . import prices
from .advice import prompt_price
from .airing import airing, opening_watts
from .future import fade
from .memory import within_day
from .objective import LIGHT_STEPS, Scenario
from .planner import Plan, outside
from .situation import Situation
from .supply import Offer

USUAL_COMMANDS_PER_DAY = 19  # around here a command's price starts to climb steeply
_LATER_STEPS = 4
_LATER_COMMAND_SHARE = 0.9  # a command that can wait may turn out needless
_EDGE_SHARE = 0.3
_STRAY_PER_LAG_STEP = 0.2
_DAYLIGHT_TRUST, _LAMP_TRUST = 0.94, 0.99
_LEAST_LAMP_PRICE = 0.25  # of the usual price: a lamp is never lit for its heat or a negative price


def lead_offer(situation: Situation, plan: Plan, direction: Mode) -> Offer | None:
    """The cheapest plant with a source in our charge, else the cheapest."""
    found = plan.heating if direction is Mode.HEAT else plan.cooling
    ours = (
        o
        for o in found
        if any(situation.thermostat(s).charge is Charge.US for s in o.plant.sources)
    )
    return next(ours, found[0] if found else None)


def direction_of(situation: Situation, plan: Plan) -> Mode:
    """The way that heat will next be moved."""
    soon = float(plan.heat @ fade(4))
    return Mode.HEAT if (soon if abs(soon) > 1 else situation.future.season) > 0 else Mode.COOL


def leading(situation: Situation, plan: Plan) -> tuple[Offer, HeatSource] | None:
    """The plant that the thermostat genes stand for, and the source that speaks for it."""
    direction = direction_of(situation, plan)
    offer = lead_offer(situation, plan, direction) or lead_offer(situation, plan, Mode(-direction))
    if offer is None:
        return None
    return offer, min(
        offer.plant.sources, key=lambda s: situation.thermostat(s).charge is not Charge.US
    )


def describe(situation: Situation, plan: Plan) -> Scenario:
    scenario = Scenario(
        **_air(situation, plan),
        **_plant(situation, plan),
        **_openings(situation, plan),
        **airing(situation, plan)._asdict(),
        **_light(situation, plan),
        **_change_prices(situation),
    )
    return Scenario(*np.array(scenario, dtype=float))


def _air(situation: Situation, plan: Plan) -> dict[str, Any]:
    room, future, now, estimate = (
        situation.room,
        situation.future,
        situation.openings,
        situation.estimate,
    )
    window = situation.is_open("window") * draught(situation.air, future.outdoor[0])
    lamp_w = now.lamp / 100 * (room.spec.lamp.power_w if room.spec.lamp else 0)
    around = Surroundings(
        future.outdoor[0], future.hall, future.sun[0], now.blind / 100, window, now.door,
        future.occupancy[0], lamp_w,
    )  # fmt: skip
    force = forcing(room.parameters, around)
    force = force._replace(drive=force.drive + estimate.bias + estimate.lasting_bias)
    return {
        "free": room.dynamics.coast(estimate.state, force),
        "rise": room.dynamics.rise(force.conductance),
        "band_min": future.wanted.temperature_min[0],
        "band_max": future.wanted.temperature_max[0],
        "floor": future.floor[0],
        "ceiling": future.ceiling[0],
        "comfort_price": future.comfort_price[0],
        "edge_price": _edge_price(situation, plan),
    }


def _plant(situation: Situation, plan: Plan) -> dict[str, Any]:
    room, found = situation.room, leading(situation, plan)
    later_w = plan.heat[_LATER_STEPS]
    fields: dict[str, Any] = dict.fromkeys(
        [
            "mode",
            "heat_w",
            "cool_w",
            "backup_w",
            "backup_price",
            "rated_w",
            "part_load_gain",
            "reset_w",
            "buy",
            "sell",
            "spare_w",
            "reach",
            "planned_w",
            "heat_value",
            "stray_price",
            "later_mode",
        ],
        0.0,
    ) | {
        "setpoint": situation.air,
        "later_setpoint": _later_setpoint(situation, plan),
        "band_k": 1.0,
    }
    if found is None:
        return fields
    (offer, source), index = found, room.plants.index(found[0].plant)
    state, impulse = situation.thermostat(source), plan.response.to_plants[index]
    own = {
        name: sum(o.capacity[0] for o in offers if o.plant is offer.plant)
        for name, offers in (("heat_w", plan.heating), ("cool_w", plan.cooling))
    }
    backups = [o for o in plan.heating if o.plant is not offer.plant]
    # A slow emitter evens out the plan's pulses, so its thermostat follows their mean, and a
    # setting that is off the plan stands for longer.
    lag_steps = 1 / room.dynamics.emitter_shares[index] - 1
    weights, lasting = fade(lag_steps / 2 + 0.1), 1 + _STRAY_PER_LAG_STEP * lag_steps
    watts_per_k = offer.capacity[0] / room.dynamics.bands[index]
    overshoot_w = overshoot(situation.log, offer.plant) * watts_per_k
    return fields | own | {
        "mode": state.mode,
        "setpoint": situation.air if state.setpoint is None else state.setpoint,
        "reach": impulse[0],
        "backup_w": sum(o.capacity[0] for o in backups),
        "backup_price": max((o.typical_price[0] for o in backups), default=0),
        "rated_w": offer.plant.rated_w,
        "part_load_gain": offer.part_load_gain,
        "band_k": room.dynamics.bands[index],
        "reset_w": situation.estimate.state.reset[index] + overshoot_w,
        "buy": offer.buy[0],
        "sell": offer.sell[0],
        "spare_w": offer.spare_w[0],
        "planned_w": plan.heat @ weights / weights.sum(),
        "heat_value": plan.heat_value[0],
        "stray_price": prices.STRAY * prices.STEP_HOURS * (impulse @ impulse) * lasting,
        "later_mode": np.sign(later_w) * (abs(later_w) > 0.02 * offer.capacity[0]),
    }  # fmt: skip


def _edge_price(situation: Situation, plan: Plan) -> float:
    """People who are in expect the thermostat to show their band, if the plan is heading there."""
    future, (low, high, _) = situation.future, situation.future.wanted
    soon = np.r_[_later_setpoint(situation, plan), plan.air[_LATER_STEPS : 2 * _LATER_STEPS]]
    heading_there = outside(soon, low[0], high[0]).min() < 0.2 and abs(plan.heat[:2]).max() > 1
    return float(
        _EDGE_SHARE * future.comfort_price[0] * heading_there * (future.occupancy[0] > 0.9)
    )


def _later_setpoint(situation: Situation, plan: Plan) -> float:
    """A plant that works flat out toward the band is set to the band, as people would expect."""
    air, heat = float(plan.air[_LATER_STEPS]), plan.heat[_LATER_STEPS]
    most = sum(o.capacity[_LATER_STEPS] for o in (plan.heating if heat > 0 else plan.cooling))
    low, high, _ = (values[_LATER_STEPS] for values in situation.future.wanted)
    return min(max(air, low), high) if abs(heat) > 0.95 * most > 0 else air


def _openings(situation: Situation, plan: Plan) -> dict[str, Any]:
    future, p = situation.future, situation.room.parameters
    door_w, window_w = opening_watts(situation, plan)
    sun_w = np.subtract(sunshine(p, future.sun[0], 1), sunshine(p, future.sun[0], 0))[0]
    return {
        "blind": situation.openings.blind,
        "door": situation.is_open("door"),
        "window": situation.is_open("window"),
        "blind_w": sun_w + p["blind_insulation"] * (future.outdoor[0] - situation.air),
        "door_w": door_w[0],
        "window_w": window_w[0],
        "blind_value": _blind_value(situation, plan),
    }


def _blind_value(situation: Situation, plan: Plan) -> float:
    """What an open blind gains in the next hour, and after it until a command can put it right.

    No blind moves in sleep hours, and one that is shut in the dark stays so until dawn.
    """
    future = situation.future
    view = situation.room.spec.weights.light * prices.VIEW_HOUR * prices.STEP_HOURS
    gains = plan.blind_value + view * future.awake * ~future.dark
    command = _LATER_COMMAND_SHARE * _change_prices(situation)["blind_change"]
    least = np.where(future.asleep, -np.inf, -command)
    most = np.where(future.asleep | future.dark, np.inf, command)
    later = 0.0
    for gain, low, high in np.array([gains, least, most]).T[: LIGHT_STEPS - 1 : -1].tolist():
        later = min(max(gain + later, low), high)
    return float(gains[:LIGHT_STEPS].sum() + later)


def _light(situation: Situation, plan: Plan) -> dict[str, Any]:
    future, spec, p = situation.future, situation.room.spec, situation.room.parameters
    need, watts = max(future.wanted.illuminance_min[0], 1), spec.lamp.power_w if spec.lamp else 0
    paid = plan.worth * prices.bill(watts, future.buy[0], future.sell[0], future.spare_w[0])
    least = plan.worth * _LEAST_LAMP_PRICE * watts * prices.KWH_PER_WATT_STEP
    wanted = situation.is_in_use and future.wanted.illuminance_min[0] > 0
    return {
        "lamp": situation.openings.lamp,
        "daylight": _DAYLIGHT_TRUST * future.daylight[:2].min() / need,
        "lamp_light": _LAMP_TRUST * future.lamp_lux / need * (spec.lamp is not None),
        "shut_transmittance": p["shut_transmittance"],
        "blind_curve": p["blind_curve"],
        "dark_price": wanted * spec.weights.light * prices.DARK_HOUR * prices.STEP_HOURS,
        "lamp_price": max(paid - plan.air_value[0] * watts, least),
    }


def _change_prices(situation: Situation) -> dict[str, Any]:
    """Each price rises as the day's budget runs out, so that the last ones go to what matters."""
    memory, now, blind = situation.memory, situation.reading.time, situation.room.spec.blind
    command = 1 + (len(within_day(memory.commands, now)) / USUAL_COMMANDS_PER_DAY) ** 4
    prompt = prompt_price(situation, len(within_day(memory.prompts, now)))
    by_hand = blind is not None and not blind.motorised
    return {
        "thermostat_change": prices.THERMOSTAT_COMMAND * command,
        "lamp_change": prices.LAMP_COMMAND * command,
        "blind_change": 2 * prompt if by_hand else prices.BLIND_COMMAND * command,
        "door_change": prompt,
        "window_change": prompt,
    }
