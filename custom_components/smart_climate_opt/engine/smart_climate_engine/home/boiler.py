"""The home's heat demand: the rooms' calls for heat, within the boiler's run and rest times."""

from dataclasses import dataclass

from ..room.reading import Mode, ThermostatState


@dataclass(frozen=True, kw_only=True)
class HeatDemand:
    on: bool = False
    since: float = 0.0
    waits_until: float | None = None  # the rooms want a change, which is allowed from then on


def next_demand(
    demand: HeatDemand, now: float, *, wanted: bool, min_run: float, min_rest: float
) -> HeatDemand:
    """The demand after the rooms have been asked. Run and rest times are seconds."""
    if wanted == demand.on:
        return HeatDemand(on=demand.on, since=demand.since)
    since = min(demand.since, now)  # a clock that was set back must not prolong the wait
    allowed_from = since + (min_run if demand.on else min_rest)
    if now < allowed_from:
        return HeatDemand(on=demand.on, since=since, waits_until=allowed_from)
    return HeatDemand(on=wanted, since=now)


def action_of(thermostat: ThermostatState, temperature: float | None) -> Mode:
    """What a thermostat says it is doing, else what its setpoint implies."""
    if thermostat.action is not None:
        return thermostat.action
    if thermostat.setpoint is None or temperature is None:
        return thermostat.mode
    working = thermostat.mode * (thermostat.setpoint - temperature) > 0
    return thermostat.mode if working else Mode.OFF
