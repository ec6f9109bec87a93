"""Checks of a table's other columns, for signs that its rows are not independent examples under one model.

A column is judged by its values, and never by its name. Its distinct values are its *levels*. Two columns are
*crossed* if each level of one occurs with several levels of the other, as each question does with each model.
"""

import math
import shlex
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lemlib.checks import shown
from lemlib.reading import keys
from lemlib.reading.keys import pa, pc
from lemlib.reading.patterns import LEAST_LEVELS, lacks_ties, report_copies, spike_in_counts
from lemlib.reading.rows import Rows
from lemlib.reading.table import LONG

Floats = NDArray[np.float64]
Codes = NDArray[np.int64]

_MANY_LEVELS, _LARGE_LEVEL = 15, 100  # fewer levels, or levels with this many rows, are taken for classes
_TRAINING = r"(?i)(^|/)train(ing)?($|[^a-z])"
_HELD_OUT = r"(?i)(^|/)(test|val|valid|validation|dev)($|[^a-z])"
_FAILURE = r"(?i)error|fail|time.{0,2}out|skip|crash|exception|^-100$"


@dataclass(frozen=True, eq=False)
class Column:
    """One column beside the results.

    Attributes:
        codes: Each row's level, as an index into `levels`.
        results: Each row's result, standardized to mean 0 and variance 1.
    """

    key: str
    codes: Codes
    levels: Any
    results: Floats

    @cached_property
    def numbers(self) -> NDArray[Any] | None:
        """The levels as numbers, if they are numbers."""
        with suppress(pa.ArrowInvalid):
            plain = pc.replace_substring_regex(pc.replace_substring(self.levels, ",", "."), "^(NA)?$", "nan")
            return np.from_dlpack(plain.cast(pa.float64()))
        return None

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """The number of rows at each level."""
        return np.bincount(self.codes)

    @property
    def quoted(self) -> str:
        """The column's name for a message."""
        return f"column {self.key}" if self.key.isdecimal() else shown(self.key)

    def means(self, values: NDArray[Any]) -> Floats:
        """The mean of the values at each level."""
        return np.bincount(self.codes, values) / self.counts

    def per_group(self, groups: Codes) -> Self:
        """Average the rows that share both a level and a group into one row."""
        cells, members = np.unique(groups * self.counts.size + self.codes, return_inverse=True)
        means = np.bincount(members, self.results) / np.bincount(members)
        return replace(self, codes=cells % self.counts.size, results=means)

    @cached_property
    def is_filled(self) -> NDArray[np.bool_]:
        """Which levels are not empty."""
        return keys.is_filled(self.levels)

    def where(self, level: int = 0) -> str:
        """The option that picks one level."""
        return "--where " + shlex.quote(f"{self.key}={self.levels[level].as_py()}")


def check_columns(rows: Rows, values: Floats, best: float | None = None) -> dict[str, dict[str, float]]:
    """Run every check on the other columns. `best` is the value of a perfect result.

    Some columns may hold harmless classes, or may mark models, training rows or failed rows, and their values
    cannot tell which. For up to five of those, this returns the mean result at each level, for the report.
    """
    table = rows.table
    places = [x for x in range(len(table.names)) if x not in rows.measured and table.may_group_rows(x)]
    if not places:
        return {}
    scaled = (values - values.mean()) / (values.std() or 1)
    columns = [Column(table.key(place), *keys.factorize(table.text(place)), scaled) for place in places]
    columns = [column for column in columns if column.counts.size > 1]
    for column in columns:
        _check_splits(rows, column)
        _check_for_training_log(rows, column)
        _check_for_frequency_table(rows, column, values)
    flags = [] if best is None else [each for each in columns if _check_failures(rows, each, values, best)]
    # Of the columns that partition the rows in the same way, only the first is checked further.
    partitions = {column.codes.tobytes(): column for column in reversed(columns)}
    repeating = [column for column in reversed(partitions.values()) if column.counts.max() > 1]
    averaged = _check_repeats(rows, repeating)
    for column in repeating:
        if column not in averaged:
            _check_for_stacked_runs(rows, column)
    if rows.kind == "results" and rows.groups is None and len(repeating) > 2 and values.size <= LONG:
        _check_for_copied_rows(rows, columns, values)
    pooled = sorted((each for each in repeating if each in averaged or _has_classes(each)), key=_report_order)
    return {
        column.key: dict(zip(column.levels.to_pylist(), column.means(values), strict=True))
        for column in pooled[:3] + flags[:2]
    }


def _check_splits(rows: Rows, column: Column) -> None:
    """Look for training rows among the others."""
    if not (training := keys.matches(column.levels, _TRAINING)).any() or training.all():
        return
    held_out, is_few = keys.matches(column.levels, _HELD_OUT), training.size <= 5
    if is_few or held_out.any():  # among many levels, "train" may be a kind of vehicle
        fault = f"{column.quoted} mixes training rows with others: keep the held-out rows"
        if is_few:
            fault += f" with {column.where(int(np.argmax(held_out if held_out.any() else ~training)))}"
        rows.findings.add(f"splits:{column.key}", fault, "the model treated them all alike")


def _check_for_training_log(rows: Rows, column: Column) -> None:
    """Look for a trend in the results while a column rises in equal steps. Steps of 1 are row numbers."""
    size = column.codes.size
    if column.numbers is not None and column.numbers.size == size > _MANY_LEVELS and column.results.any():
        steps = np.diff(column.numbers)
        is_clock = steps.min() > 0 and steps[0] != 1 and np.mean(np.isclose(steps, steps[0], 0.01)) > 0.8
        if is_clock and abs(np.corrcoef(np.arange(size), column.results)[0, 1]) > 3 / math.sqrt(size):
            fault = f"the results drift as {column.quoted} rises, as in a training log: score the final model"
            rows.findings.add(f"one-model:{column.key}", fault, "each row is its result on one example")


def _check_for_frequency_table(rows: Rows, column: Column, values: Floats) -> None:
    """Look for a frequency table: no two results are equal, though they lie close enough for ties."""
    if column.numbers is None or column.numbers.size < LEAST_LEVELS or values.size > LONG:
        return
    is_index = column.counts.max() == 1 and not np.ptp(np.diff(np.sort(column.numbers)))
    if not is_index and np.all(column.numbers >= 0) and lacks_ties(values):
        fault = f"no result comes twice, so {column.quoted} may count them: give a row for each example"
        rows.findings.add(f"counts:{column.key}", fault, "each row is one")


def _check_failures(rows: Rows, column: Column, values: Floats, best: float) -> bool:
    """Look for flagged rows that all have the best result, as failed examples do if a loss defaults to 0.

    Returns whether there are such rows. They are a finding only if chance cannot explain them, or if their
    flag is a word such as "timeout".
    """
    is_perfect = column.means(values == best) == 1
    if not is_perfect.any():
        return False
    # A flag is one of two levels, or any entry in a column that is otherwise empty.
    marks = is_perfect if is_perfect.size == 2 else column.is_filled
    others = values[~marks[column.codes]]
    is_marked = bool(is_perfect[marks].all() and others.size and np.ptp(others) > 0)
    is_unlikely = is_marked and np.mean(others == best) ** (values.size - others.size) < 1e-3
    suspects = marks & is_unlikely
    if column.counts.size < _MANY_LEVELS or not column.is_filled.all():
        suspects |= is_perfect & keys.matches(column.levels, _FAILURE)
    if suspects.any():
        row = suspects[column.codes].argmax()
        mark = f"{column.quoted} is {shown(column.levels[column.codes[row]].as_py())}"
        fault = f"every row whose {mark} has the best value, as {rows.table.at(row)} does"
        remedy = "give failed examples the worst value, and remove padding and training rows"
        rows.findings.add(f"failures:{column.key}", f"{fault}: {remedy}", "these results are real")
    return is_marked


def _check_for_stacked_runs(rows: Rows, column: Column) -> None:
    """Look for several runs on the same examples, without ids: the runs' n-th results then correlate."""
    if (length := column.counts.min()) < max(_MANY_LEVELS, 0.8 * column.counts.max()):
        return
    runs = [column.results[column.codes == level][:length] for level in range(column.counts.size)[:6]]
    first, second = np.mean(runs[::2], axis=0), np.mean(runs[1::2], axis=0)
    # In a list by class or by length, row n correlates with row n + 1 as well. In stacked runs it does not.
    of_neighbours = max(_g_statistic(first[1:], second[:-1]), _g_statistic(first[:-1], second[1:]))
    if _g_statistic(first, second) > 16 + 3 * of_neighbours:
        fault = (
            f"the same examples seem to come, in the same order, once for each {_pick_one([column])}; "
            "or add a column that names the example and give it to --group-by"
        )
        rows.findings.add(f"separate:{column.key}", fault, "each value has examples of its own")


def _check_for_copied_rows(rows: Rows, columns: list[Column], values: Floats) -> None:
    """Look for copies of whole rows, by a hash of each. Only a table with features and no ids shows them."""
    hashes = values.view(np.uint64)
    for column in columns:
        hashes = (hashes ^ hashes >> 29) * 0x9E3779B97F4A7C15 + column.codes.view(np.uint64)
    if sign := spike_in_counts(np.unique(hashes, return_counts=True)[1]):
        report_copies(f"whole rows repeat ({sign})", rows.findings)


def _check_for_models(rows: Rows, columns: list[Column], groups: Codes) -> list[Column]:
    """Look for several models within the groups. Returns the columns that each group averages over."""
    averaged = []
    for column in columns:
        is_nested = keys.is_nested(column.codes, groups)  # as each question is in one passage
        if np.array_equal(column.codes, groups) or (is_nested and _sign_of_repeats(column)):
            crossed = [other for other in columns if _is_crossed(column, other)]
            averaged += crossed
            for other in crossed:
                if _results_differ(column, other):
                    fault = f"on the same {column.quoted}, the results differ by {_pick_one([other])}"
                    rows.findings.add(f"average:{other.key}", fault, "you mean the average over them")
    return averaged


def _check_repeats(rows: Rows, columns: list[Column]) -> list[Column]:
    """Look for rows, or groups, that depend on each other. Returns the columns crossed with them."""
    averaged = [] if rows.groups is None else _check_for_models(rows, columns, rows.groups)
    reported: list[Column] = []
    for column in sorted((each for each in columns if each not in averaged), key=lambda x: -x.counts.size):
        if column.numbers is not None and any(keys.is_nested(each.codes, column.codes) for each in reported):
            continue  # a patient's age repeats because the patient does
        sign = _sign_of_repeats(column if rows.groups is None else column.per_group(rows.groups))
        if sign and not _holds_labels(column, columns):
            crossed = [other for other in columns if _is_crossed(column, other)]
            averaged += crossed
            found = f"{column.counts.size:,} values in {column.codes.size:,} rows, and {sign}"
            fault = f"{column.quoted} repeats, with {found}: {_remedy_for_repeats(rows, column, crossed)}"
            rows.findings.add(vouch := f"independent:{column.key}", fault, "rows that share it are unrelated")
            if vouch in rows.findings.messages:
                reported.append(column)
    return averaged


def _remedy_for_repeats(rows: Rows, column: Column, crossed: list[Column]) -> str:
    if rows.kind == "texts":
        return "join the texts of each into one"
    unlike = [other for other in crossed if _results_differ(column, other)]
    options = shlex.join(["--group-by", column.key, *(f"--vouch=average:{other.key}" for other in unlike)])
    if not crossed:
        return f"make each one example with {options}"
    purpose = "you mean the average over them" if unlike else "they are repeats of one model"
    return f"each comes once for each {_pick_one(unlike or crossed)}; if {purpose}, give {options}"


def _pick_one(columns: list[Column]) -> str:
    """The end of a message: the columns with their first levels, and the options that pick one level."""
    names = (f"{each.quoted} ({', '.join(map(shown, each.levels[:4].to_pylist()))})" for each in columns)
    return f"{' and '.join(names)}, so pick one, as in {' '.join(each.where() for each in columns)}"


def _sign_of_repeats(column: Column) -> str | None:
    """Say why the rows that share a level are not independent examples, or return None.

    The signs are an index that restarts or stalls, intraclass correlation, and many levels of one size.
    """
    counts, size, numbers = column.counts[column.is_filled], column.codes.size, column.numbers
    if counts.max() == 1 or counts.sum() >= _LARGE_LEVEL * counts.size:
        return None
    is_whole = numbers is None or not np.any(numbers % 1 > 0)
    if numbers is not None and is_whole and counts.size > 2 and counts.size**2 >= size:
        steps = np.diff(numbers[column.codes])
        if np.mean(steps == 1) > 0.6 or (counts.size >= _MANY_LEVELS and np.isin(steps, (0, 1)).all()):
            return "it counts upward like a row index"
    is_coarse_measurement = not is_whole and 5 * counts.size <= size  # such as a rounded probability
    if np.count_nonzero(counts > 1) < _MANY_LEVELS or is_coarse_measurement:
        return None
    if counts.size <= 0.95 * counts.sum() and _correlates_within_levels(column):
        return "rows that share a value have more similar results than chance allows"
    return spike_in_counts(counts)


def _correlates_within_levels(column: Column) -> bool:
    """Test for intraclass correlation: the products of pairs of results in a level, at four sigma."""
    counts, means = column.counts, column.means(column.results)
    pairs = counts * (counts - 1) / 2
    products = ((counts * means) ** 2 - np.bincount(column.codes, column.results**2)) / 2
    if column.numbers is not None:  # discount a smooth effect such as age's, which ids do not have
        ordered = means[np.argsort(column.numbers)]
        products -= 1.5 * pairs * max(0, float(np.mean(ordered[:-1] * ordered[1:])))
    shared = (counts > 1) & column.is_filled
    # The cap keeps a few levels from deciding the test. It is higher for exact copies, as errors may be rare.
    cap = 40 if np.allclose(column.results, means[column.codes]) else 4
    scores = np.minimum(products[shared] / np.sqrt(pairs[shared]), cap)
    return bool(scores.sum() > 4 * math.sqrt(scores.size))


def _holds_labels(column: Column, columns: list[Column]) -> bool:
    """Whether a column holds labels or predictions: the result depends on its equalling another column."""
    for other in columns:
        places = pc.index_in(other.levels, column.levels).fill_null(-1)
        agree = np.from_dlpack(places)[other.codes] == column.codes
        if abs(np.mean(agree * column.results)) > 0.6 * agree.std() > 0:  # their correlation
            return True
    return False


def _is_crossed(column: Column, other: Column) -> bool:
    """Whether the columns are crossed, with about the same number of rows in each combination."""
    if other.counts.size > column.counts.max():
        return False
    pairs = (column.codes * other.counts.size + other.codes)[column.counts[column.codes] > 1]
    times = np.unique(pairs, return_counts=True)[1]
    is_balanced = np.bincount(times).max() >= 0.85 * times.size  # a few results may be missing
    return bool(is_balanced and times.size >= 1.5 * np.count_nonzero(column.counts > 1))


def _results_differ(column: Column, other: Column) -> bool:
    """A paired test at about 1 %: within the levels of `column`, does some level of `other` do better?"""
    residuals = column.results - column.means(column.results)[column.codes]
    sums, squares = np.bincount(other.codes, residuals), np.bincount(other.codes, residuals**2)
    return bool(np.any(sums**2 > 2 * math.log(20 * sums.size) * squares + 1e-9))


def _g_statistic(first: Floats, second: Floats) -> float:
    """The G-test of whether two series exceed their means together. By chance alone it is about χ²(1)."""
    seen = np.bincount(2 * (first > first.mean()) + (second > second.mean()), minlength=4).reshape(2, 2)
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / first.size
    return float(2 * seen[seen > 0] @ np.log(seen[seen > 0] / expected[seen > 0]))


def _has_classes(column: Column) -> bool:
    """Whether a column has a few levels, or large ones, and does not merely restate the results."""
    least_rows = 5 if column.counts.size < _MANY_LEVELS else _LARGE_LEVEL
    return bool(column.counts.mean() >= least_rows and _sum_of_squares(column) < 0.9999 * column.codes.size)


def _sum_of_squares(column: Column) -> float:
    """The between-level sum of squares of the results. By chance alone it is about χ²(levels - 1)."""
    return float(column.counts @ column.means(column.results) ** 2)


def _report_order(column: Column) -> tuple[bool, int, float]:
    """A sort key. Columns whose levels have different results come first, and then those with few levels."""
    squares, freedom = _sum_of_squares(column), column.counts.size - 1
    return squares < freedom + 3 * math.sqrt(2 * freedom), freedom, -squares
