"""Names that users have typed."""

import json
import re
from pathlib import Path

import pytest
from homeassistant.helpers import issue_registry as ir

from custom_components.smart_climate_opt import issues
from custom_components.smart_climate_opt.names import matched_rooms


@pytest.mark.parametrize(
    ("theirs", "ours", "found"),
    [
        ({"a": "Old", "x": "Study"}, {"a": "Study"}, {"a": "a"}),
        (
            {"x": "living_room", "y": "kuche"},
            {"a": "Living-Room", "b": "Küche"},
            {"x": "a", "y": "b"},
        ),
        (
            {"x": "Room 1.1", "y": "room 11"},
            {"a": "Room 11", "b": "Room 1.1"},
            {"x": "b", "y": "a"},
        ),
        ({"x": "room_11"}, {"a": "Room 11", "b": "Room 1.1"}, {}),
        ({"x": "🛏"}, {"a": "🛁"}, {}),
        ({"study": "Office"}, {"a": "Study"}, {"study": "a"}),
    ],
    ids=["id", "loosely", "exactly first", "ambiguous", "no letters", "key"],
)
def test_a_bundles_rooms_are_found(theirs, ours, found):
    assert matched_rooms(theirs, ours) == found


async def test_a_name_stays_text_in_every_notice(home):
    issues.async_set_notice(home.hass, "room_fault", "study", True, room="![x](y)\n\n<b>")
    (notice,) = ir.async_get(home.hass).issues.values()
    assert notice.translation_placeholders["room_escaped"] == r"\!\[x\]\(y\) \<b\>"

    texts = json.loads((Path(issues.__file__).parent / "translations/en.json").read_text())
    for line in json.dumps(texts["issues"], indent=0).splitlines():
        if line.startswith('"description"'):
            allowed = {"entity", "entity_id", "entities", "path", "kept"}
            assert set(re.findall(r"{(\w+)(?<!_escaped)}", line)) <= allowed
        else:
            assert "_escaped" not in line
