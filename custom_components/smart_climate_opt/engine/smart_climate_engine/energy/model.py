"""A fitted energy model, as it is stored in a bundle."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from ..models import Linear, Model
from ..site import zone_named
from .days import HOURS
from .features import Features, feature_names
from .meter import Meter
from .recent import CORRECTION_INPUTS
from .weather import Climate

USE = "energy_kwh"


@dataclass(frozen=True, eq=False)
class Term:
    """A model of some of a day's features."""

    inputs: tuple[str, ...]
    model: Model

    def predict(self, features: Features) -> Floats:
        return self.model.predict(features.matrix(self.inputs))


@dataclass(frozen=True, kw_only=True)
class Spread:
    """Mean absolute errors on unseen time, as shares of the mean use."""

    hour: float
    day: float
    month: float


@dataclass(frozen=True, kw_only=True, eq=False)
class EnergyModel:
    """Use from weather and calendar, then a correction from the errors of the last days."""

    target: str = USE
    time_zone: str
    meter: Meter = field(default_factory=Meter)
    holidays: Ints  # days since 1 January 1970
    climate: Climate
    hours: tuple[Term, ...]  # their sum is a day's 24 hours, in kWh
    day: Term | None = None  # a second opinion on the mean of those hours
    day_share: float = 0.0
    correction: Linear | None = None
    spread: Spread
    days_of_data: float
    last_day: int  # the last one that the fit has seen

    def __post_init__(self) -> None:
        zone_named(self.time_zone)
        known = set(feature_names(self.climate))

        def fits(term: Term, shape: tuple[int, ...]) -> bool:
            named = bool(term.inputs) and known.issuperset(term.inputs)
            return named and term.model.predict(np.zeros((1, len(term.inputs)))).shape[1:] == shape

        if not (
            self.hours
            and all(fits(term, (HOURS,)) for term in self.hours)
            and (self.day is None or fits(self.day, ()))
            and (self.correction is None or self.correction.weights.shape == (CORRECTION_INPUTS,))
            and self.holidays.ndim == 1
            and 0 <= self.day_share <= 1
            and min(self.spread.hour, self.spread.day, self.spread.month) > 0
        ):
            raise InputError("the energy model's parts do not fit together; train again")

    @property
    def inputs(self) -> tuple[str, ...]:
        """The weather columns that it can use. It needs none of them."""
        return self.climate.columns

    def base(self, features: Features) -> Floats:
        """(days, 24) of kWh, from weather and calendar alone."""
        hours = hours_of(self.hours, features)
        return blend(hours, self.day.predict(features), self.day_share) if self.day else hours


def hours_of(terms: tuple[Term, ...], features: Features) -> Floats:
    """The sum of the terms, kept above zero."""
    total: Floats = np.sum([term.predict(features) for term in terms], axis=0)
    return np.maximum(total, 1e-9)


def blend(hours: Floats, opinion: Floats, share: float) -> Floats:
    """Scale each day's hours so that their mean moves by `share` toward another opinion."""
    scaled: Floats = (
        hours * (1 - share + share * np.maximum(opinion, 1e-9) / hours.mean(1))[:, None]
    )
    return scaled
