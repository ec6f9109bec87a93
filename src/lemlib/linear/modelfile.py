"""A linear classifier in whole numbers, and its file. Stored files depend on all of this: it must not change.

The file is a `lemlib.coding.message`. Its fields are the format's version, the number of classes, how their
labels are stored, the precision of the intercepts, the median exponent, and the intercepts. Its arrays are
the weights, feature by feature; each used feature's exponent minus the median; and any labels, as text.
"""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lemlib.checks import InputError
from lemlib.coding import message

Integers = NDArray[np.int64]
Features = Any  # an array or a SciPy sparse array, with a row for each example

VERSION = 0
FRACTION_BITS = 10  # kept of each scaled feature
MAX_CLASSES = 100
MAX_ENTRIES = 1 << 22  # weights, zeros included
MAX_NONZERO = 1000
MAX_WEIGHT = 1023
_MAX_INPUT = 2.0**41  # with the two limits above, a score fits in 64 bits
_MAX_INTERCEPT = 1 << 51
_MAX_EXPONENT = 1200
_NUMBERED, _BOOLEAN, _SPELLED = range(3)


def dense(features: Features) -> NDArray[Any]:
    """The features as an ordinary array."""
    return np.asarray(features.toarray() if sparse.issparse(features) else features)


def score_count(classes: int) -> int:
    """How many classes have weights. With two classes, the first one's score is always 0."""
    return 1 if classes == 2 else classes


@dataclass(frozen=True)
class LinearModel:
    """A linear classifier with integer weights.

    Class k scores intercepts[k] / 2^precision + Σ_j weights[j, k] x_j / 2^(exponent of j).

    Each scaled feature is first rounded to `FRACTION_BITS` binary places, and the rest is done in integers.
    The highest score wins, and the earlier class wins a tie. So every machine makes the same predictions.

    Attributes:
        classes: The labels, in order.
        weights: A row for each feature, and `score_count` columns.
        exponents: For each feature in `used`, the power of two that it is divided by.
    """

    classes: NDArray[Any]
    weights: Integers
    exponents: Integers
    intercepts: Integers
    precision: int = FRACTION_BITS

    @cached_property
    def used(self) -> NDArray[np.intp]:
        """The features that have a nonzero weight."""
        return np.flatnonzero(self.weights.any(axis=1))

    @property
    def description(self) -> str:
        """The model in a few words, for a report."""
        nonzero, (features, _) = np.count_nonzero(self.weights), self.weights.shape
        return f"linear; {len(self.classes)} classes, {features:,} features, {nonzero:,} nonzero weights"

    def predict(self, features: Features) -> NDArray[Any]:
        """Predict the label of each row. The features must have passed `checked_features`."""
        if features.shape[1] != len(self.weights):
            raise InputError(
                f"X has {features.shape[1]} features, but CertifiedLinearClassifier is expecting "
                f"{len(self.weights)} features as input"
            )
        blocks = (features[start : start + 4096] for start in range(0, features.shape[0], 4096))
        winners: Integers = np.concatenate([self.scores(self.inputs(each)).argmax(axis=1) for each in blocks])
        return self.classes[winners]

    def inputs(self, features: Features) -> Integers:
        """The used features, scaled and rounded to whole numbers."""
        shifts = (FRACTION_BITS - self.exponents).astype(np.int32)
        with np.errstate(over="ignore"):
            scaled = np.ldexp(dense(features[:, self.used]).astype(np.float64), shifts)
        return np.asarray(np.rint(scaled.clip(-_MAX_INPUT, _MAX_INPUT)), np.int64)

    def scores(self, inputs: Integers) -> Integers:
        """The class scores, with a row for each example and a column for each class."""
        scores = inputs @ sparse.csc_array(self.weights[self.used])
        scores += self.intercepts << FRACTION_BITS - self.precision
        return np.pad(scores, ((0, 0), (len(self.classes) - scores.shape[1], 0)))

    def encode(self) -> bytes:
        """Encode the model as the bytes of its file, which holds everything that `predict` uses."""
        usual = int(np.median(self.exponents)) if self.exponents.size else 0
        arrays: list[NDArray[Any]] = [self.weights, self.exponents - usual]
        if self.classes.dtype.kind == "b":
            spelling = _BOOLEAN
        elif self.classes.dtype.kind in "iu" and self.classes.tolist() == list(range(len(self.classes))):
            spelling = _NUMBERED
        else:
            spelling, text = _SPELLED, json.dumps(self.classes.tolist(), separators=(",", ":"))
            arrays.append(np.frombuffer(text[1:-1].encode(), np.uint8))
        header = [VERSION, len(self.classes), spelling, self.precision, usual]
        return message.encode(arrays, [*header, *self.intercepts.tolist()])

    @classmethod
    def decode(cls, code: bytes) -> Self:
        """Decode a file that `encode` wrote. Any other file is refused."""
        found = message.decode(code, max_entries=2 * MAX_ENTRIES)
        try:
            version, count, spelling, precision, usual, *intercepts = found.fields
            weights, exponents, *text = found.arrays
            if version != VERSION or not 2 <= count <= MAX_CLASSES:
                raise ValueError
            if spelling == _SPELLED:
                classes = np.array(json.loads(f"[{bytes(text[0].tolist()).decode()}]"))
            else:
                classes = np.arange(count).astype(bool if spelling == _BOOLEAN else np.int64)
            weights = weights.reshape(-1, score_count(count))
            model = cls(classes, weights, exponents + usual, np.array(intercepts, np.int64), precision)
            if classes.shape != (count,) or not model._is_within_limits():
                raise ValueError
        except (ValueError, IndexError, OverflowError, RecursionError):
            raise InputError(
                "this is not the file of a linear classifier that this lemlib can read"
            ) from None
        return model

    def _is_within_limits(self) -> bool:
        limits = (
            (self.weights, MAX_WEIGHT),
            (self.exponents, _MAX_EXPONENT),
            (self.intercepts, _MAX_INTERCEPT),
        )
        return bool(
            all(((-limit <= values) & (values <= limit)).all() for values, limit in limits)
            and np.count_nonzero(self.weights) <= MAX_NONZERO
            and (self.exponents.size, self.intercepts.size) == (self.used.size, self.weights.shape[1])
            and 0 <= self.precision <= FRACTION_BITS
        )
