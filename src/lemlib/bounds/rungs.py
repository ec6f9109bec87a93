"""The ladder bound: each model file is charged only against what it gains over the smaller ones.

A *ladder* is a mixture of models, its *rungs*. Adding them one at a time lowers each example's loss in steps
from the ceiling. The step that rung j adds is its *gain*. A gain lies between 0 and the ceiling, and depends
only on rungs 1 to j. So its true mean has a lower bound at the price of those rungs alone, and the true risk
is at most the ceiling minus the sum of those lower bounds.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lemlib import checks
from lemlib.bounds.methods import from_losses, itemized, paid_choice
from lemlib.losses import doubling_weights, floor_grid, floor_weight, floored_range, ladder_bits
from lemlib.results import Bound, Ledger


@dataclass(frozen=True, kw_only=True)
class LadderBound:
    """The results of the ladder bound. They all hold together, except with probability δ.

    Attributes:
        bound: The upper bound on the true risk of the whole ladder.
        gains: For each rung, a lower bound on its true mean gain.
        weights: The rungs' weights in the mixture, if they are language models. They sum to 1.
        advantage: If it was asked for, a lower bound on the true risk of the first rung's model alone
            minus the true risk of the ladder. Its `delta` is the part of δ that `bound` did not spend.
    """

    bound: Bound
    gains: tuple[Bound, ...]
    weights: tuple[float, ...] = ()
    advantage: Bound | None = None


def ladder(
    log2_probabilities: ArrayLike,
    lengths: ArrayLike,
    vocab_size: int,
    *,
    end_mark: bool,
    rung_bits: Sequence[float | Ledger],
    weights: Sequence[Sequence[float]] | None = None,
    c: float | None = None,
    advantage: bool = False,
    choices: Ledger | None = None,
    delta: float = 0.05,
    unit: str = "bits per token",
    **options: Any,
) -> LadderBound:
    """The ladder bound on the log loss of a mixture of language models, with a floor under each document.

    It picks the floor from `floor_grid` and the weights from `weights`, and pays for both picks. The bound is
    about the mixture with the floor `bound.details["c"]` and the result's `weights`.

    Args:
        log2_probabilities: A row for each rung, lowest first, with log2 p of each whole document.
        lengths: As for `lemlib.losses.floored_bits`, and so are `vocab_size` and `end_mark`.
        rung_bits: As for `ladder_of_losses`, and so is `choices`.
        weights: Candidates that were listed before the data were seen, each with one weight for each rung.
            By default there is one candidate, `lemlib.losses.doubling_weights`.
        c: The one floor to try. The whole grid is still paid for.
        advantage: Whether to spend a share of δ on a lower bound on how much the ladder improves on the
            first rung's model alone. That model is taken at full weight, since its smaller weight in the
            mixture would flatter the other rungs. The bound holds against that model with no floor, and
            with `end_mark` also against that model with the floor c.
        options: `method`, `train_size` and `distinct`, as for `ladder_of_losses`.

    >>> rungs = [[-200.0] * 1000, [-100.0] * 1000]
    >>> found = ladder(rungs, [50] * 1000, 96, end_mark=True, rung_bits=[0, 1000], advantage=True)
    >>> round(found.bound.value, 2), round(found.advantage.value, 2)
    (3.07, 0.94)
    """
    count = checks.count("the number of rungs", len(rung_bits))
    floors, floor_choice = paid_choice("c", floor_grid(vocab_size), c)
    candidates, weights_choice = paid_choice(
        "the weights", [doubling_weights(count)] if weights is None else weights
    )
    paid = itemized(choices or Ledger()).plus(floor_choice).plus(weights_choice)
    advantage_delta = checks.open_probability("delta", delta) / (count + 1) if advantage else 0.0

    def at(floor: float, shares: Sequence[float]) -> LadderBound:
        losses = ladder_bits(log2_probabilities, lengths, vocab_size, floor, shares, end_mark=end_mark)
        found = ladder_of_losses(
            losses,
            rung_bits=rung_bits,
            ceiling=floored_range(floor)[1],
            choices=paid,
            delta=delta - advantage_delta,
            unit=unit,
            **options,
        )
        bound = replace(found.bound, details={**found.bound.details, "c": floor})
        return replace(found, bound=bound, weights=tuple(map(float, shares)))

    tried = (at(floor, shares) for floor in floors for shares in candidates)
    best = min(tried, key=lambda found: found.bound.value)
    if not advantage:
        return best

    # The handicap is what the first model loses by having only its own weight and not all of it.
    floor, counts = best.bound.details["c"], np.asarray(lengths)
    share = best.weights[0] / max(1, sum(best.weights))  # as `ladder_bits` scales it
    weight = math.log2(share * (1 - floor_weight(vocab_size, floor, end_mark=end_mark)))
    own, least = np.asarray(log2_probabilities, dtype=np.float64)[0], -counts * math.log2(floor)
    handicaps = (np.logaddexp2(own, least) - np.logaddexp2(own + weight, least)) / counts
    handicap = _bound_mean(
        np.clip(handicaps, 0, -weight),
        file_bits=itemized(rung_bits[0]).total,
        picked_bits=_with_count(paid, count).total,
        loss_range=(0, -weight),
        delta=advantage_delta,
        **options,
    )
    return replace(best, advantage=_advantage(best, handicap))


def ladder_of_losses(
    losses: ArrayLike,
    *,
    rung_bits: Sequence[float | Ledger],
    ceiling: float = 1,
    choices: Ledger | None = None,
    method: str = "betting",
    train_size: int | None = None,
    distinct: bool = False,
    delta: float = 0.05,
    unit: str = "",
) -> LadderBound:
    """The ladder bound for any loss from 0 to `ceiling`. One-sided.

    The k rungs share δ equally. Their number may be chosen after seeing the data: it costs log2(k(k + 1)).

    Args:
        losses: Row j has each example's loss with rungs 1 to j. It must depend on no higher rung, and on no
            example at all, seen or unseen, may it exceed the row before.
        rung_bits: The price of each rung, given those below it, such as `model_ledger(bits)`. It is 0 for a
            rung that was fixed, with its place on the ladder, before the data were seen.
        choices: The prices of whatever else was picked after seeing the losses. Every rung pays for these,
            in both stages if there is a `train_size`.
        train_size: As for `from_losses`. The rungs must be frozen before the subsample is drawn.
        distinct: Whether the subsample was drawn without replacement. Its examples are then independent
            draws themselves, so the lowest rungs, if they cost no bits, need only one stage.

    >>> ladder_of_losses([[0.5] * 1000, [0.25] * 1000], rung_bits=[0, 1000]).bound
    Bound(risk ≤ 0.380406; ladder, one-sided, m = 1,000, δ = 0.05)
    """
    count = checks.count("the number of rungs", len(rung_bits))
    table = np.asarray(losses, dtype=np.float64)
    if table.ndim != 2 or len(table) != count:
        raise checks.InputError(f"{count} rungs need {count} rows of losses, not the shape {table.shape}")
    checks.all_within("loss", table, 0, checks.positive("the ceiling", ceiling))
    steps = -np.diff(table, axis=0, prepend=ceiling)
    if np.any(steps < 0):
        raise checks.InputError("a rung of a ladder may never raise an example's loss")
    paid, files = _with_count(itemized(choices or Ledger()), count), Ledger()
    gains: list[Bound] = []
    for step, bits in zip(steps, rung_bits, strict=True):
        own = bits if isinstance(bits, Ledger) else Ledger({f"rung {len(gains) + 1}": bits})
        files = files.plus(itemized(own))
        gain = _bound_mean(
            step,
            file_bits=files.total,
            picked_bits=paid.total,
            method=method,
            train_size=train_size,
            distinct=distinct,
            delta=checks.open_probability("delta", delta) / count,
            loss_range=(0, ceiling),
            unit=unit,
            side="lower",
        )
        if gain.value < 0:  # a square-root bound can fall below 0, which no gain does
            gain = replace(
                gain, terms={"empirical_risk": gain.empirical_risk, "complexity": -gain.empirical_risk}
            )
        gains.append(gain)
    ledger = files.plus(paid)
    bound = Bound(
        terms={"empirical_risk": float(table[-1].mean()), **_summed_terms(gains, sign=-1)},
        m=table.shape[1] if train_size is None else train_size,
        delta=delta,
        loss_range=(0.0, float(ceiling)),
        unit=unit,
        theorem="ladder",
        details={"prior_bits": ledger.total},
        bit_ledger=ledger,
        delta_ledger=Ledger({f"the gain of rung {place}": gain.delta for place, gain in enumerate(gains, 1)}),
    )
    return LadderBound(bound=bound, gains=tuple(gains))


def _with_count(choices: Ledger, count: int) -> Ledger:
    """Add the price of choosing k rungs. The prior 1/(k(k + 1)) sums to 1 over all k."""
    return choices.plus({"the number of rungs": math.log2(count * (count + 1))})


def _bound_mean(
    values: ArrayLike,
    *,
    file_bits: float,
    picked_bits: float,
    train_size: int | None = None,
    distinct: bool = False,
    **options: Any,
) -> Bound:
    """Bound a mean by `from_losses`. A rung with no bits needs only one stage on a distinct subsample."""
    return from_losses(
        values,
        prior_bits=file_bits + picked_bits,
        subsample_bits=picked_bits,
        train_size=None if distinct and not file_bits else train_size,
        **options,
    )


def _summed_terms(bounds: Sequence[Bound], sign: int) -> dict[str, float]:
    """What the bounds add to their sample means, term by term."""
    names = dict.fromkeys(name for bound in bounds for name in bound.terms if name != "empirical_risk")
    return {name: 0.0 + sign * math.fsum(bound.terms.get(name, 0) for bound in bounds) for name in names}


def _advantage(found: LadderBound, handicap: Bound) -> Bound:
    """The gains of the upper rungs minus the first rung's handicap."""
    cost = replace(handicap, terms={name: -term for name, term in handicap.terms.items()})
    parts = [*found.gains[1:], cost]
    mean = math.fsum(part.empirical_risk for part in parts)
    return replace(
        found.bound,
        terms={"empirical_risk": mean, **_summed_terms(parts, sign=1)},
        side="lower",
        loss_range=(-handicap.worst, found.bound.worst),
        delta=handicap.delta,
        delta_ledger=Ledger({"the first rung standing alone": handicap.delta}),
    )
