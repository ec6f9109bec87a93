"""The arithmetic of formulas: operators and relations on numbers, vectors and matrices."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from lemlib.sphinxext.formulas import FormulaError

EXACT = 1e-7
"""The relative difference below which two values are equal."""
ROUNDING_NOISE = 1e-12
"""The absolute difference below which two values are equal. Cancellation leaves errors smaller than this."""


class LengthRecordingIndex(int):
    """The index 1, which records the length of each array that it indexes.

    A sum with no limits, such as one over j of x_j, is tried with this index to find the range of j.
    """

    lengths: set[int]


def number(value: Any) -> Any:
    """A float or an array of floats."""
    if isinstance(value, np.float64):
        return value
    if callable(value):
        raise FormulaError("a function stands where a number is needed")
    return np.asarray(value, dtype=float)[()]


def as_integer(value: Any) -> int:
    if np.ndim(value) or value % 1:
        raise FormulaError(f"an index or a limit must be a whole number, and not {value}")
    return int(value)


def entry(value: Any, indices: Sequence[Any]) -> Any:
    """An array's entry, counting from 1 as formulas do. A function is called, and a dict is looked up."""
    if callable(value):
        return value(*indices)
    for index in indices:
        if isinstance(value, Mapping):
            value = value[index]
            continue
        if not hasattr(value, "__len__"):
            raise FormulaError("a single number stands where an index needs an array")
        if isinstance(index, LengthRecordingIndex):
            index.lengths.add(len(value))
        if not 1 <= as_integer(index) <= len(value):
            raise FormulaError(f"an array with entries 1 to {len(value)} has no entry {index:g}")
        value = value[int(index) - 1]
    return value


def times(left: Any, right: Any) -> Any:
    """The matrix product if either is a matrix, and else entry by entry. Zero times infinity is zero."""
    left, right = number(left), number(right)
    if left.ndim == right.ndim == 0:
        return left * right if left and right else np.float64(0)
    if min(left.ndim, right.ndim) == 0 or left.ndim == right.ndim == 1:
        return np.where((left == 0) | (right == 0), 0, left * right)
    product = (left[:, None] if left.ndim == 1 else left) @ right
    return product.flat[0] if product.size == 1 else product


def power(base: Any, exponent: Any) -> Any:
    base = number(base)
    return np.linalg.matrix_power(base, as_integer(exponent)) if base.ndim == 2 else base ** number(exponent)


def holds(left: Any, relation: str, right: Any, within: float = EXACT, noise: float = ROUNDING_NOISE) -> bool:
    """Whether a relation holds, in every entry. Rounding noise makes no strict inequality true."""
    if relation == "in":
        return left in right
    left, right = number(left), number(right)
    if left.ndim and right.ndim and left.shape != right.shape:
        raise FormulaError(f"the sides have the shapes {left.shape} and {right.shape}")
    if (left != left).any() or (right != right).any():
        raise FormulaError(f"a side is undefined: they are {left} and {right}")
    if relation == "propto":
        left, right = left / left.sum(), right / right.sum()
    tolerance = within * np.minimum(abs(left), abs(right)) + noise
    close = (left == right) | (abs(left - right) < tolerance)
    match relation:
        case "eq" | "approx" | "propto":
            return bool(close.all())
        case "ne":
            return not close.all()
        case "le" | "ge":
            return bool((close | (left < right if relation == "le" else left > right)).all())
        case "lt" | "gt":
            return bool((~close & (left < right if relation == "lt" else left > right)).all())
    raise FormulaError(f"`\\{relation}` states nothing that can be computed")


def _divergence(p: Any, q: Any) -> Any:
    return np.sum(times(p, np.log(number(p) / q)))


def _dot(left: Any, right: Any) -> Any:
    return left @ right if np.ndim(left) == np.ndim(right) == 1 else times(left, right)


PRODUCTS: dict[str, Callable[[Any, Any], Any]] = {
    "times": times,
    "dot": _dot,
    "over": lambda left, right: number(left) / number(right),
    "kron": np.kron,
    "or": np.logical_or,
    "and": np.logical_and,
}
COMMANDS: dict[str, Callable[..., Any]] = {
    "frac": PRODUCTS["over"],
    "sqrt": np.sqrt,
    "binom": lambda n, k: math.comb(as_integer(n), as_integer(k)),
}
FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "ln": np.log,
    "exp": np.exp,
    "sin": np.sin,
    "cos": np.cos,
    "tanh": np.tanh,
    "tr": np.trace,
    "det": np.linalg.det,
    "1": number,
}
KNOWN_SYMBOLS: dict[str, Any] = {
    "e": math.e,
    "pi": math.pi,
    "infty": math.inf,
    "otherwise": True,
    "KL": _divergence,
    "kl": lambda p, q: _divergence(p, q) + _divergence(1 - p, 1 - q),
}
"""The symbols that need no value from the cases, which may still give them another."""
