"""A bundle, without the trainer."""

import numpy as np

from custom_components.smart_climate_opt.engine.smart_climate_engine.bundle import (
    Bundle,
    RoomBundle,
    write_bundle,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.control.policy import (
    _FEATURE_COUNTS,
    Policy,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.models import (
    Linear,
    Polynomial,
    Trees,
)
from custom_components.smart_climate_opt.engine.smart_climate_engine.room.model import RoomModel


def smallest_policy():
    """It keeps everything as it is."""

    def scaling(features):
        return {"centre": np.zeros(features), "scale": np.ones(features)}

    choices, *others = _FEATURE_COUNTS
    one_leaf = Trees(
        **scaling(choices),
        is_split=np.array([False]),
        split_features=np.empty(0, np.int16),
        thresholds=np.empty(0, np.float32),
        missing_goes_right=np.empty(0, bool),
        leaf_rows=np.zeros(1, np.int32),
        values=np.ones((1, 5), np.float32),
        bias=np.zeros(5),
        classes=((0.0,),) * 5,
    )
    zero = Linear(weights=np.zeros(1), bias=np.zeros(1))
    setpoint, lamp = (
        Polynomial(**scaling(count), factors=np.zeros((1, 1), np.int16), linear=zero)
        for count in others
    )
    return Policy(choices=one_leaf, setpoint=setpoint, lamp=lamp)


def bundle(policy, key="study", name="", **model):
    trained = RoomBundle(name=name, model=RoomModel(**model), policy=policy)
    return write_bundle(Bundle(rooms={key: trained}))
