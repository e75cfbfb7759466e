"""Tables as people save them: TSV, CSV, Excel and JSON Lines, with a header or none. Rows are streamed."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import mode
from typing import Any, NamedTuple

from hf_bilingual.errors import InputError
from hf_bilingual.files.delimited import TAB, Line, split_lines
from hf_bilingual.files.headings import heading_key, heading_language, is_heading
from hf_bilingual.files.json_records import looks_like_json, read_records
from hf_bilingual.files.lines import Source, content_suffix, open_bytes, read_lines, source_name

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SAMPLE_ROWS = 50
MAX_TITLE_ROWS = 10

_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")


class Row(NamedTuple):
    """`line` is the 1-based line, or row of the sheet. Cells are trimmed text, or lists where JSON has them."""

    line: int
    cells: list[Any]


class Table:
    """Iterate it once for its data rows: none is empty, and each has a cell for every column."""

    def __init__(self, name: str, header: list[str] | None, rows: Iterator[Row], *, fixed_width: bool) -> None:
        self.name = name
        self.header = header
        sample = list(islice(rows, SAMPLE_ROWS))
        widths = [len(row.cells) for row in sample] or [0]
        self.width = len(header) if header else mode(widths) if fixed_width else max(widths)
        self._refuses_wider_rows = bool(header) or fixed_width
        self.first_rows = [self._padded(row) for row in sample]
        """The first data rows, to look at before iterating."""
        named = [header] if header else [row.cells for row in self.first_rows]
        self.columns = [index for index in range(self.width) if any(cells[index] for cells in named)]
        """The 0-based columns in use: not a blank margin, nor the unnamed index that pandas writes."""
        self._rest = rows

    def __iter__(self) -> Iterator[Row]:
        return chain(self.first_rows, map(self._padded, self._rest))

    @property
    def languages(self) -> dict[int, str]:
        """The language code of each column whose heading names one."""
        return {index: code for index, heading in enumerate(self.header or ()) if (code := heading_language(heading))}

    def find(self, *names: str) -> int | None:
        """The 0-based column with the first of these names that the header has, in any case and spacing."""
        keys = [heading_key(heading) for heading in self.header or ()]
        return next((keys.index(key) for key in map(heading_key, names) if key and key in keys), None)

    def index(self, column: str | int) -> int:
        """The 0-based column that a user picked by name, by language or by 1-based number."""
        found = self.find(column) if isinstance(column, str) else None
        if found is None and re.fullmatch(r"[0-9]{1,6}", str(column).strip()):
            if 1 <= int(column) <= self.width or not self.width:
                return int(column) - 1
            raise InputError(f"{self.name} has no column {column}: its columns are numbered 1 to {self.width}.")
        if found is None:
            wanted = heading_language(str(column))
            found = next((index for index, code in self.languages.items() if code == wanted), None)
        if found is None:
            known = f"its columns are {', '.join(filter(None, self.header))}" if self.header else "it has no header"
            raise InputError(f"{self.name} has no column {column!r}: {known}.")
        return found

    def number(self, row: Row, index: int) -> float:
        """The cell as a number, with a decimal point or comma."""
        value = parse_number(row.cells[index])
        if value is None:
            raise self.error(row, f"column {index + 1} should be a number, but is {row.cells[index]!r}")
        return value

    def error(self, row: Row, cause: str) -> InputError:
        """An error to raise, which names the file and the line."""
        return InputError(f"{self.name}, line {row.line}: {cause}.")

    def _padded(self, row: Row) -> Row:
        if self._refuses_wider_rows and any(row.cells[self.width :]):
            filled = max(index for index, cell in enumerate(row.cells, 1) if cell)
            raise self.error(
                row, f"{filled} cells in a table of {self.width} columns; put quotes around a cell with a separator"
            )
        row.cells.extend([""] * (self.width - len(row.cells)))
        return row


def read_table(
    source: Source,
    *,
    encoding: str = "utf-8",
    lines: Iterable[Line] | None = None,
    names: Iterable[str | int] = (),
    spaces: bool = False,
) -> Table:
    """Open a table; `-` is standard input, and `lines` are the source's numbered lines if it is already open.

    A header is known by the usual names of columns and languages, or by `names`, the columns that the user picked.
    With `spaces`, a file with no other separator is split at spaces.
    """
    name, suffix = source_name(source), content_suffix(source)
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"Cannot read {name}: save it as .xlsx or as CSV in UTF-8.")
    records: Iterator[tuple[int, Any]]
    fixed_width = False
    if suffix in WORKBOOK_SUFFIXES and lines is None:
        records = _sheet_rows(source)
    else:
        rest = iter(read_lines(source, encoding) if lines is None else lines)
        first = list(islice((line for line in rest if line[1].strip()), 1))
        if suffix in JSON_SUFFIXES or (first and looks_like_json(first[0][1])):
            records = read_records(chain(first, rest), name)
            sample = list(islice(records, SAMPLE_ROWS))
            if sample and isinstance(sample[0][1], dict):
                return _table_of_objects(name, sample, records)
            records = ((number, _of_type(list, record, name, number)) for number, record in chain(sample, records))
        else:
            separator, records = split_lines(chain(first, rest), name, spaces)
            fixed_width = separator != TAB
    rows = (Row(number, [_cell(value) for value in values]) for number, values in records)
    header, rows_below = _split_header((row for row in rows if any(row.cells)), names)
    return Table(name, header, rows_below, fixed_width=fixed_width)


def parse_number(cell: object) -> float | None:
    """The value of `7.5` or `7,5`; None for anything else, the words `nan` and `inf` included."""
    text = unicodedata.normalize("NFKC", str(cell)).replace("−", "-").strip()
    value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.inf
    return value if math.isfinite(value) else None


def _split_header(rows: Iterator[Row], names: Iterable[str | int]) -> tuple[list[str] | None, Iterator[Row]]:
    picked = {heading_key(name) for name in names if isinstance(name, str) and not name.strip().isdigit()}
    top = list(islice(rows, MAX_TITLE_ROWS + 1))
    filled = [sum(map(bool, row.cells)) for row in top]
    for place, row in enumerate(top):
        keys = [heading_key(str(cell)) for cell in row.cells]
        below_titles = all(count < filled[place] for count in filled[:place])
        is_title = filled[place] < max(filled) / 2 or filled[place] == 1 < max(filled)
        if (picked and picked <= set(keys) and not is_title) or (
            below_titles and not is_title and _is_header(row, top[place + 1 :])
        ):
            # Files that were joined end to end repeat their header.
            below = (later for later in chain(top[place + 1 :], rows) if later.cells != row.cells)
            return [str(cell) for cell in row.cells], below
    # With no header to go by, only a line without any separator is surely a title.
    titles = next((place for place, row in enumerate(top) if len(row.cells) > 1), 0)
    return None, chain(top[titles:], rows)


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    cells = [cell for cell in row.cells if cell]
    if any(parse_number(cell) is not None for cell in cells):
        return False
    if len(cells) == 1:  # A list of words may well start with `it` or `gold`.
        return heading_key(str(cells[0])) in ("word", "words", "text", "sentence", "sentences")
    if sum(map(is_heading, cells)) >= 2:
        return True
    # A name above a column of numbers; but `N/A` is a missing value.
    return any(
        re.fullmatch(r"[^\W\d]{2}[^\d]*(\(.*\))?", str(cell))
        and heading_key(str(cell)) not in ("na", "nan", "null", "none")
        and all(index < len(later.cells) and parse_number(later.cells[index]) is not None for later in below)
        for index, cell in enumerate(row.cells if below else ())
    )


def _table_of_objects(name: str, sample: list[tuple[int, Any]], rest: Iterator[tuple[int, Any]]) -> Table:
    def fields(number: int, record: Any) -> dict[str, Any]:
        record = _of_type(dict, record, name, number)
        # Translation datasets on the Hub nest their texts: {"translation": {"ja": ..., "vi": ...}}.
        nested = record.get("translation")
        if not isinstance(nested, dict):
            return record
        return {key: value for key, value in record.items() if key != "translation"} | nested

    header = list({key: None for number, record in sample for key in fields(number, record)})
    objects = ((number, fields(number, record)) for number, record in chain(sample, rest))
    rows = (Row(number, [_cell(record.get(key)) for key in header]) for number, record in objects)
    return Table(name, header, rows, fixed_width=True)


def _of_type(kind: type, record: Any, name: str, number: int) -> Any:
    if not isinstance(record, kind):
        raise InputError(f"{name}, line {number}: expected a JSON {'object' if kind is dict else 'object or array'}.")
    return record


def _sheet_rows(source: Source) -> Iterator[tuple[int, Sequence[Any]]]:
    """The first sheet that is not empty."""
    from openpyxl import load_workbook

    try:
        with open_bytes(source) as file:
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # Some programs state them wrongly, and rows would be lost.
                used = False
                for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                    used = used or any(value is not None for value in values)
                    yield number, values
                if used:
                    return
    except Exception as error:  # openpyxl passes on the errors of its zip and XML parsers.
        cause = getattr(error, "strerror", None) or f"it is not an Excel workbook ({error})"
        raise InputError(f"Cannot read {source_name(source)}: {cause}.") from error


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        return value
    text = "" if value is None else str(value)
    # An ideographic space at an edge stays: in a sentence that is already cut, it can be a word.
    return "" if text.isspace() else text.strip(" \t\n\u00a0")
