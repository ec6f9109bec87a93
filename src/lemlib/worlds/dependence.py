"""Two samples that only look i.i.d., and exactly how often Hoeffding's bound fails on them."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtr

from lemlib import bounds, checks


def failure_with_copies(originals: int, copies: int, *, delta: float = 0.05) -> float:
    """The failure probability of Hoeffding's bound when each example is counted `copies` times.

    The sample has `originals` independent examples, each with a loss of 0 or 1 by the toss of a fair coin.

    >>> failure_with_copies(1, copies=100)
    0.5
    """
    m = checks.count("the number of originals", originals) * checks.count("the number of copies", copies)
    most_errors = math.ceil(originals * (0.5 - bounds.hoeffding(0, m, delta=delta).gap)) - 1
    return float(bdtr(most_errors, originals, 0.5)) if most_errors >= 0 else 0.0


def run_means(losses: ArrayLike, length: int) -> NDArray[np.float64]:
    """The moving average of `length` losses, from every start. It wraps from the end to the beginning.

    >>> run_means([0, 1, 1], 2).tolist()
    [0.5, 1.0, 0.5]
    """
    values = checks.vector("the losses", losses)
    checks.within("the length of a run", checks.count("the length of a run", length), 1, values.size)
    totals = np.cumsum(np.concatenate([[0], values, values[: length - 1]]))
    return np.asarray((totals[length:] - totals[:-length]) / length)


def failure_on_runs(losses: ArrayLike, length: int, *, delta: float = 0.05) -> float:
    """The failure rate of Hoeffding's bound when the sample is `length` consecutive losses.

    The losses lie in [0, 1]. A bound fails if it is below the mean of all of them, and the rate is taken over
    every position at which the sample could start.

    >>> failure_on_runs([0] * 100 + [1] * 100, 100)
    0.375
    """
    values = checks.losses(losses, (0, 1))
    means = run_means(values, length)
    return float(np.mean(means + bounds.hoeffding(0, length, delta=delta).gap < values.mean()))
