"""`train`: a whole home, from a site file, an export or a running Home Assistant."""

from pathlib import Path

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
        exported = file.suffix.lower() == ".zip"
        site = read_site(read_bytes(file, SITE.max_bytes)) if exported else load_site(file)
        train_and_write(site, out, scenarios=scenarios, jobs=jobs, seed=seed)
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


def train_and_write(
    site: Site, out: Path, *, scenarios: int | None, jobs: int | None, seed: int
) -> bytes:
    from ..training import train_site  # slow to import, so a mistake in the input shows first

    training = train_site(site, scenarios=scenarios, jobs=jobs, seed=seed)
    print(training.summary())
    if not (training.rooms or training.bundle.sensors or training.bundle.energy):
        raise InputError("nothing could be trained, for the reasons above; no bundle was written")
    bundle = write_bundle(training.bundle)
    if failed := [each.part for each in training.left_out if each.by_fault]:
        out = out.with_stem(f"{out.stem}-incomplete")  # must not replace a whole one
        write_whole(out, bundle)
        raise InputError(f"training failed for {', '.join(failed)}; the rest is in {out}")
    write_whole(out, bundle)
    print(f"\nWrote {out}.")
    return bundle
