"""A policy only proposes: a bad one costs no more than the check's margin."""

import numpy as np
import pytest

from smart_climate_engine.control import policy as policies
from smart_climate_engine.control.choices import search
from smart_climate_engine.control.controller import RoomController
from smart_climate_engine.control.objective import cost
from smart_climate_engine.control.prices import CLEARLY
from smart_climate_engine.errors import InputError
from smart_climate_engine.room.model import RoomModel
from smart_climate_engine.room.spec import Blind, Lamp
from tests.made_up_room import SPLIT, MadeUpRoom, at, during, spec_of

SPEC = spec_of(SPLIT, lamp=Lamp(), blind=Blind(), has_window=True, has_door=True)


class Stubborn:
    """Stands for trees and polynomials that always give the same answer."""

    def __init__(self, labels, features):
        self.labels, self.features, self.bias = labels, features, [0.0]
        self.classes, self.linear = [range(count) for count in policies.CLASS_COUNTS], self

    def classify(self, x):
        assert np.isfinite(x).all()
        return np.tile(self.labels, (len(x), 1))

    def predict(self, x):
        return np.full(len(x), 1e6)


def policy_of(labels, features=None):
    parts = (Stubborn(labels, count) for count in features or policies._FEATURE_COUNTS)
    return policies.Policy(**dict(zip(("choices", "setpoint", "lamp"), parts, strict=True)))


class Audited(RoomController):
    def choose(self, scenario, limits):
        action, kept = super().choose(scenario, limits)
        assert cost(scenario, action) <= search(scenario, limits)[1] + CLEARLY
        return action, kept


@pytest.mark.parametrize(
    ("labels", "ever_kept"),
    [((0, 0, 0, 0, 0), True), ((policies.COOL, policies.LAMP_SET, 1, 1, 1), False)],
    ids=["never acts", "does everything wrong"],
)
def test_a_bad_policy_is_overruled(labels, ever_kept):
    room = MadeUpRoom(SPEC, time=at(14), occupied=during(15, 22))
    room.controller = Audited(SPEC, RoomModel(), policy_of(labels))
    moments = room.run(5)
    assert {moment.decision.proposal_kept for moment in moments} == {False, ever_kept}
    assert min(moment.reading.temperature for moment in moments[8:]) > 19


def test_a_policy_with_other_features_is_refused():
    with pytest.raises(InputError, match="train again"):
        policy_of((0, 0, 0, 0, 0), features=(3, 4, 1))
