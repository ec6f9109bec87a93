"""A table of rows and columns, whatever its format. A column is converted only when it is asked for."""

from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lemlib.checks import InputError, shown
from lemlib.reading import keys
from lemlib.reading.selection import words

IGNORED_LABEL = -100  # PyTorch's mark for a token that is not scored
LONG = 100_000  # in a table with more rows, columns of ids or measurements are not checked


@dataclass(frozen=True)
class Table:
    """Columns of equal length. A column's `place` is its index, from 0.

    Attributes:
        names: Each column's name, or "" if it has none.
        columns: Each column's cells, as a list or an array. A missing cell is None.
        size: The number of rows before any were picked.
        locate: Says where one of those rows is, such as "line 7".
        picked: The indices of the rows that `take` kept; None for all.
        header: The first line of a file from `lemlib score`, which describes the file.
    """

    names: list[str]
    columns: Sequence[Any]
    size: int
    locate: Callable[[int], str] = lambda row: f"row {row + 1}"
    picked: NDArray[np.intp] | None = None
    header: dict[str, Any] = field(default_factory=dict)
    _text_hint = "; save numbers without quotation marks"

    @property
    def count(self) -> int:
        """The number of picked rows."""
        return self.size if self.picked is None else self.picked.size

    def take(self, rows: NDArray[np.intp]) -> Self:
        """The table with only these of its rows."""
        return replace(self, picked=rows if self.picked is None else self.picked[rows])

    def at(self, row: int | np.integer[Any]) -> str:
        """Where a picked row is in the input, for a message."""
        return self.locate(int(row if self.picked is None else self.picked[row]))

    def quoted(self, place: int) -> str:
        """A column's name for a message, or its number if it has none."""
        return shown(self.names[place]) if self.names[place] else str(place + 1)

    def key(self, place: int) -> str:
        """A column as the user would name it in an option."""
        name = self.names[place]
        return name if name and self.names.count(name) == 1 else str(place + 1)

    def listed(self) -> str:
        """The columns' names, the least nested first. A long list keeps its end, where results often are."""
        places = sorted(range(len(self.names)), key=lambda place: self.names[place].count("."))
        labels = list(map(self.quoted, places))
        return ", ".join(labels if len(labels) <= 80 else [*labels[:70], "...", *labels[-10:]])

    @property
    def leaf_names(self) -> list[str]:
        """The `words` of the last part of each column's name: "val loss" for "metrics.valLoss"."""
        return [words(name.rpartition(".")[2]) for name in self.names]

    def find(self, key: str) -> int:
        """Find a column by its name, its name in any case, or its number from 1."""
        for form in (str, lambda name: name.strip().casefold()):
            places = [place for place, name in enumerate(self.names) if form(name) == form(key)]
            if len(places) > 1:
                raise InputError(f"{len(places)} columns are called {shown(key)}; give the column's number")
            if places:
                return places[0]
        if key.isdecimal() and len(key) < 10 and 1 <= int(key) <= len(self.names):
            return int(key) - 1
        raise InputError(f"there is no column {shown(key)}; the columns are {self.listed()}")

    def cells(self, place: int) -> Any:
        """The cells of one column, in the picked rows."""
        column = self.columns[place]
        if len(column) != self.size:
            raise InputError(f"{self.quoted(place)} has {len(column):,} rows, not {self.size:,}")
        if self.picked is None:
            return column
        return [column[row] for row in self.picked] if isinstance(column, list) else column.take(self.picked)

    def objects(self, place: int) -> list[Any]:
        """A column as a list of Python objects."""
        cells = self.cells(place)
        return list(cells.to_pylist() if hasattr(cells, "to_pylist") else cells)

    def text(self, place: int, *, required: bool = False) -> Any:
        """A column as pyarrow's text. A missing cell is empty, or an error if the column is `required`."""
        text = keys.as_text(self.cells(place))
        if required and (row := text.index("").as_py()) >= 0:
            raise InputError(f"{self.at(row)}: {self.quoted(place)} is missing")
        return text

    def numbers(self, place: int) -> NDArray[Any]:
        """A column of numbers. An array keeps its type."""
        cells = self.cells(place)
        if isinstance(cells, np.ndarray):
            if cells.dtype.kind in "biuf" and cells.ndim == 1 and not np.ma.is_masked(cells):
                return np.asarray(cells)
            cells = cells.tolist()
        values = array("d")
        try:
            values.extend(cells)
        except (TypeError, ValueError, OverflowError):
            raise self.not_a_number(len(values), cells[len(values)]) from None
        return np.asarray(cells) if isinstance(cells[0], np.floating) else np.frombuffer(values)

    def holds_lists(self, place: int) -> bool:
        """Whether a column's cells are themselves sequences."""
        cells = (cell for cell in self.columns[place][:100] if not isinstance(cell, (str, int, float)))
        return any(isinstance(cell, list | tuple) or np.ndim(cell) for cell in cells)

    def holds_scalars(self, place: int) -> bool:
        """Whether a column has one number or text for each row."""
        return len(self.columns[place]) == self.size and not self.holds_lists(place)

    def may_group_rows(self, place: int) -> bool:
        """Whether a column is worth checking for groups. In a long table, ids and measurements are not."""
        if not self.holds_scalars(place):
            return False
        if self.count <= LONG:
            return True
        with suppress(InputError):  # sorting numbers takes a fraction of the time and memory of a hash table
            numbers = np.sort(self.numbers(place))
            return bool(np.any(numbers[1:] == numbers[:-1]) and np.mean(numbers % 1 > 0) <= 0.5)
        return len(self.text(place).unique()) < self.count

    def flattened(self, place: int) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """All the numbers in a column's cells, with NaN for a null, and how many each cell holds."""
        if not self.holds_lists(place):
            values = self.numbers(place).astype(np.float64)
            return values, np.ones(values.size, np.int64)
        lists = []
        for row, cell in enumerate(self.cells(place)):
            with suppress(TypeError, ValueError, OverflowError):
                if (numbers := np.asarray(cell)).dtype.kind in "biufO" and numbers.ndim == 1:
                    lists.append(numbers.astype(np.float64, copy=False))
                    continue
            raise InputError(f"{self.at(row)}: {shown(cell)} is not a list of numbers")
        return np.concatenate(lists), np.array(list(map(len, lists)), np.int64)

    def not_a_number(self, row: int, cell: Any) -> InputError:
        """The error for a cell that should hold a number."""
        if cell is None or (isinstance(cell, str) and not cell.strip()):
            return InputError(f"{self.at(row)}: the value is missing")
        if isinstance(cell, str) and cell.strip().removeprefix("\ufeff") in self.names:
            return InputError(f"{self.at(row)} repeats the header; were several files joined?")
        hint = self._text_hint if isinstance(cell, str) else ""
        if isinstance(cell, list | np.ndarray):
            hint = "; for per-token log-probabilities give --vocab-size and --log-base"
        return InputError(f"{self.at(row)}: {shown(cell)} is not a number{hint}")
