"""A running home's record, and its load without the rooms' own."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from smart_climate_engine.energy.fit import fit_light, history_of
from smart_climate_engine.energy.home import HomeForecast, LightModels, fit_home, forecast_home
from smart_climate_engine.energy.model import USE
from smart_climate_engine.energy.other_load import other_use
from smart_climate_engine.energy.record import KEPT_DAYS, NO_HOURS, Record
from smart_climate_engine.errors import InputError
from smart_climate_engine.room.spec import HeatSource, Lamp, Place, RoomSpec, SourceKind
from smart_climate_engine.table import Table
from tests.made_up_meter import DAY, HOUR

START, DAYS = 20_000 * DAY, 20
NOW = START + DAYS * DAY
OTHER = np.tile([0.2] * 12 + [0.7] * 12, DAYS)
RUNNING = np.repeat(np.random.default_rng(0).random(DAYS * 24) < 0.4, 4) * 1.0


def room(source="unit", kind=SourceKind.HEAT_PUMP, **log):
    spec = RoomSpec(
        name="Room",
        place=Place(time_zone="UTC", latitude=50, longitude=0),
        sources=(HeatSource(id=source, kind=kind, rated_power_w=2000),),
        lamp=Lamp(power_w=100),
    )
    return spec, Table(START + 900, 900, log)


def metered(rooms_kw):
    return Table(START, HOUR, {USE: OTHER + rooms_kw * RUNNING[::4]})


def test_heating_and_lamps_are_taken_out():
    rooms = [room(hvac_power=1000 * RUNNING, lamp=50 * RUNNING)]
    assert_allclose(other_use(metered(1.05), rooms), OTHER)


def test_a_meter_that_two_rooms_share_counts_once():
    rooms = [room("a", hvac_power=1000 * RUNNING), room("b", hvac_power=1000 * RUNNING)]
    assert_allclose(other_use(metered(1), rooms), OTHER)


@pytest.mark.parametrize("drawn_kw", [0.6, 2.0])
def test_equipment_without_a_meter_counts_as_far_as_the_homes_meter_shows_it(drawn_kw):
    shared = [room(heat_pump_action=RUNNING)] * 2
    assert_allclose(other_use(metered(drawn_kw), shared), OTHER, atol=0.02)


def test_a_boilers_gas_is_not_electricity():
    assert_allclose(other_use(metered(0), [room(kind=SourceKind.FUEL, fuel_action=RUNNING)]), OTHER)


def test_hours_before_a_rooms_log_are_unknown():
    spec, log = room(hvac_power=1000 * RUNNING)
    found = other_use(metered(1), [(spec, log.tail(2 * 96))])
    assert np.isnan(found[:-48]).all()
    assert_allclose(found[-48:], OTHER[-48:])


def forecast_of(known, rooms=(), trained=None, now=NOW):
    return forecast_home(fit_home(known, rooms, now, "UTC"), trained, known, rooms, now, "UTC")


def test_the_other_load_is_the_usual_day_in_watts():
    found = forecast_of(metered(1), [room(hvac_power=1000 * RUNNING)])
    watts = found.other_load(NOW + 11.5 * HOUR + 100, 4)
    assert_allclose(watts, [200, 200, 700, 700], rtol=0.02)
    assert found.totals.tomorrow.value > 1.5 * OTHER[:24].sum()


def test_before_a_whole_day_the_other_load_is_what_was_seen_or_a_typical_one():
    found = forecast_of(metered(0).tail(3))
    assert found.totals is None
    assert_allclose(found.other_load(NOW, 2), 700)
    assert_allclose(HomeForecast().other_load(NOW, 2), 300)


def test_a_trained_model_serves_until_the_home_has_seen_far_more():
    young = fit_light(history_of(metered(0).tail(3 * 24), "UTC"))
    grown = fit_light(history_of(metered(0).tail(15 * 24), "UTC"))
    assert forecast_of(metered(0), trained=young).totals.method == "light"
    assert forecast_of(metered(0), trained=grown).totals.method == "trained"
    assert forecast_home(LightModels(), grown, NO_HOURS, [], NOW, "UTC").totals is None


def test_a_meter_that_has_long_been_silent_gives_no_totals():
    assert forecast_of(metered(0), now=NOW + 15 * DAY).totals is None


def test_the_record_is_bounded_and_holds_nothing_of_the_future():
    table = Table(START, HOUR, {USE: np.ones(900 * 24), "import_price": np.ones(900 * 24)})
    record = Record.of(table, START + 800 * DAY)
    assert len(record.history) == KEPT_DAYS * 24
    assert record.history.end == record.billing.end == START + 800 * DAY + HOUR


def test_a_damaged_record_is_refused():
    with pytest.raises(InputError, match="whole hours"):
        Record(history=Table(START, 60))


def test_statistics_can_take_back_an_hour():
    record = Record(history=Table(START, HOUR, {USE: np.array([1.0, 1, 0, 1])}))
    statistics = Table(START + HOUR, HOUR, {USE: np.array([2, np.nan, 2])})
    found = record.updated(Table(START, 900), [], NO_HOURS, statistics)
    assert_allclose(found[USE], [1, 2, np.nan, 2])
