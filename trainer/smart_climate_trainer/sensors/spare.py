"""Which sensors a building could do without, all at the same time."""

from dataclasses import dataclass

import numpy as np

from smart_climate_engine.sensors.channels import OUTDOORS, Channel, Quantity
from smart_climate_engine.sensors.estimate import leading_inputs

from .validation import Block, Validation, rmse

# The RMSE that still counts as a reading: about what household sensors' data sheets allow.
LIMITS = {Quantity.TEMPERATURE: 0.5, Quantity.HUMIDITY: 3.0, Quantity.CO2: 50.0}
_RECENT_HOURS = 7 * 24


@dataclass(frozen=True)
class StandIn:
    rmse: float
    limit: float
    inputs: list[str]

    @property
    def share_of_limit(self) -> float:
        return self.rmse / self.limit


def spare_sensors(validation: Validation) -> dict[str, StandIn]:
    """Take sensors away, the most predictable first, while all those taken stay in their limit."""
    # A sensor that was not there at the end cannot stand in for another.
    last_days = validation.table.tail(_RECENT_HOURS)
    missing = {name for name in validation.history.channels if np.isnan(last_days[name]).all()}
    singly = {
        name: found
        for name, channel in validation.history.channels.items()
        if channel.quantity in LIMITS
        and channel.room != OUTDOORS
        and name not in missing
        and (found := _stand_in(validation, name, missing)) is not None
    }
    spare: dict[str, StandIn] = {}
    # Whole groups are tried, and halved if they fail: far fewer fits than one sensor at a time.
    groups = [sorted(singly, key=lambda each: singly[each].share_of_limit)]
    while groups:
        group = groups.pop()
        lost_input = [name for name in spare if not set(group).isdisjoint(spare[name].inputs)]
        known, gone, changed = singly | spare, {*missing, *spare, *group}, {}
        for name in sorted((*group, *lost_input), key=lambda each: -known[each].share_of_limit):
            if (found := _stand_in(validation, name, gone)) is None:
                half = len(group) // 2
                groups += [group[half:], group[:half]] if half else []
                break
            changed[name] = found
        else:
            spare |= changed
    return dict(sorted(spare.items()))


def _stand_in(validation: Validation, name: str, gone: set[str]) -> StandIn | None:
    """How the sensor is estimated in the last 35 % of its hours, if well enough."""
    blocks = validation.blocks(name)[-2:]
    block = Block(blocks[0].start, blocks[-1].end)
    model = validation.fit(name, block.start, gone)
    if model is None or not any(_is_peer(each, model.target) for each in model.inputs.channels):
        return None
    error, limit = rmse(validation.trial(model, name, block)), LIMITS[model.target.quantity]
    return StandIn(error, limit, leading_inputs(model)) if error <= limit else None


def _is_peer(channel: Channel, target: Channel) -> bool:
    """One real sensor of each kind must stay, or nothing would notice a change of habits."""
    return channel.quantity is target.quantity and channel.room != OUTDOORS
