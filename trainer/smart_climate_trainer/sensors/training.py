"""Training a building's virtual sensors, for `fit-sensors` and `train`."""

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np
from tqdm import tqdm

from smart_climate_engine.errors import InputError
from smart_climate_engine.sensors.channels import PLAUSIBLE, UNITS, Channel, channels_of
from smart_climate_engine.sensors.estimate import leading_inputs
from smart_climate_engine.sensors.fit import MIN_HOURS
from smart_climate_engine.sensors.model import SensorHistory, SensorModels
from smart_climate_engine.sensors.scales import plausible
from smart_climate_engine.table import Table

from .contest import Contest, Outcome
from .results import SensorScore, SensorTraining, SpareSensor
from .spare import spare_sensors
from .validation import Validation, errors_of, rmse

MAX_COLUMNS = 1000
_NAMED_INPUTS = 5
_TOO_FEW = f"needs {MIN_HOURS} hours of readings, with another column measured at the same time"


def fit_sensors(
    table: Table, targets: Sequence[str], time_zone: str, *, seed: int = 0, progress: bool = True
) -> SensorTraining:
    """Learn an hourly table's `targets`. They may all go, so none is another's input."""
    if len(table.columns) > MAX_COLUMNS:
        raise InputError(f"the table has over {MAX_COLUMNS} columns; split it by floor or wing")
    channels, wanted = channels_of(table.columns), tuple(dict.fromkeys(targets))
    for name in wanted:
        if name not in channels:
            nearest = get_close_matches(name, channels, n=3, cutoff=0)
            raise InputError(f"the table has no column {name!r}; the nearest are {nearest}")
        _check_unit(name, table, channels[name])
    history = SensorHistory(
        table=table, channels=channels, targets=wanted, retired=wanted, time_zone=time_zone
    )
    training = train_sensors(history, seed=seed, progress=progress)
    if failed := [name for name in wanted if name not in training.models.models]:
        raise InputError(f"{failed[0]} {_TOO_FEW}; give more rows or fewer targets")
    return training


def train_sensors(
    history: SensorHistory, *, seed: int = 0, progress: bool = True
) -> SensorTraining:
    """Learn every target that has enough data, and find the spare sensors."""
    validation, models, scores, skipped = Validation(history), {}, [], {}
    for name in tqdm(history.targets, "Virtual sensors", disable=None if progress else True):
        outcome = Contest(validation, name, seed).run()
        if outcome is None:
            skipped[_label(history, name)] = f"not learnt: it {_TOO_FEW}"
            continue
        models[name] = outcome.model
        if outcome.held_out is None or not len(errors_of(outcome.held_out)):
            skipped[_label(history, name)] = "learnt, but from too few hours to test it"
        else:
            scores.append(_score(history, name, outcome, outcome.held_out))
    spare = [
        SpareSensor(
            label=_label(history, name),
            unit=UNITS[history.channels[name].quantity],
            rmse=found.rmse,
            limit=found.limit,
            inputs=_labels(history, found.inputs),
        )
        for name, found in spare_sensors(validation).items()
    ]
    learnt = SensorModels(time_zone=history.time_zone, models=models, room_names=history.room_names)
    return SensorTraining(models=learnt, scores=tuple(scores), spare=tuple(spare), skipped=skipped)


def _check_unit(name: str, table: Table, channel: Channel) -> None:
    values = table[name]
    usable = np.isfinite(plausible(values, channel.quantity)).sum()
    if channel.quantity in UNITS and usable < np.isfinite(values).sum() / 2:
        (low, high), unit = PLAUSIBLE[channel.quantity], UNITS[channel.quantity]
        raise InputError(f"most of {name} lies outside {low:g} to {high:g}; convert it to {unit}")


def _score(history: SensorHistory, name: str, outcome: Outcome, trial: Table) -> SensorScore:
    sizes, measured = np.abs(trial["estimated"] - trial["measured"]), np.abs(trial["measured"])
    rows = np.isfinite(sizes)
    return SensorScore(
        label=_label(history, name),
        unit=UNITS.get(history.channels[name].quantity, ""),
        method=outcome.method,
        rmse=rmse(trial),
        mape=float(100 * np.mean(sizes[rows] / np.maximum(measured[rows], 0.1))),
        band=float(trial["band"][rows].mean()),
        coverage=float(np.mean(sizes[rows] <= trial["band"][rows])),
        validation=outcome.validation,
        inputs=_labels(history, leading_inputs(outcome.model)),
        held_out=trial,
    )


def _labels(history: SensorHistory, names: list[str]) -> tuple[str, ...]:
    return tuple(_label(history, name) for name in names[:_NAMED_INPUTS])


def _label(history: SensorHistory, name: str) -> str:
    channel = history.channels[name]
    return channel.label(history.room_names) if history.room_names else name
