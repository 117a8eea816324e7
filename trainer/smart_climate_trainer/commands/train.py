"""`train`: a whole home, from a site file, an export or a running Home Assistant."""

import logging
import sys
from collections.abc import Sequence
from logging.handlers import BufferingHandler
from pathlib import Path
from zipfile import is_zipfile

from smart_climate_engine.bundle import write_bundle
from smart_climate_engine.errors import InputError
from smart_climate_engine.site import SITE, Site, read_site

from ..files import check_output, read_bytes, write_whole
from ..remote import HomeAssistant
from ..site_file import load_site


def run(
    *,
    file: Path | None,
    url: str | None,
    out: Path,
    scenarios: int | None,
    jobs: int | None,
    seed: int,
) -> None:
    if file:
        check_output(out, file)
        site, warnings = _read(file, out)
        train_and_write(site, out, warnings, scenarios=scenarios, jobs=jobs, seed=seed)
        return
    check_output(out)
    home = HomeAssistant.at(url or "")
    site = read_site(home.download_export())
    bundle = train_and_write(site, out, scenarios=scenarios, jobs=jobs, seed=seed)
    try:
        home.upload_bundle(bundle)
    except InputError as error:
        raise InputError(f"{error}. The bundle is in {out}, to upload in the UI") from None
    print("Home Assistant now uses it.")


def _read(file: Path, out: Path) -> tuple[Site, list[str]]:
    """The site, and the warnings about what was left out of it."""
    if file.is_dir():  # a browser may unpack a download by itself
        raise InputError(f"{file} is a folder; name a site file, or an export that is still zipped")
    if file.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"{file} is a table; list it in a site file's history, and train on that")
    if file.suffix.lower() == ".zip" or (file.is_file() and is_zipfile(file)):
        return read_site(read_bytes(file, SITE.max_bytes)), []
    logger, heard = logging.getLogger("smart_climate_trainer"), BufferingHandler(sys.maxsize)
    heard.setLevel(logging.WARNING)
    logger.addHandler(heard)
    try:
        return load_site(file, out), [record.getMessage() for record in heard.buffer]
    finally:
        logger.removeHandler(heard)


def train_and_write(
    site: Site,
    out: Path,
    warnings: Sequence[str] = (),
    *,
    scenarios: int | None,
    jobs: int | None,
    seed: int,
) -> bytes:
    # Slow to import, so a mistake in the input shows first.
    from ..report import write_report
    from ..training import train_site

    training = train_site(site, scenarios=scenarios, jobs=jobs, seed=seed, with_trade_off=True)
    print(training.summary())
    if not (training.rooms or training.bundle.sensors or training.bundle.energy):
        raise InputError("nothing could be trained, for the reasons above; no bundle was written")
    bundle = write_bundle(training.bundle)
    if failed := [each.part for each in training.left_out if each.by_fault]:
        out = out.with_stem(f"{out.stem}-incomplete")  # must not replace a whole one
        write_whole(out, bundle)
        write_report(training, out, warnings)
        raise InputError(f"training failed for {', '.join(failed)}; the rest is in {out}")
    write_whole(out, bundle)
    report = write_report(training, out, warnings)
    print(f"\nWrote {out} and {report}." if report else f"\nWrote {out}.")
    return bundle
