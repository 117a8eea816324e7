"""A booted Home Assistant and a browser. Start these tests with `tests/end_to_end/run`."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from simulation.server import running_server

_OUR_TROUBLE = re.compile(r"Detected blocking call|(ERROR|WARNING|File ).*smart_climate_opt")
_CUSTOM_INTEGRATION_NOTE = "which has not been tested by Home Assistant"
_DEPRECATION_NOTE = "this will stop working in Home Assistant"


@pytest.fixture(scope="session")
def browser():
    # Home Assistant opens mDNS sockets and fetches icons, whatever its configuration.
    links = json.loads(subprocess.check_output(["ip", "-json", "link", "show", "up"]))
    if {link.get("ifname") for link in links} - {"lo", None}:
        pytest.fail("Start these tests with tests/end_to_end/run, which cuts off the network.")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking", "--disable-component-update"],
        )


@pytest.fixture
def server(browser, tmp_path, unit_system):
    """`HASS_PYTHON` names another environment to boot, such as one with a newer release."""
    python = os.environ.get("HASS_PYTHON", sys.executable)
    with running_server(tmp_path, unit_system=unit_system, python=python) as server:
        yield server
    # A newer release may deprecate names whose successors the oldest supported one lacks.
    expected = [_CUSTOM_INTEGRATION_NOTE] + [_DEPRECATION_NOTE] * (python != sys.executable)
    trouble = filter(_OUR_TROUBLE.search, server.log_path.read_text().splitlines())
    assert not [line for line in trouble if not any(note in line for note in expected)]


@pytest.fixture
def page(browser, server):
    """Logged in as the administrator. An exception in our scripts fails the test."""
    context = browser.new_context(
        base_url=server.url, service_workers="block", viewport={"width": 1000, "height": 900}
    )
    context.add_init_script(f"localStorage.hassTokens = {json.dumps(json.dumps(server.tokens))}")
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error.stack or ""))
    yield page
    context.close()
    assert not [stack for stack in errors if "smart_climate_opt" in stack]
