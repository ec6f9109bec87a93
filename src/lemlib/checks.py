"""Argument validation. Each check returns the value as a plain Python or NumPy type, or raises."""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_LOSS = 1e100  # so that sums of losses cannot overflow


class InputError(ValueError):
    """Bad input. The message is the one line that the user sees."""


def finite(name: str, value: float) -> float:
    """Require a real number that is neither NaN nor infinite."""
    if not isinstance(value, (float, int, Real)):  # testing for Real alone is slow
        raise InputError(f"{name} must be a number, not {type(value).__name__}")
    try:
        number = float(value)
    except OverflowError:
        raise InputError(f"{name} is too large: the limit is about 1e308") from None
    if not math.isfinite(number):
        raise InputError(f"{name} must be a finite number, not {number}")
    return number


def positive(name: str, value: float) -> float:
    """Require a finite number above 0."""
    if finite(name, value) <= 0:
        raise InputError(f"{name} must be above 0, not {value}")
    return float(value)


def non_negative(name: str, value: float) -> float:
    """Require a finite number that is at least 0."""
    if finite(name, value) < 0:
        raise InputError(f"{name} must be at least 0, not {value}")
    return float(value)


def within(name: str, value: float, low: float, high: float) -> float:
    """Require a number from `low` to `high`, ends included."""
    if not low <= finite(name, value) <= high:
        raise InputError(f"{name} must lie in [{low}, {high}], not {value}")
    return float(value)


def probability(name: str, value: float) -> float:
    """Require a number from 0 to 1, ends included."""
    return within(name, value, 0, 1)


def open_probability(name: str, value: float) -> float:
    """Require a number strictly between 0 and 1, as δ is."""
    if not 0 < finite(name, value) < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, not {value}")
    return float(value)


def count(name: str, value: float, *, minimum: int = 1) -> int:
    """Require a whole number, of any size, that is at least `minimum`. A float such as 1e6 will do."""
    if not isinstance(value, (int, Integral)) and not finite(name, value).is_integer():
        raise InputError(f"{name} must be a whole number, not {value}")
    if value < minimum:
        raise InputError(f"{name} must be at least {minimum}, not {value}")
    return int(value)


def loss_range(value: tuple[float, float]) -> tuple[float, float]:
    """Require a pair (low, high) of finite numbers with low < high."""
    try:
        low, high = value
    except (TypeError, ValueError):
        raise InputError(f"the loss range must be a pair (low, high), not {value!r}") from None
    low, high = finite("the bottom of the loss range", low), finite("the top of the loss range", high)
    if low >= high:
        raise InputError(f"the loss range must run from low to high, not from {low} to {high}")
    if max(-low, high) > MAX_LOSS:
        raise InputError(f"the loss range must lie within ±{MAX_LOSS:g}, not run from {low} to {high}")
    return low, high


def vector(name: str, values: ArrayLike) -> NDArray[np.float64]:
    """Require a flat, non-empty sequence of real numbers, and give it as float64."""
    return raw_vector(name, values).astype(np.float64, copy=False)


def raw_vector(name: str, values: ArrayLike) -> NDArray[Any]:
    """Like `vector`, but an array keeps its type and is neither copied nor read."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must be a flat sequence of numbers, not rows of unequal length") from None
    if array.dtype.kind not in "biuf":
        found = "text" if array.dtype.kind in "SU" else f"values of type {array.dtype}"
        raise InputError(f"{name} must be real numbers, not {found}")
    if array.ndim != 1:
        raise InputError(f"{name} must be a flat sequence of numbers, not an array of shape {array.shape}")
    if array.size == 0:
        raise InputError(f"{name} must hold at least one number")
    return array


def all_within(
    name: str, values: NDArray[np.float64], low: float, high: float, *, offset: int = 0
) -> NDArray[np.float64]:
    """Require every entry to lie in [low, high].

    The message calls an entry `name` and gives its place, counted from 1, after `offset` earlier entries.
    """
    # NaN spreads through min and max, and fails both comparisons.
    if values.size == 0 or (low <= values.min() and values.max() <= high):
        return values
    place = int(np.argmin((low <= values) & (values <= high)))
    culprit = float(values.flat[place])
    fault = "is NaN" if math.isnan(culprit) else f"is {culprit}, outside the range [{low}, {high}]"
    raise InputError(f"{name} number {offset + place + 1} {fault}")


def losses(values: ArrayLike, interval: tuple[float, float]) -> NDArray[np.float64]:
    """Require one loss for each example, inside `interval`. Nothing is clipped or dropped."""
    return all_within("loss", vector("the losses", values), *loss_range(interval))


def at_the_ends(values: ArrayLike, interval: tuple[float, float]) -> NDArray[np.float64]:
    """Require every value to be one end of `interval` or the other, as a 0-1 loss is."""
    array, (low, high) = vector("the losses", values), loss_range(interval)
    if (strays := (array != low) & (array != high)).any():
        place = int(np.argmax(strays))
        raise InputError(f"value number {place + 1} is {array[place]}, which is neither {low:g} nor {high:g}")
    return array


def distribution(name: str, values: ArrayLike) -> NDArray[np.float64]:
    """Require probabilities that sum to 1, to within a part in a million."""
    masses = all_within(f"in {name}, probability", vector(name, values), 0, 1)
    if not math.isclose(masses.sum(), 1, rel_tol=1e-6):
        raise InputError(f"{name} must sum to 1, not {masses.sum():.9g}")
    return masses


def shown(value: object) -> str:
    """Format a user's value for a one-line message: quoted, escaped and shortened."""
    text = repr(value)
    return text if len(text) <= 50 else f"{text[:46]}..."


def one_of(name: str, value: str, options: Sequence[str]) -> str:
    """Require one of the listed words."""
    if value not in options:
        raise InputError(f"{name} must be one of {', '.join(options)}, not {value!r}")
    return value
