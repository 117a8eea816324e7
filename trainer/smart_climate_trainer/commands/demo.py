"""`demo`: a made-up home, from its history to a bundle."""

from datetime import datetime
from pathlib import Path

from ..files import check_output
from ..made_up_home import MadeUpHome
from .train import train_and_write

_OUT = Path("demo-bundle.zip")  # never the name of a real home's bundle
_START = datetime.fromisoformat("2026-01-26T00:00+01:00").timestamp()
_DAYS = 28
_SCENARIOS = 4000


def run(*, scenarios: int | None, jobs: int | None, seed: int) -> None:
    check_output(_OUT)
    site = MadeUpHome(_START, seed).live(_DAYS)
    print(f"Made up {_DAYS} days in a home with {len(site.rooms)} rooms.\n")
    train_and_write(site, _OUT, scenarios=scenarios or _SCENARIOS, jobs=jobs, seed=seed)
