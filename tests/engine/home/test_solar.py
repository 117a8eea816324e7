import numpy as np
import pytest

from smart_climate_engine.clock import DAY, HOUR, STEP
from smart_climate_engine.home.solar import SpareShares, forecast_power, with_live_power
from smart_climate_engine.table import Table


@pytest.mark.parametrize("keyed_by_end", [True, False])
def test_resampling_keeps_each_days_energy_and_the_night_dark(keyed_by_end):
    hours = np.array([6.8, 7, 8, 9, 10, 10.3])
    energy = np.tile([5.0, 12, 310, 800, 500, 20], 2)
    times = np.r_[hours, hours + 24] * HOUR

    power = forecast_power(times, energy, 0, 192, keyed_by_end=keyed_by_end)

    assert np.nansum(power[:96]) / 4 == pytest.approx(energy.sum() / 2)
    assert not power[12 * 4 : 29 * 4].any()
    assert power[(8 if keyed_by_end else 9) * 4] == 800
    assert np.isnan(power[[0, -1]]).all()


def test_with_nothing_expected_live_power_fades():
    power = with_live_power(np.full(96, np.nan), 1000)

    assert power[0] == 1000
    assert (np.diff(power) < 0).all()
    assert power[24] < 20


def test_a_bright_dawn_promises_no_more_than_the_days_peak():
    assert with_live_power(np.array([1.0, 500, 2000, 0]), 400).max() <= 2000


@pytest.mark.parametrize("seed", range(10))
def test_rooms_together_never_count_on_more_than_is_spare(seed):
    random, shares, used = np.random.default_rng(seed), SpareShares(), {}
    for step in range(6):
        spare = random.uniform(0, 3000, 96)
        for room in random.permutation(4).tolist():
            offer = shares.offer(str(room), step * STEP, spare)
            wanted = random.uniform(0, 1500, 96)
            plan = Table(step * STEP, STEP, {"hvac_power": wanted, "spare_pv": offer})
            shares.claim(str(room), plan)
            used[room] = np.minimum(wanted, offer)
        assert (sum(used.values()) <= spare + 1e-6).all()


def test_a_room_that_stops_planning_gives_its_share_back():
    shares, spare = SpareShares(), np.full(96, 1000.0)
    shares.claim("stopped", Table(0, STEP, {"hvac_power": spare, "spare_pv": spare}))

    assert shares.offer("other", STEP, spare)[0] == 0
    assert shares.offer("other", DAY / 4, spare)[0] == 1000
