"""Training without a token: download the export, upload the bundle."""

from datetime import timedelta
from typing import Any

import probatio
from homeassistant.components.file_upload import process_uploaded_file
from homeassistant.components.http.auth import async_sign_path
from homeassistant.config_entries import ConfigFlowResult, OptionsFlow
from homeassistant.core import HomeAssistant
from homeassistant.helpers.selector import FileSelector

from ..api import EXPORT_URL
from ..engine.smart_climate_engine.bundle import MAX_BUNDLE_BYTES
from ..engine.smart_climate_engine.errors import InputError
from ..runtime.home import loaded_home
from .form import markdown_list

_LINK_MINUTES = 10
_SCHEMA = probatio.Schema({probatio.Required("bundle"): FileSelector({"accept": ".zip"})})


class TrainingFlow(OptionsFlow):
    """The dialog behind the entry's gear. It stores no options."""

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        if (home := loaded_home(self.hass)) is None:
            return self.async_abort(reason="not_loaded")
        if user_input is None:
            return self._show()
        try:
            data = await self.hass.async_add_executor_job(_take, self.hass, user_input["bundle"])
            installed = await home.async_install_bundle(data)
        except InputError as error:
            return self._show(refusal=str(error))
        return self.async_abort(
            reason="bundle_installed", description_placeholders={"parts": markdown_list(installed)}
        )

    def _show(self, refusal: str = "") -> ConfigFlowResult:
        url = async_sign_path(self.hass, EXPORT_URL, timedelta(minutes=_LINK_MINUTES))
        return self.async_show_form(
            step_id="init",
            data_schema=_SCHEMA,
            errors={"bundle": "bundle_refused"} if refusal else None,
            description_placeholders={
                # Without a target, the frontend takes the link for one of its own pages.
                "link_start": f'<a href="{url}" target="_blank">',
                "link_end": "</a>",
                "minutes": str(_LINK_MINUTES),
                "refusal": refusal,
            },
        )


def _take(hass: HomeAssistant, file_id: str) -> bytes:
    """Read and delete an upload. One byte past the limit is enough to have it refused."""
    try:
        with process_uploaded_file(hass, file_id) as path, path.open("rb") as file:
            return file.read(MAX_BUNDLE_BYTES + 1)
    except ValueError as error:
        raise InputError("The upload is gone. Choose the file again.") from error
