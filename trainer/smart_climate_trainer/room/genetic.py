"""The genetic algorithm, on many scenarios at once.

A DEAP individual holds one genome for each scenario, so DEAP's toolbox and variation loop drive
operators that work on arrays. A gene is an index into its scenario's alleles.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from deap import algorithms, base

from smart_climate_engine.arrays import Floats
from smart_climate_engine.control.choices import Limits, alleles, allowed
from smart_climate_engine.control.objective import Action, Scenario, cost

from .scenarios import Scenarios

POPULATION, ELITE, GENERATIONS = 12, 3, 45
MUTATION_CHANCE = 0.9
CREEP_CHANCE = 0.4  # of a mutation to a neighbouring allele; random ones seldom hit the best level
BATCH = 1024  # scenarios whose arrays fit the processor's cache
FITNESS_FLOOR = 1e-3  # money; keeps the best individual's fitness finite


class Evolved(NamedTuple):
    actions: Action
    convergence: Floats  # the mean cost above the final one, after each generation


class _Fitness(base.Fitness):  # type: ignore[misc]
    weights = (-1.0,)


@dataclass
class _Individual:
    genes: Any  # (genes, scenarios)
    fitness: _Fitness


def mutation_shares(sizes: Any) -> Any:
    """A gene with more alleles is mutated more often."""
    return np.sqrt(sizes - 1) / np.sqrt(sizes - 1).sum()


class _Batch:
    def __init__(self, scenarios: Scenarios, rng: np.random.Generator) -> None:
        self.rng, self.columns = rng, np.arange(len(scenarios.origin))
        self.scenario = Scenario(*np.array(scenarios.scenario, dtype=np.float32))
        self.limits = Limits(*np.array(scenarios.limits, dtype=np.float32))
        self.alleles = alleles(scenarios.scenario, scenarios.limits)
        self._tables = [values.astype(np.float32).ravel() for values in self.alleles]
        self.sizes = np.array([values.shape[-1] for values in self.alleles])
        self._bounds = mutation_shares(self.sizes).cumsum()[:-1]

    def evaluate(self, genes: Any) -> Any:
        """Costs by individual and scenario, from genes by individual, gene and scenario."""
        rows = zip(self._tables, self.sizes, genes.swapaxes(0, 1), strict=True)
        action = Action(*(table[self.columns * size + gene] for table, size, gene in rows))
        return cost(self.scenario, allowed(self.scenario, self.limits, action))

    def cross(self, one: _Individual, other: _Individual) -> tuple[_Individual, _Individual]:
        """Uniform crossover."""
        swap = (one.genes ^ other.genes) * self.rng.integers(2, size=one.genes.shape, dtype=bool)
        one.genes, other.genes = one.genes ^ swap, other.genes ^ swap
        return one, other

    def mutate(self, individual: _Individual) -> tuple[_Individual]:
        """One gene takes another of its alleles."""
        which, shift, chance = self.rng.random((3, len(self.columns)), dtype=np.float32)
        gene = np.searchsorted(self._bounds, which)
        size, genes = self.sizes[gene], individual.genes.copy()
        # The draws that are stretched past either end become one allele up or one down.
        shift = np.clip((shift - CREEP_CHANCE / 2) / (1 - CREEP_CHANCE), 0, 0.999)
        step = (1 + shift * (size - 1)).astype(np.int8) * (chance < MUTATION_CHANCE)
        genes[gene, self.columns] = (genes[gene, self.columns] + step) % size
        individual.genes = genes
        return (individual,)

    def select(self, costs: Any) -> Any:
        """The survivors' places: duplicates out, the elite in, the rest by tournament."""
        order = np.ascontiguousarray(costs.T).argsort(axis=1)
        ranked = np.take_along_axis(costs.T, order, axis=1)
        repeated = np.diff(ranked, axis=1, prepend=-np.inf) == 0
        distinct = repeated.argsort(axis=1, kind="stable")
        shape = 2, len(self.columns), POPULATION - ELITE
        others = np.maximum((~repeated).sum(axis=1, keepdims=True) - ELITE, 1)
        drawn = ELITE + (self.rng.random(shape, dtype=np.float32) * others).astype(np.intp)
        rivals = distinct[self.columns[:, None], drawn]
        fitness = 1 / (ranked[self.columns[:, None], rivals] - ranked[:, :1] + FITNESS_FLOOR)
        wins = self.rng.random(shape[1:], dtype=np.float32) * fitness.sum(axis=0) < fitness[0]
        places = np.hstack([distinct[:, :ELITE], np.where(wins, *rivals)])
        return np.take_along_axis(order, places, axis=1).T


def evolve(
    scenarios: Scenarios, rng: np.random.Generator, done: Callable[[int], object]
) -> Evolved:
    """The best action found for each scenario. `done` is told how many more are finished."""
    count, actions, costs = len(scenarios.origin), [], []
    for first in range(0, count, BATCH):
        batch = _Batch(scenarios.take(slice(first, first + BATCH)), rng)
        genes, course = _run(batch)
        actions.append([a[batch.columns, g] for a, g in zip(batch.alleles, genes, strict=True)])
        costs.append(course)
        done(len(batch.columns))
    best = allowed(scenarios.scenario, scenarios.limits, Action(*np.hstack(actions)))
    course = np.hstack(costs)
    return Evolved(best, (course - course[-1]).mean(axis=1, dtype=float))


def _run(batch: _Batch) -> tuple[Any, Any]:
    toolbox = base.Toolbox()
    toolbox.register("clone", lambda individual: _Individual(individual.genes, _Fitness()))
    toolbox.register("mate", batch.cross)
    toolbox.register("mutate", batch.mutate)
    toolbox.register("evaluate", batch.evaluate)
    toolbox.register("select", batch.select)
    shape = POPULATION, len(batch.sizes), len(batch.columns)
    genes = batch.rng.integers(batch.sizes[:, None], size=shape).astype(np.int8)
    genes[0] = 0  # changing nothing is always a candidate
    costs, course = toolbox.evaluate(genes), []
    for _ in range(GENERATIONS):
        parents = [_Individual(genes[i], _Fitness()) for i in batch.rng.permutation(POPULATION)]
        young = np.array([child.genes for child in algorithms.varAnd(parents, toolbox, 1, 1)])
        genes, costs = np.vstack([genes, young]), np.vstack([costs, toolbox.evaluate(young)])
        kept = toolbox.select(costs)
        genes = np.take_along_axis(genes, kept[:, None], axis=0)
        costs = np.take_along_axis(costs, kept, axis=0)
        course.append(costs[0])
    return genes[0], np.array(course)
