"""Files of word links. Each format is a module with `BASE`, `read(reading)` and `write(row, number)`."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from types import ModuleType
from typing import TextIO

from hf_bilingual.alignment.formats import giza, jsonl, naacl, pharaoh, squad, table, vector
from hf_bilingual.alignment.formats.rows import SIDES, LinkRow, Reading, zero_based
from hf_bilingual.errors import InputError
from hf_bilingual.files.json_records import looks_like_json
from hf_bilingual.files.lines import Source, content_suffix, read_lines
from hf_bilingual.files.tables import WORKBOOK_SUFFIXES

__all__ = ["FORMATS", "LinkRow", "read_links", "write_links"]

FORMATS: dict[str, ModuleType] = {
    "jsonl": jsonl,
    "pharaoh": pharaoh,
    "table": table,
    "naacl": naacl,
    "giza": giza,
    "vector": vector,
    "squad": squad,
}
_TELLING_LINES = 30


def read_links(
    source: Source,
    *,
    format: str | None = None,
    text: Source | Sequence[Source] | None = None,
    index_base: int | None = None,
    vector_over: str = "src",
    encoding: str = "utf-8",
) -> Iterator[LinkRow]:
    """The rows of a file, whose format is told from its first lines unless it is named.

    `text` has the sentences for a file of bare links: one file of pairs, or two parallel files. `index_base` is 0 or
    1, where the format does not fix it or the file departs from it. `vector_over` is the side that vectors run over.
    """
    if index_base not in (None, 0, 1) or vector_over not in SIDES:
        raise InputError("index_base is 0 or 1, and vector_over is src or tgt.")
    texts = [text] if isinstance(text, str | os.PathLike) else list(text or ())
    if len(texts) > 2:
        raise InputError("The text is one file of sentence pairs, or two parallel files.")
    lines = None if content_suffix(source) in WORKBOOK_SUFFIXES else read_lines(source, encoding)
    reading = Reading(source, lines, encoding, texts, index_base, vector_over)
    module = _module(format) if format else _detect(reading)
    return zero_based(module.read(reading), module.BASE if index_base is None else index_base, reading)


def write_links(
    rows: Iterable[LinkRow],
    stream: TextIO,
    format: str = "jsonl",
    *,
    drop_links: bool = False,
    vector_over: str = "src",
) -> int:
    """Write rows. A link that the format cannot hold is an error, or with `drop_links` is counted in the result."""
    module = _module(format)
    write = partial(vector.write, over=vector_over) if module is vector else module.write
    stream.write(table.HEADER if module is table else "")
    dropped = 0
    for number, row in enumerate(rows, 1):
        text, lost = write(row, number)
        if lost and not drop_links:
            raise InputError(
                f"The {format} format cannot hold {lost} of the links of sentence pair {number}, as it has no possible "
                "links and one position a word: choose another format, or let them go (--drop-links)."
            )
        stream.write(text)
        dropped += lost
    return dropped


def _module(name: str) -> ModuleType:
    if name not in FORMATS:
        raise InputError(f"{name!r} is not a format of links: choose from {', '.join(FORMATS)}.")
    return FORMATS[name]


def _detect(reading: Reading) -> ModuleType:
    if reading.lines is None:
        return table if reading.table(names=["s_sent", "t_sent"]).find(*vector.VECTOR_NAMES) is None else vector
    top = []
    for line in reading.lines:
        top.append(line)
        if line[1].strip():
            break
    top += islice(reading.lines, _TELLING_LINES)
    reading.lines = chain(top, reading.lines)
    texts = [text for _, text in top if text.strip()]
    start = "\n".join(texts)
    if not texts:
        return pharaoh
    if looks_like_json(texts[0]):
        keys = set(re.findall(r'(?<!\\)"(\w+)"\s*:', start))
        if keys & {"sure", "links"}:
            return jsonl
        return squad if "answer" in keys else vector if keys & set(vector.VECTOR_NAMES) else jsonl
    if any(map(vector.looks_like, texts[:3])):
        return vector
    for module in (giza, naacl):
        if module.looks_like(texts[0]):
            return module
    if pharaoh.SEPARATOR in texts[0] or all(map(pharaoh.looks_like, texts[0].split())):
        return pharaoh
    if re.search(r"\[[0-9]+(, ?[0-9]+)*\]\"?[\t,;]*$", start, re.MULTILINE) or "s_sent" in start.lower():
        return table if re.search(r"[\t,;\"][0-9]+-[0-9]+", start) else vector
    if any(separator in start for separator in "\t,;|"):
        return table
    first_line = next(number for number, text in top if text.strip())
    raise reading.error(first_line, f"this is none of the formats of links ({', '.join(FORMATS)})")
