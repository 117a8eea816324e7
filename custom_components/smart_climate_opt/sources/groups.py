"""Groups of entities, be they Home Assistant's own or a hub's."""

from homeassistant.const import ATTR_ENTITY_ID, ATTR_GROUP_ENTITIES
from homeassistant.core import HomeAssistant


def members_of(
    hass: HomeAssistant, entity_id: str, above: frozenset[str] = frozenset()
) -> frozenset[str]:
    """With the groups inside it opened. Empty for an entity that is no group."""
    attributes = state.attributes if (state := hass.states.get(entity_id)) else {}
    direct = attributes.get(ATTR_GROUP_ENTITIES) or attributes.get(ATTR_ENTITY_ID)
    if entity_id in above or not isinstance(direct, list | tuple | set):
        return frozenset()
    inner = (members_of(hass, member, above | {entity_id}) or {member} for member in direct)
    return frozenset().union(*inner)
