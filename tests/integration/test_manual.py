"""Every example in the README and docs/. One that no rule here covers is a failure."""

import re
import shlex
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from homeassistant.components.automation.config import async_validate_config_item as automation
from homeassistant.components.script.config import async_validate_config_item as script
from homeassistant.const import Platform
from homeassistant.setup import async_setup_component
from homeassistant.util.yaml import parse_yaml

from custom_components.smart_climate_opt.const import DOMAIN, EVENT_ADVICE
from smart_climate_trainer.cli import PROGRAM, TOKEN_VARIABLE, main
from smart_climate_trainer.site_file import load_site
from smart_climate_trainer.tables.hourly import all_columns, hourly_table, read_series
from smart_climate_trainer.tables.sheet import read_sheet
from tests.integration.support.study import add_room, winter
from tests.made_up_meter import DAY, HOUR, made_up_hours
from tests.made_up_server import serving

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests/trainer/samples"
FRONTEND = ROOT / "custom_components" / DOMAIN / "frontend"

# What the examples may take the reader to have.
ROOMS = ("Study", "Living room")
READERS_ENTITIES = ("media_player.study",)
SAMPLE_FILES = {
    "site.yaml": "site.yaml",
    "history.csv": "history.csv",
    "export.zip": "export-v1.zip",
}

# Commands that cannot run inside the tests.
INSTALLS = ("pipx install git+{url}", "git clone {url}", "cd smart-climate-opt")
TOOLS = ("scripts/", ".ci/run", "tests/end_to_end/run", "benchmarks/", "../shared/score/")
PASS_OPTIONS_TO_PYTEST = ("scripts/test", "tests/end_to_end/run")
NOT_EXAMPLES = ("text", "mermaid")  # output and diagrams


class Example(NamedTuple):
    place: str
    kind: str
    text: str


def examples_in(name, page):
    """Fenced blocks, and the commands within sentences and tables."""
    pattern = r"^( *)(```+|~~~+)([^\n]*)\n(.*?)^ *\2|`([^`]+)`"
    for found in re.finditer(pattern, page, re.MULTILINE | re.DOTALL):
        line = page.count("\n", 0, found.start()) + 1
        place = f"{name}:{line}"
        indent, _, language, block, inline = found.groups()
        if inline is None:
            yield from examples_of(place, language, re.sub(f"(?m)^{indent}", "", block))
        elif (command := bare(inline)).startswith((f"{PROGRAM} ", *TOOLS)):
            yield Example(place, "tool", command)


def examples_of(place, language, text):
    if language == "yaml":
        yield Example(place, kind_of_yaml(parse_yaml(text)), text)
    elif language == "sh":
        lines = re.split(r"\n|&&", re.sub(r"(?m)\\\n|(^|\s)#.*", " ", text))
        commands = [bare(line) for line in lines if line.strip()]
        if trainer := [line for line in commands if line.startswith(f"{PROGRAM} ")]:
            yield Example(place, "trainer", "\n".join(trainer))
        for line in commands:
            if line not in trainer:
                yield Example(place, "tool" if line.startswith(TOOLS) else "install", line)
    elif language not in NOT_EXAMPLES:
        yield Example(place, "table" if language == "csv" else "unknown", text)


def bare(command):
    """Without the variables, the interpreter and the environment's folder before it."""
    return re.sub(r"^(\w+=\S+ )*(\.venv/bin/)?(python3? )?", "", " ".join(command.split()))


def kind_of_yaml(document):
    kinds = {"place": "site", "type": "card", "triggers": "automation", "sequence": "script"}
    kinds |= {"use_blueprint": "automation", "action": "action"}
    return next((kind for key, kind in kinds.items() if key in document), "unknown")


EXAMPLES = [
    example
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))
    for example in examples_in(page.name, page.read_text(encoding="utf-8"))
]


def each(*kinds):
    """An example that several pages repeat is tested once."""
    distinct = {one.text: one for one in reversed(EXAMPLES) if one.kind in kinds}.values()
    return pytest.mark.parametrize("example", list(distinct), ids=lambda example: example.place)


def test_every_example_has_a_rule():
    assert [example for example in EXAMPLES if example.kind == "unknown"] == []
    assert {"trainer", "tool", "site", "automation", "card"} <= {one.kind for one in EXAMPLES}


@pytest.mark.parametrize(
    ("page", "kinds"),
    [
        ("```\nls\n```", ["unknown"]),
        ("```python\nimport x\n```", ["unknown"]),
        ("1. So:\n\n   ```yaml\n   sensor: []\n   ```", ["unknown"]),
        (f"```sh\nA=b {PROGRAM} \\\n demo && scripts/test # all\n```", ["trainer", "tool"]),
        ("```text\n`scripts/x`\n```\n`off`, `.venv/bin/python benchmarks/x.py`", ["tool"]),
    ],
)
def test_the_scan_overlooks_nothing(page, kinds):
    assert [example.kind for example in examples_in("page", page)] == kinds


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.iterdir()}


class TestFiles:
    @pytest.fixture
    def verify_cleanup(self):
        """Home Assistant's plugin forbids threads that outlive a test; tqdm keeps its own."""

    @pytest.fixture
    def folder(self, tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        for name, sample in SAMPLE_FILES.items():
            shutil.copy(SAMPLES / sample, name)
        start = 20_000 * DAY
        columns = made_up_hours(start, days=21)
        rows = [("time", *columns)] + [
            (datetime.fromtimestamp(start + HOUR * hour, UTC).isoformat(), *values)
            for hour, values in enumerate(zip(*columns.values(), strict=True))
        ]
        Path("meter.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
        return tmp_path

    @each("trainer")
    def test_the_trainers_commands_run(self, example, folder, socket_enabled, monkeypatch):
        monkeypatch.setenv(TOKEN_VARIABLE, "not.a.real.token")
        monkeypatch.setattr("smart_climate_trainer.commands.demo._DAYS", 4)
        with serving((folder / "export.zip").read_bytes()) as server:
            for line in example.text.splitlines():
                # Of an option that is given twice, the last counts.
                words, before = shlex.split(line)[1:], files_in(folder)
                if words[0] in ("demo", "train"):
                    words += ["--scenarios", "200", "--jobs", "1"]
                if "--url" in line:
                    words += ["--url", server.url]

                assert main(words) == 0, line

                assert files_in(folder) != before, line
            assert len(server.requests) == 2 * example.text.count("--url")

    @each("site")
    def test_a_site_file_loads_whole(self, example, folder, caplog):
        (folder / "site.yaml").write_text(example.text, encoding="utf-8")
        rooms = load_site(folder / "site.yaml").rooms
        assert rooms.keys() == parse_yaml(example.text).get("rooms", {}).keys()
        assert [each.message for each in caplog.records if each.levelname == "WARNING"] == []

    @each("table")
    def test_a_table_is_read_whole(self, example, folder):
        (folder / "table.csv").write_text(example.text, encoding="utf-8")
        sheet = read_sheet(folder / "table.csv", "UTC")
        table = hourly_table(sheet, read_series(sheet, all_columns(sheet, [])))
        assert len(table.columns) == example.text.splitlines()[0].count(",")


@each("install")
def test_any_other_command_installs_this_project(example):
    url = re.search(r'urls\.Homepage = "(.*)"', (ROOT / "pyproject.toml").read_text())[1]
    assert example.text in [command.format(url=url) for command in INSTALLS]


@each("tool")
def test_a_tool_exists_and_has_the_options_shown(example):
    check_tool(example.text)


def check_tool(command):
    tool, *words = shlex.split(command)
    if tool.startswith("../") and not (ROOT / tool).parent.exists():
        pytest.skip("the scorers are not part of the repository")
    assert tool == PROGRAM or list(ROOT.glob(tool))
    if options := {word.partition("=")[0] for word in words if re.match(r"--?[a-z]", word)}:
        assert options <= set(re.findall(r"--?[a-z][\w-]*", usage_of(tool, words[0])))
    for word in map(bare, words):
        if word.startswith((*TOOLS, "tests/")):
            check_tool(word.partition("::")[0])


def usage_of(tool, first_word):
    if tool == PROGRAM:
        return help_of(Path(sys.executable).with_name(PROGRAM), first_word)
    source = (ROOT / tool).read_text()
    if tool in PASS_OPTIONS_TO_PYTEST:
        return help_of("-m", "pytest")
    if tool.endswith(".py"):
        # A benchmark without options would ignore --help, and run.
        assert "import argparse" in source or tool.startswith("../"), f"{tool} takes no options"
        return help_of(tool)
    return source


@cache
def help_of(*words):
    command = [sys.executable, *words, "--help"]
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


@pytest.fixture
async def readers_home(home):
    await home.hass.async_add_executor_job(
        shutil.copytree, ROOT / "blueprints", home.hass.config.path("blueprints")
    )
    for component in ("persistent_notification", "script", "automation"):
        assert await async_setup_component(home.hass, component, {})
    for entity_id in READERS_ENTITIES:
        home.set(entity_id, False)
    rooms = {name: (await add_room(home, name.replace(" ", "_")))[1] for name in ROOMS}
    await home.set_up(rooms, winter(home, meter=home.set("sensor.meter", 300, "power")))
    return home


@each("automation", "script", "action")
async def test_an_automation_is_valid_and_names_only_what_exists(example, readers_home):
    hass, document = readers_home.hass, parse_yaml(example.text)
    if example.kind == "action":
        document = {"sequence": [document]}
    validate = automation if example.kind == "automation" else script

    await validate(hass, "example", document)

    actions = set()
    for part in mappings_in(document):
        if "action" in part:
            actions.add(part["action"])
            check_action(hass, part)
        if part.get("event_type", "").startswith(DOMAIN):
            assert part["event_type"] == EVENT_ADVICE
    named = re.findall(rf"(?<![\w.])(?:{'|'.join(Platform)})\.\w+", example.text)
    assert set(named) - actions <= set(hass.states.async_entity_ids())


def mappings_in(node):
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from mappings_in(child)


def check_action(hass, step):
    domain, name = step["action"].split(".")
    service = hass.services.async_services_for_domain(domain)[name]
    data = service.schema({**step.get("data", {}), **step.get("target", {})})
    if domain == DOMAIN:
        assert set(data.get("room", ())) <= set(ROOMS)


@each("card")
async def test_a_card_is_ours_and_gets_its_room(example, readers_home, hass_ws_client):
    """Home Assistant leaves a card's options to the card, so its source is the reference."""
    card = dict(parse_yaml(example.text))
    registered = re.search(r'const type = "(.*)"', (FRONTEND / "loader.js").read_text())[1]
    options = re.findall(r'\{ name: "(\w+)"', (FRONTEND / "card.js").read_text())
    assert card.pop("type") == f"custom:{registered}"
    assert card.keys() <= set(options)

    socket = await hass_ws_client(readers_home.hass)
    await socket.send_json_auto_id({"type": f"{DOMAIN}/room", "entity_id": card["entity"]})
    assert (await socket.receive_json())["success"]
    await socket.close()
