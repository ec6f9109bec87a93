"""An exact lower bound on the difference of two paired proportions, which agrees with McNemar's test.

On each of m independent examples A wins with probability w, loses with probability l, and otherwise ties
with B. A's advantage is w - l. Sort all possible outcomes (wins, losses), in a way that is fixed in advance:
first those that the exact one-sided McNemar test rejects, then the others, and within each part by the
likelihood-ratio lower bound on the advantage. Let S be the set of outcomes at least as good as the one seen.
The bound is the least w - l among the (w, l) with Pr[S] > δ.

Validity. The sets S are nested. So under the true (w, l), the outcomes whose S has Pr[S] ≤ δ all lie in the
largest such S, which has probability at most δ. On any other outcome the true (w, l) is among those that the
minimum runs over. A valid bound that sorts the outcomes in this way cannot be higher: it would fail on all of
S under some (w, l) with Pr[S] > δ.

Power. If McNemar's test rejects, S lies within its rejection region. That region has probability at most δ
when w ≤ l, and at most δ + m (w - l) otherwise. So the bound is above 0.

Computation. A further win keeps an outcome in S, and so does one loss less. So Pr[S] falls with l, and rises
with q = w / (1 - l), the chance of a win where there is no loss. Each cell of a grid over (l, q) is judged by
its worst corner, which can only lower the bound. The grid covers only a confidence interval for l. Three
millionths of δ pay for that interval, for the term m (w - l), and for float error.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lemlib import checks
from lemlib.bounds._setting import Setting
from lemlib.information import largest_rate
from lemlib.results import Bound

Floats = NDArray[np.float64]

_SLIVER = 1e-6  # the share of δ for each of the three approximations
_GRID = 1000
_BINS = 500


def paired_difference(wins: int, losses: int, m: int, *, delta: float = 0.05) -> Bound:
    """The exact lower confidence bound on a difference of paired proportions, for two fixed models.

    Of m i.i.d. examples, A alone is right on `wins`, and B alone on `losses`. With probability at least
    1 - δ, A's accuracy minus B's is at least the bound. The bound is above 0 whenever `mcnemar_p_value` is
    at most 0.999997 δ.

    >>> paired_difference(51, 25, 240)
    Bound(risk ≥ 0.0486878; exact paired, one-sided, m = 240, δ = 0.05)
    """
    setting = Setting(m, delta, (-1, 1), "")
    wins, losses = checks.count("wins", wins, minimum=0), checks.count("losses", losses, minimum=0)
    if wins + losses > m:
        raise checks.InputError(f"there cannot be {wins} wins and {losses} losses on {m} examples")
    sliver, mean = _SLIVER * delta, (wins - losses) / m
    level = delta - 3 * sliver
    least = _least_advantage(wins, losses, m, level, sliver)
    if mcnemar_p_value(wins, losses) <= level:
        least = max(least, sliver / m)
    complexity = min(0, math.nextafter(least - mean, -math.inf))
    return replace(setting.bound("exact paired", mean, {"complexity": complexity}), side="lower")


def mcnemar_p_value(wins: ArrayLike, losses: ArrayLike) -> Floats:
    """The p-value of the exact one-sided McNemar test: the chance of at least `wins` from a fair coin.

    >>> round(float(mcnemar_p_value(51, 25)), 4)
    0.0019
    """
    return _upper_tail(wins, np.add(wins, losses), 0.5)


def least_rate(count: ArrayLike, trials: ArrayLike, delta: float) -> Floats:
    """The Clopper-Pearson lower bound on a coin's chance of heads, for arrays of counts."""
    from scipy.special import betaincinv

    count = np.asarray(count)
    return np.where(count > 0, betaincinv(np.maximum(count, 1), np.subtract(trials, count) + 1, delta), 0)


def _upper_tail(count: ArrayLike, trials: ArrayLike, rate: ArrayLike) -> Floats:
    """Pr[Binomial(trials, rate) ≥ count]."""
    from scipy.special import betainc  # Slow to import, and most bounds do not need it.

    count = np.asarray(count)
    rest = np.subtract(trials, count) + 1
    return np.where(count > 0, betainc(np.maximum(count, 1), np.maximum(rest, 1), rate) * (rest > 0), 1)


def _least_advantage(wins: int, losses: int, m: int, level: float, sliver: float) -> float:
    """The least w - l with Pr[S] > `level`, from a grid over a confidence interval for l."""
    lowest = float(least_rate(losses, m, sliver / 2))
    highest = 1 - float(least_rate(m - losses, m, sliver / 2))
    loss_rates = np.linspace(lowest, highest, _GRID + 1)
    # The counts of losses are put in bins, and each counts as the least in its bin, which raises Pr[S].
    reach = 2 + (3 - NormalDist().inv_cdf(level)) * math.sqrt(m * min(highest, 1 - lowest, 0.25))
    starts = np.linspace(m * lowest - reach, m * highest + reach, _BINS).round().clip(0, m)
    starts = np.unique(np.append(0, starts))
    fewer = _upper_tail(m - starts + 1, m, 1 - loss_rates[:-1, None])
    bin_chances = np.diff(fewer, append=1)
    needed = _fewest_wins(_at_least_as_good(wins, losses, m, level), starts, m)

    def edge(chances: Floats) -> float:
        """The largest q that is ruled out, if the bins have these chances."""

        def is_ruled_out(q: float) -> bool:
            return float(chances @ _upper_tail(needed, m - starts, q)) <= level

        return largest_rate(is_ruled_out, start=0) if is_ruled_out(0) else 0

    win_rates = np.append(0, np.linspace(edge(bin_chances[0]) * (1 - 1e-9), edge(bin_chances[-1]), _GRID))
    ruled_out = bin_chances @ _upper_tail(needed[:, None], m - starts[:, None], win_rates) <= level
    # The win rates rise, and those that are ruled out come first. So their count finds the largest.
    least_win_rates = win_rates[np.maximum(np.count_nonzero(ruled_out, axis=1) - 1, 0)]
    advantages = least_win_rates * (1 - loss_rates[1:]) - loss_rates[1:]
    return float(np.min(advantages, where=least_win_rates < 1, initial=1))  # at 1, every q is ruled out


def _at_least_as_good(wins: int, losses: int, m: int, level: float) -> Callable[[Floats, Floats], Any]:
    """The test of whether an outcome is in S. Near ties count as in, which raises Pr[S]."""
    threshold = max(-NormalDist().inv_cdf(level), 0.1) ** 2 / 2
    limit = largest_rate(lambda x: _log_likelihood_ratio(wins, losses, m, 2 * x - 1) > threshold, start=0)
    limit, combine = 2 * limit - 1 - 1e-11, np.all if mcnemar_p_value(wins, losses) <= level else np.any

    def holds(won: Floats, lost: Floats) -> Any:
        passes_limit = limit <= -1 or _log_likelihood_ratio(won, lost, m, limit) > threshold
        return combine(np.broadcast_arrays(mcnemar_p_value(won, lost) <= level, passes_limit), axis=0)

    return holds


def _log_likelihood_ratio(wins: Any, losses: Any, m: int, advantage: float) -> Any:
    """The log likelihood ratio against the hypothesis that the advantage is at most `advantage`.

    It is the log wealth of the best bet in hindsight, so it rises with the wins, and falls with the losses
    and with the advantage.
    """
    from scipy.special import rel_entr

    slope = wins + losses - advantage * (2 * m - wins + losses)
    root = np.sqrt(np.maximum(slope**2 + 8 * m * losses * advantage * (1 - advantage), 0))
    lost = (slope + root) / 4  # the losses expected under the likeliest (w, l) with this advantage
    expected = np.maximum([lost + m * advantage, lost, m - 2 * lost - m * advantage], 0)
    ratio = sum(map(rel_entr, (wins, losses, m - wins - losses), expected))
    return np.where(wins - losses > m * advantage, ratio, 0)


def _fewest_wins(holds: Callable[[Floats, Floats], Any], losses: Floats, m: int) -> Floats:
    """For each count of losses, the fewest wins that pass a test, or an impossible number if none do."""
    failing, passing = np.full(losses.size, -1.0), m - losses + 1
    while np.any(passing - failing > 1):
        middle = np.maximum((failing + passing) // 2, 0)
        passes = holds(middle, losses)
        failing, passing = np.where(passes, failing, middle), np.where(passes, middle, passing)
    return passing
