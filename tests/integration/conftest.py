"""Fixtures for tests that run the integration in Home Assistant's harness."""

import asyncio
import logging
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

import custom_components.smart_climate_opt  # noqa: F401  (the loader finds only what is imported)
from simulation.clock import simulated_clock
from tests.integration.support.home import SimulatedHome

# The harness turns on a line for every query, which buries a failure.
logging.getLogger("sqlalchemy.engine").setLevel(logging.WARNING)


@pytest.fixture
def hass_config_dir(tmp_path):
    """The integration writes its log to disk."""
    return str(tmp_path)


@pytest.fixture
def start():
    """A Tuesday morning in winter. Override or parametrise it for another time or zone."""
    return datetime(2027, 1, 12, 10, 1, tzinfo=ZoneInfo("Europe/Berlin"))


@pytest.fixture
async def clock(start):
    # Debug mode takes a stack trace for every callback, and simulated days have very many.
    asyncio.get_running_loop().set_debug(False)
    with simulated_clock(start) as clock:
        yield clock


@pytest.fixture
async def home(clock, start, hass, enable_custom_integrations):
    """A home in Berlin with nothing in it yet."""
    await hass.config.async_set_time_zone(start.tzinfo.key)
    hass.config.latitude, hass.config.longitude = 52.5, 13.4
    hass.config.country, hass.config.currency = "DE", "EUR"
    return SimulatedHome(hass, clock)


@pytest.fixture
def recorded_home(clock, recorder_mock, home):
    """The same with a recorder. It must come before `hass` among a test's arguments."""
    return home
