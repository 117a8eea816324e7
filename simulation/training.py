"""The trainer's round trip. Only bytes cross, as between two computers."""

from smart_climate_engine.bundle import write_bundle
from smart_climate_engine.site import read_site
from smart_climate_trainer.training import train_site


def train(export: bytes, scenarios: int | None = None) -> tuple[bytes, str]:
    """The bundle for the integration's export, and the trainer's summary."""
    training = train_site(read_site(export), scenarios=scenarios, jobs=1, progress=False)
    return write_bundle(training.bundle), training.summary()
