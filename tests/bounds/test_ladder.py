import math

import mpmath
import numpy as np
import pytest
from scipy import optimize, special

from lemlib import bounds
from lemlib.bounds.audit import audit_coverage
from lemlib.checks import InputError
from lemlib.losses import floor_grid, floored_bits, ladder_bits
from lemlib.results import Ledger


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def least_mean(gains, bits, delta, ceiling):
    """The betting lower bound, straight from its definition, with no bins."""
    cushions = ceiling * bounds.betting_cushions(len(gains))
    sums = np.log(cushions[:, None] + gains).sum(axis=1)
    threshold = bits * math.log(2) - math.log(delta) + math.log(len(cushions))

    def excess(mean):
        return special.logsumexp(sums - len(gains) * np.log(cushions + mean)) - threshold

    return optimize.brentq(excess, 0, ceiling) if excess(0) > 0 else 0.0


def scores(rng, m, rates=(4.5, 3.2, 2.4), spread=0.3):
    lengths = rng.integers(3, 60, m)
    return -lengths * np.abs(rng.normal(np.array(rates)[:, None], spread, (len(rates), m))), lengths


def test_the_losses_are_those_of_the_mixture_in_exact_arithmetic(rng):
    totals, lengths = scores(rng, 5)
    totals[1, 0], weights = -math.inf, (0.125, 0.25, 0.625)
    found = ladder_bits(totals, lengths, 96, 99, weights, end_mark=True)
    for place, length in enumerate(lengths.tolist()):
        probability = mpmath.mpf(99) ** -length
        for rung, weight in enumerate(weights):
            probability += 0.75 * weight * mpmath.mpf(2) ** totals[rung, place]
            assert found[rung, place] == pytest.approx(float(-mpmath.log(probability, 2) / length))


def test_the_bound_is_the_ceiling_less_each_gain_bounded_from_its_definition(rng):
    totals, lengths = scores(rng, 2000)
    found = bounds.ladder(totals, lengths, 96, end_mark=True, rung_bits=[20, 300, 2000], c=99)
    mixed = np.cumsum([99.0**-lengths, *(0.75 * np.array([[1], [2], [4]]) / 7 * 2**totals)], axis=0)
    gains = np.log2(mixed[1:] / mixed[:-1]) / lengths
    least = [
        least_mean(gain, bits + 4 + math.log2(12), 0.05 / 3, math.log2(99))
        for gain, bits in zip(gains, (20, 320, 2320), strict=True)
    ]
    assert 0 <= found.bound.value - (math.log2(99) - sum(least)) < 1e-3
    assert [gain.value for gain in found.gains] == pytest.approx(least, abs=1e-3)
    assert found.bound.bit_ledger.total == pytest.approx(2320 + 4 + math.log2(12))
    assert found.bound.delta_ledger.total == pytest.approx(0.05)


@pytest.mark.parametrize("train_size", [None, 5000])
@pytest.mark.parametrize("method", ["betting", "kl"])
def test_one_rung_is_the_floor_with_one_more_bit(rng, train_size, method):
    totals, lengths = scores(rng, 500, rates=[3])
    options = {"end_mark": True, "train_size": train_size, "method": method}
    ladder = bounds.ladder(totals, lengths, 96, rung_bits=[100], **options).bound
    c = ladder.details["c"]
    floor = bounds.from_losses(
        floored_bits(totals[0], lengths, 96, c, end_mark=options.pop("end_mark")),
        prior_bits=105,
        subsample_bits=5,
        loss_range=(0, math.log2(c)),
        **options,
    )
    assert ladder.value == pytest.approx(floor.value, abs=1e-6)


@pytest.mark.parametrize("method", bounds.METHODS)
def test_a_huge_top_rung_costs_only_its_own_gain(method):
    losses = [[0.5] * 1000, [0.1] * 1000]
    found = bounds.ladder_of_losses(losses, rung_bits=[0, 1e9], method=method)
    assert found.gains[1].value == pytest.approx(0, abs=1e-9)
    assert found.bound.value == pytest.approx(1 - found.gains[0].value)
    assert 0.5 < found.bound.value < 0.56


@pytest.mark.parametrize("subsample", [None, 200])
@pytest.mark.parametrize("lower_rung", [lambda loss: np.maximum(loss, 0.5), lambda loss: (1 + loss) / 2])
def test_it_passes_the_audit(rng, subsample, lower_rung, once_per_sample):
    @once_per_sample
    def bound(losses, prior_bits, **options):
        rows = [lower_rung(losses), losses]
        return bounds.ladder_of_losses(rows, rung_bits=[prior_bits, 0], **options).bound

    audit = audit_coverage(bound, rng, trials=60, subsample=subsample)
    assert audit.passed, audit


def failure_rate(rng, rung_bits, trials=100, m=300, candidates=1024):
    """Every gain is 0 or 1/3 by a fair coin. Each rung is the luckiest of many, given the rungs below."""
    failures = 0
    for _ in range(trials):
        heads = rng.binomial(m, 0.5, (3, candidates)).max(axis=1)
        gains = (np.arange(m) < heads[:, None]) / 3
        losses = np.maximum(1 - np.cumsum(gains, axis=0), 0)
        failures += bounds.ladder_of_losses(losses, rung_bits=rung_bits, delta=0.2).bound.value < 0.5
    return failures / trials


def test_it_survives_picking_every_rung_for_its_luck_and_fails_if_that_is_not_paid_for(rng):
    assert failure_rate(rng, [10, 10, 10]) <= 0.2
    assert failure_rate(rng, [0, 0, 0], candidates=2**15, trials=30) > 0.5


def test_a_rung_pays_for_those_below_it():
    losses = [[0.6] * 500, [0.2] * 500]
    cheap, dear = (bounds.ladder_of_losses(losses, rung_bits=[bits, 50]) for bits in (0, 200))
    assert dear.gains[1].value == pytest.approx(cheap.gains[1].value * 2 ** (-200 / 500), abs=1e-3)


def test_only_free_rungs_on_distinct_examples_skip_a_stage(rng):
    totals, lengths = scores(rng, 400)
    options = {"end_mark": True, "rung_bits": [0, 100, 0], "c": 99, "choices": Ledger(prompt=3)}
    whole = bounds.ladder(totals, lengths, 96, **options).gains
    drawn = bounds.ladder(totals, lengths, 96, train_size=1000, **options).gains
    distinct = bounds.ladder(totals, lengths, 96, train_size=1000, distinct=True, **options).gains
    assert distinct[0] == whole[0]
    assert drawn[0].value < whole[0].value
    assert distinct[1:] == drawn[1:]
    assert drawn[1].details["subsample_bits"] == pytest.approx(3 + 4 + math.log2(12))


def test_the_pick_of_weights_is_paid_for(rng):
    totals, lengths = scores(rng, 400, rates=(4, 2))
    options = {"end_mark": True, "rung_bits": [0, 50]}
    picked = bounds.ladder(totals, lengths, 96, weights=[(0.999, 0.001), (0.3, 0.7)], **options)
    fixed = bounds.ladder(totals, lengths, 96, weights=[(0.3, 0.7)], choices=Ledger(pick=1), **options)
    assert (picked.weights, picked.bound.value) == ((0.3, 0.7), pytest.approx(fixed.bound.value))


def test_a_copy_of_the_first_rung_has_a_gain_but_no_advantage(rng):
    totals, lengths = scores(rng, 20_000, rates=[3])
    found = bounds.ladder(
        [totals[0]] * 2, lengths, 96, end_mark=True, rung_bits=[0, 0], weights=[(0.1, 0.9)], advantage=True
    )
    assert found.gains[1].value > 0.1
    assert -0.05 < found.advantage.value < 0
    assert found.bound.delta + found.advantage.delta == pytest.approx(0.05)


def test_the_advantage_is_the_top_gain_less_the_handicap_bounded_from_its_definition(rng):
    totals, lengths = scores(rng, 500, rates=(4, 3))
    options = {"rung_bits": [30, 200], "c": 99, "choices": Ledger(prompt=3), "advantage": True}
    found = bounds.ladder(totals, lengths, 96, end_mark=True, **options)
    weight, own, floor = 0.75 / 3, 2 ** totals[0], 99.0**-lengths
    handicaps, most = np.log2((own + floor) / (weight * own + floor)) / lengths, -math.log2(weight)
    handicap = most - least_mean(most - handicaps, 30 + 3 + 4 + math.log2(6), 0.05 / 3, most)
    assert 0 <= found.gains[1].value - handicap - found.advantage.value < 1e-3


def test_weights_that_sum_to_just_over_one_do_not_raise_the_advantage():
    documents = [[-20] * 100, [-10] * 100], [5] * 100, 96
    exact, rounded = (
        bounds.ladder(*documents, end_mark=True, rung_bits=[0, 9], weights=[(x, x)], advantage=True).advantage
        for x in (0.5, 0.5000004)
    )
    assert rounded.value == pytest.approx(exact.value, abs=1e-10)


def test_single_files_and_ladders_of_files_share_one_prior():
    """So `train` may keep whichever has the lower bound. A single file pays nothing for being one rung."""
    files = sum(2 ** (8 * size - bounds.charged_bits(8 * size)) for size in range(1, 10_000))
    counts = (
        bounds.ladder_of_losses([[1]] * k, rung_bits=[0] * k).bound.bit_ledger.total for k in range(2, 9)
    )
    assert files + files * sum(2**-bits for bits in counts) < 1


@pytest.mark.parametrize("options", [{}, {"train_size": 10**6, "distinct": True}])
def test_the_advantage_is_just_below_the_true_one(rng, options):
    totals, lengths = scores(rng, 200_000, rates=(4, 3.5))
    found = bounds.ladder(
        totals[:, :20_000], lengths[:20_000], 96, end_mark=True, rung_bits=[0, 9], advantage=True, **options
    )
    c = found.bound.details["c"]
    ladder = ladder_bits(totals, lengths, 96, c, found.weights, end_mark=True)[-1].mean()
    alone = min((-totals[0] / lengths).mean(), floored_bits(totals[0], lengths, 96, c, end_mark=True).mean())
    assert 0 < alone - ladder - found.advantage.value < 0.04


@pytest.mark.parametrize(
    ("losses", "bits", "cause"),
    [
        ([[0.2], [0.3]], [0, 0], "never raise"),
        ([[1.5], [0.3]], [0, 0], "outside the range"),
        ([[0.5], [math.nan]], [0, 0], "NaN"),
        ([[0.5], [0.3]], [0], "rows of losses"),
        ([[0.5], [0.3]], [5, -5], "prior_bits"),
        ([], [], "number of rungs"),
    ],
)
def test_what_is_no_ladder_is_refused(losses, bits, cause):
    with pytest.raises(InputError, match=cause):
        bounds.ladder_of_losses(losses, rung_bits=bits)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": [(0.6, 0.6)]}, "sum to 1"),
        ({"weights": [(0, 1)]}, "above 0"),
        ({"weights": [(1,)]}, "each rung"),
        ({"c": floor_grid(96)[3] + 1}, "paid for"),
    ],
)
def test_weights_and_floors_that_were_not_paid_for_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        bounds.ladder([[-9], [-5]], [3], 96, end_mark=True, rung_bits=[0, 0], **options)
