"""Stepwise logistic regression, which adds weights for as long as that lowers the bound.

Each round adds the weights that help most, drops those that help least, fits the rest by Newton's method and
rounds them to whole numbers. The bound is valid however the weights are found, because it holds for all
files at once.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse, special

from lemlib.coding.message import ideal_bits
from lemlib.linear import modelfile
from lemlib.linear.modelfile import Features, Integers, LinearModel, dense

Floats = NDArray[np.floating[Any]]
BoundOf = Callable[[int, int], float]  # from a file's mistakes and bits

_LOG_LOSS = 0.05  # the weight of the log loss in the objective, so that hard classes are still learned
_RIDGE = 6e-5  # the ridge penalty per example; it stands in for the bits that large weights take
_OCTAVES = 4  # doublings between scales; features of a similar spread share a scale, which saves bits
_FAR = 200  # standardized features are clipped here, or an outlier would swamp the other examples
_CURVATURE_ROWS = 8000  # examples sampled to estimate the Hessian
_CANDIDATES = 1000  # unused weights considered in a round; each class gets at most a tenth
_GROWTH = 0.1  # of the number of weights, in each round
_OVERSHOOT = 6  # weights added for each one that stays
_STEPS = 2 ** np.arange(-3, 1, 0.25)  # for rounding, as multiples of the median weight
_POLISHING_PASSES = 4
_HEADER_BITS = 100  # an estimate of the file's fixed overhead


def fit(features: Features, classes: NDArray[Any], targets: Integers, bound_of: BoundOf) -> LinearModel:
    """Fit sparse linear models, and keep the one with the lowest bound. `targets` index `classes`."""
    search = _Search(features, classes, targets)
    lowest, best = min(search.rounded(bound_of), key=lambda pair: pair[0])
    size = 0
    # Grow until the model is well past the best size so far, since the bound does not fall steadily.
    while size < min(search.largest, 1.4 * np.count_nonzero(best.weights) + 16 + len(classes)):
        size = min(size + 1 + int(_GROWTH * size), search.largest)
        search.resize(size)
        lowest, best = min((lowest, best), *search.rounded(bound_of), key=lambda pair: pair[0])

    def exact_bound(model: LinearModel) -> float:
        mistakes = np.count_nonzero(model.predict(features) != classes[targets])
        return bound_of(int(mistakes), 8 * len(model.encode()))

    # Intercepts with fewer binary places make a shorter file.
    coarser = (
        replace(best, precision=best.precision - cut, intercepts=(best.intercepts + (1 << cut >> 1)) >> cut)
        for cut in range(0, best.precision + 1, 2)
    )
    best = min(coarser, key=exact_bound)
    return min(best, _polished(best, features, targets), key=exact_bound)


def _polished(model: LinearModel, features: Features, targets: Integers) -> LinearModel:
    """Coordinate descent on the 0-1 loss: move each weight and intercept by one if that saves mistakes."""
    inputs, weights, intercepts = model.inputs(features), model.weights.copy(), model.intercepts.copy()
    scores, unit = model.scores(inputs), 1 << modelfile.FRACTION_BITS - model.precision
    centres = np.rint(np.median(inputs, axis=0) / unit).astype(np.int64)
    # Columns count from the end, since with two classes the first has a score but no weights.
    for column in list(range(-weights.shape[1], 0)) * _POLISHING_PASSES:
        own, rivals = scores[:, column], scores.copy()
        rivals[:, column] = np.iinfo(np.int64).min
        to_beat = rivals.max(axis=1)
        # 1 for an example that is right only if this class wins, and -1 if only when it loses.
        worth = 1 * (targets == column % len(model.classes)) - (rivals.argmax(axis=1) == targets)
        for i in np.flatnonzero(weights[model.used, column]):
            for move, nudge in itertools.product((-1, 0, 1), repeat=2):
                lift = nudge - move * centres[i]  # the intercept makes up for the move at the median input
                moved = own + move * inputs[:, i] + unit * lift
                is_allowed = 0 < abs(weights[model.used[i], column] + move) <= modelfile.MAX_WEIGHT
                if is_allowed and worth @ (moved > to_beat) > worth @ (own > to_beat):
                    own[:] = moved
                    weights[model.used[i], column] += move
                    intercepts[column] += lift
    return replace(model, weights=weights, intercepts=intercepts)


def _standardized(features: Features) -> tuple[Features, Integers, Floats]:
    """Standardize the features as features / 2^exponents - centres, and append a column of ones.

    Returns those columns, the exponents and the centres.
    """
    m, d = features.shape
    is_sparse = sparse.issparse(features)
    ends = np.array([dense(features.min(axis=0)), dense(features.max(axis=0))], np.float64)
    tops = np.frexp(abs(ends).max(axis=0).ravel())[1]  # dividing by 2^tops first keeps squares in range
    centres, spreads = np.zeros(d), np.zeros(d)
    if is_sparse:
        columns = sparse.csr_array(features, dtype=np.float64, copy=True)
        columns.data = np.ldexp(columns.data, -tops[columns.indices])
        # Centring fills in a column's zeros, so it is only for those that have few.
        centres = columns.mean(axis=0) * ((columns != 0).sum(axis=0) > m / 2)
        ones = sparse.csr_array(np.ones((m, 1)))
        columns -= ones @ sparse.csr_array(centres[None])
        spreads = np.sqrt(np.maximum(columns.power(2).mean(axis=0) - columns.mean(axis=0) ** 2, 0))
    else:
        columns = np.ones((m, d + 1), np.float32, order="F")
        for part in np.array_split(np.arange(d), 1 + d // 64):
            block = np.ldexp(features[:, part].astype(np.float64), -tops[part])
            low, high = np.quantile(block[:: 1 + m // 2000], [0.005, 0.995], axis=0)
            usual_values = np.where(low < high, block.clip(low, high), block)  # outliers must not set a scale
            centres[part], spreads[part] = usual_values.mean(axis=0), usual_values.std(axis=0)
            columns[:, part] = block - centres[part]
    varies = spreads > 2.0**-30
    octaves = tops + np.log2(np.where(varies, spreads, 1))
    usual = round(np.median(octaves[varies])) if varies.any() else 0
    exponents = usual + _OCTAVES * np.rint((octaves - usual) / _OCTAVES).astype(np.int64)
    factors = 2.0 ** np.where(varies, tops - exponents, -np.inf)
    if is_sparse:
        columns = sparse.hstack([columns * factors, ones], format="csc")
    else:
        columns[:, :d] *= factors.astype(np.float32)
        columns.clip(-_FAR, _FAR, out=columns)
    return columns, exponents, centres * factors


class _Search:
    """The state of the stepwise search: the weights that are in use, with the intercepts first.

    `places` holds each weight's index in the flattened matrix of features by class scores.
    """

    def __init__(self, features: Features, classes: NDArray[Any], targets: Integers) -> None:
        self.columns, self.exponents, self.centres = _standardized(features)
        self.classes, self.targets, self.squares = classes, targets, self.columns**2
        self.width = modelfile.score_count(len(classes))
        self.entries = features.shape[1] * self.width
        self.largest = min(self.entries, modelfile.MAX_NONZERO, len(targets))
        self.ridge = _RIDGE * (len(targets) + 5000)
        self.one_hot = (targets[:, None] == np.arange(len(classes)))[:, -self.width :]
        self._refit(self.entries + np.arange(self.width), np.zeros(self.width))

    def _scores(self, values: Floats) -> Floats:
        table = np.zeros((len(self.classes), len(values)), np.float32)
        table[self.places % self.width - self.width, np.arange(len(values))] = values
        return np.asarray(table @ self.active_columns.T)

    def _move_to(self, values: Floats) -> None:
        """Set the weights and compute the loss, which is mainly 2 - 2√p: a smooth and bounded 0-1 loss."""
        logs = special.log_softmax(self._scores(values), axis=0)
        true_logs = logs[self.targets, np.arange(len(self.targets))]
        roots = np.exp(true_logs / 2)
        losses = 2 * (1 - roots) - _LOG_LOSS * true_logs
        self.values, self.loss = values, losses.sum(dtype=np.float64) + self.ridge * values @ values / 2
        self.probabilities, self.row_weights = np.exp(logs[-self.width :].T), roots + _LOG_LOSS
        self.residuals = self.row_weights[:, None] * (self.probabilities - self.one_hot)
        self.variances = self.row_weights[:, None] * self.probabilities * (1 - self.probabilities)

    def _sampled_rows(self) -> tuple[NDArray[np.intp], Floats]:
        """A systematic sample of the rows for estimating the curvature, and their importance weights.

        A row is picked in proportion to its contribution to the curvature.
        """
        parts = self.variances.sum(axis=1, dtype=np.float64) + 1e-12
        gap = parts.sum() / _CURVATURE_ROWS
        counts = np.diff(np.floor(parts.cumsum() / gap), prepend=0)
        rows = np.flatnonzero(counts)
        return rows, self.row_weights[rows] * np.maximum(gap / parts[rows], 1)

    def _curvature(self, places: Integers) -> Floats:
        """The Gauss-Newton approximation to the loss's second derivatives."""
        (rows, weights), scores = self._sampled_rows(), places % self.width
        columns = dense(self.columns[:, places // self.width][rows]) * np.sqrt(weights)[:, None]
        chances = self.probabilities[rows].astype(np.float64)
        spread = columns * chances[:, scores]
        curvature = self.ridge * np.eye(len(places)) - spread.T @ spread
        for score in range(self.width):
            own = scores == score
            curvature[np.ix_(own, own)] += spread[:, own].T @ columns[:, own]
        # The rows may have missed a rare feature, which would then seem to move at no cost.
        exact = (self.squares[:, places // self.width].T @ self.variances)[np.arange(len(places)), scores]
        np.fill_diagonal(curvature, np.maximum(curvature.diagonal(), exact / 2))
        return np.asarray(curvature)

    def _refit(self, places: Integers, values: Floats) -> None:
        """Refit the weights by a few steps of Newton's method, with a backtracking line search."""
        self.places, self.active_columns = places, self.columns[:, places // self.width]
        self._move_to(values)
        for _ in range(6):
            self.curvature, start, before = self._curvature(places), self.values, self.loss
            slopes = (self.active_columns.T @ self.residuals)[np.arange(len(places)), places % self.width]
            move = np.linalg.solve(self.curvature, slopes + self.ridge * start)
            lowest, best = before, start
            for length in 1.2 / 3.0 ** np.arange(12):
                self._move_to(start - length * move)
                if self.loss < lowest:
                    lowest, best = self.loss, self.values
                elif lowest < before or abs(self.loss - before) < 1e-4 * before:
                    break
            self._move_to(best)
            if self.loss > 0.9995 * before:
                break

    def _candidates(self, slopes: Floats) -> Integers:
        """For each class, the places of the unused weights that would help most if nothing else moved."""
        totals = self.variances.sum(axis=0) + self.ridge
        spreads = self.squares.T @ self.variances - (self.columns.T @ self.variances) ** 2 / totals
        leaders = np.argsort(-(slopes**2) / (abs(spreads) + self.ridge), axis=0)
        leaders = leaders[: _CANDIDATES // max(self.width, 10)]
        return np.setdiff1d(leaders * self.width + np.arange(self.width), self.places)

    def resize(self, size: int) -> None:
        """Add more weights than `size` needs and drop the worst, judging by a quadratic model of the loss."""
        kept, missing, before = len(self.places), size + self.width - len(self.places), self.loss
        slopes = self.columns.T @ self.residuals
        places = np.concatenate([self.places, self._candidates(slopes)])
        values = np.pad(self.values, (0, len(places) - kept))
        curvature, slopes = self._curvature(places), slopes.ravel()[places] + self.ridge * values
        picks = _forward_selection(curvature, slopes, kept, _OVERSHOOT * missing)
        inverse = np.linalg.inv(curvature[np.ix_(picks, picks)])
        stays, moved = _backward_elimination(
            inverse, values[picks] - inverse @ slopes[picks], self.width, size
        )
        self._refit(places[picks][stays], moved[stays])
        if self.loss > before:  # the quadratic model was trusted too far
            self._refit(places[picks][: kept + missing], values[picks][: kept + missing])

    def rounded(self, bound_of: BoundOf) -> Iterator[tuple[float, LinearModel]]:
        """Quantize the weights at each step size. Yields an estimate of the bound, and the model."""
        width, (features, scores) = self.width, np.divmod(self.places[self.width :], self.width)
        factor = linalg.cholesky(self.curvature)
        typical = np.median(abs(self.values[width:])) if len(features) else 1
        for step in _STEPS * max(typical, 1e-3):
            # Babai's rounding: the weights that are not yet rounded make up for those that are.
            exact, units = self.values / step, self.values / step
            for i in reversed(range(len(units))):
                units[i] -= factor[i, i + 1 :] @ (units - exact)[i + 1 :] / factor[i, i]
                if i >= width:
                    units[i] = np.clip(round(units[i]), -modelfile.MAX_WEIGHT, modelfile.MAX_WEIGHT)
            weights = np.zeros((self.entries // width, width), np.int64)
            weights[features, scores] = whole = units[width:].astype(np.int64)
            intercepts = np.rint((units[:width] - self.centres @ weights) * 2**modelfile.FRACTION_BITS)
            exponents = self.exponents[np.unique(features[whole != 0])]
            model = LinearModel(self.classes, weights, exponents, intercepts.astype(np.int64))
            mistakes = np.count_nonzero(self._scores(units).argmax(axis=0) != self.targets)
            nonzero = whole[whole != 0]
            positions = math.comb(self.entries, nonzero.size).bit_length()
            bits = _HEADER_BITS + positions + ideal_bits(nonzero) + ideal_bits(exponents)
            bits += 2 * np.log2(1 + abs(intercepts) / 2**modelfile.FRACTION_BITS).sum()
            yield bound_of(int(mistakes), round(bits)), model


def _forward_selection(curvature: Floats, slopes: Floats, kept: int, count: int) -> list[int]:
    """Forward selection: the indices of the first `kept` weights, and of up to `count` more.

    Each added weight is the one that lowers the quadratic model of the loss most, given the earlier ones.
    """
    # Refitting the kept weights leaves the others this curvature (a Schur complement) and this gradient.
    regression = np.linalg.solve(curvature[:kept, :kept], curvature[:kept, kept:])
    schur = curvature[kept:, kept:] - curvature[kept:, :kept] @ regression
    gradient, added = slopes[kept:] - slopes[:kept] @ regression, list[int]()
    pivots, cholesky = schur.diagonal().copy(), np.zeros((min(count, len(gradient)), len(gradient)))
    for row in cholesky:
        gains = gradient**2 / np.maximum(pivots, 1e-12)
        gains[added] = -1
        added.append(best := int(gains.argmax()))
        row += (schur[best] - cholesky[:, best] @ cholesky) / np.sqrt(pivots[best])
        gradient, pivots = gradient - row * gradient[best] / row[best], pivots - row**2
    return [*range(kept), *(kept + each for each in added)]


def _backward_elimination(inverse: Floats, values: Floats, fixed: int, size: int) -> tuple[Any, Floats]:
    """Backward elimination: drop the least useful weights until `fixed` + `size` are left.

    The first `fixed` always stay. Returns a mask of the weights that stay, and their new values.
    """
    stays = np.ones(len(values), bool)
    while stays.sum() > fixed + size:
        costs = np.where(stays, values**2 / np.maximum(inverse.diagonal(), 1e-100), np.inf)
        worst = fixed + int(costs[fixed:].argmin())
        along, stays[worst] = inverse[worst] / inverse[worst, worst], False
        values, inverse = values - along * values[worst], inverse - np.outer(along, inverse[worst])
    return stays, values
