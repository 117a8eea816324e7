from functools import cache

import numpy as np
import pytest

from smart_climate_engine.control.choices import Limits, allowed, search
from smart_climate_engine.control.controller import RoomController
from smart_climate_engine.control.objective import Scenario, cost
from smart_climate_engine.documents import to_document
from smart_climate_engine.room.model import Room, RoomModel
from smart_climate_engine.room.spec import Blind, Comfort, Lamp, Preference
from smart_climate_trainer.room import genetic
from smart_climate_trainer.room.learning import learn
from smart_climate_trainer.room.scenarios import sample
from smart_climate_trainer.room.training import trade_off, train_room
from tests.made_up_room import HEATER, NO_LOG, SPLIT, MadeUpRoom, at, during, spec_of

# With one band all day every setpoint is within a step of it, and R² would be mere noise.
EVENINGS = Comfort(
    preferences=(Preference(from_hour=17, to_hour=23, temperature_min=22, temperature_max=25),)
)
SPEC = spec_of(SPLIT, lamp=Lamp(), blind=Blind(), has_window=True, has_door=True, comfort=EVENINGS)
MODEL = RoomModel(parameters={"lamp_lux": 400})


@cache
def history():
    return MadeUpRoom(SPEC, occupied=during(7, 23)).live(days=3)


@cache
def scenarios():
    return sample(Room(SPEC, MODEL), history(), 3000, np.random.default_rng(0), lambda: None)


def evolved(count, seed=0):
    return genetic.evolve(scenarios().take(slice(count)), np.random.default_rng(seed), int)


@cache
def learnt():
    return learn(scenarios(), evolved(3000).actions, seed=0)


@pytest.fixture
def batch():
    return genetic._Batch(scenarios().take(slice(500)), np.random.default_rng(0))


def individual(batch, allele):
    return genetic._Individual(np.full((len(batch.sizes), 500), allele, dtype=np.int8), None)


def test_the_genetic_algorithm_finds_what_an_exhaustive_search_does():
    s, limits, _ = scenarios().take(slice(150))
    actions, convergence = evolved(150)
    rows = zip(np.array(s).T, np.array(limits).T, strict=True)
    lowest = [search(Scenario(*one), Limits(*own))[1] for one, own in rows]
    assert np.mean(cost(s, actions) - lowest < 1e-4) >= 0.93
    np.testing.assert_allclose(allowed(s, limits, actions), actions)
    assert convergence[0] > 0
    assert (np.diff(convergence) <= 0).all(), "the elite survives"


def test_crossover_deals_each_gene_to_one_child_or_the_other(batch):
    one, other = batch.cross(individual(batch, 0), individual(batch, 1))
    assert (one.genes + other.genes == 1).all()
    assert one.genes.mean(axis=1) == pytest.approx(0.5, abs=0.1)


def test_mutation_changes_at_most_one_gene_to_another_of_its_alleles(batch):
    (mutant,) = batch.mutate(individual(batch, 0))
    changed = mutant.genes != 0
    assert changed.sum(axis=0).max() == 1
    assert changed.any(axis=0).mean() == pytest.approx(genetic.MUTATION_CHANCE, abs=0.05)
    assert changed.any(axis=1).all()
    assert (mutant.genes.max(axis=1) < batch.sizes).all()


def test_selection_keeps_a_distinct_elite_and_favours_the_fitter(batch):
    ranks = np.tile(np.arange(2 * genetic.POPULATION)[:, None] // 2, 500)
    costs = batch.rng.permuted(ranks, axis=0).astype(float)
    kept = np.take_along_axis(costs, batch.select(costs), axis=0)
    assert kept.shape == (genetic.POPULATION, 500)
    assert (np.arange(genetic.ELITE) == kept[: genetic.ELITE].T).all()
    assert kept[genetic.ELITE :].mean() < (genetic.ELITE + genetic.POPULATION - 1) / 2 - 0.2


def test_the_policy_beats_guessing_and_the_one_that_loses_least_is_shipped():
    shipped, *others = learnt().classifiers
    assert shipped.exact_match > max(learnt().commonest_match, 0.7)
    assert shipped.money_lost <= min(other.money_lost for other in others)


def test_the_polynomials_fit_scenarios_that_they_have_not_seen():
    scores = {score.name: score.r2 for score in learnt().regressions}
    assert scores["setpoint"] > 0.57
    assert scores["lamp"] > 0.9


def test_the_lamps_polynomial_holds_for_any_level():
    needed = np.linspace(0.02, 0.95, 20)
    levels = learnt().policy.lamp.predict(needed[:, None]).ravel()
    assert levels == pytest.approx(100 * needed, abs=10)


def test_a_policy_from_another_room_costs_nothing():
    plain, advised = (
        MadeUpRoom(spec_of(HEATER, lamp=Lamp()), time=at(12), occupied=during(16, 22))
        for _ in range(2)
    )
    advised.controller = RoomController(advised.spec, RoomModel(), learnt().policy)
    plain.run(12)
    assert any(moment.decision.proposal_kept for moment in advised.run(12))
    assert advised.paid == pytest.approx(plain.paid, rel=0.05)


def test_a_room_without_history_or_devices_trains_and_a_seed_repeats_the_run():
    first, second = (
        train_room(spec_of(), NO_LOG, seed=3, scenarios=200, progress=False) for _ in range(2)
    )
    assert "0.0 days of data, RMSE six hours ahead not measured" in first.summary()
    assert first.learnt.regressions == []
    np.testing.assert_equal(to_document(first.policy), to_document(second.policy))
    np.testing.assert_equal(evolved(50), evolved(50))
    assert (evolved(50).convergence != evolved(50, seed=1).convergence).any()


def test_a_higher_cost_weight_buys_a_lower_bill_with_discomfort():
    cosy, *_, thrifty = trade_off(spec_of(HEATER), RoomModel(), history(), days=1)
    assert thrifty.cost < cosy.cost
    assert thrifty.discomfort_kh > cosy.discomfort_kh
