"""A table or workbook with a column each for the source words, the target words and Pharaoh links."""

from collections.abc import Iterator

from hf_bilingual.alignment.formats import pharaoh
from hf_bilingual.alignment.formats.rows import SIDES, LinkRow, Parsed, Reading, Written, new_row, spaceless_words
from hf_bilingual.alignment.pairs import tokens
from hf_bilingual.errors import InputError
from hf_bilingual.files.delimited import tsv_line
from hf_bilingual.files.tables import Table, parse_number

BASE = None
LINK_NAMES = ("links", "sure", "alignment", "alignments")
HEADER = "src\ttgt\tlinks\n"


def read(reading: Reading) -> Iterator[Parsed]:
    table = reading.table()
    if not table.first_rows:
        return
    src, tgt, links = _columns(table)
    possible, row_id = table.find("possible"), table.find("id")
    languages = {f"{side}_lang": table.languages.get(index) for side, index in zip(SIDES, (src, tgt), strict=True)}
    for line, cells in table:
        row = new_row(
            tokens(str(cells[src])), tokens(str(cells[tgt])), *pharaoh.parse(str(cells[links]), line, reading)
        )
        if possible is not None:
            row["possible"] += [link for kind in pharaoh.parse(str(cells[possible]), line, reading) for link in kind]
        details = {"id": None if row_id is None else cells[row_id]} | languages
        yield Parsed(line, {key: value for key, value in details.items() if value} | row)


def write(row: LinkRow, number: int) -> Written:
    return Written(tsv_line([*(" ".join(spaceless_words(row, side)) for side in SIDES), pharaoh.spell(row)]))


def _columns(table: Table) -> tuple[int, int, int]:
    def cells(index: int) -> list[object]:
        return [row.cells[index] for row in table.first_rows if row.cells[index]]

    linked = [index for index in table.columns if cells(index) and all(map(pharaoh.looks_like, cells(index)))]
    links = table.find(*LINK_NAMES)
    links = linked[0] if links is None and len(linked) == 1 else links
    src, tgt = table.find("src", "source", "s_sent"), table.find("tgt", "target", "trg", "t_sent")
    texts = list(table.languages) or [
        index
        for index in table.columns
        if index not in (links, *linked, table.find("id")) and any(parse_number(cell) is None for cell in cells(index))
    ]
    if (src is None or tgt is None) and len(texts) == 2:
        src, tgt = texts
    if src is None or tgt is None or links is None:
        raise InputError(f"{table.name} needs a column each of source words, target words and links: src, tgt, links.")
    return src, tgt, links
