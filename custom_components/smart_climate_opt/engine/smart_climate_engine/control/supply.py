"""What heat and cold cost in each step, from each plant and from all of them together."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..room.model import Room
from ..room.plant import Plant, drawn_share
from ..room.reading import Mode
from ..room.spec import SourceKind
from .future import HORIZON, Future
from .prices import bill
from .solver import Costs

_LOADS = np.array([0, 0.15, 0.35, 0.65, 1])[:, None]
_WEAR = 0.02  # of the usual price, so that free power is not used for nothing
_LEAD_KEPT_WITHIN = 0.1  # so that two sources of like cost do not take turns


@dataclass(frozen=True)
class Offer:
    """One plant working in one direction."""

    plant: Plant
    capacity: Floats  # W
    part_load_gain: float
    buy: Floats
    sell: Floats
    spare_w: Floats

    def watts(self, load: Floats | float) -> Floats:
        return np.asarray(self.plant.rated_w * drawn_share(load, self.part_load_gain))

    def cost(self, load: Floats | float) -> Floats:
        return np.asarray(bill(self.watts(load), self.buy, self.sell, self.spare_w))

    @property
    def typical_price(self) -> Floats:
        """Per W and step, at a third of full load."""
        return self.cost(1 / 3) / (self.capacity / 3)


def offers(room: Room, future: Future, direction: Mode, worth: float) -> list[Offer]:
    """`worth` scales every price: the user's cost weight over the room's stake."""
    found = []
    for plant in room.plants:
        if not (plant.can_heat if direction is Mode.HEAT else plant.can_cool):
            continue
        buy, sell, spare = (
            worth * (future.buy + _WEAR),
            worth * (future.sell + _WEAR),
            future.spare_w,
        )
        if not plant.is_electric:
            price = round(plant.price(future.usual_price) / future.usual_price, 6)
            buy = sell = np.full(HORIZON, worth * price)
        capacity = plant.capacity(room.parameters, int(direction), future.outdoor)
        found.append(
            Offer(plant, capacity, plant.part_load_gain(room.parameters), buy, sell, spare)
        )
    return found


def cheapest_first(found: list[Offer], running: set[SourceKind]) -> list[Offer]:
    def price(offer: Offer) -> float:
        now = float(offer.typical_price[0])
        return now - _LEAD_KEPT_WITHIN * abs(now) * (offer.plant.kind in running)

    return sorted(found, key=price)


def supply_curve(heating: list[Offer], cooling: list[Offer], season: int) -> Costs:
    """From full cooling to full heating, in W, each step's cheapest watts first."""
    (cold_widths, cold_slopes), (heat_widths, heat_slopes) = map(_segments, (cooling, heating))
    # A negative price would pay for heating and cooling at once; only the season's side gets it.
    if len(cold_slopes) and len(heat_slopes):
        if season > 0:
            cold_slopes = np.maximum(cold_slopes, -heat_slopes[0])
        else:
            heat_slopes = np.maximum(heat_slopes, -cold_slopes[0])
    return Costs(
        -cold_widths.sum(axis=0),
        np.vstack([cold_widths[::-1], heat_widths]),
        np.vstack([-cold_slopes[::-1], heat_slopes]),
    )


def electric_watts(found: list[Offer], heat: Floats) -> Floats:
    """The electricity that W of heat or cold take, with each step's cheapest plants first."""
    watts = np.zeros(HORIZON)
    for offer in found:
        cheaper = [o.capacity * (o.typical_price < offer.typical_price) for o in found]
        load = np.clip((heat - np.sum(cheaper, axis=0)) / offer.capacity, 0, 1)
        watts += offer.watts(load) * offer.plant.is_electric
    return watts


def _segments(found: list[Offer]) -> tuple[Floats, Floats]:
    none = np.empty((0, HORIZON))
    widths = np.vstack([none, *(np.diff(_LOADS, axis=0) * offer.capacity for offer in found)])
    slopes = np.vstack([none, *(np.diff(offer.cost(_LOADS), axis=0) for offer in found)]) / widths
    order = slopes.argsort(axis=0)
    return np.take_along_axis(widths, order, 0), np.take_along_axis(slopes, order, 0)
