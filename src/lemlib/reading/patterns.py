"""Checks for patterns that independent draws rarely make: copied, sorted, smoothed or unfilled values."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lemlib.reading.findings import Findings

LEAST_LEVELS = 4
_LEAST_CHANGES = 24  # with fewer, chance or a made-up example such as [1] * 5 + [0] * 95 fits any pattern
_HEAD = 100_000  # patterns in the order are looked for among this many values
_SMOOTH = 0.7  # examples that are listed by class or by length stay below this correlation
_FEW = 0.05  # this share of copies is tolerated, since it shrinks a complexity term by at most about 5 %
_MOST = 0.4  # m draws with replacement from m documents give a share of 1/e, about 0.37, of repeats


def check_for_copies(values: NDArray[Any], findings: Findings) -> None:
    """Look for copied examples, given one value for each. Equal values alone are no sign of copying."""
    if sign := _equal_runs(values) or _repeated_stretch(values) or spike_in_counts(_counts(values)):
        report_copies(sign, findings)


def count_repeats(hashes: NDArray[Any], findings: Findings) -> int:
    """Count the documents that repeat an earlier one. More than a few must look like independent draws."""
    _, kinds, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    repeats, total = hashes.size - counts.size, hashes.size
    found = f"{repeats:,} of the {total:,} documents repeat an earlier one"
    if repeats >= _MOST * total:
        report_copies(found, findings)
    elif repeats >= _FEW * total:
        if counts[counts >= max(10, total / 200)].sum() >= _FEW * total:
            report_copies(f"{found} (one occurs {counts.max():,} times)", findings)
        elif _autocorrelates(counts[kinds] > 1):
            report_copies(f"{found} (the repeats are next to each other)", findings)
        elif sign := spike_in_counts(counts) or _too_few_singletons(counts):
            report_copies(f"{found} ({sign})", findings)
    return repeats


def report_copies(sign: str, findings: Findings) -> None:
    """Record a finding of copies, with the `sign` that suggests them."""
    fault = f"{sign}, and copies are not independent draws: keep one of each"
    findings.add("duplicates", fault, "they are equal by chance")


def _changes(values: NDArray[Any]) -> NDArray[np.intp]:
    """The indices at which the value changes, among the first `_HEAD` values."""
    return np.flatnonzero(values[1:_HEAD] != values[:_HEAD][:-1]) + 1


def _equal_runs(values: NDArray[Any]) -> str | None:
    """Look for each value repeated equally often, as in a a b b c c."""
    lengths = np.diff(_changes(values))
    times = np.gcd.reduce(lengths) if lengths.size >= _LEAST_CHANGES else 1
    return f"each value occurs {times:,} times in a row" if times > 1 else None


def _repeated_stretch(values: NDArray[Any]) -> str | None:
    """Look for a long stretch that recurs, as in a b c d b c d e after a restart from a checkpoint."""
    is_high = values > (middle := np.median(values[:_HEAD]))
    is_high = is_high if is_high.any() else values >= middle
    text, crossings = is_high.tobytes(), _changes(is_high)
    for first in range(0, crossings.size - 32, crossings.size // 20 + 1):
        start, end = crossings[first], crossings[first + 32]  # a match by chance is rarer than 3⁻³²
        if text.find(text[start:end], start + 1, _HEAD if first else None) >= end:
            return "a long stretch of values is repeated"
    return None


def _counts(values: NDArray[Any]) -> NDArray[np.intp]:
    """Count how often each value occurs. For speed, only a narrow band of a long array is counted."""
    if values.size > _HEAD:
        seen = np.unique(values[:: values.size // _HEAD])
        low, high = seen[seen.size // 2 :][:2000][[0, -1]]
        values = values[(low <= values) & (values <= high)] if seen.size >= _LEAST_CHANGES else seen
    return np.unique(values, return_counts=True)[1]


def spike_in_counts(counts: NDArray[np.intp]) -> str | None:
    """Look for a k such that far more values occur k times than k - 1 or k + 1 times.

    Let N(k) be how many values are expected k times. For independent draws, the Cauchy-Schwarz inequality
    gives N(k)² ≤ 2 N(k - 1) N(k + 1) when 2 ≤ k ≤ m - 3. The test is on the fourth roots of both sides.
    """
    noise = 2  # four standard deviations of the square root of a count
    roots = np.sqrt(np.bincount(counts[counts <= _HEAD], minlength=3))
    most = np.append(roots, 0) + noise
    excess = roots[2:] - noise - np.sqrt(math.sqrt(2) * most[1:-2] * most[3:])
    found = f"far more values occur exactly {excess.argmax() + 2:,} times than chance would give"
    return found if excess.max() > 0 else None


def lacks_ties(values: NDArray[np.float64]) -> bool:
    """Whether the values lie so densely that independent draws would give two equal or closer ones.

    k draws in a range R all lie at least d apart with a chance of about exp(-k (k - 1) d / 2R) at most. A
    long tail makes R large, so the densest half of the values is tested too.
    """
    ordered = np.sort(values)
    least_gap = np.diff(ordered).min()
    for k in values.size, values.size // 2:
        narrowest = np.min(ordered[k - 1 :] - ordered[: values.size - k + 1])
        if k * (k - 1) * least_gap > 8 * narrowest:
            return True
    return False


def _too_few_singletons(counts: NDArray[np.intp]) -> str | None:
    """Test whether fewer documents occur exactly once than independent draws would give.

    Equally likely documents give the fewest, and their counts are then zero-truncated Poisson. The loop fits
    its rate to the mean count, and the variance allows for that fit.
    """
    rate = mean = counts.mean()
    for _ in range(500):
        rate = -mean * math.expm1(-rate)
    alone = rate / math.expm1(rate)
    variance = alone * (1 - alone) - (alone * (mean - 1)) ** 2 / (mean * (1 + rate - mean))
    is_too_few = alone - np.mean(counts == 1) > 3.5 * math.sqrt(variance / counts.size)
    return "fewer occur just once than chance would give" if is_too_few else None


def _autocorrelates(series: NDArray[Any], least: float = 0) -> bool:
    """Whether the lag-1 autocorrelation is above `least`, and above chance by five standard deviations."""
    centred = series - series.mean()
    return bool(centred[:-1] @ centred[1:] > max(least, 5 / math.sqrt(series.size)) * (centred @ centred))


def _is_varied(values: NDArray[np.float64]) -> bool:
    """False for values typed as an example, such as [1] * 5 + [0] * 95 or an evenly spaced sequence."""
    places = _changes(values)
    if places.size < _LEAST_CHANGES and np.unique(values[places]).size < LEAST_LEVELS:
        return False
    return not (np.isfinite(values).all() and np.ptp(np.diff(values)) < 1e-6 * np.ptp(values))


def check_order(values: NDArray[np.float64], findings: Findings, *, was_sorted: bool = False) -> None:
    """Look for running means, which hide the spread, and for sorted values, whose worst may be cut off."""
    step = values.size // 10_000 + 1  # of a long array, look at the start and at evenly spaced values
    for some in [values] if step == 1 else [values[:10_000], values[::step]]:
        ranks = np.searchsorted(np.sort(some), some)
        if (was_sorted or _is_varied(some)) and _autocorrelates(ranks, _SMOOTH):
            fault = (
                "each value is close to the one before, as in running means, a training curve, or a sorted "
                "list that may have been cut short: give every example's own value"
            )
            findings.add("order", fault, "they are each example's own, and all are there")


def check_for_unfilled(losses: NDArray[np.float64], findings: Findings) -> bool:
    """Look for zeros left in an unfilled array: at its end by a stopped loop, or evenly by a lost worker."""
    losses = losses[:: losses.size // (10 * _HEAD) | 1]
    if losses.all() or not _is_varied(losses):
        return False
    filled = np.flatnonzero(losses)
    run, step = losses.size - 1 - filled[-1], np.gcd.reduce(np.diff(filled))
    if 20 * run >= losses.size and (1 - filled.size / losses.size) ** run < 1e-9:
        found = f"the last {run / losses.size:.0%} of the losses are 0"
    elif step > 1 and max(_changes(np.diff(filled)).size, _changes(losses[filled]).size) >= _LEAST_CHANGES:
        found = f"the losses are 0 except at steps of {step:,}"
    else:
        return False
    findings.add("padding", f"{found}, as in an array that was not filled: remove them", "they are real")
    return True
