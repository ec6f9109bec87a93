import math
from functools import partial

import numpy as np
import pytest

from lemlib import bounds
from lemlib.bounds.audit import Scenario, audit_coverage, from_mean
from lemlib.checks import InputError


def run(bound, **options):
    return audit_coverage(bound, np.random.default_rng(0), **options)


def forgets_the_choice(losses, prior_bits, delta):
    return bounds.betting(losses, prior_bits=0, delta=delta)


def loses_a_factor_of_two(losses, prior_bits, delta):
    return bounds.prior_weighted(losses.mean(), 2 * len(losses), prior_bits=prior_bits, delta=delta)


def reads_the_range_off_the_sample(losses, prior_bits, delta):
    return bounds.betting(losses, prior_bits=prior_bits, delta=delta, loss_range=(0, max(losses.max(), 0.01)))


def trusts_the_sample_variance(losses, prior_bits, delta):
    bound = bounds.empirical_bernstein(losses, prior_bits=prior_bits, delta=delta)
    return bound.value - bound.terms["range"]


def returns_nan(losses, prior_bits, delta):
    return math.nan


SOUND = {method: partial(bounds.from_losses, method=method) for method in bounds.METHODS} | {
    "token-level": from_mean(bounds.token_level),
    "sequential betting": bounds.sequential_betting,
    "PAC-Bayes-kl": lambda x, prior_bits, delta: bounds.pac_bayes_kl(
        x.mean(), len(x), divergence_bits=prior_bits, delta=delta
    ),
}


@pytest.mark.parametrize("bound", SOUND.values(), ids=SOUND)
def test_sound_bounds_pass(bound, once_per_sample):
    report = run(once_per_sample(bound), trials=200)
    assert report.passed
    assert all(finding.failure_rate <= 0.05 for finding in report.findings)


@pytest.mark.parametrize("method", ["hoeffding", "kl", "betting"])
def test_sound_two_stage_bounds_pass(method, once_per_sample):
    assert run(once_per_sample(SOUND[method]), trials=100, subsample=80).passed


def test_a_bound_that_spends_all_of_delta_passes():
    def exact(losses, **options):
        return bounds.exact_binomial(losses.sum(), len(losses), **options)

    coins = [Scenario("coins", (0, 1), (0.5, 0.5), candidates=count, m=2000) for count in (1, 50)]
    report = run(exact, scenarios=coins, delta=0.2)
    assert report.passed
    assert all(0.1 < finding.failure_rate < 0.27 for finding in report.findings)


def test_chebyshev_covers_but_a_union_of_it_is_too_loose():
    report = run(lambda x, prior_bits, delta: bounds.chebyshev(x.mean(), len(x), delta=delta / 2**prior_bits))
    assert [finding.outcome for finding in report.findings[:2]] == ["ok", "too loose"]
    assert report.covers


@pytest.mark.parametrize(
    "broken",
    [
        forgets_the_choice,
        loses_a_factor_of_two,
        reads_the_range_off_the_sample,
        trusts_the_sample_variance,
        returns_nan,
    ],
)
def test_broken_bounds_fail(broken, once_per_sample):
    report = run(once_per_sample(broken))
    assert not report.covers
    assert not report.passed
    assert "FAILED" in repr(report)
    assert "fails too often" in repr(report)


def test_a_subsample_passed_off_as_the_whole_fails():
    def one_stage(losses, train_size, **options):
        return bounds.kl(losses.mean(), train_size, **options)

    assert not run(one_stage, subsample=40, trials=100).covers


def test_the_bound_that_always_says_one_is_too_loose():
    report = run(lambda losses, prior_bits, delta: 1.0, trials=20)
    assert (report.covers, report.useful, report.passed) == (True, False, False)


def test_the_papers_formula_is_the_yardstick():
    report = run(from_mean(bounds.prior_weighted), trials=5)
    assert [finding.gap_ratio for finding in report.findings] == pytest.approx([1] * len(report.findings))


@pytest.mark.parametrize(
    ("levels", "chances", "cause"),
    [((0, 2), (0.5, 0.5), "outside"), ((0, 1), (0.5, 0.4), "sum to 1"), ((0, 1), (1,), "each level")],
)
def test_a_bad_scenario_is_refused(levels, chances, cause):
    with pytest.raises(InputError, match=cause):
        Scenario("bad", levels, chances)


def test_the_import_that_the_manual_of_0_2_shows_still_works():
    from lemlib.certificates import audit

    assert (audit.audit_coverage, audit.from_mean) == (audit_coverage, from_mean)
