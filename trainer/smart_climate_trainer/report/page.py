"""The templates filled with one training run."""

import logging
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..files import write_whole
from ..training import SiteTraining
from .energy import energy_view
from .room import room_view
from .sensors import sensors_view

_LOGGER = logging.getLogger(__name__)


def write_report(training: SiteTraining, bundle: Path, warnings: Sequence[str] = ()) -> Path | None:
    """Write it beside the bundle. A failure is logged, so that the bundle still gets used."""
    if not bundle.is_file():  # such as a pipe
        return None
    path = bundle.with_name(f"{bundle.stem}-report.html")
    try:
        write_whole(path, render_report(training, warnings))
    except OSError as error:
        _LOGGER.warning("The report %s cannot be written: %s.", path, error.strerror)
    except Exception:
        _LOGGER.exception("The report failed. This is a fault in the trainer; please report it.")
    else:
        return path
    return None


def render_report(training: SiteTraining, warnings: Sequence[str] = ()) -> bytes:
    """`warnings` say what was left out while the site was read."""
    site, zone = training.site, ZoneInfo(training.site.place.time_zone)
    templates = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"number": number, "percent": percent}
    templates.filters["date"] = lambda time: f"{datetime.fromtimestamp(time, zone):%Y-%m-%d}"
    sensors, energy = training.sensors, training.energy
    page = templates.get_template("page.html").render(
        training=training,
        warnings=warnings,
        rooms=[room_view(site.rooms[key], room) for key, room in training.rooms.items()],
        sensors=sensors and site.sensors and sensors_view(site.sensors, sensors),
        energy=energy and site.energy and energy_view(site.energy, energy),
    )
    return page.encode(errors="replace")  # a name from JSON may hold half a surrogate pair


def number(value: float | None, decimals: int = 0) -> str:
    if value is None or not abs(value) < float("inf"):
        return "–"
    return f"{value:z,.{decimals}f}".replace("-", "−")


def percent(share: float, decimals: int = 0) -> str:
    return f"{number(100 * share, decimals)}\N{NO-BREAK SPACE}%"
