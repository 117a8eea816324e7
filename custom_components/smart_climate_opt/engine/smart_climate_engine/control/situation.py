"""Everything that one decision rests on, gathered once."""

from dataclasses import dataclass
from functools import cached_property

from ..room.model import Room
from ..room.observer import Estimate
from ..room.reading import Charge, Mode, Reading, ThermostatState
from ..room.spec import Emitter, HeatSource, SourceKind
from ..room.ventilation import draught
from ..table import Table
from .decision import Move
from .future import Future, level_of
from .memory import Asked, Memory
from .planner import Openings

_ABSENT = ThermostatState(mode=Mode.OFF, charge=Charge.OFFLINE)


@dataclass(frozen=True)
class Situation:
    room: Room
    reading: Reading
    log: Table
    future: Future
    estimate: Estimate
    memory: Memory
    may_prompt: bool

    @property
    def air(self) -> float:
        return float(self.estimate.state.air)

    @property
    def band(self) -> tuple[float, float]:
        low, high, _ = self.future.wanted
        return float(low[0]), float(high[0])

    @property
    def is_in_use(self) -> bool:
        """Whether someone is in and awake, as far as anything tells."""
        return bool(self.future.awake[0] > 0.5) and self.reading.occupied is not False

    @property
    def can_ask(self) -> bool:
        return self.is_in_use and not self.future.quiet[0]

    @property
    def lacks_wind(self) -> bool:
        """Whether the blind has a wind limit that nothing can be held against."""
        blind = self.room.spec.blind
        return bool(blind and blind.wind_limit) and self.reading.wind_speed is None

    def thermostat(self, source: HeatSource) -> ThermostatState:
        return self.reading.thermostats.get(source.id, _ABSENT)

    def action(self, source: HeatSource) -> Mode:
        """What a source is doing: by its own word, else by its setpoint against the air."""
        state = self.thermostat(source)
        return (
            calls_for(state.mode, state.setpoint, self.air)
            if state.action is None
            else state.action
        )

    def asked(self, opening: str) -> Asked:
        return self.memory.asked.get(opening, Asked())

    def is_open(self, opening: str) -> bool:
        """By its contact or, without one, as last advised."""
        seen = {"window": self.reading.window_open, "door": self.reading.door_open}.get(opening)
        if seen is not None:
            return seen
        last = self.asked(opening).last
        return last is not Move.CLOSE if opening == "blind" else last is Move.OPEN

    @property
    def running(self) -> set[SourceKind]:
        return {source.kind for source in self.room.spec.sources if self.action(source)}

    @cached_property
    def openings(self) -> Openings:
        blind, state = self.room.spec.blind, self.reading.blind
        ours = state is not None and state.charge is Charge.US and not self.reading.blind_blocked
        return Openings(
            lamp=level_of(self.reading.lamp, 0),
            blind=level_of(state, 100 * self.is_open("blind")),
            blind_is_free=blind is not None and ours and not self.lacks_wind,
            door=self.is_open("door"),
            window=bool(self.reading.window_open)
            * float(draught(self.air, self.future.outdoor[0])),
        )


def calls_for(mode: Mode, setpoint: float | None, air: float) -> Mode:
    """What a thermostat with this setting does at this temperature."""
    return mode if setpoint is None or mode * (setpoint - air) > 0 else Mode.OFF


def parks(source: HeatSource) -> bool:
    """Valves and heaters idle on a low setpoint, which protects the room even if we go away."""
    return not source.can_cool and not (
        source.kind is SourceKind.HEAT_PUMP and source.emitter is Emitter.AIR
    )
