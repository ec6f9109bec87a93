"""Reading the losses, scores or log-probabilities that a user supplies into `Evidence`.

`certify`, `compare` and `plan` all read through `Request`, so they share their options and defaults.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from lemlib import checks, reading
from lemlib.bounds.methods import OnGrid
from lemlib.certificates.charge import why_not_free
from lemlib.certificates.evidence import Bounded, Evidence, Floats, smoothing_options
from lemlib.certificates.groups import MeanOverRows
from lemlib.certificates.inputs import Input
from lemlib.certificates.sentences import POOLED
from lemlib.certificates.settings import Settings
from lemlib.checks import InputError, shown
from lemlib.losses import guessing_bits, smoothed_bits
from lemlib.results import Ledger

LOG_BASES = {"e": math.e, "2": 2.0, "10": 10.0}
_SELECTION_KEYS = ("column", "score", "label", "prediction", "where", "group_by", "id")
_LANGUAGE_OPTIONS = ("vocab_size", "log_base", "end_mark", "smoothing", "alpha")


@dataclass(frozen=True, kw_only=True)
class Request:
    """The arguments of `certify` and `certify_tokens`, except the data and the model."""

    delta: float = 0.05
    method: str | None = None
    train_size: int | None = None
    baseline: float | None = None
    vouch: Collection[str] = ()
    loss_range: tuple[float, float] | None = None
    column: str | None = None
    score: str | bool | None = None
    label: str | None = None
    prediction: str | None = None
    where: str | Sequence[str] | Mapping[str, Any] = ()
    group_by: str | None = None
    mean_over_rows: int | None = None
    id: str | None = None
    vocab_size: int | None = None
    log_base: str | float | None = None
    end_mark: bool = False
    smoothing: str | None = None
    alpha: float | None = None

    def __post_init__(self) -> None:
        self.settings("losses")  # so that a bad argument is named before any file is read

    @property
    def is_for_tokens(self) -> bool:
        """Whether the data are per-token log-probabilities."""
        return self.vocab_size is not None

    @property
    def is_zero_one(self) -> bool:
        """Whether the user declared that each example's value is 0 or 1."""
        return self.loss_range is None and self.group_by is None and not self.is_for_tokens

    @property
    def chosen_method(self) -> str:
        """The method asked for, or else the tightest for the declared range. It never depends on the data."""
        if self.method is not None:
            return self.method
        if self.is_zero_one:
            return "binomial" if self.train_size is None else "kl"
        return "betting"

    @cached_property
    def selection(self) -> reading.Selection:
        """The columns and rows to read."""
        keys = {name: getattr(self, name) for name in _SELECTION_KEYS}
        keys["score"] = "1" if self.score is True else None if self.score is False else self.score
        return reading.Selection(**keys, vouch=self.vouch)  # type: ignore[arg-type]

    def settings(self, kind: str, **more: Any) -> Settings:
        """The settings that the certificate records."""
        options = {name: getattr(self.selection, name) or None for name in _SELECTION_KEYS}
        if self.mean_over_rows is not None:
            options["mean_over_rows"] = checks.count("the most rows in a group", self.mean_over_rows)
        options["loss_range"] = None if self.loss_range is None else checks.loss_range(self.loss_range)
        if self.is_for_tokens:
            size = checks.count("the vocabulary size", self.vocab_size or 0, minimum=2)
            checks.within("the vocabulary size", size, 2, 2**53)
            options |= smoothing_options(self.smoothing, self.chosen_method, self.alpha)
            options |= {"vocab_size": size, "log_base": self.base, "end_mark": bool(self.end_mark) or None}
        return Settings(
            kind=kind,
            method=self.chosen_method,
            delta=self.delta,
            train_size=self.train_size,
            baseline=self.baseline,
            vouch=self.vouch,
            options=options | more,
        )

    @property
    def base(self) -> str | None:
        """The base of the logarithms, by name."""
        names = [name for name, value in LOG_BASES.items() if self.log_base in (name, value)]
        if self.log_base is not None and not names:
            raise InputError(f"the log base must be e, 2 or 10, not {shown(self.log_base)}")
        return names[0] if names else None

    def completed(self, header: Mapping[str, Any]) -> Self:
        """Fill in the options from the header of a `lemlib score` file, and check that all go together."""
        declared = {name: header[name] for name in ("vocab_size", "log_base", "end_mark") if name in header}
        asked = {"vocab_size": self.vocab_size, "log_base": self.base, "end_mark": self.end_mark}
        for name, value in declared.items():
            if asked[name] and asked[name] != value:
                raise InputError(f"the file says that its {name} is {shown(value)}, not {shown(asked[name])}")
        if declared:  # documents that are joined into groups have end marks in their middle
            declared["end_mark"] = header.get("end_mark") is True and self.group_by is None
        request = replace(self, **declared)
        request._check_options_go_together()
        return request

    def _check_options_go_together(self) -> None:
        if self.method == "binomial" and not self.is_zero_one:
            raise InputError(
                "the binomial method is for a value of 0 or 1 on each example, which you declare by "
                "leaving out --range and --group-by"
            )
        if self.label is not None and (self.loss_range is not None or self.is_for_tokens):
            raise InputError("--label gives a loss of 0 or 1, so leave out --range and --vocab-size")
        if self.mean_over_rows is not None:
            if self.group_by is None or self.is_for_tokens:
                raise InputError("--mean-over-rows needs --group-by, and one loss or score in each row")
            if self.chosen_method != "betting" or self.train_size is not None:
                raise InputError("--mean-over-rows needs the betting method, and no --train-size")
        if not self.is_for_tokens:
            for name in _LANGUAGE_OPTIONS:
                if getattr(self, name) not in (None, False):
                    raise InputError(
                        f"--{name.replace('_', '-')} is for log-probabilities, which need --vocab-size"
                    )
        elif self.loss_range is not None:
            raise InputError(
                "leave out --range for log-probabilities: the floor or the smoothing sets the range"
            )
        elif self.score:
            raise InputError("leave out --score for log-probabilities, and name them with --column")
        elif self.log_base is None:
            raise InputError("--log-base is required (e, 2 or 10): nats read as bits would be 31 % too low")

    def opened(self, data: Any) -> tuple[Self, Any]:
        """Load the data, so that they can be read more than once, and complete the request from them."""
        loaded = reading.load(data)
        return self.completed(reading.score_header(loaded)), loaded

    def read(self, data: Any) -> Evidence:
        """Read one model's results. The evidence has no price yet."""
        if self.is_for_tokens:
            return self.from_tokens(reading.read_tokens(data, self.selection))
        return self.from_measure(reading.read_measure(data, self.selection, self.loss_range))

    def from_measure(self, measure: reading.Measure) -> Evidence:
        """The evidence from one loss or score for each example."""
        if self.score is True and measure.name:
            raise InputError("score=True is for values with no column name; give score=NAME instead")
        higher = measure.higher_is_better
        assumptions = ["own-losses", *(["zero-one"] if self.is_zero_one else [])]
        losses = Bounded(measure.values, measure.value_range, "lower" if higher else "upper")
        facts = {f"by {key}": _means_in_words(means) for key, means in measure.subgroups.items()}
        if (sizes := measure.group_sizes) is not None:
            over_rows = np.average(measure.values, weights=sizes)
            facts["groups"] = (
                f"{sizes.sum():,} rows by {shown(self.group_by)}; on this sample the mean over groups is "
                f"{losses.mean:.4g}, and the mean over rows {over_rows:.4g}"
            )
            if (most := self.mean_over_rows) is not None:
                if sizes.max() > most:
                    raise InputError(
                        f"a group has {sizes.max():,} rows, and --mean-over-rows allows {most:,}"
                    )
                losses = MeanOverRows(losses.values, losses.loss_range, losses.side, weights=sizes / most)
                assumptions.append("group-size")
        return Evidence(
            losses=losses,
            price=Ledger(),
            inputs={"data": Input.of(measure.source)},
            assumptions=assumptions,
            observed=pooled([measure]),
            example="example" if self.group_by is None else "group",
            facts=facts,
        )

    def from_tokens(self, tokens: reading.Tokens) -> Evidence:
        """The evidence from a language model's log-probabilities."""
        settings = self.settings("tokens")
        not_free, options = why_not_free(tokens.header, settings.vouch), settings.options
        if not_free and tokens.header.get("prompted_with_these"):
            raise InputError(f"{not_free}. Paying bits does not help: they cover the adapter, not its prompt")
        size, base, starts = options["vocab_size"], LOG_BASES[options["log_base"]], tokens.starts
        assumptions = ["own-log-probabilities"]
        if options["smoothing"] == "floor":
            with np.errstate(over="ignore"):  # minus infinity is a valid total
                totals = np.add.reduceat(tokens.values, starts) * math.log2(base)
            losses = OnGrid.floored(totals, tokens.lengths, size, end_mark=bool(self.end_mark))
            if self.end_mark:
                assumptions.append("end-mark")
        else:
            probabilities = np.power(base, tokens.values)

            def means(alpha: float) -> Floats:
                return np.asarray(
                    np.add.reduceat(smoothed_bits(probabilities, size, alpha), starts) / tokens.lengths
                )

            losses = OnGrid.smoothed(means, len(starts), size, self.alpha)
        return Evidence(
            losses=losses,
            price=Ledger(),
            inputs={"data": Input.of(tokens.source), **_scored_model(tokens.header)},
            assumptions=assumptions,
            example="document",
            baseline=guessing_bits(size),
            tolerance=checks.non_negative("the file's tolerance", tokens.header.get("tolerance", 0)),
            not_free=not_free,
        )


OPTIONS = tuple(each.name for each in fields(Request))


def pooled(measures: Sequence[reading.Measure]) -> dict[str, float]:
    """For `Certificate.observed`: each column whose subgroups are averaged together, and their number."""
    return {POOLED + key: len(means) for each in measures for key, means in each.subgroups.items()}


def _means_in_words(means: Mapping[str, float]) -> str:
    """List the mean of each subgroup. If there are many, list only the lowest and the highest."""
    parts = [f"{shown(level)} {means[level]:.3g}" for level in sorted(means, key=means.__getitem__)]
    return "sample means: " + ", ".join(parts if len(parts) <= 12 else [*parts[:5], "...", *parts[-5:]])


def _scored_model(header: Mapping[str, Any]) -> dict[str, Input]:
    """The hashes that `lemlib score` recorded."""
    hashes = header.get("hashes") or {}
    if not isinstance(hashes, dict):
        raise InputError("the score file's header must give its hashes as a JSON object")
    name = shown(header.get("model", "a model"))
    return {
        f"scored_{part}": Input(sha256=str(digest), reading=f"of {name}, as the file says")
        for part, digest in hashes.items()
    }
