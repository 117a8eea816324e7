"""A form as a table of fields, each of which edits one place in a document of settings."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import reduce
from typing import Any, override

import probatio
from homeassistant.core import HomeAssistant
from homeassistant.data_entry_flow import section
from homeassistant.helpers import selector

from ..names import escaped
from .inputs import Input

Document = dict[str, Any]


@dataclass(frozen=True)
class Field:
    """`path` is the dotted place in the document. Its last part names the field."""

    path: str
    input: Input
    required: bool = False

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    def show(self, hass: HomeAssistant, document: Document) -> Any:
        stored = self._parent(document).get(self.name)
        return None if stored is None else self.input.show(hass, stored)

    def store(self, hass: HomeAssistant, document: Document, shown: Any) -> None:
        """A cleared field leaves the document, so that the setting's default applies."""
        if shown is None:
            self._parent(document).pop(self.name, None)
        elif shown != self.show(hass, document):  # or rounding would move an untouched value
            self._parent(document)[self.name] = self.input.store(hass, shown)

    def _parent(self, document: Document) -> Document:
        return reduce(lambda parent, key: parent[key], self.path.split(".")[:-1], document)


@dataclass(frozen=True)
class Rows(Input):
    """A list of documents. The frontend shows no description, so give it a section of its own."""

    translation_key: str
    fields: Sequence[Field]
    two_lines: tuple[str, str] | None = None  # the fields that sum up a row; by default all

    @override
    def selector(self, hass: HomeAssistant) -> selector.Selector[Any]:
        config = selector.ObjectSelectorConfig(
            fields={
                field.name: {"selector": field.input.selector(hass), "required": field.required}
                for field in self.fields
            },
            multiple=True,
            translation_key=self.translation_key,
        )
        if self.two_lines:
            config["label_field"], config["description_field"] = self.two_lines
        return selector.ObjectSelector(config)

    @override
    def show(self, hass: HomeAssistant, stored: list[Document]) -> list[Document]:
        shown = [{field.name: field.show(hass, row) for field in self.fields} for row in stored]
        return [{key: value for key, value in row.items() if value is not None} for row in shown]

    @override
    def store(self, hass: HomeAssistant, shown: list[Document]) -> list[Document]:
        return [
            {
                f.name: f.input.store(hass, row[f.name])
                for f in self.fields
                if _is_given(row, f.name)
            }
            for row in shown
        ]


@dataclass(frozen=True)
class Form:
    """Fields that are always in view, then sections of fields."""

    fields: Sequence[Field]
    sections: Mapping[str, Sequence[Field]]

    def schema(
        self, hass: HomeAssistant, document: Document, expanded: Collection[str]
    ) -> probatio.Schema:
        """The form filled in from a document. Values are suggested, so each can be cleared."""

        def widgets(fields: Sequence[Field]) -> dict[probatio.Marker, Any]:
            return {
                (probatio.Required if field.required else probatio.Optional)(
                    field.name, description={"suggested_value": field.show(hass, document)}
                ): field.input.selector(hass)
                for field in fields
            }

        sections: dict[probatio.Marker, Any] = {
            probatio.Optional(name): section(
                probatio.Schema(widgets(fields)), {"collapsed": name not in expanded}
            )
            for name, fields in self.sections.items()
        }
        return probatio.Schema(widgets(self.fields) | sections)

    def edit(self, hass: HomeAssistant, document: Document, answers: Document) -> Document:
        """The document with the user's answers. A section that was not sent keeps its values."""
        edited = deepcopy(document)
        for field in self.fields:
            field.store(hass, edited, answers.get(field.name))
        for name in self.sections.keys() & answers.keys():
            for field in self.sections[name]:
                field.store(hass, edited, answers[name].get(field.name))
        return edited


def _is_given(row: Document, name: str) -> bool:
    """A list with nothing ticked counts as cleared, but 0 does not."""
    return bool(row.get(name, []) != [])


def entity_names(hass: HomeAssistant, entity_ids: Iterable[str | None]) -> list[str]:
    """What people call these entities."""
    return [
        state.name if (state := hass.states.get(entity_id)) else entity_id
        for entity_id in entity_ids
        if entity_id
    ]


def markdown_list(names: Iterable[str]) -> str:
    """Names for a dialog's description, which is Markdown, in a form that stays text."""
    return escaped(", ".join(names)) or "—"
