"""`hf-bilingual align`"""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from hf_bilingual.cli._options import add_output
from hf_bilingual.cli._pairs import add_pair_options, align_files, input_files
from hf_bilingual.files.output import json_line, text_output

if TYPE_CHECKING:
    from hf_bilingual.alignment.pairs import PairRow
    from hf_bilingual.alignment.result import Alignment


def add_parser(subparsers: Any) -> argparse.ArgumentParser:
    summary = "link the words of sentence pairs"
    parser = subparsers.add_parser("align", help=summary, description=f"{summary.capitalize()}. Indices are 0-based.")
    add_pair_options(parser)
    parser.add_argument("--format", choices=["jsonl", "pharaoh", "text", "html"], default="jsonl")
    add_output(parser)
    return parser


def run(args: argparse.Namespace) -> None:
    with text_output(args.output, input_files(args)) as stream:
        stream.writelines(_formatted(align_files(args), args.format))


def _formatted(results: Iterator[tuple["PairRow", "Alignment"]], format: str) -> Iterator[str]:
    if format == "html":
        from hf_bilingual.alignment.drawing import html_document

        return html_document(result for _, result in results)
    if format == "pharaoh":
        return (f"{result.to_pharaoh()}\n" for _, result in results)
    if format == "text":
        return (f"# {pair.row}: {result}\n\n" for pair, result in results)
    return (json_line({"row": pair.row} | result.to_dict()) for pair, result in results)
