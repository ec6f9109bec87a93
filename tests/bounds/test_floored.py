"""The bound that picks a floor: what it pays, how often it fails, and how tight it is."""

import math

import numpy as np
import pytest

from lemlib import bounds
from lemlib.bounds.audit import audit_coverage
from lemlib.checks import InputError
from lemlib.losses import ALPHA_GRID, FloorMixer, floor_grid, floored_bits, floored_range, smoothed_bits


def test_the_square_root_form_by_hand_pays_four_bits_in_both_stages():
    m, n, options = 5000, 1000, {"end_mark": True, "prior_bits": 50, "method": "hoeffding"}

    def by_hand(c):
        loss = -math.log2((1 - 1 / (c - 95)) * 2**-30 + c**-10) / 10
        first = math.sqrt((54 * math.log(2) + math.log((n + m) / n / 0.05)) / (2 * m))
        second = math.sqrt((4 * math.log(2) + math.log((n + m) / m / 0.05)) / (2 * n))
        return loss + math.log2(c) * (first + second)

    bound = bounds.floored([-30] * n, [10] * n, 96, train_size=m, **options)
    assert bound.details["c"] == min(floor_grid(96), key=by_hand)
    assert bound.value == pytest.approx(by_hand(bound.details["c"]), rel=1e-10)
    named = bounds.floored([-30] * n, [10] * n, 96, train_size=m, c=192, **options)
    assert named.value == pytest.approx(by_hand(192), rel=1e-10)
    with pytest.raises(InputError, match="c must be one of"):
        bounds.floored([-30] * n, [10] * n, 96, c=100, **options)


def test_the_switching_form_gives_no_lower_bound():
    # The model rules out the first token and is certain of the rest, so switching late costs almost nothing.
    mixer, row, tokens, bits = FloorMixer(4, 8, end_token=None), [1, 0, 0, 0], [1] + [0] * 49, 0
    for token in tokens:
        bits -= math.log2(mixer.predict(row)[token])
        mixer.observe(row, token)
    scores, options = ([-math.inf] * 100, [50] * 100, 4), {"prior_bits": 0, "c": 8, "side": "lower"}
    assert bits / 50 < 0.1 < floored_bits(*scores, 8, end_mark=False).min()
    with pytest.raises(InputError, match="no lower bound"):
        bounds.floored(*scores, end_mark=False, **options)
    assert 2.5 < bounds.floored(*scores, end_mark=True, **options).value < 3


@pytest.mark.parametrize(("end_mark", "subsample"), [(True, None), (False, None), (True, 100)])
def test_it_passes_the_audit(end_mark, subsample, once_per_sample):
    # The audit's losses, from 0 to 1, become bits per token from 0 to log2 V. On documents this long the
    # floor moves them by under 10^-8, so the true risk is the scenario's.
    size, length = 96, 10**9
    scale = math.log2(size)

    @once_per_sample
    def rescaled(losses, **options):
        lengths = np.full(len(losses), length)
        return (
            bounds.floored(-losses * scale * length, lengths, size, end_mark=end_mark, **options).value
            / scale
        )

    audit = audit_coverage(
        rescaled, np.random.default_rng(0), trials=15 if subsample else 40, subsample=subsample
    )
    assert audit.passed, audit


def test_it_covers_the_exact_risk_at_the_c_that_it_chose_and_is_not_slack():
    # Short documents, some of them impossible, so that the risk depends on c. The luckiest of 64 is kept.
    totals, lengths = np.array([-1, -6, -20, -math.inf]), np.array([1, 4, 5, 3])
    chances, rng, delta, slack = [0.4, 0.3, 0.28, 0.02], np.random.default_rng(0), 0.2, []
    for _ in range(150):
        counts = min(rng.multinomial(500, chances, size=64), key=lambda row: row @ [1, 1.5, 4, 5])
        sample = np.repeat(totals, counts), np.repeat(lengths, counts)
        bound = bounds.floored(*sample, 16, end_mark=True, prior_bits=6, delta=delta)
        slack.append(
            bound.value - floored_bits(totals, lengths, 16, bound.details["c"], end_mark=True) @ chances
        )
    assert np.mean(np.array(slack) < 0) <= delta
    assert 0 < np.mean(slack) < 0.25


@pytest.mark.parametrize("end_mark", [True, False])
@pytest.mark.parametrize("size", [2, 96, 257, 50_257])
@pytest.mark.parametrize(("length", "prior_bits"), [(3, 100), (15, 3000), (80, 10_000), (2000, 30_000)])
def test_the_grid_is_nearly_as_good_as_any_c(size, length, prior_bits, end_mark):
    m, totals = 100_000, [-0.5 * math.log2(size) * length]

    def at(c):
        loss = floored_bits(totals, [length], size, c, end_mark=end_mark)[0]
        return bounds.kl(loss, m, prior_bits=prior_bits, loss_range=floored_range(c))

    best = min((at(size * (1 + t)) for t in np.geomspace(1e-5, 1e4, 60)), key=lambda bound: bound.value)
    assert min(at(c).value for c in floor_grid(size)) - best.value < 0.04 * best.gap


def test_it_adds_about_half_of_what_smoothing_adds_to_a_typical_character_model():
    m, length, bits = 100_000, 70, 3.2
    by_alpha = {alpha: np.full(m, smoothed_bits(2**-bits, 96, alpha)) for alpha in ALPHA_GRID}
    smoothed = bounds.smoothed(by_alpha, 96, prior_bits=6000)
    floored = bounds.floored(
        np.full(m, -bits * length), np.full(m, length), 96, end_mark=True, prior_bits=6000
    )
    assert 0 < floored.value - bits < 0.45 * (smoothed.value - bits)
