"""A site file and its tables become the same `Site` that Home Assistant exports."""

import json
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
import yaml

from smart_climate_engine.errors import InputError
from smart_climate_engine.room.spec import Blind, Lamp, Preference, SourceKind
from smart_climate_engine.site import write_site
from smart_climate_trainer.site_file import load_site

START = datetime(2026, 1, 5, tzinfo=UTC)
SITE = """\
version: 1
place: {time_zone: Europe/Oslo, latitude: 59.9, longitude: 10.7, country: NO}
history:
  files: history.csv
  temperature_unit: °F
  columns:
    outdoor_temperature: outside
    pv_power: {column: pv, unit: kW}
    import_price: {value: 30, unit: ct/kWh}
rooms:
  stue:
    name: Stue på loftet
    floor: 2
    sources:
      - kind: electric
    lamp: yes
    blind: {motorised: false}
    comfort:
      sleep: [23:30, 7]
      preferences: {occupant: A, temperature_min: 19, temperature_max: 22}
    columns:
      temperature: inside
      electric_action: action
      electric_setpoint: setpoint
      lamp: light
      occupied: {column: light, states: {on: 0, off: 1}}
meter: {column: meter, unit: Wh}
"""


def history(minutes):
    rows = ["time,inside,outside,pv,action,setpoint,light,meter"]
    for m in minutes:
        heating = "heating,71.6,on" if m % 15 == 0 else "idle,,off"
        pv = 245 if m == 20 else 1.5
        rows.append(
            f"{START + timedelta(minutes=m)},{68 + m * 0.018:.4f},32,{pv},{heating},{m * 10}"
        )
    return "\n".join(rows)


MINUTES = [*range(0, 185, 5), *range(300, 365, 5)]


@pytest.fixture
def load(tmp_path):
    (tmp_path / "history.csv").write_text(history(MINUTES))

    def load(text=SITE):
        (tmp_path / "site.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_site(tmp_path / "site.yaml")

    return load


def test_a_room_is_described_as_in_the_engine(load):
    site = load()
    spec = site.rooms["stue"].spec
    assert (spec.name, spec.place.country, spec.comfort.sleep) == (
        "Stue på loftet",
        "NO",
        (23.5, 7),
    )
    assert (spec.lamp, spec.blind) == (Lamp(), Blind(motorised=False))
    assert spec.sources[0].kind is SourceKind.ELECTRIC
    assert spec.comfort.preferences == (
        Preference(occupant="A", temperature_min=19, temperature_max=22),
    )
    assert site.sensors.channels["stue_temperature"].floor == "2"
    assert load(SITE + "virtual_sensors: no").sensors is None


def test_the_log_is_in_the_engines_units_with_gaps_kept_and_glitches_dropped(load, caplog):
    log = load().rooms["stue"].log
    row = {name: values[2] for name, values in log.columns.items()}
    assert log.start == START.timestamp()
    assert np.isnan(row.pop("electric_setpoint"))  # known for a third of the time only
    assert row == pytest.approx(
        {
            "temperature": 20.3,
            "outdoor_temperature": 0,
            "pv_power": 1500,
            "import_price": 0.3,
            "electric_action": 1 / 3,
            "lamp": 100 / 3,
            "occupied": 2 / 3,
        }
    )
    assert np.flatnonzero(np.isnan(log["temperature"])).tolist() == list(range(13, 20))
    assert "1 impossible value(s) of 'pv'" in caplog.text


def test_a_counter_becomes_hourly_use(load):
    energy = load().energy
    np.testing.assert_allclose(energy["energy_kwh"][:4], [0.6, 0.6, 0.6, np.nan])
    assert energy["outdoor_temperature"][0] == 0


def test_hourly_rows_give_a_slope_rather_than_stairs(load, tmp_path):
    (tmp_path / "history.csv").write_text(history(range(0, 600, 60)))
    log = load().rooms["stue"].log
    np.testing.assert_allclose(log["temperature"][:6], 20 + 0.15 * np.arange(6))
    assert log["electric_setpoint"][1] == pytest.approx(22)


def test_overlapping_files_are_one_history(load, tmp_path):
    whole = load().rooms["stue"].log
    (tmp_path / "a.csv").write_text(history(MINUTES[:30]))
    (tmp_path / "b.csv").write_text(history(MINUTES[20:]))
    parts = load(SITE.replace("history.csv", "[b.csv, a.csv]")).rooms["stue"].log
    np.testing.assert_equal(parts.columns, whole.columns)


@pytest.mark.parametrize(
    "text",
    [
        SITE.encode("utf-8-sig"),
        SITE.encode("utf-16"),
        SITE.replace(": ", ":\u00a0").replace("å", "a\u030a"),
        SITE.replace("\n", "\r\n").encode("cp1252"),
        "---\n"
        + SITE.replace("°F", "fahrenheit").replace("inside", "Inside")
        + "virtual_sensors:\n",
        SITE.replace("{motorised: false}", "{<<: {motorised: off}}").replace(
            "electric\n", "Electric\n"
        ),
        json.dumps(yaml.load(SITE, yaml.BaseLoader)),
        f"```yaml\n{SITE}```\n",
        SITE.replace("  ", "\t").replace("name: ", "name:\t"),
        SITE.replace("version", "Version").replace("time_zone: Europe", "Time zone: europe"),
        SITE.replace("{motorised: false}", "{wind_limit: , motorised: false}"),
        SITE.replace("Stue på loftet", "“Stue på loftet”"),
    ],
    ids=range(12),
)
def test_another_spelling_gives_the_same_site(load, text):
    assert write_site(load(text)) == write_site(load())


BOMB = "a0: &a0 x\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(12))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rooms:", "roms:", "roms: unknown key; did you mean 'rooms'"),
        ("kind:", "knid:", r"rooms\.stue\.sources\.0\.knid: unknown key; did you mean 'kind'"),
        ("  temperature: in", "  temp: in", r"columns\.temp: .*did you mean 'temperature'"),
        ("kind: electric", "kind: electrical", "not a choice; did you mean 'electric'"),
        ("kind: electric", "kind: fuel", "electric_action needs an entry in sources"),
        ("inside", "insde", "temperature: there is no column 'insde'.*did you mean 'inside'"),
        ("      temperature: inside\n", "", "columns.temperature must name a column"),
        ("version: 1", "version: 2\nnew: 1", "version: .*update the trainer"),
        ("version: 1\n", "", "version: this key is required"),
        ("Europe/Oslo", "Oslo", r"place\.time_zone: 'Oslo' is not a time zone"),
        ("NO", "Norway", "country: .*like DE"),
        ("59.9", '"59,9"', "latitude: .*not a number like 20.5"),
        ("59.9", "[59.9]", "latitude: expected one value"),
        ("min: 19", "min: 66", "temperature_min: 66 is not within 0 to 45 °C"),
        ("min: 19", "min: 23", "preferences.0: temperature_min is above"),
        ("sleep: [23:30, 7]", "frost_temperature: 19.5", "frost_temperature is above"),
        (
            "meter: {",
            "  loft: {name: STUE på loftet, columns: {temperature: inside}}\nmeter: {",
            r"rooms\.loft: another room has its name",
        ),
        ("[23:30, 7]", "23", "sleep: expected two values"),
        ("Stue på loftet", '"a\\e[2J"', "name: expected one line"),
        ("  temperature_unit: °F\n", "", "setpoint: it reaches 7.*looks like °F"),
        ("°F", "°C", "many values of 'setpoint'.*check the column and its unit"),
        ("°F", "kW", "temperature_unit: expected °C or °F"),
        (", unit: kW}", "}", "pv_power: .*looks like kW"),
        ("unit: kW}", "unit: kWh}", "kWh is not a unit of this quantity"),
        ("unit: kW}", "unit: hp}", "'hp' is not one of the units"),
        ("value: 30, ", "", "needs either a column or a value"),
        (", unit: Wh", "", "meter: it needs one unit"),
        ("column: meter", "value: 3", "meter: name its column"),
        ("setpoint: setpoint", "setpoint: light", "line 2, column 'light': 'on' is not a number"),
        ("history.csv", "gone.csv", "there is no file .*gone.csv"),
        ("    floor: 2", "    name: Again", "line 13: 'name' is given twice"),
        ("    floor: 2", "\tfloor: 2", "line 13 is indented with a tab"),
        ("floor: 2", "floor: a: b", "line 13 is not valid YAML"),
        ("value: 30", "value: 30,5", "line 9: '5' stands alone; write decimals with a point"),
        ("motorised: false", "motorised:false", "'motorised:false' stands alone"),
        ("Stue på loftet", "!secret room", "line 12: '!secret' does not work"),
        ("    floor: 2", "    Name: Again", "Name: this key is given twice"),
        ("floor: 2", "[floor]: 2", "a key must be a name"),
        ("floor: 2", "floor: \x01", "control characters"),
        (SITE[SITE.index("rooms:") :], "", "nothing to train"),
        (SITE, "", "it is empty"),
        (SITE, "words", "expected keys"),
        (SITE, "[" * 30 + "]" * 30, "nested too deeply"),
        (SITE, BOMB, "aliases repeat too much"),
        (SITE, "#" * 300_000, "limit of 0.25 MB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named(load, old, new, message):
    assert old in SITE
    with pytest.raises(InputError, match=f"site.yaml.*{message}"):
        load(SITE.replace(old, new, 1))


def test_a_table_may_be_named_from_the_home_folder(load, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert load(SITE.replace("history.csv", "~/history.csv")).rooms


def test_all_the_rooms_together_have_a_limit(load, monkeypatch):
    monkeypatch.setattr("smart_climate_trainer.site_file.loading._MAX_LOG_VALUES", 100)
    with pytest.raises(InputError, match="over the limit of 100 quarter-hourly values"):
        load()


def test_beside_fahrenheit_a_temperature_without_a_unit_is_not_guessed(load):
    text = SITE.replace("  temperature_unit: °F\n", "").replace(
        "inside", "{column: inside, unit: F}"
    )
    with pytest.raises(InputError, match=r"outdoor_temperature: .*give its unit"):
        load(text)
