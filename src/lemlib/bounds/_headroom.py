"""A histogram of the losses for the betting bound, made in one pass and rounded to the safe side."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lemlib import checks

_CHUNK = 1 << 15  # A chunk and its scratch copy stay in the processor's cache.
_DROPPED_BITS = 52 - 10  # Keeping 10 bits of a float's fraction makes 1,024 bins for each power of two.
_LIFT = 2.0**-17  # Bins are measured from this far above the top, so a loss at the top has one too.


@dataclass(frozen=True)
class Headroom:
    """A histogram of numbers y ≥ 0, each rounded down to its bin's lower edge.

    For the betting bound, y is a loss's *headroom*: its distance below the top of the loss range.

    Attributes:
        lower_edges: The lower edge of each occupied bin.
        shares: The fraction of the numbers in each bin.
        leftover: A lower bound on the mean amount by which a number exceeds its bin's lower edge.
        largest: An upper bound on the largest number.
    """

    lower_edges: NDArray[np.float64]
    shares: NDArray[np.float64]
    leftover: float
    largest: float

    def mean_growth(self, cushions: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each cushion c, a lower bound on the mean of ln(1 + y/c)."""
        growth = self.lower_edges / cushions[:, None]
        np.log1p(growth, out=growth)
        # The slope of ln(1 + y/c) is nowhere below 1/(c + largest), which wins back most of the rounding.
        return np.asarray(growth @ self.shares + self.leftover / (cushions + self.largest))

    def growth(self, cushion: float) -> "Headroom":
        """The histogram of ln(1 + y/c) / ln(1 + 1/c), which lies in [0, 1] if y does."""
        scale = math.log1p(1 / cushion)
        return Headroom(
            np.log1p(self.lower_edges / cushion) / scale,
            self.shares,
            self.leftover / (cushion + self.largest) / scale,
            math.log1p(self.largest / cushion) / scale,
        )


def summarize(losses: NDArray[Any], low: float, high: float) -> tuple[float, Headroom]:
    """Check the losses; return their mean and the histogram of y = (high - loss) / (high - low).

    Cutting the last bits off a positive float rounds it down, and the remaining bits are the index of its
    bin. So the bins grow finer towards the top of the range, where ln y is steep, and no logarithm is taken
    for each loss.
    """
    width = high - low
    origin = max(high + width * _LIFT, math.nextafter(high, math.inf))
    scale = checks.finite("1 over the width of the loss range", 1 / width)
    ends = np.array([origin - high, origin - low]) * scale
    first_bin, last_bin = ends.view(np.int64) >> _DROPPED_BITS
    counts = np.zeros(last_bin - first_bin + 1, dtype=np.int64)
    scratch = np.empty(min(_CHUNK, losses.size))
    sums, smallest = [], high
    for start in range(0, losses.size, _CHUNK):
        chunk = losses[start : start + _CHUNK].astype(np.float64, copy=False)
        least = chunk.min()
        if not (low <= least and chunk.max() <= high):
            checks.all_within("loss", chunk, low, high, offset=start)
        smallest = min(smallest, float(least))
        sums.append(chunk.sum())
        distances = np.subtract(origin, chunk, out=scratch[: chunk.size])
        distances *= scale
        bins = distances.view(np.int64)
        bins >>= _DROPPED_BITS
        bins -= first_bin
        np.add.at(counts, bins, 1)

    mean = math.fsum(sums) / losses.size
    occupied = np.flatnonzero(counts > 0)  # several times faster on Booleans than on integers
    edges = ((occupied + first_bin) << _DROPPED_BITS).view(np.float64)
    lower_edges = np.maximum(edges - ends[0], 0)
    shares = counts[occupied] / losses.size
    leftover = max(0.0, (high - mean) / width - float(shares @ lower_edges))
    return mean, Headroom(lower_edges, shares, leftover, (high - smallest) / width)
