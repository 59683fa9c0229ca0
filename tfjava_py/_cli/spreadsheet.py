"""CSV files as people and spreadsheets save them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Collection, Sequence

import attrs
import numpy as np

from tfjava_py._dtypes import Array, unrounded
from tfjava_py.exceptions import IllegalArgumentException

_DELIMITERS = "\t;|, "
_GROUPS = "'’ \u00a0\u202f"
_WORDS = {
    "true": 1,
    "false": 0,
    **{x: float(x) for x in ("nan", "inf", "-inf", "+inf", "infinity", "-infinity")},
}
_MISSING = re.compile(r"na|n/a|null|none|[-?]|#[A-Z/0_]{3,}[!?]?", re.IGNORECASE)
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{other}{_GROUPS}]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_LINE_OF_NUMBERS = re.compile(r"""[-+−.,;|eE"'\s]*\d[-+−.,;|eE"'\s\d]*""")
_STARTS_AS_NUMBER = re.compile(r"[-+−.,(<>~$€£ ]*\d")
_COMMENT = re.compile(r"\s*#(?![A-Z/0_]{3,}[!?]|N/A)")  # but not a spreadsheet's #DIV/0!
_TITLES = 10  # how many rows are searched for a header that names an input
_SAY_WHICH = "say which with --decimal point or --decimal comma"


@attrs.frozen
class Layout:
    """What the user or the model says about a file. None leaves it to the file."""

    name: str = ""
    columns: int | None = None
    decimal: str | None = None
    header: bool | None = None


@attrs.frozen
class _Row:
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]


def read_numbers(text: str, layout: Layout) -> Array:
    """A matrix: of integers, if every cell is one."""
    lines = ["" if _COMMENT.match(line) else line for line in _lines(text)]
    sample = [line for line in lines if _LINE_OF_NUMBERS.fullmatch(line)][-100:] or lines
    delimiter = _declared(lines) or _delimiter(sample, _DELIMITERS) or ";"
    if delimiter == "," and _commas_are_decimal(lines, sample, layout):
        delimiter, layout = ";", attrs.evolve(layout, decimal=",")
    elif delimiter == " " and layout.columns == 1:
        delimiter = ";"
    rows = _columns(*_split_header(_stripped(_rows(lines, delimiter)), layout), layout)
    # In a single column, no delimiter hints at the language.
    numbers = _numbers(rows, layout.decimal, delimiter if any(delimiter in x for x in sample) else "")
    return _matrix(rows, numbers)


def read_strings(text: str, layout: Layout) -> Array:
    """A matrix of text. Only the input's name, or the user, can tell a header from a row."""
    lines = _lines(text)
    rows = _rows(lines, _declared(lines) or _delimiter(lines, _DELIMITERS[:-1]) or ",")
    named = [i for i, row in enumerate(rows[:_TITLES]) if _columns_named(row, layout.name)]
    start = 0 if layout.header is False else named[0] + 1 if named else int(bool(layout.header))
    rows = _columns(rows[start - 1] if 0 < start <= len(rows) else None, rows[start:], layout)
    return np.array([row.cells for row in rows], object)


def read_named(text: str, layouts: Sequence[Layout], strings: Collection[str]) -> dict[str, Array]:
    """The columns of each input that the header names: text for those in `strings`, else numbers."""
    lines = _lines(text)
    delimiter = _declared(lines) or _delimiter(lines, _DELIMITERS) or ","
    rows = _rows(lines, delimiter)
    headers = (
        {x.name: found for x in layouts if (found := _columns_named(row, x.name))} for row in rows[:_TITLES]
    )
    start, places = max(enumerate(headers, 1), key=lambda each: len(each[1]), default=(0, {}))
    if not places or layouts[0].header is False:
        return {}
    header, rows = rows[start - 1], rows[start:]
    for layout in layouts:
        if (count := len(places.get(layout.name, ()))) and layout.columns not in (None, count):
            raise IllegalArgumentException(
                f"'{layout.name}' takes {layout.columns} columns, but the header gives that name to {count}"
            )
    _check_within(header, rows)
    tables = {name: _picked(header, rows, columns) for name, columns in places.items()}
    numeric = [index for name, columns in places.items() if name not in strings for index in columns]
    cells = _stripped(_picked(header, rows, numeric)) if numeric else []
    numbers = _numbers(cells, layouts[0].decimal, delimiter)
    return {
        name: np.array([row.cells for row in table], object)
        if name in strings
        else _matrix(_stripped(table), numbers)
        for name, table in tables.items()
    }


def _lines(text: str) -> list[str]:
    return list(io.StringIO(text.rstrip("\x1a"), newline=None))


def _declared(lines: list[str]) -> str | None:
    """Take Excel's first line `sep=;`, if there is one."""
    match = re.fullmatch(r'"?sep=(.)"?\s*', lines[0]) if lines else None
    if match:
        lines[0] = ""
    return match[1] if match else None


def _delimiter(lines: list[str], candidates: str) -> str | None:
    """The first that parts most of the lines."""
    bare = [x.strip(" \n") for x in re.sub(r'"[^"]*"', "_", "".join(lines)).split("\n") if x.strip()]
    return next((x for x in candidates if 2 * sum(x in line for line in bare) > len(bare)), None)


def _commas_are_decimal(lines: list[str], sample: list[str], layout: Layout) -> bool:
    """Whether lines such as `1,5` are one column with decimal commas, and not two columns."""
    cells = [line.strip() for line in sample if line.strip()]
    if layout.decimal == "." or not all(map(_NUMBERS[","].fullmatch, cells)):
        return False
    if layout.decimal or (layout.columns or 1) > 1:
        return layout.decimal == ","
    first = lines.index(sample[0])
    above = [line for line in lines[:first] if line.strip() and not _LINE_OF_NUMBERS.fullmatch(line)]
    if above and "," in above[-1]:
        return False
    if above and layout.columns == 1:
        return True
    if above or (layout.columns == 1 and len(cells) > 1):
        raise IllegalArgumentException(
            f"line {first + 1}: '{cells[0]}' may be one number or two; {_SAY_WHICH}"
        )
    return False


def _rows(lines: list[str], delimiter: str) -> list[_Row]:
    if delimiter == " ":
        lines = [line.strip() for line in lines]
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        return [row for cells in reader if (row := _Row(reader.line_num, cells)).filled]
    except csv.Error as error:
        raise IllegalArgumentException(f"line {reader.line_num}: {error}") from None


def _stripped(rows: list[_Row]) -> list[_Row]:
    return [_Row(row.line, [cell.strip() for cell in row.cells]) for row in rows]


def _split_header(rows: list[_Row], layout: Layout) -> tuple[_Row | None, list[_Row]]:
    """The last of the rows of text at the top, and the rest. Data with a slip must not pass for text."""
    width = max((len(row.filled) for row in rows), default=0)

    def is_text(row: _Row) -> bool:
        first, *others = map(_is_datum, row.filled)
        is_title = len(row.filled) < width and (not first or re.search(r"[^\W\d_]{3}", row.filled[0]))
        return bool(is_title) or not (first or any(others))

    start = next((index for index, row in enumerate(rows) if not is_text(row)), len(rows))
    if width == 1 and start > 1 and re.search(r"\s[-+]?\d+([.,]\d+)?$", rows[start - 1].filled[0]):
        start -= layout.header is None  # below a header, `about 5` is a slip and not a second header
    if layout.header is False:
        start = 0
    elif layout.header and not (start and len(rows[start - 1].filled) >= width - 1):
        start += 1
    elif not start and layout.header is None and _counts_columns(rows):
        raise IllegalArgumentException(
            f"line {rows[0].line} may be data or the columns' numbers; say which with --header or --no-header"
        )
    return rows[start - 1] if 0 < start <= len(rows) else None, rows[start:]


def _is_datum(cell: str) -> bool:
    is_number = _STARTS_AS_NUMBER.match(cell) and not re.search(r"[^\W\d_]{2}", cell)
    return bool(is_number or _MISSING.fullmatch(cell)) or cell.lower() in _WORDS


def _counts_columns(rows: list[_Row]) -> bool:
    """Whether the first row is `0,1,2`, as pandas writes above floats that have no names."""
    if len(rows) < 2 or len(names := rows[0].filled) < 2 or names != list(map(str, range(len(names)))):
        return False
    return not any(cell.lstrip("-").isdecimal() for row in rows[1:] for cell in row.filled[-len(names) :])


def _columns_named(row: _Row, name: str) -> list[int]:
    return [i for i, cell in enumerate(row.cells) if name and cell.strip().casefold() == name.casefold()]


def _columns(header: _Row | None, rows: list[_Row], layout: Layout) -> list[_Row]:
    """The rows without empty margins and without an index; or just the column that has the input's name."""
    used = {index for row in rows for index, cell in enumerate(row.cells) if cell.strip()}
    if header and len(header.filled) > 1:
        titled = {index for index, cell in enumerate(header.cells) if cell.strip()}
        used = titled if titled == used - {0} else used | titled if titled > used else used
    is_single = layout.columns == 1 or (not layout.columns and len(used) == 1)
    if header and is_single and (named := _columns_named(header, layout.name)):
        _check_within(header, rows)
        used = {named[0]}
    if header and layout.columns and len(used) > layout.columns and len(used) % layout.columns:
        names = [cell for index, cell in enumerate(header.cells) if index in used]
        shown = ", ".join(names if len(names) <= 8 else [*names[:4], "...", *names[-3:]])
        raise IllegalArgumentException(
            f"it has {len(used)} columns ({shown}), but the input takes {layout.columns}"
        )
    return _picked(header, rows, sorted(used))


def _check_within(header: _Row, rows: list[_Row]) -> None:
    """A stray delimiter would move a cell under the next name."""
    if longer := next((row for row in rows if any(row.cells[len(header.cells) :])), None):
        raise IllegalArgumentException(f"line {longer.line} has more cells than the header")


def _picked(header: _Row | None, rows: list[_Row], columns: list[int]) -> list[_Row]:
    if not rows:
        raise IllegalArgumentException("it has no rows of data")
    last = max(columns)
    for row in rows:
        if len(row.cells) <= last:
            full = next((other for other in rows if len(other.cells) > last), header or row)
            raise IllegalArgumentException(
                f"line {full.line} has {len(full.cells)} cells, but line {row.line} has {len(row.cells)}; "
                "a text that holds the separator needs quotes around it"
            )
    return [_Row(row.line, [row.cells[index] for index in columns]) for row in rows]


def _numbers(rows: list[_Row], decimal: str | None, delimiter: str) -> dict[str, float]:
    """The value of each cell, all with one decimal mark."""
    lines = {cell: row.line for row in reversed(rows) for cell in row.cells}
    readings = {mark: {cell: _number(cell, mark) for cell in lines} for mark in decimal or ".,"}
    failures = {
        mark: [x for x, value in values.items() if value is None] for mark, values in readings.items()
    }
    mark, *other = sorted(readings, key=lambda mark: len(failures[mark]))
    if failures[mark]:
        cell = min(failures[mark], key=lines.__getitem__)
        mixed = other and readings[other[0]][cell] is not None
        problem = "has another decimal mark than the rest" if mixed else "is not a number"
        raise IllegalArgumentException(
            f"line {lines[cell]}: " + (f"{cell!r} {problem}" if cell else "a cell is empty")
        )
    if other and not failures[other[0]]:
        # With cells like 1.234 and 1,234 alone, only the custom of the delimiter can decide.
        custom = "," if delimiter == ";" else "."
        unusual = [cell for cell in lines if ("." if custom == "," else ",") in cell]
        if unusual:
            cell = min(unusual, key=lines.__getitem__)
            values = " or ".join(str(values[cell]) for values in readings.values())
            raise IllegalArgumentException(f"line {lines[cell]}: {cell!r} may be {values}; {_SAY_WHICH}")
        mark = custom
    return {cell: value for cell, value in readings[mark].items() if value is not None}


def _matrix(rows: list[_Row], numbers: dict[str, float]) -> Array:
    values = [[numbers[cell] for cell in row.cells] for row in rows]
    return unrounded(np.array(values), values)


def _number(cell: str, mark: str) -> float | None:
    cell = cell.replace("−", "-")
    if not _NUMBERS[mark].fullmatch(cell):
        return _WORDS.get(cell.lower())
    plain = re.sub(rf"[^-+\deE{mark}]", "", cell).replace(",", ".")
    is_integer = len(plain) <= 20 and plain.lstrip("+-").isdecimal() and -(2**63) <= int(plain) < 2**64
    return int(plain) if is_integer else float(plain)
