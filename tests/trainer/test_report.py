"""The report of a training run, read as a person would read it."""

import re
from dataclasses import replace
from html.parser import HTMLParser

import matplotlib as mpl
import numpy as np
import pytest

from smart_climate_engine.clock import DAY, HOUR, STEP, STEPS_PER_DAY
from smart_climate_engine.energy.model import USE
from smart_climate_engine.room.model import FIT_DAYS, fit_room
from smart_climate_engine.room.spec import Comfort, RoomSpec, Weights
from smart_climate_engine.site import RoomHistory, Site, write_site
from smart_climate_engine.table import Table
from smart_climate_trainer.cli import main
from smart_climate_trainer.made_up_home import PLACE, MadeUpHome
from smart_climate_trainer.report import page, write_report
from smart_climate_trainer.training import LeftOut, train_site

START = 1_769_385_600
NAME = """<img src=x> $\\frac{a$ {{ 7 * 7 }} &amp; "寝室" </svg>"""
QUICK = {"scenarios": 200, "jobs": 1, "progress": False}


class Report(HTMLParser):
    def __init__(self, training):
        super().__init__()
        self.tags, self.attributes, self._texts = set(), [], []
        self.html = page.render_report(training).decode()
        self.feed(self.html.replace(re.search("(?s)<style>.*?</style>", self.html)[0], ""))
        self.text = " ".join("".join(self._texts).split())
        self.charts = [value for name, value in self.attributes if name == "aria-label"]
        assert not re.search(r"\b(nan|inf|None)\b", self.text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes += attrs
        self._texts.append(" " * (tag in ("th", "td")))

    def handle_data(self, data):
        self._texts.append(data)


@pytest.fixture(scope="module")
def training():
    site = MadeUpHome(START).live(8)
    office = site.rooms["office"]
    air, co2 = office.log["temperature"].copy(), office.log["co2"].copy()
    air[[100, 200, 300]], co2[: len(co2) // 4] = 85, np.nan
    room = RoomHistory(
        spec=replace(
            office.spec, name=NAME, weights=Weights(cost=2), comfort=Comfort(temperature_min=23)
        ),
        log=office.log.with_columns(
            {"temperature": air, "co2": co2, "illuminance": np.full(len(air), np.nan)}
        ),
    )
    sensors = replace(site.sensors, targets=("office_co2",), room_names={"office": NAME})
    site = replace(site, rooms={"office": room}, sensors=sensors)
    return train_site(site, with_trade_off=True, **QUICK)


@pytest.fixture(scope="module")
def report(training):
    return Report(replace(training, left_out=(LeftOut(NAME, NAME, by_fault=True),)))


def with_log(training, log):
    """The same run, had the room had this log."""
    spec = training.site.rooms["office"].spec
    site = Site(place=PLACE, rooms={"office": RoomHistory(spec=spec, log=log)})
    room = replace(training.rooms["office"], model=fit_room(spec, log))
    return replace(training, site=site, rooms={"office": room}, sensors=None, energy=None)


def test_every_part_is_shown_with_the_figures_of_the_run(training, report):
    room, (sensor,) = training.rooms["office"], training.sensors.scores
    shipped, own = room.learnt.classifiers[0], room.trade_off[2]
    for expected in (
        f"the model is off by {room.model.error_k:.2f} K",
        f"Heat from people {room.model.parameters['people_gain']:.0f} W 150",
        f"{shipped.name} (shipped) {100 * shipped.exact_match:.1f} %",
        f"2 (now) {own.cost:.2f} {own.discomfort_kh:.2f}",
        f"ppm {sensor.mape:.1f} % {100 * sensor.coverage:.0f} %",
        "The model learnt from these very days",
    ):
        assert expected in report.text
    assert len(report.charts) == report.html.count("<svg") == 6


def test_the_model_is_set_against_a_forecast_of_no_change(training):
    log = training.site.rooms["office"].log.tail(STEPS_PER_DAY)
    rising = log.with_columns({"temperature": 18 + 0.1 * (log.times - log.start) / HOUR})
    assert "no change would be off by 0.60 K" in Report(with_log(training, rising)).text


def test_glitches_gaps_and_absent_sensors_are_accounted_for(report):
    assert "from 2026-01-26 to 2026-02-03. Dropped: 3 implausible temperatures." in report.text
    assert "Known part of the time: CO₂ (75 %). Never measured: light level." in report.text


def test_days_too_old_to_fit_are_counted(training):
    log = training.site.rooms["office"].log.tail(STEPS_PER_DAY)
    longer = log.window(log.end - (FIT_DAYS + 5) * DAY, (FIT_DAYS + 5) * STEPS_PER_DAY)
    assert "and 5.0 older days" in Report(with_log(training, longer)).text


def test_names_stay_text(report):
    for place in (f"{NAME} The model against", f"{NAME} failed: {NAME}"):
        assert place in report.text
    assert f"{NAME} CO₂, measured and estimated" in report.charts
    assert "img" not in report.tags


def test_nothing_is_loaded_from_elsewhere(report):
    assert not report.tags & {"script", "image", "iframe", "object"}
    links = [value for name, value in report.attributes if name.endswith(("href", "src"))]
    targets = {f"#{value}" for name, value in report.attributes if name == "id"}
    assert set(links + re.findall(r"url\((.*?)\)", report.html)) - targets == {"data:,"}
    assert "@import" not in report.html


def test_the_same_run_gives_the_same_file_whatever_the_plotting_settings(training):
    alone = replace(training, rooms={}, sensors=None)
    with mpl.rc_context({"text.usetex": True, "timezone": "Asia/Tokyo"}):
        first = page.render_report(alone)
    assert first == page.render_report(alone)


@pytest.mark.parametrize("rows", [1, 20, 26, 60])
def test_a_room_with_little_history_says_so(training, rows):
    report = Report(with_log(training, training.site.rooms["office"].log.tail(rows)))
    assert "Train again in a week or two" in report.text
    assert ("There is nothing to compare yet" in report.text) == (rows <= 24)


def test_a_thermometer_that_died_shows_its_last_days(training):
    log = training.site.rooms["office"].log
    air = np.where(log.times < START + 2 * DAY, log["temperature"], np.nan)
    text = Report(with_log(training, log.with_columns({"temperature": air}))).text
    assert "27 Jan" in text
    assert "temperature (25 %)" in text


def test_a_bare_room_in_a_home_without_sensors_or_meter():
    room = RoomHistory(spec=RoomSpec(name="Shed \ud83d", place=PLACE), log=Table(0, STEP))
    site = Site(place=PLACE, rooms={"shed": room})
    text = Report(train_site(site, with_trade_off=True, **QUICK)).text
    for expected in (
        "There is no history of the temperature",
        "The room's log is empty",
        "the room has no heating or cooling",
        "No virtual sensors",
        "No energy forecast",
    ):
        assert expected in text
    assert "1970" not in text


def meter(days, silent_days=0):
    hours = np.arange(24 * (days + silent_days))
    use = 0.5 + 0.3 * np.sin(hours * np.pi / 12) + np.random.default_rng(0).random(len(hours)) / 5
    table = Table(START, HOUR, {USE: np.where(hours < 24 * days, use, np.nan)})
    return Site(place=replace(PLACE, country=None), energy=table)


def test_a_long_meter_is_judged_on_unseen_days_even_if_it_has_fallen_silent():
    training = train_site(meter(60, silent_days=90), **QUICK)
    text = Report(training).text
    assert "fitted on earlier days" in text
    assert f"day, a day ahead {100 * training.energy.errors['day, a day ahead']:.1f} %" in text


def test_train_writes_it_beside_the_bundle(tmp_path, capsys):
    (export := tmp_path / "export.zip").write_bytes(write_site(meter(3)))
    assert main(["train", str(export), "--jobs", "1", "--out", str(tmp_path / "home.zip")]) == 0
    assert "Energy forecast" in (tmp_path / "home-report.html").read_text(encoding="utf-8")
    assert "home-report.html" in capsys.readouterr().out


def test_what_reading_a_site_file_left_out_is_listed(tmp_path):
    rows = [f"2026-01-05T{hour:02}:00Z,{200 if hour == 3 else 20}" for hour in range(12)]
    (tmp_path / "history.csv").write_text("\n".join(["time,inside", *rows]))
    (site := tmp_path / "site.yaml").write_text(
        "version: 1\n"
        "place: {time_zone: UTC, latitude: 50, longitude: 4}\n"
        "history: {files: [history.csv], temperature_unit: C}\n"
        "rooms: {shed: {columns: {temperature: inside}}}\n"
    )
    main(["train", str(site), "--jobs", "1", "--scenarios", "200", "--out", f"{tmp_path}/b.zip"])
    html = (tmp_path / "b-report.html").read_text(encoding="utf-8")
    assert "Left out 1 impossible value(s)" in html
    assert "This was not simulated" not in html


def test_a_report_that_fails_stops_nothing(training, tmp_path, monkeypatch, caplog):
    training = replace(training, rooms={}, sensors=None, energy=None)
    (bundle := tmp_path / "bundle.zip").touch()
    (tmp_path / "bundle-report.html").mkdir()
    assert write_report(training, bundle) is None
    assert "bundle-report.html cannot be written" in caplog.text
    monkeypatch.setattr(page, "render_report", lambda *_: 1 / 0)
    assert write_report(training, bundle) is None
    assert "ZeroDivisionError" in caplog.text
