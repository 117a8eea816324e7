"""The models in use: those learnt each night, and the trainer's while they are as fresh."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from ..engine.smart_climate_engine.clock import DAY
from ..engine.smart_climate_engine.sensors.channels import OUTDOORS, Channel, Quantity
from ..engine.smart_climate_engine.sensors.model import SensorModel, SensorModels
from ..names import matched_rooms

_FRESH_SECONDS = 30 * DAY


def adopted(bundled: SensorModels, room_names: Mapping[str, str]) -> dict[str, SensorModel]:
    """The bundle's models whose rooms are all here, by id or else by name, under our columns."""
    used = (c for model in bundled.models.values() for c in (model.target, *model.inputs.channels))
    keys = {c.room: c.room for c in used if c.room != OUTDOORS and c.quantity is not Quantity.OTHER}
    rooms = matched_rooms({**keys, **bundled.room_names}, room_names)

    def here(channel: Channel) -> Channel | None:
        if channel.quantity is Quantity.OTHER:
            return None
        if channel.room == OUTDOORS:
            return channel
        room = rooms.get(channel.room)
        return None if room is None else replace(channel, room=room)

    models = {}
    for model in bundled.models.values():
        channels = tuple(filter(None, map(here, model.inputs.channels)))
        if (target := here(model.target)) and len(channels) == len(model.inputs.channels):
            names = tuple(channel.column for channel in channels)
            inputs = replace(model.inputs, names=names, channels=channels)
            models[target.column] = replace(model, target=target, inputs=inputs)
    return models


def preferred(
    own: Mapping[str, SensorModel], bundled: Mapping[str, SensorModel], retired: Collection[str]
) -> dict[str, SensorModel]:
    return dict(own) | {
        name: model
        for name, model in bundled.items()
        if name not in own or _knows_as_much(model, own[name], retired)
    }


def _knows_as_much(model: SensorModel, own: SensorModel, retired: Collection[str]) -> bool:
    in_the_room = {each.column for each in own.inputs.channels if each.room == own.target.room}
    return (
        model.until >= own.until - _FRESH_SECONDS
        and model.hours >= own.hours / 2
        and in_the_room <= set(model.inputs.names)
        and set(retired).isdisjoint(model.inputs.names)
    )
