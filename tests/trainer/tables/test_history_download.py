"""The History panel's download: ragged rows, one entity after another, written at each change."""

from datetime import datetime

import pytest

HEADER = (
    "entity_id,state,last_changed,current_temperature,hvac_action,target_temp_high,"
    "target_temp_low,temperature,current_temperature,operation_mode,temperature\n"
)
ROWS = [
    "sensor.power,100.5,2026-11-02T08:00:00.000Z\n",
    "sensor.power,300.5,2026-11-02T08:45:00.000Z\n",
    "sensor.power,unavailable,2026-11-02T10:00:00.000Z\n",
    "climate.hall,heat,2026-11-02T08:00:00.000Z,20.5,heating,,,21\n",
    "climate.hall,heat,2026-11-02T09:30:00.000Z,21.5,idle,,,21\n",
    "climate.hall,off,2026-11-02T11:00:00.000Z,21.5,off\n",
    "water_heater.tank,off,2026-11-02T08:00:00.000Z,,,,,,41,off,45\n",
]
START = datetime.fromisoformat("2026-11-02T08:00Z").timestamp()
CLEAN = HEADER + "".join(ROWS)


@pytest.mark.parametrize(
    "content",
    [CLEAN, HEADER + "".join(sorted(ROWS * 2, reverse=True)), CLEAN.upper().replace(",", ";")],
)
def test_each_state_and_attribute_holds_until_it_changes(hours_of, content):
    assert hours_of(content, "America/Denver") == (
        START,
        {
            "climate.hall": [1, 1, 1, 0],
            "climate.hall.current_temperature": [20.5, 21, 21.5, 21.5],
            "climate.hall.hvac_action": [1, 0.5, 0, 0],
            "climate.hall.temperature": [21, 21, 21, None],
            "sensor.power": [150.5, 300.5, None, None],
            "water_heater.tank": [0] * 4,
            "water_heater.tank.current_temperature": [41] * 4,
            "water_heater.tank.operation_mode": [0] * 4,
            "water_heater.tank.temperature": [45] * 4,
        },
    )


def download(*rows):
    lines = (f"sensor.a,{state},2026-11-02T{time}:00.000Z\n" for time, state in rows)
    return "entity_id,state,last_changed\n" + "".join(lines)


def test_hourly_statistics_belong_to_the_hour_before_their_stamp(hours_of):
    text = download(("09:00", 5), ("10:00", 3), ("12:00", 4), ("12:30", 9))
    assert hours_of(text) == (START, {"sensor.a": [5, 3, None, 4, 9]})


def test_a_meters_hourly_readings_stay_where_they_are_stamped(sheet_of):
    column = sheet_of(download(("08:00", 5), ("09:00", 6), ("10:00", 8))).columns["sensor.a"]
    assert column.series().starts[0] == START


def test_raw_rows_that_fall_on_the_hour_are_not_taken_for_statistics(hours_of):
    text = download(("08:00", 5), ("09:00", "unavailable"), ("10:00", 3))
    assert hours_of(text) == (START, {"sensor.a": [5, None, 3]})
