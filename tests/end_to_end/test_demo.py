"""What `scripts/demo` runs once the environment is there."""

import re
import signal
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

from playwright.sync_api import expect

DEMO = [sys.executable, "-m", "simulation.demo"]
ROOT = Path(__file__).parents[2]


def test_the_demo_shows_decisions_calls_and_a_lower_bill():
    done = subprocess.run(DEMO, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "Bedroom 18 to 25 °C" in done.stdout
    assert re.search(r"decision +Office: heating", done.stdout)
    assert re.search(r"call +climate.office_thermostat set_temperature", done.stdout)
    by_hand, ours = re.findall(r"^(?:By hand|Smart Climate Opt)\D+([\d.]+)", done.stdout, re.M)
    assert float(ours) < float(by_hand)
    assert done.stderr == ""


def test_the_served_demo_opens_with_the_login_that_it_prints(browser):
    with subprocess.Popen([*DEMO, "--serve"], cwd=ROOT, stdout=subprocess.PIPE, text=True) as demo:
        try:
            said = "".join(takewhile(lambda line: not line.startswith("Ctrl-C"), demo.stdout))
            url, name, password = re.search(r"Open (\S+)\n.* as (\w+) .* (\S+)\n", said).groups()
            page = browser.new_page(service_workers="block")
            page.goto(url)
            page.locator("input[name=username]").fill(name)
            page.locator("input[name=password]").fill(password)
            page.keyboard.press("Enter")
            expect(page.locator("smart-climate-opt-card svg").first).to_be_visible()
            expect(page.locator("smart-climate-opt-card")).to_have_count(3)
            page.close()
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0
