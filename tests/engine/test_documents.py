import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
import pytest

from smart_climate_engine.arrays import Floats, Ints
from smart_climate_engine.documents import from_document, to_document
from smart_climate_engine.errors import InputError
from smart_climate_engine.room.reading import Mode
from smart_climate_engine.room.spec import Blind, Comfort, Lamp, Preference, RoomSpec, SourceKind
from tests.made_up_room import SPLIT, VALVE, spec_of


@dataclass
class Circle:
    type: ClassVar[str] = "circle"
    radius: float


@dataclass
class Square:
    type: ClassVar[str] = "square"
    side: float


@dataclass
class Everything:
    count: int = 0
    share: float = 0.0
    name: str = ""
    flag: bool = False
    mode: Mode = Mode.OFF
    pair: tuple[float, str] = (0.0, "")
    kinds: frozenset[SourceKind] = frozenset()
    shapes: Mapping[str, Circle | Square | None] = field(default_factory=dict)
    values: Floats | None = None
    indices: Ints | None = None
    extra: Any = None


def through_json(value):
    text = json.dumps(to_document(value, arrays_as_lists=True), allow_nan=False)
    return from_document(type(value), json.loads(text))


def test_every_kind_of_field_survives_json():
    value = Everything(
        count=np.int64(3),
        share=np.float64(0.1),
        name="Küche",
        flag=np.True_,
        mode=Mode.COOL,
        pair=(1.5, "a"),
        kinds=frozenset(SourceKind),
        shapes={"a": Circle(1.0), "b": Square(2.0), "c": None},
        extra={"any": [1]},
    )
    assert through_json(value) == value
    assert through_json(value).mode is Mode.COOL


def test_a_room_survives_json():
    wish = Preference(occupant="a", temperature_min=19, temperature_max=22)
    comfort = Comfort(sleep=(23, 7), preferences=(wish,))
    spec = spec_of(SPLIT, VALVE, comfort=comfort, lamp=Lamp(), blind=Blind(wind_limit=9))
    assert through_json(spec) == spec


def test_arrays_keep_their_gaps_and_their_type():
    value = Everything(values=np.array([1.0, np.nan]), indices=np.array([[1], [2]]))
    for found in (through_json(value), from_document(Everything, to_document(value))):
        np.testing.assert_array_equal(found.values, value.values, strict=True)
        np.testing.assert_array_equal(found.indices, value.indices, strict=True)


def test_absent_fields_take_their_defaults_and_unknown_ones_are_ignored():
    assert from_document(Everything, {"count": 2.0, "later": 1}) == Everything(count=2)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ([], "Everything is not a valid"),
        ({"count": 1.5}, "count is not a valid int"),
        ({"count": True}, "count is not a valid int"),
        ({"share": "1"}, "share is not a valid float"),
        ({"share": float("nan")}, "share is not a valid float"),
        ({"share": float("inf")}, "share is not a valid float"),
        ({"share": 10**400}, "share is not a valid float"),
        ({"name": None}, "name is not a valid str"),
        ({"flag": 1}, "flag is not a valid bool"),
        ({"mode": 2}, "mode is not a valid Mode"),
        ({"pair": [1.0]}, "pair is not a valid tuple"),
        ({"kinds": ["fuel", "coal"]}, r"kinds\[1\] is not a valid SourceKind"),
        ({"shapes": []}, "shapes is not a valid"),
        ({"shapes": {"a": {"type": "star"}}}, "shapes.a is of an unknown type"),
        ({"shapes": {"a": {"type": "circle"}}}, "shapes.a.radius is missing"),
        ({"values": [[1], [1, 2]]}, "values is not an array of float64"),
        ({"values": "123"}, "values is not an array of float64"),
        ({"indices": np.array([0.5])}, "indices is not an array of int64"),
    ],
)
def test_a_refusal_names_the_place(document, message):
    with pytest.raises(InputError, match=message):
        from_document(Everything, document)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"comfort": {"temperature_min": 26}}, "swap them"),
        ({"comfort": {"preferences": [{"temperature_min": 22, "temperature_max": 21}]}}, "swap"),
        ({"weights": {"air": 0}}, "above 0"),
        ({"sources": [{"id": "a", "min_setpoint": 31}]}, "a needs min_setpoint"),
        ({"sources": [{"id": "a", "setpoint_step": 0}]}, "positive step"),
    ],
)
def test_an_impossible_room_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        from_document(RoomSpec, to_document(spec_of()) | change)
