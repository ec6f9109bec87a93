"""The exact paired bound and the step-down test of all pairs, against exact sums and SciPy."""

from functools import cache
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from lemlib import bounds
from lemlib.bounds import paired, ranking
from lemlib.bounds.wealth import betting_p_value
from lemlib.checks import InputError


@cache
def every_outcome(m, delta):
    outcomes = np.array([(w, lost, m - w - lost) for w in range(m + 1) for lost in range(m + 1 - w)])
    values = [bounds.paired_difference(w, lost, m, delta=delta).value for w, lost, _ in outcomes]
    return outcomes, np.array(values)


def worst_failure_rate(m, delta, raised_by=0):
    """The exact chance of failure, at its largest just below each value that the bound takes."""
    outcomes, values = every_outcome(m, delta)
    values, worst = values + raised_by, 0
    ways = stats.multinomial.pmf(outcomes, m, [1 / 3] * 3) * 3.0**m
    for advantage in np.unique(values[(values > -1) & (values < 1)]) - 1e-13:
        lost = np.linspace(max(0, -advantage), (1 - advantage) / 2, 60)
        chances = np.clip([lost + advantage, lost, 1 - 2 * lost - advantage], 0, 1).T
        powers = chances[:, :, None] ** np.arange(m + 1)
        masses = ways * powers[:, (0, 1, 2), outcomes].prod(axis=2)
        worst = max(worst, (masses @ (values > advantage)).max())
    return worst


@pytest.mark.parametrize(("m", "delta"), [(1, 0.05), (6, 0.3), (5, 0.7), (13, 0.05), (9, 1e-3)])
def test_the_exact_failure_rate_reaches_delta_and_never_passes_it(m, delta):
    assert 0.97 * delta < worst_failure_rate(m, delta) <= delta
    assert worst_failure_rate(m, delta, raised_by=0.02) > delta


def test_the_sets_of_outcomes_at_least_as_good_are_nested():
    won, lost = np.array([(w, lost) for w in range(23) for lost in range(min(w, 23 - w))]).T
    sets = np.array(
        [paired._at_least_as_good(*seen, 22, 0.05)(won, lost) for seen in zip(won, lost, strict=True)]
    )
    assert sets.diagonal().all()
    sets = sets[np.argsort(sets.sum(axis=1))]
    assert (sets[:-1] <= sets[1:]).all()


def test_the_verdict_is_as_powerful_as_scipys_exact_test():
    outcomes, values = every_outcome(13, 0.05)
    for (wins, losses, _), value in zip(outcomes[1:], values[1:], strict=True):
        p_value = stats.binomtest(wins, wins + losses, alternative="greater").pvalue
        assert bounds.mcnemar_p_value(wins, losses) == pytest.approx(p_value)
        assert value > 0 or p_value > 0.05
    for untied, m in (76, 240), (900, 10**6):
        wins = int(stats.binom.isf(0.05, untied, 0.5)) + 1
        assert bounds.paired_difference(wins, untied - wins, m).value > 0


@pytest.mark.parametrize(("wins", "losses", "m"), [(51, 25, 240), (25, 51, 240), (1700, 1500, 15_000)])
def test_it_is_about_as_tight_as_the_normal_approximation(wins, losses, m):
    differences = np.repeat([1, -1, 0], [wins, losses, m - wins - losses])
    margin = differences.mean() - bounds.paired_difference(wins, losses, m).value
    assert 1 < margin / (stats.norm.isf(0.05) * stats.sem(differences)) < 1.05


def test_with_no_losses_it_is_no_higher_than_clopper_pearson():
    exact = stats.binomtest(50, 1000, alternative="greater").proportion_ci().low
    assert 0.98 * exact < bounds.paired_difference(50, 0, 1000).value <= exact


def test_the_likelihood_ratio_is_the_best_bet_in_hindsight():
    for wins, losses, m, advantage in (9, 2, 20, 0.1), (9, 0, 20, 0.2), (3, 6, 20, -0.4), (5, 5, 10, -0.3):
        stakes = np.linspace(0, 1 / (1 + advantage), 10**5, endpoint=False)[:, None]
        wealth = np.log1p(stakes * (np.array([1, -1, 0]) - advantage)) @ [wins, losses, m - wins - losses]
        assert paired._log_likelihood_ratio(wins, losses, m, advantage) == pytest.approx(wealth.max(), 1e-3)


def test_impossible_counts_are_refused():
    with pytest.raises(InputError, match="cannot be 3 wins"):
        bounds.paired_difference(3, 3, 5)


def test_the_betting_p_value_is_the_delta_at_which_the_bound_reaches_the_risk():
    losses = np.random.default_rng(0).random(300)
    risk = bounds.betting(losses, prior_bits=0, delta=0.01).value
    assert betting_p_value(losses, risk) == pytest.approx(0.01, 1e-4)


def results(rng, accuracies, m):
    noise = 0.8 * rng.normal(size=m) + 0.6 * rng.normal(size=(len(accuracies), m))
    return 1.0 * (noise < stats.norm.ppf(accuracies)[:, None])


@pytest.mark.parametrize("width", [None, 1])
@pytest.mark.parametrize("accuracies", [[0.5] * 4, [0.2, 0.2, 0.8, 0.8], [0.1, 0.5, 0.501, 0.9]])
def test_ties_and_wrong_directions_are_seldom_claimed(accuracies, width):
    rng, is_false, trials = np.random.default_rng(1), np.less_equal.outer(accuracies, accuracies), 200
    samples = ([results(rng, accuracies, 400)] for _ in range(trials))
    errors = sum((bounds.separated_pairs(x, delta=0.2, width=width)[0] & is_false).any() for x in samples)
    assert errors <= stats.binom.isf(0.01, trials, 0.2)
    assert width or errors >= 10


def test_it_separates_every_pair_that_holm_does_with_one_sided_tests():
    rng, ours, holms = np.random.default_rng(2), 0, 0
    for _ in range(20):
        scores = results(rng, 0.3 + 0.4 * rng.random(6), 400)
        (beats,), tests = bounds.separated_pairs([scores]), {}
        for i, j in permutations(range(6), 2):
            wins, untied = np.sum(scores[i] > scores[j]), np.sum(scores[i] != scores[j])
            tests[i, j] = stats.binom.sf(wins - 1, untied, 0.5)
        for done, pair in enumerate(sorted(tests, key=tests.get)):
            if tests[pair] > 0.999 * 0.05 / (len(tests) - done):
                break
            assert beats[pair]
            holms += 1
        ours += beats.sum()
    assert ours > holms > 100


@pytest.mark.parametrize("width", [None, 1])
@pytest.mark.parametrize(("other_wins", "chances_to_err"), [(0, 8), (14, 5)])
def test_every_task_counts_in_the_level(width, other_wins, chances_to_err):
    """A pair that may be tied can err in two ways. One that was narrowly separated can still err in one."""
    tasks = [1.0 * (np.arange(40) < [[wins], [0]]) for wins in (9, *[other_wins] * 3)]
    p_value = betting_p_value(-tasks[0][0], 0, loss_range=(-1, 1)) if width else 2**-9
    for factor in 0.99, 1.01:
        beats = bounds.separated_pairs(tasks, delta=factor * chances_to_err * p_value, width=width)
        assert beats[0][0, 1] == (factor > 1)


def test_scores_of_a_narrow_type_do_not_overflow():
    scores = np.repeat(np.array([[10, -100], [-4, 100]], np.int8), [600, 40], axis=1)  # means of 3.1 and 2.5
    assert not bounds.separated_pairs([scores], width=200)[0].any()


def test_a_pairs_weight_covers_its_exact_chance_of_a_wrong_claim():
    outcomes = np.array([(w, lost, 60 - w - lost) for w in range(61) for lost in range(61 - w)])
    is_wrong = bounds.mcnemar_p_value(outcomes[:, 1], outcomes[:, 0]) <= 0.1
    weights = np.array(
        [ranking._weights(np.array([[0, w], [lost, 0]]), 60, 0.2)[0] for w, lost, _ in outcomes]
    )
    for win, loss in (0.3, 0.3), (0.3, 0.2), (0.1, 0.01), (0.6, 0.3):
        masses = stats.multinomial.pmf(outcomes, 60, [win, loss, 1 - win - loss])
        weight = (1 - (win**0.5 - loss**0.5) ** 2) ** 60
        assert masses @ is_wrong <= 0.1 * weight
        assert masses @ (weights < weight) <= 0.2


def test_the_bound_on_ties_holds_for_any_true_claims():
    rng = np.random.default_rng(3)
    for _ in range(500):
        truth = rng.integers(3, size=6)
        beats = np.greater.outer(truth, truth) & (rng.random((6, 6)) < rng.random())
        assert ranking._most_ties(beats, rng.random((6, 1))) >= (np.equal.outer(truth, truth).sum() - 6) / 2
