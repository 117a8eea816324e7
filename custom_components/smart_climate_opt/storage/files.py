"""Where the logs and the bundle lie, and what becomes of a damaged file."""

import logging
from contextlib import suppress
from pathlib import Path

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.storage import STORAGE_DIR
from homeassistant.util import dt as dt_util
from homeassistant.util.file import write_utf8_file_atomic

from ..const import DOMAIN
from ..issues import async_report_once, async_set_notice

_LOGGER = logging.getLogger(__name__)


def folder_of(hass: HomeAssistant, entry: ConfigEntry) -> Path:
    return Path(hass.config.path(STORAGE_DIR, DOMAIN, entry.entry_id))


def write_whole(path: Path, data: bytes) -> None:
    """Replace a file, so that a crash leaves either the old or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_utf8_file_atomic(str(path), data, private=True, mode="wb")


async def async_set_aside(hass: HomeAssistant, path: Path, problem: object) -> None:
    """Move a damaged file out of the way, keep it, and tell the user.

    After an `OSError` it is still in its place, and must not be written over.
    """
    kept = path.with_name(f"{path.name}.damaged-{dt_util.utcnow():%Y%m%dT%H%M%S}")
    with suppress(FileNotFoundError):
        await hass.async_add_executor_job(path.rename, kept)
    _LOGGER.warning("%s cannot be read (%s) and is kept as %s", path, problem, kept.name)
    async_report_once(hass, "damaged_file", kept.name, path=str(path), kept=str(kept))


@callback
def async_report_left(hass: HomeAssistant, path: Path, error: OSError) -> None:
    """Tell of a file that stays in its place, unused, until the next reload."""
    _LOGGER.error("%s cannot be used (%s) and is left as it is", path, error)
    async_set_notice(hass, "file_left", path.name, True, path=str(path), problem=str(error))
