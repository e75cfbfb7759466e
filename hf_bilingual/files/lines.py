"""Numbered lines of a plain or compressed text file."""

import bz2
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from hf_bilingual.errors import InputError

Source = str | os.PathLike[str]
STDIN = "-"
MAX_LINE_CHARACTERS = 5_000_000
COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


def source_name(source: Source) -> str:
    """What to call the file in a message."""
    return "standard input" if source == STDIN else os.fspath(source)


def content_suffix(source: Source) -> str:
    """The lower-case ending that tells the format: `.tsv` for `pairs.TSV.gz`."""
    path = Path(os.fspath(source).lower())
    return (path.with_suffix("") if path.suffix in COMPRESSIONS else path).suffix


def open_bytes(source: Source) -> IO[bytes]:
    """The decompressed bytes of a file, or standard input for `-`."""
    if source == STDIN:
        return sys.stdin.buffer
    return COMPRESSIONS.get(Path(source).suffix.lower(), open)(source, "rb")


def read_lines(source: Source, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Each line with its 1-based number, without its ending or a BOM. U+2028 and form feeds stay inside a line."""
    name, number = source_name(source), 0
    advice = f"is not {encoding} text; name its encoding with --encoding (such as cp932 or utf-16)"
    try:
        # Escaping bad bytes, and looking for them afterwards, gives the exact line; a strict decoder reads ahead.
        with io.TextIOWrapper(open_bytes(source), encoding, errors="surrogateescape") as file:
            while line := file.readline(MAX_LINE_CHARACTERS + 1):
                number += 1
                if len(line) > MAX_LINE_CHARACTERS:
                    raise InputError(f"{name}, line {number}: longer than {MAX_LINE_CHARACTERS:,} characters.")
                line.encode()
                yield number, line.removesuffix("\n").removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(f"{name}, line {max(number, 1)}: the file {advice}.") from error
    except LookupError as error:
        raise InputError(f"{encoding!r} is not a known text encoding.") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}.") from error
