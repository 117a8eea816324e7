"""YAML in which every value is text, so that `NO`, `on` and `23:00` mean what they say."""

import re
from pathlib import Path
from typing import Any

import yaml

from smart_climate_engine.archive import MB
from smart_climate_engine.errors import InputError

from ..files import read_text
from ..names import quoted

MAX_SITE_FILE_BYTES = MB // 4
_MAX_DEPTH = 20
_MAX_VALUES = 100_000  # aliases included, since a few can stand for billions
_EMPTY = ("", "~", "null", "Null", "NULL")


def read_yaml(path: Path) -> Any:
    """Mappings, lists and text. A key with an empty value counts as absent."""
    text = read_text(path, MAX_SITE_FILE_BYTES)
    try:
        text = _as_meant(text)
        return _Converter(text).plain(yaml.compose(text, Loader=yaml.BaseLoader), 0)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "indent with spaces, and put text with ':' or '#' in quotes"
        raise InputError(
            f"{path}: line {line} is not valid YAML ({error.problem}); {hint}"
        ) from None
    except yaml.YAMLError:
        raise InputError(f"{path} has control characters; save it as plain text") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply, or its aliases repeat too much") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _as_meant(text: str) -> str:
    """Without what pasting from a page brings along, and with spaces for tabs."""
    lines = re.split(r"\r\n?|\n", text.replace("\u00a0", " "))
    lines = ["" if line.startswith("```") else line.rstrip() for line in lines]
    tabbed = [i for i, line in enumerate(lines, start=1) if re.match(r" *\t\s*[^#\s]", line)]
    if tabbed and any(re.match(r" \s*[^#\s]", line) for line in lines):
        raise InputError(f"line {tabbed[0]} is indented with a tab among spaces; use only spaces")
    return "\n".join(lines).replace("\t", "  ")


class _Converter:
    def __init__(self, text: str) -> None:
        self._text, self._values = text, 0

    def plain(self, node: yaml.Node | None, depth: int) -> Any:
        self._values += 1
        if depth > _MAX_DEPTH or self._values > _MAX_VALUES:
            raise RecursionError
        if node and node.tag.startswith("!"):
            raise InputError(
                f"line {node.start_mark.line + 1}: {quoted(node.tag)} does not work in a site "
                "file; write the value itself"
            )
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth)
        if isinstance(node, yaml.SequenceNode):
            return [self.plain(item, depth + 1) for item in node.value]
        if isinstance(node, yaml.ScalarNode) and (node.style or node.value not in _EMPTY):
            return re.sub(r"^[“„](.*)[”“]$", r"\1", node.value.strip())  # an editor's smart quotes
        return None

    def _mapping(self, node: yaml.MappingNode, depth: int) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        found = {}
        for key_node, value_node in node.value:
            key, value = self.plain(key_node, depth + 1), self.plain(value_node, depth + 1)
            line = key_node.start_mark.line + 1
            if not isinstance(key, str):
                raise InputError(f"line {line}: a key must be a name")
            between = self._text[key_node.end_mark.index : value_node.start_mark.index]
            if node.flow_style and value is None and not between.strip():
                raise InputError(  # {value: 0,30} is a value of 0 and a key of 30
                    f"line {line}: {quoted(key)} stands alone; write decimals with a point, "
                    "a space after each colon, and text with a comma in quotes"
                )
            if key in found:
                raise InputError(f"line {line}: {quoted(key)} is given twice; keep one")
            if key == "<<" and isinstance(value, dict):
                inherited |= value
            else:
                found[key] = value
        return {key: value for key, value in (inherited | found).items() if value is not None}
