"""The genetic algorithm against an exhaustive search and plain DEAP, and the policy that it trains.

The exit status is 0 if, in each room of the made-up home, the algorithm finds the optimum in 95 %
of the scenarios, is 30 times as fast as on DEAP one scenario at a time and no worse, and the policy
beats the paper's scores and the commonest action. Times are CPU time on one thread.
"""

import random
import sys
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np
from deap import algorithms, base, tools
from threadpoolctl import threadpool_limits

from benchmarks.common import WINTER, cpu_timed, verdict
from smart_climate_engine.arrays import Floats
from smart_climate_engine.control.choices import Limits, alleles, allowed, search
from smart_climate_engine.control.objective import Action, Scenario, cost
from smart_climate_engine.room.model import Room, fit_room
from smart_climate_engine.site import RoomHistory
from smart_climate_trainer.made_up_home import MadeUpHome
from smart_climate_trainer.room import genetic
from smart_climate_trainer.room.learning import Learnt, learn
from smart_climate_trainer.room.scenarios import Scenarios, sample
from smart_climate_trainer.room.training import SCENARIOS

MIN_OPTIMAL, MIN_SPEED_UP = 0.95, 30
PAPER = {"exact match": 0.70, "setpoint R²": 0.57, "lamp R²": 0.96}
FEW = 1000  # the small input, and the sample of the large one that plain DEAP is timed on
ROUNDING = 1e-6  # of a cost, in kWh at the usual price
CHANCE = 3  # standard errors by which two runs of one random search may differ
HISTORY_DAYS, SEED = 21, 0


class Fitness(base.Fitness):  # type: ignore[misc]
    weights = (-1.0,)


class Genome(list[int]):
    def __init__(self, genes: list[int]) -> None:
        super().__init__(genes)
        self.fitness = Fitness()


class PlainDeap:
    """The trainer's operators and settings on one scenario.

    It is spared DEAP's two usual costs: a clone is no deep copy, and a whole generation is scored
    in one call of the objective.
    """

    def __init__(self, scenario: Scenario, limits: Limits) -> None:
        self.scenario, self.limits, self.alleles = scenario, limits, alleles(scenario, limits)
        self.sizes = [len(values) for values in self.alleles]
        self.bounds = list(accumulate(genetic.mutation_shares(np.array(self.sizes)).tolist()))

    def lowest_cost(self) -> float:
        toolbox = base.Toolbox()
        toolbox.register("clone", Genome)
        toolbox.register("mate", tools.cxUniform, indpb=0.5)
        toolbox.register("mutate", self.mutate)
        drawn = [[random.randrange(n) for n in self.sizes] for _ in range(genetic.POPULATION - 1)]
        population = self.scored([Genome(genes) for genes in ([0] * len(self.sizes), *drawn)])
        for _ in range(genetic.GENERATIONS):
            random.shuffle(population)
            young = algorithms.varAnd(population, toolbox, 1, genetic.MUTATION_CHANCE)
            population = self.select(population + self.scored(young))
        return float(population[0].fitness.values[0])

    def scored(self, genomes: list[Genome]) -> list[Genome]:
        genes = zip(self.alleles, np.array(genomes).T, strict=True)
        actions = allowed(self.scenario, self.limits, Action(*(own[gene] for own, gene in genes)))
        for genome, value in zip(genomes, cost(self.scenario, actions).tolist(), strict=True):
            genome.fitness.values = (value,)
        return genomes

    def mutate(self, genome: Genome) -> tuple[Genome]:
        (gene,) = random.choices(range(len(genome)), cum_weights=self.bounds)
        creeps, size = random.random() < genetic.CREEP_CHANCE, self.sizes[gene]
        step = random.choice((-1, 1)) if creeps else random.randrange(1, size)
        genome[gene] = (genome[gene] + step) % size
        return (genome,)

    def select(self, genomes: list[Genome]) -> list[Genome]:
        distinct = {genome.fitness.values[0]: genome for genome in genomes}
        costs = sorted(distinct)
        kept, others = costs[: genetic.ELITE], costs[genetic.ELITE :] or costs
        while len(kept) < genetic.POPULATION:
            rivals = random.choices(others, k=2)
            one, other = (1 / (rival - costs[0] + genetic.FITNESS_FLOOR) for rival in rivals)
            kept.append(rivals[random.random() * (one + other) >= one])
        return [distinct[value] for value in kept]


class Search(NamedTuple):
    excess: Floats  # each scenario's cost above its optimum
    seconds: float

    @property
    def optimal(self) -> float:
        return float(np.mean(self.excess <= ROUNDING))

    @property
    def pace(self) -> float:
        return self.seconds / len(self.excess)

    def show(self, name: str, remark: str = "") -> None:
        print(
            f"  {name:20}{len(self.excess):10,}{self.seconds:8.2f}{1000 * self.pace:9.3f}"
            f"{self.optimal:9.1%}{self.excess.mean():13.6f}  {remark}".rstrip()
        )

    def is_worse_than(self, other: "Search") -> bool:
        """On the scenarios that both had: more misses or more money, beyond what chance gives."""
        ours, theirs = self.excess[: len(other.excess)], other.excess
        gaps = np.array([ours - theirs, 1.0 * (ours > ROUNDING) - (theirs > ROUNDING)])
        return bool(any(gaps.mean(axis=1) > CHANCE * gaps.std(axis=1) / np.sqrt(len(theirs))))


class Result(NamedTuple):
    optimal: float
    speed_up: float
    worse: bool
    policy: dict[str, float]
    commonest: float


def one_by_one(scenarios: Scenarios) -> Iterator[tuple[Scenario, Limits]]:
    rows = (np.array(part).T.tolist() for part in (scenarios.scenario, scenarios.limits))
    return ((Scenario(*s), Limits(*limits)) for s, limits in zip(*rows, strict=True))


def policy_scores(learnt: Learnt) -> dict[str, float]:
    """A score that the trainer could not measure is NaN, which beats nothing."""
    found = {"exact match": learnt.classifiers[0].exact_match}
    found |= {f"{score.name} R²": score.r2 for score in learnt.regressions}
    return {name: found.get(name, np.nan) for name in PAPER}


def measure(history: RoomHistory) -> Result:
    rng, room = np.random.default_rng(SEED), Room(history.spec, fit_room(history.spec, history.log))
    many = sample(room, history.log, SCENARIOS, rng, lambda: None)
    few = many.take(slice(FEW))  # they are drawn in no order
    print(f"{room.spec.name:22} scenarios   CPU s  ms each  optimal  mean excess")
    lowest, seconds = cpu_timed(lambda: np.array([search(*each)[1] for each in one_by_one(many)]))
    Search(np.zeros_like(lowest), seconds).show("exhaustive")
    costs, seconds = cpu_timed(lambda: [PlainDeap(*each).lowest_cost() for each in one_by_one(few)])
    plain = Search(np.array(costs) - lowest[:FEW], seconds)
    plain.show("DEAP, one at a time")
    runs = []
    for scenarios in (few, many):
        evolved, seconds = cpu_timed(partial(genetic.evolve, scenarios, rng, lambda _: None))
        found = cost(scenarios.scenario, evolved.actions)
        runs.append(run := Search(found - lowest[: len(found)], seconds))
        quality = "worse" if run.is_worse_than(plain) else "no worse"
        run.show("all at once", f"{plain.pace / run.pace:.0f}x as fast, {quality}")
    learnt = learn(many, evolved.actions, SEED)
    scores = policy_scores(learnt)
    print(
        f"  Policy ({learnt.classifiers[0].name}), held out: "
        + ", ".join(f"{name} {score:.3f}" for name, score in scores.items())
        + f"\n  Always the commonest action: exact match {learnt.commonest_match:.3f}\n",
        flush=True,
    )
    return Result(
        min(run.optimal for run in runs),
        min(plain.pace / run.pace for run in runs),
        any(run.is_worse_than(plain) for run in runs),
        scores,
        learnt.commonest_match,
    )


def main() -> int:
    random.seed(SEED)  # DEAP's own operators draw from it
    results = [measure(room) for room in MadeUpHome(WINTER, SEED).live(HISTORY_DAYS).rooms.values()]
    optimal, speed_up = min(r.optimal for r in results), min(r.speed_up for r in results)
    scores = {name: np.min([r.policy[name] for r in results]) for name in PAPER}
    checks = {
        "optimum": optimal >= MIN_OPTIMAL,
        **{name: scores[name] > PAPER[name] for name in PAPER},
        "commonest action": all(r.policy["exact match"] > r.commonest for r in results),
        "quality against DEAP": not any(r.worse for r in results),
        "speed": speed_up >= MIN_SPEED_UP,
    }
    missed = [f"missed: {name}" for name, holds in checks.items() if not holds]
    return verdict(
        not missed,
        *missed,
        f"worst room: optimum in {optimal:.1%}",
        ", ".join(f"{name} {scores[name]:.3f} (paper {PAPER[name]:.2f})" for name in PAPER),
        f"{speed_up:.0f}x the speed of DEAP one at a time (needs {MIN_SPEED_UP})",
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
