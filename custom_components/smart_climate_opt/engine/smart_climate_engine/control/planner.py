"""The next 24 hours for heat alone: the intended temperature, and what a watt is worth."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from ..clock import STEP
from ..room.daylight import transmittance
from ..room.model import Room
from ..room.observer import Estimate
from ..room.reading import Mode
from ..room.spec import SourceKind
from ..room.thermal import Surroundings, forcing, sunshine
from . import prices
from .future import AHEAD, HORIZON, Future, fade
from .response import Response, gather, matrix, outlasting
from .solver import Costs, Solver
from .supply import Offer, cheapest_first, offers, supply_curve

_DOUBT_K_PER_LAG_HOUR = 0.05  # a slow emitter cannot put a wrong forecast right in time
_TYPICAL_ROOM_KWH = 0.3  # to keep the air a kelvin warmer for two hours
_TYPICAL_COP = 3.0
_LATER_TRUST = 0.8  # that the days after the plan are like it
_SETTLING_SOLVES, _SETTLING_SHARE = 5, 0.3
_STIFFNESS = np.array([0.15, 0.15, 1.5])  # heat, sun and air, in the cost of holding a kelvin


@dataclass(frozen=True, kw_only=True)
class Openings:
    """How the room stands now. Lamp and blind are in %; the window includes the draught."""

    lamp: float
    blind: float
    blind_is_free: bool
    door: bool
    window: float


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Values are money per W and step. They leave out the first step's comfort."""

    air: Floats
    heat: Floats  # W, negative for cooling
    heat_value: Floats  # from the leading plant
    air_value: Floats  # straight into the air
    blind_value: Floats  # money per step for having the blind open rather than shut
    hall_price: Floats
    heating: list[Offer]  # cheapest first
    cooling: list[Offer]
    lead: int  # index of the plant that the plan is made for
    response: Response
    worth: float


def outside(air: Any, lowest: Any, highest: Any) -> Any:
    """K beyond a band."""
    return np.maximum(np.maximum(lowest - air, air - highest), 0)


class Planner:
    def __init__(self, room: Room) -> None:
        self.room = room
        self._responses: dict[bool, Response] = {}
        self._solver: tuple[tuple[bool, int], Solver] | None = None
        self._later_kelvin, self._settled = 0.0, False
        self.worth = room.spec.weights.cost / self._stake()

    def plan(
        self, future: Future, estimate: Estimate, now: Openings, running: set[SourceKind]
    ) -> Plan:
        room, response = self.room, self._response(now.door)
        heating, cooling = (
            cheapest_first(offers(room, future, direction, self.worth), running)
            for direction in (Mode.HEAT, Mode.COOL)
        )
        seasonal = (heating or cooling) if future.season > 0 else (cooling or heating)
        lead = room.plants.index(seasonal[0].plant) if seasonal else 0
        to_heat = response.to_plants[lead] if seasonal else response.to_air
        lag = room.parameters[f"{seasonal[0].plant.kind}_lag_hours"] if seasonal else 0
        to_sun = self._sun_response(response)
        hall_price = self._hall_price(future, seasonal)
        sun_w, loss_w = self._blind_effects(future, estimate.state.air)
        sun_costs, held = self._blind_costs(future, now, sun_w - loss_w)
        supply = supply_curve(heating, cooling, future.season)
        if now.window:
            supply.lowest[0] = supply.widths[:, 0] = 0

        # The solver works in kelvin: a watt counts as much as it would warm the room for good.
        scale = float(to_heat.sum())
        if self._solver is None or self._solver[0] != (now.door, lead):
            stiffness = _STIFFNESS * self.worth * prices.KWH_PER_WATT_STEP / _TYPICAL_COP / scale
            both = np.hstack([matrix(to_heat), matrix(to_sun)]) / scale
            self._solver = (now.door, lead), Solver(both, stiffness)
        free = self._drift(future, estimate, now, held)
        (heat, _, air), per_kelvin = self._solve(
            self._solver[1],
            future.start // STEP,
            free,
            [(supply, to_heat), (sun_costs, to_sun)],
            self._air_costs(future, now, hall_price, lag),
            max(float(seasonal[0].typical_price.mean()), 0) if seasonal else np.inf,
        )
        drawing = future.season * (future.hall - air[0]) > 0
        per_kelvin[0] = drawing * future.season * hall_price[0] * self._hall_conductance(now)
        air_value, heat_value, sun_value = (
            gather(impulse, per_kelvin) + self._later_kelvin * outlasting(impulse)
            for impulse in (response.to_air, to_heat, to_sun)
        )
        return Plan(
            air=air,
            heat=heat / scale,
            heat_value=heat_value,
            air_value=air_value,
            blind_value=sun_value * sun_w - air_value * loss_w,
            hall_price=hall_price,
            heating=heating,
            cooling=cooling,
            lead=lead,
            response=response,
            worth=self.worth,
        )

    def _solve(
        self,
        solver: Solver,
        step: int,
        free: Floats,
        inputs: list[tuple[Costs, Floats]],
        air: Costs,
        heat_price: float,
    ) -> tuple[Floats, Floats]:
        """The solver's variables, and what a kelvin is worth in each step.

        Heat that outlasts the plan is credited at the plan's own mean worth of a kelvin, or a
        heavy room would never store any. That worth settles over successive solves, and never
        values stored heat above the mean price of new heat.
        """
        scale = inputs[0][1].sum()
        most = heat_price / (scale + outlasting(inputs[0][1])[0])
        for _ in range(1 if self._settled else _SETTLING_SOLVES):
            credited = [
                Costs(
                    c.lowest * scale,
                    c.widths * scale,
                    (c.slopes - self._later_kelvin * outlasting(impulse)) / scale,
                )
                for c, impulse in inputs
            ]
            values, slopes = solver.solve(step, free, [*credited, air])
            usual = -_LATER_TRUST * float(np.clip(slopes[2].mean(), -most, most))
            self._later_kelvin += _SETTLING_SHARE * (usual - self._later_kelvin)
        self._settled = True
        return values, -slopes[2]

    def _stake(self) -> float:
        """How much dearer than a typical room this one is to warm; comfort is priced to match."""
        efficiency = max(
            (
                plant.efficiency
                * self.room.parameters[f"{plant.kind}_gain"]
                * (_TYPICAL_COP if plant.kind is SourceKind.FUEL else 1)
                for plant in self.room.plants
            ),
            default=_TYPICAL_COP,
        )
        steps = 8
        watts = np.linalg.solve(
            matrix(self._response(False).to_air)[:steps, :steps], np.ones(steps)
        )
        return max(
            1.0, float(watts.sum() * prices.KWH_PER_WATT_STEP / efficiency / _TYPICAL_ROOM_KWH)
        )

    def _response(self, door: bool) -> Response:
        if door not in self._responses:
            shut = forcing(self.room.parameters, Surroundings(0, 0, 0, 0, 0, door, 0, 0))
            self._responses[door] = Response(self.room.dynamics, shut.conductance)
        return self._responses[door]

    def _sun_response(self, response: Response) -> Floats:
        parts = np.array(sunshine(self.room.parameters, 1, 1))
        return np.asarray(
            parts @ [response.to_air, response.to_quick, response.to_slow] / parts.sum()
        )

    def _hall_conductance(self, now: Openings) -> float:
        p = self.room.parameters
        return p["hall_conductance"] + p["door_conductance"] * now.door

    def _hall_price(self, future: Future, seasonal: list[Offer]) -> Floats:
        """Heat or cold drawn from the rest of the home costs what the room's own would."""
        if not future.hall_is_paid:
            return np.zeros(HORIZON)
        if not seasonal:
            return np.maximum(self.worth * future.buy * prices.KWH_PER_WATT_STEP / _TYPICAL_COP, 0)
        return np.asarray(np.min([offer.typical_price for offer in seasonal], axis=0).clip(min=0))

    def _blind_effects(self, future: Future, air: float) -> tuple[Floats, Floats]:
        """W of sun that an open blind lets in, and W that it lets out."""
        p = self.room.parameters
        sun_w = p["sun_aperture"] * p["blind_shading"] * future.sun
        return sun_w, p["blind_insulation"] * (air - future.outdoor)

    def _blind_costs(self, future: Future, now: Openings, gain_w: Floats) -> tuple[Costs, Floats]:
        """The sun that the plan may take or leave, and the blind's position where it may not."""
        spec, p = self.room.spec, self.room.parameters
        free = now.blind_is_free & ~future.dark & ~future.asleep & (gain_w > 0)
        # It stays as it is until it can first be moved; on later nights it is shut.
        held = np.where(np.maximum.accumulate(free), 0, now.blind / 100)
        need = future.wanted.illuminance_min
        for_light = np.minimum(need / (future.daylight * transmittance(p, 100) + 1), 1)
        lamp_w = (spec.lamp.power_w if spec.lamp else 0) * np.minimum(need, future.daylight)
        spared = prices.bill(lamp_w / future.lamp_lux, future.buy, future.sell, future.spare_w)
        widths = np.array([for_light, 1 - for_light]) * gain_w * free
        reward = self.worth * future.awake * np.maximum(spared, 0) / np.maximum(widths[0], 1)
        return Costs(np.zeros(HORIZON), widths, np.array([-reward, 0 * reward])), held

    def _drift(self, future: Future, estimate: Estimate, now: Openings, blind: Floats) -> Floats:
        spec, p = self.room.spec, self.room.parameters
        lit = future.awake * (future.daylight < future.wanted.illuminance_min)
        lamp = np.minimum(lit * future.wanted.illuminance_min / future.lamp_lux, 1)
        around = Surroundings(
            outdoor=future.outdoor,
            hall=future.hall,
            sun=future.sun,
            blind=blind,
            window=now.window * fade(1.5),
            door=now.door,
            people=future.occupancy,
            lamp_w=np.r_[now.lamp / 100, lamp[1:]] * (spec.lamp.power_w if spec.lamp else 0),
        )
        force = forcing(p, around)
        # The response is that of a shut window and blind; the rest enters as a loss.
        extra = force.conductance - p["outdoor_conductance"] - self._hall_conductance(now)
        drive = force.drive - extra * estimate.state.air
        drive += estimate.bias * fade(10) + estimate.lasting_bias
        return self._response(now.door).drift(estimate.state, force._replace(drive=drive))

    def _air_costs(
        self, future: Future, now: Openings, hall_price: Floats, lag_hours: float
    ) -> Costs:
        low, high, _ = future.wanted
        doubts = np.array([[-1], [1]]) * _DOUBT_K_PER_LAG_HOUR * lag_hours
        fixed = np.array([-60, future.hall, 90])[:, None] + 0 * AHEAD
        corners = np.sort(
            np.vstack([fixed, future.floor, future.ceiling, low + doubts, high + doubts]), 0
        )
        missed = np.mean([outside(corners + doubt, low, high) for doubt in doubts], axis=0)
        costs = future.comfort_price * missed
        costs += (
            prices.LIMIT_KELVIN_HOUR
            * prices.STEP_HOURS
            * outside(corners, future.floor, future.ceiling)
        )
        drawn = np.maximum(future.season * (future.hall - corners), 0) * self._hall_conductance(now)
        widths = np.diff(corners, axis=0)
        slopes = np.diff(costs + hall_price * drawn, axis=0) / np.maximum(widths, 1e-9)
        return Costs(corners[0], widths, slopes)
