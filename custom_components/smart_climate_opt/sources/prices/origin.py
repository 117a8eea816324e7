"""Where the prices are, given any one sensor of a provider."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from homeassistant.const import STATE_UNAVAILABLE, STATE_UNKNOWN
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er

from ...settings import PriceSettings
from .actions import NORD_POOL_AREA, PROVIDERS, Provider
from .money import STATED_SCALES, scale_of
from .rows import lists_of, price_of

_VAT_RATE = re.compile(r"_0\d*[1-9]\d*$")
_OCTOPUS_RATES = re.compile(r"(.*)_(?:previous|current|next)_day_rates")
_AMBER_CHANNELS = ("feed_in", "controlled_load")


@dataclass(frozen=True, kw_only=True)
class Origin:
    lists: tuple[str, ...] = ()  # entities that may have lists in their attributes
    present: str | None = None  # an entity whose state is the price now
    provider: Provider | None = None
    has_vat: bool = False


@dataclass(frozen=True)
class _Choice:
    """The chosen sensor, with the options and the other entities of its config entry."""

    sensor: er.RegistryEntry
    options: Mapping[str, object]
    siblings: Mapping[str, str]  # entity id by unique id

    def ending(self, suffix: str) -> tuple[str, ...]:
        return tuple(
            entity_id
            for unique_id, entity_id in self.siblings.items()
            if _letters(unique_id).endswith(_letters(suffix))
        )

    def itself(self, *, has_vat: bool) -> Origin:
        entity_id = self.sensor.entity_id
        return Origin(lists=(entity_id,), present=entity_id, has_vat=has_vat)


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())


def _nord_pool(choice: _Choice) -> Origin:
    unique_id = choice.sensor.unique_id
    if NORD_POOL_AREA.search(unique_id):
        return _through_action(choice)
    # The custom integration of the same name ends its unique id with its rate of VAT.
    return choice.itself(has_vat=bool(_VAT_RATE.search(unique_id)))


def _through_action(choice: _Choice) -> Origin:
    provider = PROVIDERS[choice.sensor.platform]
    return Origin(provider=provider, has_vat=provider.has_vat)


def _octopus(choice: _Choice) -> Origin:
    chosen = choice.sensor.unique_id
    meters: dict[str, list[str]] = {}
    for unique_id, entity_id in choice.siblings.items():
        if match := _OCTOPUS_RATES.fullmatch(unique_id):
            meters.setdefault(match[1], []).append(entity_id)
    # An export meter's ids begin like those of the import meter.
    own = [meter for meter in meters if re.match(f"{re.escape(meter)}_(?!export_)", chosen)]
    if not own:
        return choice.itself(has_vat=True)
    return Origin(lists=tuple(meters[own[0]]), has_vat=True)


def _amber(choice: _Choice) -> Origin:
    unique_id = choice.sensor.unique_id
    channel = next((name for name in _AMBER_CHANNELS if unique_id.endswith(name)), "general")
    present = next(iter(choice.ending(f"current-{channel}")), None)
    return Origin(lists=choice.ending(f"forecasts-{channel}"), present=present, has_vat=True)


def _epex_spot(choice: _Choice) -> Origin:
    total = choice.ending("total price")
    if total and choice.sensor.entity_id not in choice.ending("market price"):
        return Origin(lists=total, has_vat=True)
    return Origin(lists=(choice.sensor.entity_id,))


ORIGINS: Mapping[str, Callable[[_Choice], Origin]] = {
    **dict.fromkeys(PROVIDERS, _through_action),
    "nordpool": _nord_pool,
    "octopus_energy": _octopus,
    "amberelectric": _amber,
    "epex_spot": _epex_spot,
    "entsoe": lambda choice: Origin(
        lists=tuple(choice.siblings.values()), has_vat=bool(choice.options.get("VAT_value"))
    ),
    "energidataservice": lambda choice: choice.itself(has_vat=choice.options.get("vat") is True),
    "pvpc_hourly_pricing": lambda choice: choice.itself(has_vat=False),
}


@callback
def origin_of(hass: HomeAssistant, entity_id: str) -> Origin:
    """Found from the registry alone, so that an unavailable entity cannot change the answer."""
    registry = er.async_get(hass)
    sensor = registry.async_get(entity_id)
    if sensor is None or sensor.platform not in ORIGINS:
        return Origin(lists=(entity_id,), present=entity_id)
    entry = hass.config_entries.async_get_entry(sensor.config_entry_id or "")
    siblings = er.async_entries_for_config_entry(registry, entry.entry_id) if entry else [sensor]
    by_unique_id = {other.unique_id: other.entity_id for other in siblings if not other.disabled}
    options = {**entry.data, **entry.options} if entry else {}
    return ORIGINS[sensor.platform](_Choice(sensor, options, by_unique_id))


@callback
def price_problem(hass: HomeAssistant, settings: PriceSettings) -> str | None:
    """Why an entity gives no prices: `unknown_unit` or `no_prices`. One that is offline passes."""
    if settings.entity is None or (origin := origin_of(hass, settings.entity)).provider:
        return None
    states = [
        state
        for entity_id in {*origin.lists, origin.present or settings.entity}
        if (state := hass.states.get(entity_id)) and state.state != STATE_UNAVAILABLE
    ]
    lists = [(state, found.per_kwh) for state in states for found in lists_of(state)]
    plain = [(s, False) for s in states if s.entity_id == origin.present and _is_price(s.state)]
    if not lists and not plain:
        return "no_prices" if any(state.state != STATE_UNKNOWN for state in states) else None
    clear = all(per_kwh or scale_of(state) for state, per_kwh in lists or plain)
    return None if clear or settings.unit in STATED_SCALES else "unknown_unit"


def _is_price(state: str) -> bool:
    return price_of(state) is not None
