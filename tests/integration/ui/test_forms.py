"""The forms against the settings that they edit and the texts that they show."""

from dataclasses import fields

import pytest

from custom_components.smart_climate_opt import settings
from custom_components.smart_climate_opt.engine.smart_climate_engine.room import spec
from custom_components.smart_climate_opt.flows.form import Rows
from custom_components.smart_climate_opt.flows.home_form import async_home_form
from custom_components.smart_climate_opt.flows.room_form import NEW_ROOM_FORM
from tests.integration.support.dialogs import TEXTS


@pytest.fixture
async def forms(hass):
    return [
        (await async_home_form(hass), TEXTS["config"]["step"]["home"]),
        (NEW_ROOM_FORM, TEXTS["config_subentries"]["room"]["step"]["room"]),
    ]


def every_field(fields, prefix=""):
    for field in fields:
        yield prefix + field.path, field
        if isinstance(field.input, Rows):
            yield from every_field(field.input.fields, f"{field.path}.")


def fields_of(form):
    return dict(every_field(field for part in form.sections.values() for field in part))


def names(kind, prefix=""):
    return {prefix + field.name for field in fields(kind)}


def test_every_setting_has_a_field(forms):
    home, room = (set(fields_of(form)) for form, _ in forms)
    expected = names(settings.HomeSettings) - {"import_price", "export_price"}
    for price in ("import_price", "export_price"):
        expected |= names(settings.PriceSettings, f"{price}.")
        expected |= names(settings.TariffPeriod, f"{price}.periods.")
    assert home == expected

    expected = names(settings.RoomSettings) | names(settings.SourceSettings, "sources.")
    expected |= names(spec.Comfort, "comfort.") | names(spec.Preference, "comfort.preferences.")
    assert room ^ expected == {
        *("comfort", "comfort.sleep"),
        *("sleep_from", "sleep_to", "sources.thermostat"),
    }


def test_every_field_has_a_label_and_a_description(forms):
    for form, texts in forms:
        assert list(texts["sections"]) == list(form.sections)
        for name, section in form.sections.items():
            words = texts["sections"][name]
            assert {f.name for f in section} == set(words["data"]) == set(words["data_description"])
        for field in fields_of(form).values():
            if isinstance(field.input, Rows):
                columns = TEXTS["selector"][field.input.translation_key]["fields"]
                assert set(columns) == {column.name for column in field.input.fields}
                assert all(set(words) == {"name", "description"} for words in columns.values())
