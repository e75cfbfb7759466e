"""What the commands that align a file of sentence pairs share: their options, and the run."""

import argparse
import sys
from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from hf_bilingual.alignment.devices import PRECISIONS
from hf_bilingual.alignment.symmetrization import DECODINGS
from hf_bilingual.cli._options import add_encoding
from hf_bilingual.errors import InputError

if TYPE_CHECKING:
    from hf_bilingual.alignment.aligner import Aligner
    from hf_bilingual.alignment.pairs import PairRow
    from hf_bilingual.alignment.result import Alignment


def add_pair_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help="`src ||| tgt` lines, TSV, CSV, .xlsx or JSON Lines, plain or compressed (default: standard input)",
    )
    parser.add_argument("file2", nargs="?", metavar="FILE2", help="the translation of FILE, line by line")
    parser.add_argument("--columns", metavar="SRC,TGT", help="two columns of a table, by name or 1-based number")
    parser.add_argument("--tokenized", action="store_true", help="words are already separated by spaces")
    add_encoding(parser)
    add_aligner_options(parser)


def add_aligner_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--syllables", action="store_true", help="cut Vietnamese into syllables, not words")
    parser.add_argument("--src-lang", metavar="LANG", help="such as ja, vi or en (default: told from the text)")
    parser.add_argument("--tgt-lang", metavar="LANG", help="likewise")
    parser.add_argument("--model", default="accurate", help="a bundled name, a folder or a Hub id (default: accurate)")
    parser.add_argument("--threshold", type=float, help="the least probability of a link (default: the model's)")
    parser.add_argument("--symmetrization", choices=DECODINGS, help="how a span model joins its two directions")
    parser.add_argument("--device", help="such as cpu or cuda:0 (default: CUDA if there is one)")
    parser.add_argument("--precision", choices=PRECISIONS, help="default: the fastest on the device")
    parser.add_argument("--threads", type=int, help="CPU threads (default: one for each core, up to 16)")


def input_files(args: argparse.Namespace) -> list[str]:
    return [file for file in (args.file, args.file2) if file]


def open_aligner(args: argparse.Namespace) -> "Aligner":
    from hf_bilingual.alignment.aligner import Aligner

    names = ("device", "precision", "threads", "threshold", "symmetrization")
    return Aligner.from_pretrained(args.model, **{key: vars(args)[key] for key in names if vars(args)[key] is not None})


def read_files(args: argparse.Namespace) -> Iterator["PairRow"]:
    from hf_bilingual.alignment.pairs import read_pairs

    columns = [column.strip() for column in args.columns.split(",")] if args.columns else None
    return read_pairs(args.file, args.file2, columns=columns, tokenized=args.tokenized, encoding=args.encoding)


def align_files(args: argparse.Namespace) -> Iterator[tuple["PairRow", "Alignment"]]:
    """Each row of the input, and its alignment."""
    return align_rows(args, read_files(args))


def align_rows(args: argparse.Namespace, rows: Iterator["PairRow"]) -> Iterator[tuple["PairRow", "Alignment"]]:
    from tqdm import tqdm

    from hf_bilingual.alignment.sides import PairError
    from hf_bilingual.files.lines import source_name

    first = next(rows, None)  # A bad file is reported before any download.
    if first is None:
        return
    aligner = open_aligner(args)
    waiting: deque[PairRow] = deque()

    def pairs() -> Iterator[tuple[str | list[str], str | list[str]]]:
        for row in chain([first], rows):
            waiting.append(row)
            yield row.src, row.tgt

    results = aligner.align_batch(
        pairs(),
        src_lang=args.src_lang or first.src_lang,
        tgt_lang=args.tgt_lang or first.tgt_lang,
        syllables=args.syllables,
    )
    hidden = None if args.output or not sys.stdout.isatty() else True  # None: shown on a terminal only.
    try:
        for result in tqdm(results, unit=" pairs", delay=2, smoothing=0, disable=hidden):
            yield waiting.popleft(), result
    except PairError as error:
        raise InputError(f"{source_name(args.file)}, line {waiting[-1].line}: {error.cause}.") from None
