"""What training the virtual sensors found."""

from collections.abc import Mapping
from dataclasses import dataclass

from smart_climate_engine.sensors.model import SensorModels
from smart_climate_engine.table import Table


@dataclass(frozen=True, kw_only=True)
class SensorScore:
    """One sensor on the last fifth of its hours, as if it had been taken away before them."""

    label: str
    unit: str
    method: str
    rmse: float
    mape: float  # %
    band: float  # the mean half width of the 90 % band
    coverage: float  # the share of readings inside it
    validation: Mapping[str, float]  # each method's RMSE on the blocks that chose the winner
    inputs: tuple[str, ...]
    held_out: Table  # measured, estimated, band


@dataclass(frozen=True, kw_only=True)
class SpareSensor:
    label: str
    unit: str
    rmse: float
    limit: float
    inputs: tuple[str, ...]  # none of them is spare


@dataclass(frozen=True, kw_only=True)
class SensorTraining:
    models: SensorModels
    scores: tuple[SensorScore, ...]
    spare: tuple[SpareSensor, ...]
    skipped: Mapping[str, str]  # why a sensor has no model or no score, by label

    def summary(self) -> str:
        lines = ["Virtual sensors, on held-out time with the sensor gone:"] if self.scores else []
        for score in self.scores:
            rivals = ", ".join(f"{name} {error:.2f}" for name, error in score.validation.items())
            lines.append(
                f"  {score.label}: RMSE {score.rmse:.2f} {score.unit}, MAPE {score.mape:.1f} %, "
                f"{score.coverage:.0%} within ±{score.band:.2f}, by {score.method}"
                + (f" (validation: {rivals})" if rivals else "")
            )
        lines += [f"  {label}: {reason}" for label, reason in self.skipped.items()]
        if self.spare:
            lines.append("The building could do without all of these at once:")
        elif self.scores:
            lines.append("No sensor is estimated well enough to be spare.")
        lines += [
            f"  {each.label}: RMSE {each.rmse:.2f} {each.unit} (limit {each.limit:g}), "
            f"from {', '.join(each.inputs)}"
            for each in self.spare
        ]
        return "\n".join(lines) or "Virtual sensors: there is no sensor to learn from."
