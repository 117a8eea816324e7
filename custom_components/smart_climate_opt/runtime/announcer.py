"""The event that tells people of a new piece of advice, and the home's cap on it."""

from collections.abc import Iterable, Mapping

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.translation import async_get_translations

from ..const import DOMAIN, EVENT_ADVICE
from ..engine.smart_climate_engine.control.advice import HOME_PROMPTS_PER_DAY
from ..engine.smart_climate_engine.control.decision import Advice, Decision
from ..engine.smart_climate_engine.control.memory import within_day


def advice_of(decision: Decision) -> dict[str, Advice]:
    """By what is to be opened or closed."""
    return {
        "window": decision.window_advice,
        "door": decision.door_advice,
        "blind": decision.blind_advice,
    }


class Announcer:
    def __init__(self, hass: HomeAssistant, prompts: Iterable[float]) -> None:
        self._hass = hass
        self._texts: dict[str, str] = {}
        self.prompts = tuple(prompts)  # the times of the last day's events

    async def async_load_texts(self) -> None:
        for category in ("common", "entity"):
            self._texts |= await async_get_translations(
                self._hass, self._hass.config.language, category, [DOMAIN]
            )

    def may_prompt(self, now: float) -> bool:
        return len(within_day(self.prompts, now)) < HOME_PROMPTS_PER_DAY

    @callback
    def async_announce(self, decision: Decision, now: float, room: Mapping[str, str]) -> None:
        """`room` holds the event's fields that tell which room it is about."""
        for opening, advice in advice_of(decision).items():
            if not advice.prompt:
                continue
            self.prompts = (*within_day(self.prompts, now), now)
            data = {
                **room,
                "opening": opening,
                "move": advice.move.value,
                "reason": advice.reason and advice.reason.value,
                "message": self._message(room["room"], opening, advice),
            }
            self._hass.bus.async_fire(EVENT_ADVICE, data)

    def _message(self, room: str, opening: str, advice: Advice) -> str:
        prefix = f"component.{DOMAIN}"
        request = self._texts[f"{prefix}.common.{advice.move}_{opening}"].format(room=room)
        reasons = f"{prefix}.entity.sensor.{opening}_advice.state_attributes.reason.state"
        return (
            f"{request} {self._texts[f'{reasons}.{advice.reason}']}." if advice.reason else request
        )
