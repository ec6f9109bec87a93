"""Making a `Table` of objects in memory: arrays, data frames, columns by name, or rows."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np

from lemlib.checks import InputError, shown
from lemlib.reading.table import Table

MAX_KEYS = 2000
ROW_FOR_EACH = "give a row for each example, as lm_eval --log_samples or Trainer.predict does"


def from_memory(data: Any, wanted: str | None, ragged: bool) -> Table:
    """Make a table. `wanted` is the column that the user named. With `ragged`, an array's row is a cell."""
    if hasattr(data, "_asdict"):  # as Trainer.predict returns
        data = data._asdict()
    elif hasattr(data, "columns"):
        data = _frame_columns(data)
    elif hasattr(data, "__array__"):
        array = np.asanyarray(data)
        if array.dtype.names:
            data = {name: array[name] for name in array.dtype.names}
        else:
            array = np.atleast_1d(array if ragged else array.squeeze())
            columns = list(array.T) if array.ndim == 2 and not ragged else [array]
            return Table([""] * len(columns), columns, len(array))
    if not isinstance(data, Iterable) or isinstance(data, str | bytes | set):
        raise InputError(f"the values must be a sequence, a table or a file, not {shown(data)}")
    if not isinstance(data, Mapping):
        return from_rows([list(data)])
    if all(map(_is_numbered, data.values())):
        data = {name: list(cells.values()) for name, cells in data.items()}
    lists = {str(name): cells for name, cells in data.items() if _is_column(cells)}
    if "columns" in lists and all(map(_is_column, lists.get("data", [None]))):  # W&B's, and pandas' "split"
        return from_rows([[dict(zip(lists["columns"], row, strict=False)) for row in lists["data"]]])
    if (table := _records_inside(data, lists, wanted)) is not None:
        return table
    lists = {name: cells if isinstance(cells, np.ndarray) else list(cells) for name, cells in lists.items()}
    size = len(lists[wanted]) if wanted in lists else max(map(len, lists.values()), default=0)
    table = _with_nested(lists, size) if lists else from_rows([[data]])
    if wanted and not any(wanted.casefold() in name.casefold() for name in table.names):
        for name in from_rows([[data]]).names:
            if name.rpartition(".")[2].partition(",")[0] == wanted:  # the harness writes "acc,none"
                raise InputError(f"this is a summary, with one value for {shown(name)}; {ROW_FOR_EACH}")
    return table


def _records_inside(data: Mapping[Any, Any], lists: dict[str, Any], wanted: str | None) -> Table | None:
    """Find the list of records with the results, in a log such as {"model": "a", "results": [{...}]}."""
    if len(lists) == 1 and _is_records(only := next(iter(lists.values()))):
        return from_rows([list(only)])
    if wanted and (wanted.isdecimal() or wanted.partition(".")[0].casefold() in map(str.casefold, lists)):
        return None
    tables = [from_rows([list(records)]) for records in _record_lists(data)]
    if wanted:
        tables = [table for table in tables if wanted.casefold() in map(str.casefold, table.names)]
    longest = max(tables, key=lambda table: table.size, default=None)
    column_sizes = [len(cells) for cells in lists.values() if not _is_records(cells)]
    if longest is None or max(column_sizes, default=0) >= longest.size:
        return None
    if len(tables) > 1:  # they may be the training and the test results
        remedy = "save one alone" if wanted else f"name the column; the longest has {longest.listed()}"
        raise InputError(f"{len(tables)} lists of records may hold the results, so {remedy}")
    return longest


def _record_lists(data: Mapping[Any, Any]) -> Iterator[Any]:
    for value in data.values():
        if isinstance(value, Mapping):
            yield from _record_lists(value)
        elif _is_records(value):
            yield value


def _is_records(cells: Any) -> bool:
    return _is_column(cells) and isinstance(next(iter(cells), None), Mapping)


def _frame_columns(frame: Any) -> dict[Any, Any]:
    """A data frame's columns. One with nulls becomes a list, since NumPy would fill them with a value."""
    names = list(getattr(frame, "column_names", frame.columns))
    if len(set(names)) < len(names):
        raise InputError("two of its columns have the same name; rename one")
    return {
        name: cells.to_pylist() if _may_hold_nulls(cells := frame[name]) else np.asarray(cells)
        for name in names
    }


def _may_hold_nulls(cells: Any) -> bool:
    return hasattr(cells, "to_pylist") and bool(cells.null_count or cells.type.num_fields)


def _is_numbered(cells: Any) -> bool:
    """Whether this is a column as pandas' to_json writes it, by row number."""
    return isinstance(cells, dict) and all(str(key).isdecimal() for key in cells)


def _is_column(cells: Any) -> bool:
    return isinstance(cells, list | tuple | range) or getattr(cells, "ndim", 0) > 0


def from_rows(batches: Iterable[list[Any]]) -> Table:
    """Make a table of rows. Mappings give a column for each key, and other rows give one unnamed column."""
    columns: dict[Any, list[Any]] = {}
    size, keyed = 0, None
    for rows in filter(None, batches):
        keyed = isinstance(rows[0], Mapping) if keyed is None else keyed
        if keyed:
            if set(map(type, rows)) != {dict}:
                rows = [row if isinstance(row, Mapping) else {} for row in rows]
            new = [key for key in _keys(rows) if key not in columns]
            if len(columns) + len(new) > MAX_KEYS:
                raise InputError(f"the rows have more than {MAX_KEYS:,} different keys")
            columns |= {key: [None] * size for key in new}
            for key, cells in columns.items():
                cells += [row.get(key) for row in rows]
        else:
            columns.setdefault("", []).extend(rows)
        size += len(rows)
    return _with_nested(columns, size)


def _keys(rows: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(chain.from_iterable(rows)))


def _with_nested(columns: dict[Any, Any], size: int) -> Table:
    """Flatten each column of mappings into columns such as doc.id, by the keys in its first 100 rows."""
    names: list[str] = []
    flat, waiting = [], list(columns.items())
    while waiting:
        name, cells = waiting.pop(0)
        keys = _keys(cell for cell in cells[:100] if isinstance(cell, dict))
        if keys and len(names) + len(waiting) + len(keys) <= MAX_KEYS:
            cells = [cell if isinstance(cell, dict) else {} for cell in cells]
            waiting[:0] = [(f"{name}.{key}", [cell.get(key) for cell in cells]) for key in keys]
        else:
            names.append(str(name))
            flat.append(cells)
    return Table(names, flat, size)
