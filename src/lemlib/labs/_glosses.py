"""What the labs on the dictionary corpus share: a sample, a model's losses and the steps of its bound."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lemlib import bounds, losses
from lemlib.labs.engine import Control, Step, measured, num, read, up
from lemlib.language.catalogue import CORPUS_SIZE, SAMPLE_SIZE, certified_indices, model_bytes
from lemlib.language.corpus import load_glosses
from lemlib.language.documents import ASCII, Indices
from lemlib.language.scored_files import score_file
from lemlib.results import Bound

DELTA = 0.05
GUESSING = losses.guessing_bits(ASCII.size)
SMOOTHED_MODEL = "small"
EXAMPLES = Control(
    "m", "Examples, m", (1000, 3000, 10_000, 30_000, SAMPLE_SIZE, 300_000, 1_000_000), SAMPLE_SIZE
)
# The bounds hold for every file at once, so the sample need not be the one that a file was trained on.
OTHER_SIZES = (
    f"Training used {SAMPLE_SIZE:,} glosses, and is not repeated when you change the number of examples. "
    "The bound covers every file, however it was found, so it holds on a smaller or a larger sample too."
)


def against_the_best(shown: str, best: str, rival: str, kind: str) -> str:
    """A sentence that says whether another setting gives a smaller bound than `shown`.

    `best` is the smallest bound, as printed, and `rival` names the setting that gives it. `kind` says what
    the settings are, as in "α on the list".
    """
    if read(best) < read(shown):
        return f"{rival} gives a smaller bound, {best}."
    return f"No other {kind} gives a smaller bound, to these digits."


def file_bits(name: str) -> int:
    """The size of a committed model's file."""
    return 8 * len(model_bytes(name))


@cache
def sample() -> Indices:
    """The certified sample, continued with further independent draws to the largest size on the slider."""
    more = np.random.default_rng(0).integers(CORPUS_SIZE, size=int(EXAMPLES.values[-1]) - SAMPLE_SIZE)
    return np.concatenate([certified_indices(), more])


@cache
def smoothed_losses() -> dict[float, NDArray[np.float64]]:
    """For each α on the grid, the loss of `SMOOTHED_MODEL` on every gloss of the corpus."""
    return score_file(SMOOTHED_MODEL, load_glosses()).losses


def price_step(bits: int, choices: int = 1) -> Step:
    """The step that works out `price`: the bits of a file, of its length, and of one choice from a list."""
    text = f"{num(bits)} + 2 × log₂({num(bits)})"
    if choices > 1:
        text += f" + log₂({choices})"
    return Step("Price in bits", text, bounds.charged_bits(bits) + bounds.choice_bits(choices), "price")


def width_step(alpha: float) -> Step:
    """The step that works out `width`, the width Δ of the smoothed loss's interval."""
    low, high = smoothed_range(alpha)
    text = f"log₂(1 + (1 − {num(alpha)}) × {ASCII.size} / {num(alpha)})"
    return Step("Loss width, Δ", text, high - low, "width")


def smoothed_steps(alpha: float) -> list[Step]:
    """The steps that work out the `price` of `SMOOTHED_MODEL` with its α, and the `width` of its loss."""
    return [price_step(file_bits(SMOOTHED_MODEL), len(losses.ALPHA_GRID)), width_step(alpha)]


def bound_steps(bound: Bound, digits: int = 3) -> list[Step]:
    """The steps from a `price` and a `width` to the paper's bound."""
    root = f"√((price × ln(2) + ln(1 / {num(bound.delta)})) / (2 × {num(bound.m)}))"
    return [
        Step("Complexity term", f"width × {root}", bound.gap, "term", up),
        measured("Empirical risk", "the mean loss on the sample", bound.empirical_risk, "risk"),
        Step("Bound", "risk + term", bound.value, rounding=up, digits=digits),
    ]


def smoothed_range(alpha: float) -> tuple[float, float]:
    """The interval of the smoothed loss on the corpus's alphabet."""
    return losses.smoothed_range(ASCII.size, alpha)


@cache
def smoothed_options(alpha: float) -> dict[str, Any]:
    """The options of a bound on `SMOOTHED_MODEL`. Its price pays for the file and for the choice of α."""
    price, _ = smoothed_steps(alpha)
    return {"prior_bits": price.value, "delta": DELTA, "loss_range": smoothed_range(alpha)}


@cache
def smoothed_bound(alpha: float, m: int) -> Bound:
    """The paper's bound on `SMOOTHED_MODEL`, from the first m examples of the sample."""
    return bounds.prior_weighted(smoothed_losses()[alpha][sample()[:m]].mean(), m, **smoothed_options(alpha))
