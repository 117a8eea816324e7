"""What each of the three parts may import. Data flows one way between them."""

import ast
import re
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
INTEGRATION = ROOT / "custom_components" / "smart_climate_opt"
ENGINE = INTEGRATION / "engine" / "smart_climate_engine"
TRAINER = ROOT / "trainer" / "smart_climate_trainer"
SHIPPED_WITH_HOME_ASSISTANT = {
    "homeassistant",
    "aiohttp",
    "numpy",
    "probatio",
    "propcache",
    "sqlalchemy",
}
# From the bottom up. What Home Assistant calls lies above them all.
LAYERS = (
    {"engine"},
    {"const", "names", "settings"},
    {"issues", "registry", "renames", "worker"},
    {"sources"},
    {"devices", "usage", "virtual"},
    {"choices"},
    {"storage"},
    {"runtime"},
)
MODULE_OF_PACKAGE = {"scikit_learn": "sklearn", "pyyaml": "yaml"}


def nodes(package):
    files = [
        path for path in package.rglob("*.py") if package == ENGINE or ENGINE not in path.parents
    ]
    assert files
    for path in files:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            yield path, node


def imports_from_outside(package):
    """Each top-level module, with a file that imports it."""
    found = {}
    for path, node in nodes(package):
        if isinstance(node, ast.Import):
            found |= {alias.name.partition(".")[0]: path for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            found[node.module.partition(".")[0]] = path
        elif isinstance(node, ast.ImportFrom) and node.level > len(path.relative_to(package).parts):
            found["." * node.level] = path
    return {name: path for name, path in found.items() if name not in sys.stdlib_module_names}


def declared_by_the_trainer():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    names = (re.match(r"[\w-]+", each)[0].replace("-", "_") for each in project["dependencies"])
    return {MODULE_OF_PACKAGE.get(name, name) for name in names}


@pytest.mark.parametrize(
    ("package", "allowed"),
    [
        (ENGINE, {"numpy"}),
        (INTEGRATION, SHIPPED_WITH_HOME_ASSISTANT),
        (TRAINER, declared_by_the_trainer() | {"smart_climate_engine"}),
    ],
    ids=["engine", "integration", "trainer"],
)
def test_a_part_imports_only_what_is_installed_with_it(package, allowed):
    found = imports_from_outside(package)
    assert found.keys() & allowed
    assert {name: path for name, path in found.items() if name not in allowed} == {}


def test_a_layer_of_the_integration_imports_only_those_below_it():
    heights = {name: height for height, names in enumerate(LAYERS) for name in names}
    upward = []
    for path, node in nodes(INTEGRATION):
        own, *_ = parts = path.relative_to(INTEGRATION).with_suffix("").parts
        if own in heights and isinstance(node, ast.ImportFrom) and node.level == len(parts):
            other = (node.module or node.names[0].name).partition(".")[0]
            if heights.get(other, len(LAYERS)) >= heights[own]:
                upward.append((path, other))
    assert upward == []


def test_the_engine_neither_reads_the_clock_nor_unpickles():
    def forbidden(node):
        if isinstance(node, ast.Import | ast.ImportFrom):
            modules = [getattr(node, "module", None) or alias.name for alias in node.names]
            return bool({"time", "pickle", "marshal", "importlib"} & set(modules))
        is_call = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        return is_call and re.search(
            r"\b(date|datetime)\.(now|utcnow|today)$", ast.unparse(node.func)
        )

    assert [(path, node.lineno) for path, node in nodes(ENGINE) if forbidden(node)] == []
