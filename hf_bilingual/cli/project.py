"""`hf-bilingual project`"""

import argparse
from collections.abc import Iterator
from typing import Any

from hf_bilingual.cli._options import add_encoding, add_output
from hf_bilingual.cli._pairs import add_aligner_options, align_rows
from hf_bilingual.errors import InputError
from hf_bilingual.files.output import json_line, text_output


def add_parser(subparsers: Any) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "project",
        help="carry spans, such as named entities, over to a translation",
        description="Add tgt_spans to JSON Lines that have src, tgt and spans: objects with start and end offsets.",
    )
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: standard input")
    add_encoding(parser)
    add_aligner_options(parser)
    add_output(parser)
    return parser


def run(args: argparse.Namespace) -> None:
    with text_output(args.output, [args.file]) as stream:
        stream.writelines(map(json_line, _projected(args)))


def _projected(args: argparse.Namespace) -> Iterator[dict[str, Any]]:
    from hf_bilingual.alignment.pairs import PairRow, with_languages
    from hf_bilingual.alignment.projection import project_spans
    from hf_bilingual.files.json_records import read_records
    from hf_bilingual.files.lines import read_lines, source_name

    name = source_name(args.file)
    waiting = {}

    def rows() -> Iterator[PairRow]:
        for row, (line, record) in enumerate(read_records(read_lines(args.file, args.encoding), name), 1):
            kinds = {"src": str, "tgt": str, "spans": list}
            if not (isinstance(record, dict) and all(isinstance(record.get(key), kinds[key]) for key in kinds)):
                raise InputError(f"{name}, line {line}: expected an object with the texts src and tgt, and spans.")
            waiting[row] = record
            yield PairRow(row, record["src"], record["tgt"], line)

    for pair, alignment in align_rows(args, with_languages(rows())):
        record = waiting.pop(pair.row)
        try:
            yield record | {"tgt_spans": project_spans(alignment, record["spans"])}
        except InputError as error:
            raise InputError(f"{name}, line {pair.line}: {error}") from None
