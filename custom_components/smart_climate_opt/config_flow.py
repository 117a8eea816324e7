"""Set-up of the home, which leads on to its first room."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, override

import numpy as np
from homeassistant.config_entries import (
    SOURCE_USER,
    ConfigEntry,
    ConfigEntryState,
    ConfigFlow,
    ConfigFlowResult,
    ConfigSubentryFlow,
    FlowType,
    OptionsFlow,
)
from homeassistant.core import callback

from .const import DOMAIN, SUBENTRY_ROOM
from .engine.smart_climate_engine.clock import DAY
from .engine.smart_climate_engine.documents import from_document, to_document
from .engine.smart_climate_engine.errors import InputError
from .flows.form import entity_names, markdown_list
from .flows.home_form import async_home_form
from .flows.room import RoomFlow
from .flows.training import TrainingFlow
from .settings import HomeSettings, PriceSettings
from .sources.discovery import async_discover_home
from .sources.prices import price_problem
from .sources.prices.tariff import tariff_prices


class HomeFlow(ConfigFlow, domain=DOMAIN):
    """The Energy dashboard fills in a new home; the same form changes it later."""

    VERSION = 1
    _draft: HomeSettings

    @classmethod
    @callback
    @override
    def async_get_supported_subentry_types(
        cls, config_entry: ConfigEntry
    ) -> dict[str, type[ConfigSubentryFlow]]:
        return {SUBENTRY_ROOM: RoomFlow}

    @staticmethod
    @callback
    @override
    def async_get_options_flow(config_entry: ConfigEntry) -> OptionsFlow:
        return TrainingFlow()

    @override
    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        self._draft = await async_discover_home(self.hass)
        return await self.async_step_home()

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        try:
            self._draft = from_document(HomeSettings, self._get_reconfigure_entry().data)
        except InputError:  # filling in the form anew keeps the rooms and what they have learnt
            self._draft = await async_discover_home(self.hass)
        return await self.async_step_home()

    async def async_step_home(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        if user_input is None:
            return await self._async_show({})
        form = await async_home_form(self.hass)
        edited = form.edit(self.hass, to_document(self._draft), user_input)
        settings = self._draft = from_document(HomeSettings, edited)
        if errors := dict(self._mistakes(settings)):
            return await self._async_show(errors)
        if self.source == SOURCE_USER:
            title = self.hass.config.location_name
            return self.async_create_entry(title=title, data=to_document(settings))
        entry = self._get_reconfigure_entry()
        if entry.state is ConfigEntryState.SETUP_ERROR:  # it does not listen for changes
            return self.async_update_reload_and_abort(entry, data=to_document(settings))
        return self.async_update_and_abort(entry, data=to_document(settings))

    @override
    async def async_on_create_entry(self, result: ConfigFlowResult) -> ConfigFlowResult:
        room_flow = await self.hass.config_entries.subentries.async_init(
            (result["result"].entry_id, SUBENTRY_ROOM), context={"source": SOURCE_USER}
        )
        result["next_flow"] = (FlowType.CONFIG_SUBENTRIES_FLOW, room_flow["flow_id"])
        return result

    async def _async_show(self, errors: dict[str, str]) -> ConfigFlowResult:
        """Sections that need an answer are open. An error shows above its section."""
        form, settings = await async_home_form(self.hass), self._draft
        expanded = dict(self._mistakes(settings)).keys() | (() if settings.weather else {"weather"})
        price = settings.import_price
        fixed = [] if price.fixed is None else [f"{price.fixed:g} {self.hass.config.currency}/kWh"]
        found = {
            "price": entity_names(self.hass, [price.entity]) or fixed,
            "weather": entity_names(self.hass, [settings.weather]),
            "solar": entity_names(self.hass, [settings.pv_power]),
        }
        return self.async_show_form(
            step_id="home",
            data_schema=form.schema(self.hass, to_document(settings), expanded),
            errors=errors,
            description_placeholders={key: markdown_list(names) for key, names in found.items()},
            last_step=self.source != SOURCE_USER,
        )

    def _mistakes(self, settings: HomeSettings) -> Iterator[tuple[str, str]]:
        """Each section that does not add up, with the key of its message."""
        for side, price in (("import", settings.import_price), ("export", settings.export_price)):
            if problem := price_problem(self.hass, price):
                yield f"{side}_price", problem
            if price.entity and price.periods:
                yield f"{side}_tariff", "tariff_unused"
        price = settings.import_price
        if price.entity is None and price.fixed is None:
            if not price.periods:
                yield "import_price", "price_missing"
            elif not _covers_the_week(price):
                yield "import_tariff", "tariff_incomplete"


def _covers_the_week(price: PriceSettings) -> bool:
    minutes = np.arange(30, 7 * DAY, 60, dtype=np.float64)
    return bool(np.isfinite(tariff_prices(replace(price, fixed=np.inf), minutes)).all())
