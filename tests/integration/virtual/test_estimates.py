"""A learnt virtual sensor covers for a dead one."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from custom_components.smart_climate_opt.engine.smart_climate_engine.bundle import (
    Bundle,
    write_bundle,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.clock import HOUR
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.spec import (
    Comfort,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.sensors.channels import (
    channels_of,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.sensors.fit import fit_history
from custom_components.smart_climate_opt.engine.smart_climate_engine.sensors.model import (
    SensorHistory,
    SensorModels,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.table import Table
from simulation.devices import Thermostat
from smart_climate_trainer.cli import main
from tests.integration.support.heated_room import HeatedRoom
from tests.integration.support.learnt_home import PAST, LearntHome
from tests.integration.support.study import running

STUDY = ("study_temperature", "study_humidity")
SKEW = 1.5


@pytest.fixture
async def learnt(home):
    return await LearntHome(home).set_up()


def write_table(path, learnt, columns):
    rows = len(next(iter(columns.values())))
    times = pd.to_datetime(learnt.start + HOUR * np.arange(rows), unit="s", utc=True)
    named = {
        name.replace("outdoors", "outdoor_temperature"): each for name, each in columns.items()
    }
    pd.DataFrame(named, index=times).to_csv(path, index_label="time")
    return str(path)


async def test_the_estimate_takes_over_with_no_jump_and_gives_way_again(home, learnt):
    await learnt.live(1)
    before = learnt.shown()
    assert before.attributes["source"] == "measured"
    learnt.kill(*STUDY)
    await home.advance(10)
    assert learnt.shown().state == before.state
    assert home.notices == []

    await learnt.live(4)
    shown = learnt.shown().attributes
    assert (shown["source"], shown["state_class"]) == ("estimated", "measurement")
    assert (shown["device_class"], shown["unit_of_measurement"]) == ("temperature", "°C")
    assert set(shown["inputs"][:2]) == {"Kitchen temperature", "Attic temperature"}
    assert learnt.error() < shown["expected_error"] < 0.6
    assert learnt.error("humidity") < 3
    assert home.notices == ["sensor_unavailable"] * 2
    assert np.isnan(running(home).log["temperature"][-14:]).all()  # estimates are never logged

    learnt.dead.clear()
    await learnt.live(1)
    assert (learnt.shown().attributes["source"], learnt.error(), home.notices) == (
        "measured",
        0,
        [],
    )


async def test_as_inputs_drop_out_the_error_grows_and_at_last_there_is_no_value(home, learnt):
    learnt.kill(*STUDY)
    await learnt.live(2)
    with_all = learnt.shown().attributes["expected_error"]
    learnt.kill(*learnt.truth.keys() - {"outdoors"})
    await learnt.live(1)
    assert learnt.shown().attributes["inputs"] == ["outdoor temperature"]
    assert learnt.shown().attributes["expected_error"] > 2 * with_all
    learnt.kill("outdoors")
    await learnt.live(1)
    assert learnt.shown().state == "unavailable"


async def test_the_other_rooms_expose_a_frozen_sensor(home, learnt):
    await learnt.live(1)
    learnt.dead.update(STUDY)
    for name in ("study", "kitchen", "attic"):
        learnt.truth[f"{name}_temperature"][PAST + 2 :] -= 5
    await learnt.live(4)
    assert home.notices == ["sensor_frozen"]
    assert learnt.shown().attributes["source"] == "estimated"
    assert learnt.error() < 1.5


async def test_the_entity_and_predict_give_the_same_numbers(home, learnt, tmp_path):
    virtual = home.entry.runtime_data.virtual
    models = SensorModels(time_zone="Europe/Berlin", models=virtual.state.models)
    bundle, out = tmp_path / "bundle.zip", tmp_path / "out.csv"
    bundle.write_bytes(write_bundle(Bundle(sensors=models)))
    learnt.kill(*STUDY)
    await learnt.live(1)  # the hour of the handover
    shown = []
    for _ in range(5):
        await learnt.live(1)
        shown.append([float(learnt.shown(each).state) for each in ("temperature", "humidity")])

    columns = {name: values[: learnt.hour + 1].copy() for name, values in learnt.truth.items()}
    for name in STUDY:
        columns[name][PAST + 1 :] = np.nan
    table = write_table(tmp_path / "table.csv", learnt, columns)
    assert main(["predict", str(bundle), table, "--out", str(out)]) == 0
    differences = np.abs(pd.read_csv(out)[list(STUDY)].to_numpy()[-5:] - shown)
    assert np.all(differences <= [0.0051, 0.051])  # the entities' rounding


async def test_a_bundle_from_a_table_is_matched_by_room_names(home, learnt):
    columns = {
        "study temp": learnt.truth["study_temperature"][:PAST],
        "kitchen temp": learnt.truth["kitchen_temperature"][:PAST],
    }
    history = SensorHistory(
        table=Table(learnt.start, HOUR, columns),
        channels=channels_of(columns),
        targets=("study temp",),
        time_zone="UTC",
    )
    models = SensorModels(time_zone="UTC", models=fit_history(history))
    await home.entry.runtime_data.async_install_bundle(write_bundle(Bundle(sensors=models)))
    learnt.kill(STUDY[0])
    await learnt.live(2)
    assert learnt.shown().attributes["inputs"] == ["Kitchen temperature"]
    assert learnt.error() < 0.7


async def test_a_model_for_other_rooms_is_left_aside(home, learnt):
    virtual = home.entry.runtime_data.virtual
    model = virtual.state.models["study_temperature"]
    channels = tuple(replace(each, room="cellar") for each in model.inputs.channels)
    foreign = replace(model, inputs=replace(model.inputs, channels=channels), band=9.0)
    virtual.use_bundle(SensorModels(time_zone="UTC", models={"study_temperature": foreign}))
    learnt.kill(*STUDY)
    await learnt.live(2)
    assert learnt.shown().attributes["expected_error"] < 0.6


class RoomWithWarmValve(HeatedRoom):
    """The valve regulates on its own thermometer, which reads `SKEW` too high."""

    def watts(self, heater):
        return HeatedRoom.watts(replace(self, temperature=self.temperature + SKEW), heater)


async def test_a_room_stays_in_its_band_while_its_sensor_is_dead_for_a_day(home):
    learnt, valve = LearntHome(home), Thermostat("Valve", target_temperature=5)
    past = learnt.truth["study_temperature"]
    learnt.truth["study_device_temperature"] = past + SKEW
    learnt.truth["study_electric_setpoint"] = past
    learnt.truth["study_electric_mode"] = np.ones_like(past)
    room = RoomWithWarmValve("Study", {valve: 2500}, temperature=past[PAST])
    await home.add(valve)
    valve.report(current_temperature=room.temperature + SKEW)
    await learnt.set_up(thermostats=(valve.entity_id,), comfort=Comfort(temperature_min=19.5))
    learnt.kill("study_temperature")
    # Only now, so that the valve is shut unless the estimate opens it.
    await home.call("switch.turn_on", home.entity_id("heating_control", "Study"))
    for _ in range(24 * 4):
        for _ in range(3):
            room.step(300)
        valve.report(current_temperature=round(room.temperature + SKEW, 1))
        learnt.report()
        await home.advance(900)
        assert learnt.shown().attributes["source"] == "estimated"
        assert float(learnt.shown().state) == pytest.approx(room.temperature, abs=0.5)
        assert 19.5 <= round(room.temperature, 1) < 21


async def test_a_thermostat_that_the_model_never_saw_goes_before_it(home):
    valve = Thermostat("Valve", current_temperature=25.0)
    await home.add(valve)
    learnt = await LearntHome(home).set_up(thermostats=(valve.entity_id,))
    learnt.kill("study_temperature")
    await home.advance(10)
    assert learnt.shown().attributes["inputs"] == ["Study thermostat"]
    assert learnt.error() < 0.01


async def test_a_thermostat_that_only_repeats_the_dead_sensor_is_no_input(home):
    learnt = LearntHome(home)
    past = learnt.truth["study_device_temperature"] = learnt.truth["study_temperature"]
    relay = Thermostat("Relay", current_temperature=past[PAST])
    await home.add(relay)
    await learnt.set_up(thermostats=(relay.entity_id,))
    learnt.kill("study_temperature")
    for name in ("study", "kitchen", "attic"):
        learnt.truth[f"{name}_temperature"][PAST + 1 :] -= 3
    await learnt.live(2)
    assert "Study thermostat" not in learnt.shown().attributes["inputs"]
    assert learnt.error() < 1
