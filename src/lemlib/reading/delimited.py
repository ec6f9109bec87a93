"""Parsing CSV and other delimited text. The first rows give the layout, and pyarrow splits the rest."""

import csv
import re
import statistics
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lemlib.checks import InputError, shown
from lemlib.reading import keys
from lemlib.reading.findings import Findings
from lemlib.reading.keys import pa, pa_csv, pc
from lemlib.reading.selection import LOG_PROBABILITY_NAME, LOSS_NAME, words
from lemlib.reading.sources import text_lines
from lemlib.reading.table import Table

Row = tuple[int, list[str]]  # the number of the line that a row ends on, and its cells

ONE_COLUMN = "\x1f"  # a separator that no text holds
SEPARATORS = "\t;|, "
HEAD_ROWS = 200
MAX_ROW_BYTES = 2**22
_SPACES = r"[\t\n \xa0]*"
_NUMBER = rf"(?i)^{_SPACES}([-+−]?((\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity|nan)|true|false){_SPACES}$"
_is_number = re.compile(_NUMBER).match
_SUMMARY = re.compile(r"((grand|sub) ?)?(totals?|sum|mean|average|avg|overall|median|min|max|std|sd|stdev)")
_THOUSANDS = r"^\D*[1-9]\d{0,2},\d{3}\D*$"
_SPELLINGS = {"true": "1", "false": "0", "−": "-", ",": "."}


@dataclass(frozen=True)
class Delimited(Table):
    """A table whose columns are pyarrow's arrays of text."""

    first_row: tuple[str, ...] = ()  # its cells, only if the file has no header
    _text_hint = ""

    def holds_lists(self, place: int) -> bool:
        return False

    def numbers(self, place: int) -> NDArray[Any]:
        text = self.cells(place)
        with suppress(pa.ArrowInvalid):
            return keys.as_numbers(text)
        if (row := pc.index(pc.match_substring_regex(text, _NUMBER), False).as_py()) >= 0:
            raise self.not_a_number(row, text[row].as_py())
        if (commas := keys.matches(text, ",")).any() and (
            keys.matches(text, r"\.").any() or keys.matches(text, _THOUSANDS)[commas].all()
        ):
            raise InputError(
                f"{self.at(commas.argmax())}: {shown(text[commas.argmax()].as_py())} may have a decimal "
                "comma or a thousands separator; save the numbers with decimal points and nothing else"
            )
        text = pc.ascii_lower(pc.utf8_trim_whitespace(text))
        for spelling, meaning in _SPELLINGS.items():
            text = pc.replace_substring(text, spelling, meaning)
        return keys.as_numbers(text)


def split_rows(raw: bytes, separator: str) -> Iterator[Row]:
    """Split the non-empty rows with Python's csv module. It is slow, so it serves the head and the errors."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    reader = csv.reader(text_lines(raw), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader if "".join(cells).strip())
    except csv.Error as error:
        raise InputError(f"by line {reader.line_num}, a quotation mark is out of place ({error})") from None


def parse_delimited(raw: bytes, findings: Findings, ragged: bool) -> Table:
    """Parse delimited text. With `ragged`, a file of bare numbers has one column, and each row is a cell."""
    if b"\r" in raw:  # Python's csv module writes the first of these on Windows
        raw = raw.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    top = "".join(islice(text_lines(raw), HEAD_ROWS))
    # Quoted text may hold any separator, so a placeholder stands for it while the layout is detected.
    top = re.sub('"([^"]*)"', lambda cell: "0.0" if _is_number(cell[1]) else "x" * bool(cell[1]), top)
    if not (lines := [line.strip(" ") for line in top.split("\n") if words(line)]):
        raise InputError("there are no values")
    if ragged and all(map(_is_number, re.findall(f"[^{SEPARATORS}]+", lines[0]))):
        return _rows_of_numbers(raw)
    separator = _separator(lines, findings.selection.measure)
    if separator == " " and any(spaces in raw for spaces in (b"  ", b"\n ", b" \n")):
        raw = re.sub(rb"(?m)^ +| +$| (?= )", b"", raw)
    table = _table(raw, separator, findings)
    if len(table.names) > 1:
        _check_rows(table)
    return table


def _rows_of_numbers(raw: bytes) -> Table:
    rows = {}
    for line, cells in split_rows(raw, next((x for x in SEPARATORS if x.encode() in raw), ONE_COLUMN)):
        try:
            rows[line] = np.array(_trimmed(cells), np.float64)
        except ValueError as error:
            raise InputError(f"line {line}: {str(error)[:80]}; write numbers with decimal points") from None
    return Table([""], [list(rows.values())], len(rows), lambda row: f"line {list(rows)[row]}")


def _trimmed(cells: list[str]) -> list[str]:
    """A row without its trailing empty cells, which spreadsheets add."""
    return cells[: max(place + 1 for place, cell in enumerate(cells) if cell.strip())]


def _is_comment(cells: list[str]) -> bool:
    return cells[0][:2] in ("#", "# ")


def _is_data(cells: list[str]) -> bool:
    return not _is_comment(cells) and any(map(_is_number, cells))


def _separator(lines: list[str], wanted: str | None) -> str:
    """The first separator that splits a number off most rows, or else the first that the top line holds."""
    for separator in SEPARATORS:
        rows = [line.split(separator) for line in lines if re.search(r"(?i)\d|true|false", line)]
        if 2 * sum(len(cells) > 1 and any(map(_is_number, cells)) for cells in rows) > len(rows):
            is_decimal = separator == "," and wanted != "2" and _has_decimal_commas(lines)
            return ONE_COLUMN if is_decimal else separator
    is_text = 2 * len(list(filter(_is_number, lines))) < len(lines)
    return next((each for each in SEPARATORS.strip(" ") if is_text and each in lines[0]), ONE_COLUMN)


def _has_decimal_commas(lines: list[str]) -> bool:
    """Whether lines such as 0,25 are one column. They are if the header above them has no comma."""
    above = list(takewhile(lambda line: not _is_number(line), lines))
    if len(above) == len(lines) or not all(map(_is_number, lines[len(above) :])):
        return False
    if not above or (", " in above[-1] and _names_measure(above[-1].split(",")[:1], None)):  # "Loss, nats"
        raise InputError(
            f"{shown(lines[len(above)])} may be one number with a decimal comma or two columns; "
            "give each column a header, such as 'loss' or 'id,loss'"
        )
    return "," not in above[-1]


def _header(head: list[Row], separator: str, wanted: str | None) -> tuple[list[str], int]:
    """Find the header. Returns the column names, if there are any, and the number of rows above the data.

    The candidates are the top rows that are as wide as the data. The header is the first candidate that names
    the column to read, unless a row of data is right above it. Failing that, the first one, if it is text.
    """
    rows = [cells for _, cells in head]
    data = list(filter(_is_data, rows)) or rows
    width, candidates = statistics.mode(map(len, reversed(data))), {}
    for place, (line, cells) in enumerate(takewhile(lambda row: not _is_number(row[1][0]), head)):
        uncommented = separator.join(cells).removeprefix("# ").split(separator)  # as NumPy writes a header
        names = [name.strip() for name in (uncommented if _is_comment(cells) else cells)]
        starts = [row[0] for row in rows[place + 1 : place + 3]]
        if len(names) == width - 1 and starts == ["1", "2"] and separator != "," and not _is_data(names):
            return ["", *names], place + 1  # R writes no name above its row numbers
        if width > 1 and names == ["", *map(str, range(width - 1))]:
            return [""] * width, place + 1  # pandas, when the columns have no names
        if any(names) and len(_trimmed(data[-1])) <= len(_trimmed(names)) <= width:
            candidates[line] = (names + [""] * width)[:width], place + 1
            is_below_numbers = line - 1 in candidates and _is_data(rows[place - 1])
            if _names_measure(names, wanted) and not is_below_numbers:
                return candidates[line]
    if candidates and not _is_data((first := candidates[min(candidates)])[0]):
        return first
    return [], len(list(takewhile(_is_comment, rows)))


def _names_measure(names: list[str], wanted: str | None) -> bool:
    if wanted and not wanted.isdecimal():
        return wanted.casefold() in map(str.casefold, names)
    is_known = any(LOSS_NAME.fullmatch(x) or LOG_PROBABILITY_NAME.fullmatch(x) for x in map(words, names))
    return is_known and not _is_data(names)


def _table(raw: bytes, separator: str, findings: Findings) -> Delimited:
    head = list(islice(split_rows(raw, separator), HEAD_ROWS))
    names, above = _header(head, separator, findings.selection.measure) if head else ([], 0)
    if above == len(head):
        raise InputError("there are no values below the header")
    skipped, first = head[above - 1][0] if above else head[0][0] - 1, head[above][1]
    cells = _split_cells(raw, separator, skipped, width := len(names or first))
    is_filled = np.any(list(map(keys.is_filled, cells)), axis=0)
    if b'"' in raw and raw.count(b"\n") > skipped + is_filled.size:
        deque(split_rows(raw, separator), 0)  # pyarrow lets a stray quotation mark swallow rows; csv does not

    def line(row: int) -> int:
        return next(islice((end for end, _ in split_rows(raw, separator) if end > skipped), row, None))

    if not is_filled[gap := int(is_filled.argmin())]:
        cells = [text.filter(is_filled) for text in cells]
        # An empty row may be an example with no result, unless the examples have ids or texts.
        tops = zip(*(map(str.strip, row) for _, row in head[above:]), strict=False)
        has_ids = any(all(map(str.isdecimal, top)) and len(set(top)) == len(top) for top in tops)
        has_texts = not all(map(_is_number, filter(str.strip, first)))
        if width == 1 or (is_filled[gap:].any() and not has_ids and not has_texts):
            fault = f"line {1 + (line(gap - 1) if gap else skipped)} is empty, so a value may be missing"
            findings.add("blank-rows", f"{fault}: fill it in", "none is")
    first_row = () if names else tuple(map(str.strip, first))
    return Delimited(
        names or [""] * width, cells, len(cells[0]), lambda row: f"line {line(row)}", first_row=first_row
    )


def _check_rows(table: Delimited) -> None:
    """Refuse a spreadsheet's summary below the examples, and a second header that would pass for numbers."""
    for text in table.columns:
        if _SUMMARY.fullmatch(words(last := text[-1].as_py())) and text.index(last).as_py() == table.size - 1:
            raise InputError(f"{table.at(table.size - 1)} is a summary ({shown(last)}); remove it")
    if not table.first_row and (second := table.names[1] or "0").isdecimal():
        again = pc.and_(pc.equal(table.cells(0), table.names[0]), pc.equal(table.cells(1), second))
        if (row := pc.index(again, True).as_py()) >= 0:
            raise InputError(f"{table.at(row)} repeats the header; were several files joined?")


def _split_cells(raw: bytes, separator: str, skipped: int, width: int) -> Any:
    """Split the text below the first `skipped` lines into columns, with pyarrow."""
    names = list(map(str, range(width)))
    blank_end = len(raw[-1000:]) - len(raw[-1000:].rstrip(b" \n"))  # stripping all of it would copy it
    block = min(len(raw), MAX_ROW_BYTES)
    try:
        return pa_csv.read_csv(
            pa.BufferReader(pa.py_buffer(raw)[: len(raw) - blank_end]),
            pa_csv.ReadOptions(column_names=names, skip_rows=skipped, block_size=block, use_threads=False),
            pa_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=b'"' in raw,
                ignore_empty_lines=width > 1,
                invalid_row_handler=lambda row: "error" if row.text.strip(SEPARATORS) else "skip",
            ),
            pa_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ).columns
    except pa.ArrowInvalid as error:
        for line, cells in split_rows(raw, separator):
            if line > skipped and len(cells) != width:
                hint = "; is there a decimal comma?" if len(cells) > width and separator == "," else ""
                raise InputError(f"line {line} has {len(cells)} cells, not {width}{hint}") from None
        raise InputError(f"its rows cannot be split: {shown(str(error))}") from None
