"""Frozen and quiet sensors, and the stand-ins that need no model."""

import pytest

from smart_climate_engine.clock import DAY, HOUR, STEP
from smart_climate_engine.sensors.channels import Quantity
from smart_climate_engine.sensors.liveness import Watch
from smart_climate_engine.sensors.stand_in import Handover, Offset

T = Quantity.TEMPERATURE


def hours_until_frozen(witness, *, reports, quantity=T):
    """For a sensor that shows 20 from hour 0; None if it is believed for four days."""
    watch = Watch()
    for now in range(DAY, 5 * DAY, STEP):
        hours, reported_at = (now - DAY) / HOUR, now if reports else DAY
        watch = watch.heard(reported_at).shown(20.0, now)
        if watch.is_suspect(reported_at, now):
            watch = watch.judged(quantity, reported_at, now, witness(hours))
        if watch.frozen:
            return hours
    return None


@pytest.mark.parametrize(
    ("witness", "reports", "expected"),
    [
        pytest.param(lambda h: 20 + h, False, 3.25, id="silent and contradicted"),
        pytest.param(lambda h: 20 - h, True, 6.75, id="repeating and contradicted"),
        pytest.param(lambda h: 20.5, True, None, id="steady"),
        pytest.param(lambda h: None, True, None, id="steady with no witness"),
        pytest.param(lambda h: 20 + 5 * (h % 3 < 0.5), True, None, id="a valve's warm spells"),
        pytest.param(lambda h: None, False, 12, id="silent with no witness"),
        pytest.param(lambda h: 20.5, False, 72, id="silent but confirmed"),
    ],
)
def test_when_a_steady_value_counts_as_frozen(witness, reports, expected):
    assert hours_until_frozen(witness, reports=reports) == expected


@pytest.mark.parametrize(("quantity", "hours"), [(Quantity.HUMIDITY, 24), (Quantity.CO2, 72)])
def test_humidity_and_co2_at_rest_may_stay_silent_for_longer(quantity, hours):
    assert hours_until_frozen(lambda h: None, reports=False, quantity=quantity) == hours


def test_a_contradicted_sensor_needs_a_new_value_and_a_silent_one_only_a_report():
    silent = Watch(value=20, seen_at=DAY, frozen=True)
    contradicted = Watch(value=20, seen_at=DAY, frozen=True, doubted_since=HOUR)
    later = DAY + HOUR
    assert not silent.heard(later).shown(20, later).frozen
    assert contradicted.heard(later).shown(20, later).frozen
    assert not contradicted.heard(later).shown(20.1, later).frozen


def test_zero_is_a_glitch_only_from_far_away():
    assert Watch(value=21).is_glitch(0, T)
    assert not Watch(value=0.4).is_glitch(0, T)


def test_the_offset_starts_at_the_last_difference_and_fades_into_the_usual_one():
    offset = Offset()
    assert offset.band == 2
    for hour in range(1, 49):
        offset = offset.compared(-2 + 0.5 * (-1) ** hour, hour * HOUR)
    assert offset.at(48 * HOUR) == -1.5
    assert offset.at(96 * HOUR) == pytest.approx(-2, abs=0.01)
    assert offset.band == pytest.approx(1.645 * 0.5)
    assert not offset.is_echo(20, 20)
    assert Offset().compared(0.03, HOUR).is_echo(20, 20.03)


def test_a_handover_is_over_after_an_hour():
    assert [Handover(2.0, DAY).at(DAY + share * HOUR) for share in (0, 0.5, 1, 9)] == [2, 1, 0, 0]
