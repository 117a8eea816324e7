"""The trainer's endpoints: the export out, a bundle in. Both are for administrators only."""

from http import HTTPStatus

from aiohttp import hdrs, web
from homeassistant.components.http.decorators import require_admin
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.http import KEY_HASS, HomeAssistantView

from .const import DOMAIN
from .engine.smart_climate_engine.bundle import BUNDLE
from .engine.smart_climate_engine.errors import InputError
from .runtime.home import loaded_home

EXPORT_URL = f"/api/{DOMAIN}/export"
BUNDLE_URL = f"/api/{DOMAIN}/bundle"
_NOT_LOADED = "Smart Climate Opt is not running. Check it under Settings > Devices & services."


@callback
def async_setup_api(hass: HomeAssistant) -> None:
    hass.http.register_view(ExportView)
    hass.http.register_view(BundleView)


class ExportView(HomeAssistantView):
    """The site and its history, as the file that `train` reads."""

    url = EXPORT_URL
    name = f"api:{DOMAIN}:export"

    @require_admin
    async def get(self, request: web.Request) -> web.Response:
        if (home := loaded_home(request.app[KEY_HASS])) is None:
            return self.json_message(_NOT_LOADED, HTTPStatus.CONFLICT)
        try:
            export = await home.async_export()
        except InputError as error:
            return self.json_message(str(error), HTTPStatus.BAD_REQUEST)
        return web.Response(
            body=export,
            content_type="application/zip",
            headers={
                hdrs.CONTENT_DISPOSITION: 'attachment; filename="smart-climate-export.zip"',
                hdrs.CACHE_CONTROL: "no-store",  # it tells when people are at home
            },
        )


class BundleView(HomeAssistantView):
    """Takes a bundle as the request's body, and puts it to use at once."""

    url = BUNDLE_URL
    name = f"api:{DOMAIN}:bundle"

    @require_admin
    async def post(self, request: web.Request) -> web.Response:
        try:
            data = await _async_body(request)
        except InputError as error:
            return self.json_message(str(error), HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        except ConnectionError:
            return self.json_message("The upload broke off.", HTTPStatus.BAD_REQUEST)
        if (home := loaded_home(request.app[KEY_HASS])) is None:
            return self.json_message(_NOT_LOADED, HTTPStatus.CONFLICT)
        try:
            installed = await home.async_install_bundle(data)
        except InputError as error:
            return self.json_message(str(error), HTTPStatus.BAD_REQUEST)
        return self.json_message(f"Now in use: {', '.join(installed)}")


async def _async_body(request: web.Request) -> bytes:
    """Refused by its stated length or, without one, as soon as it passes the limit."""
    BUNDLE.check_size(request.content_length or 0)
    body = bytearray()
    async for chunk in request.content.iter_any():
        body += chunk
        BUNDLE.check_size(len(body))
    return bytes(body)
