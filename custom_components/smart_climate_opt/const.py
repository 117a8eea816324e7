"""Names that several modules share."""

from typing import Final

DOMAIN: Final = "smart_climate_opt"
SUBENTRY_ROOM: Final = "room"
EVENT_ADVICE: Final = f"{DOMAIN}_advice"
