"""Multiple comparisons of models: a step-down test of all pairs that controls the family-wise error rate.

Each ordered pair has a one-sided p-value against "the first is no better than the second". A claim is an
error if the two models are tied, and also if it points the wrong way. Holm's correction of two-sided tests
is known to control only the first kind of error, so this procedure counts the chances of both kinds.

Claim every pair whose p-value is at most a level α. A pair then gives a wrong claim with probability at most
α v, where v ≤ 1 is its *weight*, and a tied pair can err in the other direction too. So with t tied pairs,
the level α* = δ / (t + the sum of the weights) gives no error, except with probability δ.

Neither t nor the weights are known, so each round uses upper bounds on them. The bound on t follows from the
claims made so far, and holds while those are right. So by induction every round's level is at most α*, and
no round makes an error. Nothing is assumed about how the pairs depend on one another.

A weight of 1 is always valid. For 0-1 scores, let the better model win with probability w and lose with
probability l. A wrong claim needs more losses than wins. Given n examples that are not ties, such an outcome
is at most (2 √(wl) / (w + l))^n times as likely as from a fair coin. The mean of that over n is
v = (1 - (√w - √l)²)^m, so models that are far apart weigh almost nothing. Confidence bounds on these weights
take a thousandth of δ.
"""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lemlib import checks
from lemlib.bounds.paired import Floats, least_rate, mcnemar_p_value
from lemlib.bounds.wealth import betting_p_value

Beats = NDArray[np.bool_]

_WEIGHTS_SHARE = 1e-3


def separated_pairs(
    tasks: Sequence[ArrayLike], *, delta: float = 0.05, width: float | None = None
) -> list[Beats]:
    """Simultaneous pairwise comparisons of fixed models. Entry [i, j] says that model i beats model j.

    Each task has a row of scores for each model and a column for each i.i.d. example, and higher is better.
    With probability at least 1 - δ, all the claims on all the tasks are true. With no `width` the scores
    are 0 or 1, and the tests are McNemar's. Otherwise they lie in a range that wide, and the tests are those
    of the betting bound. The claims include all that Holm's correction of the same one-sided tests makes
    at 0.999 δ.

    >>> separated_pairs([np.array([[1] * 30, [1] * 28 + [0] * 2, [0] * 30])])[0].sum(axis=1)
    array([1, 1, 0])
    """
    checks.open_probability("delta", delta)
    tables = [np.asarray(scores, np.float64) for scores in tasks]  # differences of small integers would wrap
    pairs = sum(len(scores) * (len(scores) - 1) // 2 for scores in tables)
    p_values, weight = [], 0.0
    for scores in tables:
        checks.count("the number of models", len(scores), minimum=2)
        if width is None:
            checks.at_the_ends(scores.ravel(), (0, 1))
            wins = scores @ (1.0 - scores).T
            p_values.append(mcnemar_p_value(wins, wins.T))
            weight += _weights(wins, scores.shape[1], delta * _WEIGHTS_SHARE / pairs).sum()
        else:
            p_values.append(_betting_p_values(scores, width))
            weight = pairs
    beats = [np.zeros(each.shape, bool) for each in p_values]
    while True:
        level = delta * (1 - _WEIGHTS_SHARE) / max(weight + sum(map(_most_ties, beats, tables)), 2)
        more = [_closure(known | (each <= level)) for known, each in zip(beats, p_values, strict=True)]
        if all(map(np.array_equal, beats, more)):
            return beats
        beats = more


def _betting_p_values(scores: Floats, width: float) -> Floats:
    p_values, means = np.ones((len(scores), len(scores))), scores.mean(axis=1)
    for i, j in permutations(range(len(scores)), 2):
        if means[i] > means[j]:
            p_values[i, j] = betting_p_value(scores[j] - scores[i], 0, loss_range=(-width, width))
    return p_values


def _weights(wins: Floats, m: int, delta: float) -> Floats:
    """Upper confidence bounds on the pairs' weights v. Each fails with probability at most δ."""
    pairs = np.triu_indices(len(wins), 1)
    more, untied = np.maximum(wins, wins.T)[pairs], (wins + wins.T)[pairs]
    share = np.maximum(least_rate(more, untied, delta / 3), 0.5)  # two-sided, since the data pick the side
    distance = least_rate(untied, m, delta / 3) * (np.sqrt(share) - np.sqrt(1 - share)) ** 2
    return np.asarray((1 - distance) ** m)


def _most_ties(beats: Beats, scores: Floats) -> float:
    """An upper bound on the number of tied pairs, if the claims in `beats` are right.

    Put the models in any order. A set of tied models has a first member, and all the others are among the
    later models that are not separated from that one. This limits how many ties each model can have.
    """
    order = np.argsort(-scores.mean(axis=1))
    may_tie = np.triu(~(beats | beats.T)[np.ix_(order, order)])
    later = may_tie.sum(axis=1) - 1
    return float(min(later.sum(), (may_tie * later[:, None]).max(axis=0).sum() // 2))


def _closure(beats: Beats) -> Beats:
    """The transitive closure: if i beats j and j beats k, then i beats k."""
    for middle in range(len(beats)):
        beats = beats | np.outer(beats[:, middle], beats[middle])
    return beats
