import pytest

from tests.integration.support.cloud import Cloud
from tests.integration.support.sources import Sources


@pytest.fixture
async def sources(home):
    sources = Sources(home)
    yield sources
    await sources.stop()


@pytest.fixture
def cloud(home, monkeypatch):
    return Cloud(home.hass, monkeypatch)
