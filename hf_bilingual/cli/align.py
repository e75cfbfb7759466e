"""`hf-bilingual align`"""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from hf_bilingual.cli import _pairs
from hf_bilingual.cli._options import add_output
from hf_bilingual.files.output import file_to_replace, json_line, text_output

if TYPE_CHECKING:
    from hf_bilingual.alignment.aligner import Aligner
    from hf_bilingual.alignment.pairs import PairRow
    from hf_bilingual.alignment.result import Alignment

_LIBRARIES = ("fugashi", "onnxruntime", "tokenizers", "torch", "underthesea", "unidic-lite")


class Layout(NamedTuple):
    """An output format: the text of each numbered result, and what stands before and after them all."""

    piece: Callable[[int, "Alignment"], str]
    start: str = ""
    end: str = ""


def add_parser(subparsers: Any) -> argparse.ArgumentParser:
    summary = "link the words of sentence pairs"
    parser = subparsers.add_parser(
        "align",
        help=summary,
        description=f"{summary.capitalize()}. Indices are 0-based. "
        "If a run with -o is stopped, the same command goes on from where it was.",
    )
    _pairs.add_pair_options(parser)
    parser.add_argument("--format", choices=["jsonl", "pharaoh", "text", "html"], default="jsonl")
    add_output(parser)
    return parser


def run(args: argparse.Namespace) -> None:
    target = None if args.output in (None, "-") else file_to_replace(args.output, _pairs.input_files(args))
    layout, rows = _layout(args.format), _pairs.read_files(args)
    first = next(rows, None)  # A bad file is reported before any download.
    if first and target:
        _write_resumably(args, first, rows, layout, target)
        return
    with text_output(args.output) as stream:
        stream.write(layout.start)
        results = _pairs.align_rows(args, chain([first] if first else [], rows), partial(_pairs.count_rows, args))
        stream.writelines(layout.piece(pair.row, result) for pair, result in results)
        stream.write(layout.end)


def _write_resumably(
    args: argparse.Namespace, first: "PairRow", rest: Iterator["PairRow"], layout: Layout, target: Path
) -> None:
    from hf_bilingual.files.resuming import resumable_output

    aligner, options = _pairs.open_aligner(args), _pairs.cutting_options(args, first)
    # A run that stopped at a foreign sentence goes on with --any-language, which changes no result.
    settings = options | {"any_language": None, "format": args.format}
    with resumable_output(target, (_key(first), settings, _model_signature(args, aligner))) as output:
        output.write("start", layout.start)
        rows = dropwhile(lambda pair: output.keep(_key(pair)), chain([first], rest))
        upcoming = list(islice(rows, 1))
        if kept := output.count - 1:
            print(f"Resuming after {kept:,} pairs.", file=sys.stderr)
        results = _pairs.aligned(aligner, chain(upcoming, rows), args.file, options)
        try:
            for pair, result in _pairs.with_progress(results, args.output, partial(_pairs.count_rows, args), kept):
                output.write(_key(pair), layout.piece(pair.row, result))
        except KeyboardInterrupt:
            print(f"\nStopped after {output.count - 1:,} pairs; the same command goes on from there.", file=sys.stderr)
            raise
        output.write("end", layout.end)


def _layout(format: str) -> Layout:
    if format == "html":
        from hf_bilingual.alignment.drawing import HTML_END, HTML_START, html_section

        return Layout(html_section, HTML_START, HTML_END)
    if format == "pharaoh":
        return Layout(lambda _, result: f"{result.to_pharaoh()}\n")
    if format == "text":
        return Layout(lambda row, result: f"# {row}: {result}\n\n")
    return Layout(lambda row, result: json_line({"row": row} | result.to_dict()))


def _key(pair: "PairRow") -> object:
    return pair.row, pair.src, pair.tgt


def _model_signature(args: argparse.Namespace, aligner: "Aligner") -> object:
    """What else can change a result: the settings, the model's files, our code and the libraries. Threads cannot."""
    import hashlib
    from importlib.metadata import version

    from hf_bilingual.alignment.devices import choose_device
    from hf_bilingual.model_folder import MODEL_FILES

    assert aligner.folder
    files = {file for pattern in MODEL_FILES if pattern != "README.md" for file in aligner.folder.glob(pattern)}
    digests = []
    for file in [*sorted(files), *sorted(Path(__file__).parents[1].rglob("*.py"))]:
        with file.open("rb") as content:
            digests.append(hashlib.file_digest(content, "sha256").digest())
    device = choose_device(args.device, args.precision).partition(":")[0]
    return aligner.threshold, args.symmetrization, device, args.precision, digests, list(map(version, _LIBRARIES))
