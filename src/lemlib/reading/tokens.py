"""Reading per-token log-probabilities by document. Padding would pass for predictions, so it is refused."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lemlib.checks import InputError, shown
from lemlib.reading.columns import check_columns
from lemlib.reading.findings import Findings, stop_at
from lemlib.reading.formats import SCORES_KEY, json_object
from lemlib.reading.patterns import LEAST_LEVELS, check_for_copies, check_order, count_repeats
from lemlib.reading.rows import Rows, pair_rows, read_rows
from lemlib.reading.selection import LOG_PROBABILITY_NAME, Selection, words
from lemlib.reading.sources import Loaded, Source, hash_arrays, named
from lemlib.reading.table import IGNORED_LABEL, Table

_KEEP_MASK = re.compile(r"((attention|attn|loss|label|target|token|completion|response|valid) )?masks?")
_LEAST_LENGTH = 8  # shorter documents may have the same total log-probability by chance


@dataclass(frozen=True)
class Tokens:
    """Every token's log-probability, document after document, and the number of tokens in each document."""

    values: NDArray[np.float64]
    lengths: NDArray[np.int64]
    source: Source
    header: dict[str, Any] = field(default_factory=dict)

    @property
    def starts(self) -> NDArray[np.int64]:
        """Where each document begins in `values`."""
        return np.cumsum(self.lengths) - self.lengths


def read_tokens(data: Any, selection: Selection | None = None) -> Tokens:
    """Read a list for each document, or a row for each token with its document. Masks are honoured.

    >>> read_tokens([{"logprobs": [-2.5, -1.5, 0], "attention_mask": [1, 1, 0]}]).values
    array([-2.5, -1.5])
    """
    tokens = _tokens(rows := read_rows(data, selection or Selection(), _default_column, "tokens"))
    stop_at(rows.findings)
    return tokens


def read_token_pair(first: Any, second: Any, selection: Selection | None = None) -> tuple[Tokens, Tokens]:
    """Read two models' log-probabilities on the same documents, in the order of the first."""
    a, b = (read_rows(data, selection or Selection(), _default_column, "tokens") for data in (first, second))
    pair = _tokens(a), _tokens(pair_rows(a, b))
    stop_at(a.findings, b.findings)
    return pair


def score_header(data: Any) -> dict[str, Any]:
    """Parse the first line of a `Loaded` file from `lemlib score`. Any other data gives an empty header."""
    line = data.raw[: 10**5].lstrip().split(b"\n")[0] if isinstance(data, Loaded) else b""
    return header if SCORES_KEY in (header := json_object(line)) else {}


def _default_column(table: Table) -> list[int]:
    names = list(map(words, table.names))
    candidates = [place for place, name in enumerate(names) if re.search(r"log ?(p|lik)|\blps?\b", name)]
    if names == [""] or (len(candidates) == 1 and LOG_PROBABILITY_NAME.fullmatch(names[candidates[0]])):
        return candidates or [0]
    raise InputError(f"name the log-probabilities with --column; the columns are {table.listed()}")


def _tokens(rows: Rows) -> Tokens:
    table = rows.table
    with named(rows.data):
        if rows.selection.measure != rows.selection.column:
            raise InputError("name the log-probabilities with --column, not --score or --label")
        if table.header.get("documents", table.size) != table.size:
            promised = shown(table.header["documents"])
            raise InputError(f"its first line promises {promised} documents, and {table.size:,} follow")
        every, sizes = table.flattened(rows.place)
        keep, masks = _unmasked(rows, sizes)
        token_rows = np.repeat(np.arange(sizes.size), sizes)
        if (bad := keep & ~(every <= 0)).any():
            place = int(np.argmax(bad))
            found = "a null or NaN" if np.isnan(every[place]) else every[place]
            raise InputError(
                f"{table.at(token_rows[place])} has {found}, "
                "but a log-probability is a number of at most 0: negate losses, and leave out or mask "
                "tokens that were not predicted"
            )
        groups = np.arange(sizes.size) if rows.groups is None else rows.groups
        documents = groups[token_rows[keep]]
        lengths = np.bincount(documents, minlength=groups.max() + 1).astype(np.int64)
        if not lengths.all():
            raise InputError(f"{table.at(np.argmax(groups == np.argmin(lengths)))}: no token is scored")
        values = every[keep] if rows.groups is None else every[keep][np.argsort(documents, kind="stable")]
        if not table.header:  # `lemlib score` writes no padding
            _check_for_padding(values, lengths, rows.findings)
        _check_documents(values, lengths, rows)
        if len(table.names) > 1 and table.holds_lists(rows.place) and not table.header:
            totals = np.bincount(token_rows[keep], np.maximum(every[keep], -100), sizes.size)
            check_columns(rows, totals / np.maximum(np.bincount(token_rows[keep], minlength=sizes.size), 1))
    notes = [f"without the tokens that {name} masks" for name in masks]
    return Tokens(values, lengths, rows.source(hash_arrays(lengths, values), *notes), table.header)


def _check_documents(values: NDArray[np.float64], lengths: NDArray[np.int64], rows: Rows) -> None:
    """Look for copied or sorted documents, by their total log-probabilities."""
    starts = np.cumsum(lengths) - lengths
    with np.errstate(over="ignore"):
        totals = np.add.reduceat(values, starts)
    check_for_copies(totals, rows.findings)
    check_order(totals / lengths, rows.findings)
    # Equal totals mean equal documents, unless they are short or constant. `lemlib score` checked the text.
    varies = np.minimum.reduceat(values, starts) < np.maximum.reduceat(values, starts)
    is_telling = (lengths >= _LEAST_LENGTH) & varies & np.isfinite(totals)
    if not rows.table.header and np.unique(totals[is_telling]).size >= LEAST_LEVELS:
        count_repeats(np.where(is_telling, totals, np.arange(lengths.size)), rows.findings)


def _unmasked(rows: Rows, sizes: NDArray[np.int64]) -> tuple[NDArray[np.bool_], list[str]]:
    """Apply masks, and labels of -100. Returns which tokens count, and the names of the columns applied."""
    table, keep, masks, others = rows.table, np.ones(sizes.sum(), bool), [], []
    for place, name in enumerate(table.leaf_names):
        quoted, is_mask = table.quoted(place), _KEEP_MASK.fullmatch(name)
        if is_mask or (name in ("label", "labels") and _ignores_tokens(rows, place)):
            marks, counts = table.flattened(place)
            if (counts != sizes).any():
                row = np.argmax(counts != sizes)
                raise InputError(
                    f"{table.at(row)}: {quoted} has {counts[row]} entries for {sizes[row]} tokens"
                )
            if is_mask and not np.isin(marks, (0, 1)).all():
                raise InputError(f"{quoted} must hold only 1, for a token that counts, and 0")
            keep &= marks == 1 if is_mask else marks != IGNORED_LABEL
            masks.append(quoted)
        elif place != rows.place:
            others.append(place)
    for place in others:
        with suppress(InputError):  # a column of text marks no padding
            if sign := _sign_of_padding(*table.flattened(place), sizes, keep):
                fault = f"{table.quoted(place)} {sign}: add a column 'mask', with 1 where a token counts"
                rows.findings.add(f"padding:{table.key(place)}", fault, "it marks no padding")
    if isinstance(cells := table.cells(rows.place), np.ma.MaskedArray):
        keep &= ~np.ma.getmaskarray(cells).ravel()
    return keep, masks


def _ignores_tokens(rows: Rows, place: int) -> bool:
    """Whether a column has a label for each token, and some of them are -100."""
    with suppress(InputError):
        if place != rows.place and rows.table.holds_lists(place) == rows.table.holds_lists(rows.place):
            return IGNORED_LABEL in rows.table.flattened(place)[0]
    return False


def _sign_of_padding(
    marks: NDArray[np.float64], counts: NDArray[np.int64], sizes: NDArray[np.int64], keep: NDArray[np.bool_]
) -> str | None:
    """Say why another column suggests padding, if it does. Its `marks` are `counts` numbers from each row."""
    if not np.array_equal(counts, sizes):
        is_rectangle = marks.size == sizes.size and not np.ptp(sizes) and keep.all()
        are_lengths = is_rectangle and 0 < marks.min() < marks.max() == sizes[0]
        return "may hold the lengths before padding" if are_lengths else None
    if set(np.unique(marks[keep])) == {0, 1}:
        return "may be a mask"
    ends = np.cumsum(sizes)[is_long := sizes > 3]
    edges = np.r_[ends - 3, ends - sizes[is_long]][:, None] + np.arange(3)  # the last and first three tokens
    are_token_ids = keep.all() and np.ptp(marks) > 0 and np.all(marks % 1 == 0)
    has_run = are_token_ids and np.any(np.ptp(marks[edges], axis=1) == 0)
    return "starts or ends in a run of one token, as padding does" if has_run else None


def _check_for_padding(values: NDArray[np.float64], lengths: NDArray[np.int64], findings: Findings) -> None:
    """Look for log-probabilities that are filler: 0, -100, or one value that only occurs at an edge."""
    ends = np.cumsum(lengths)

    def report(word: str, suspects: NDArray[np.bool_]) -> None:
        if suspects.any():
            place = int(np.argmax(suspects))
            document = int(np.searchsorted(ends, place, "right"))
            token = place - ends[document] + lengths[document] + 1
            found = f"token {token} of document {document + 1} has the log-probability {values[place]:g}"
            findings.add(word, f"{found}, as padding would: remove padding or add a mask", "it is real")

    report("zeros", values == 0)
    report("padding", np.isfinite(values) & (values <= IGNORED_LABEL) & (values == np.rint(values)))
    # Padding on the right is never followed by a real token (a step of -1), nor that on the left preceded.
    for edges, forbidden_step in ((ends - 1, -1), (ends - lengths, 1)):
        candidates, counts = np.unique(values[edges], return_counts=True)
        is_filler = values == (filler := candidates[np.argmax(counts)])
        steps = np.delete(np.diff(is_filler.view(np.int8)), ends[:-1] - 1)  # those within documents
        runs = np.add.reduceat(is_filler, ends - lengths, dtype=np.int64)
        fills_a_rectangle = np.ptp(lengths) == 0 and np.ptp(runs) > 0 and runs.max() > 1
        is_often_certain = filler > -0.05 and counts.max() > max(1, lengths.size / 10)
        if filler and steps.any() and forbidden_step not in steps and (fills_a_rectangle or is_often_certain):
            report("padding", is_filler)
    if lengths.max() == 1:
        fault = "every document has one token, and tokens of one text are not independent"
        remedy = "give a list for each document, or --group-by KEY"
        findings.add("one-token", f"{fault}: {remedy}", "each is a document")
