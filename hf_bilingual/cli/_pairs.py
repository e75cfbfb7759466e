"""What the commands that align a file of sentence pairs share: their options, and the run."""

import argparse
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeVar

from hf_bilingual.alignment.devices import PRECISIONS
from hf_bilingual.alignment.symmetrization import DECODINGS
from hf_bilingual.cli._options import add_encoding, listed
from hf_bilingual.errors import InputError

if TYPE_CHECKING:
    from hf_bilingual.alignment.aligner import Aligner
    from hf_bilingual.alignment.pairs import PairRow
    from hf_bilingual.alignment.result import Alignment

Item = TypeVar("Item")


def add_pair_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help="`src ||| tgt` lines, TSV, CSV, .xlsx, Parquet or JSON Lines, also compressed (default: standard input)",
    )
    parser.add_argument("file2", nargs="?", metavar="FILE2", help="the translation of FILE, line by line")
    parser.add_argument(
        "--columns", type=listed, metavar="SRC,TGT", help="two columns of a table, by name or 1-based number"
    )
    parser.add_argument("--tokenized", action="store_true", help="words are already separated by spaces")
    add_encoding(parser)
    add_aligner_options(parser)


def add_aligner_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--syllables", action="store_true", help="cut Vietnamese into syllables, not words")
    parser.add_argument("--src-lang", metavar="LANG", help="such as ja, vi or en (default: told from the text)")
    parser.add_argument("--tgt-lang", metavar="LANG", help="likewise")
    parser.add_argument(
        "--model", default="accurate", help="accurate, fast, span, a folder or a Hub id (default: accurate)"
    )
    parser.add_argument("--any-language", action="store_true", help="with fast, do not stop at a foreign sentence")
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

    return read_pairs(args.file, args.file2, columns=args.columns, tokenized=args.tokenized, encoding=args.encoding)


def align_files(args: argparse.Namespace) -> Iterator[tuple["PairRow", "Alignment"]]:
    """Each row of the input, and its alignment."""
    return align_rows(args, read_files(args), partial(count_rows, args))


def align_rows(
    args: argparse.Namespace, rows: Iterator["PairRow"], count: Callable[[], int | None] | None = None
) -> Iterator[tuple["PairRow", "Alignment"]]:
    if first := next(rows, None):  # A bad file is reported before any download.
        results = aligned(open_aligner(args), chain([first], rows), args.file, cutting_options(args, first))
        yield from with_progress(results, args.output, count)


def cutting_options(args: argparse.Namespace, first: "PairRow") -> dict[str, Any]:
    """The options of `align_batch`, the same for a whole file."""
    return {
        "src_lang": args.src_lang or first.src_lang,
        "tgt_lang": args.tgt_lang or first.tgt_lang,
        "syllables": args.syllables,
        "any_language": args.any_language,
    }


def aligned(
    aligner: "Aligner", rows: Iterable["PairRow"], file: str, options: dict[str, Any]
) -> Iterator[tuple["PairRow", "Alignment"]]:
    """Each row with its alignment. An error names the line of the file."""
    from hf_bilingual.alignment.sides import PairError
    from hf_bilingual.files.lines import source_name

    waiting: deque[PairRow] = deque()
    done = 0

    def pairs() -> Iterator[tuple[str | list[str], str | list[str]]]:
        for row in rows:
            waiting.append(row)
            yield row.src, row.tgt

    try:
        for result in aligner.align_batch(pairs(), **options):
            done += 1
            yield waiting.popleft(), result
    except PairError as error:
        raise InputError(f"{source_name(file)}, line {waiting[error.index - done].line}: {error.cause}.") from None


def count_rows(args: argparse.Namespace) -> int | None:
    """None for input that can be read only once, or that is bad: the run itself reports that."""
    with suppress(InputError):
        if all(Path(file).is_file() and not file.startswith(("-", "/dev/")) for file in input_files(args)):
            return sum(1 for _ in read_files(args))
    return None


def with_progress(
    results: Iterable[Item], output: str | None, count: Callable[[], int | None] | None, done: int = 0
) -> Iterator[Item]:
    """A bar on a terminal, unless the results go there too. The input is counted meanwhile, for the time left."""
    if not sys.stderr.isatty() or (output in (None, "-") and sys.stdout.isatty()):
        yield from results
        return
    from tqdm import tqdm

    with tqdm(results, unit=" pairs", initial=done, smoothing=0) as bar:
        if count:
            Thread(target=lambda: setattr(bar, "total", count()), daemon=True).start()
        yield from bar
