"""Output that appears whole or not at all."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from hf_bilingual.errors import InputError
from hf_bilingual.files.lines import COMPRESSIONS, Source

_LINE_BREAKS = {ord(character): f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}


def json_line(record: Any) -> str:
    """A line of JSON Lines that stays one line even for readers that split at Unicode's other line breaks."""
    line = json.dumps(record, ensure_ascii=False)
    return (line if line.isprintable() else line.translate(_LINE_BREAKS)) + "\n"


@contextmanager
def text_output(path: Source | None, inputs: Iterable[Source] = ()) -> Iterator[TextIO]:
    """A UTF-8 stream that replaces `path` only on success; standard output for None or `-`."""
    if path is None or path == "-":
        yield sys.stdout
        return
    with (
        staged_file(path, inputs) as draft,
        COMPRESSIONS.get(Path(path).suffix.lower(), open)(draft, "wt", encoding="utf-8", newline="") as stream,
    ):
        yield stream


@contextmanager
def staged_file(path: Source, inputs: Iterable[Source] = ()) -> Iterator[Path]:
    """A path to write to, which replaces `path` only on success. `path` must be none of `inputs`."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"The output {path} is a folder; name a file.")
    if target.exists() and not target.is_file():  # A device or a pipe cannot be replaced.
        yield target
        return
    if target.exists() and any(Path(source).exists() and target.samefile(source) for source in inputs):
        raise InputError(f"The output {path} is also an input; choose another name.")
    target = target.resolve()
    with _staging_beside(target) as staging:
        draft = staging / target.name
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def staged_folder(path: Source) -> Iterator[Path]:
    """An empty folder whose files move into `path` only on success. Other files in `path` stay."""
    target = Path(path).resolve()
    if target.is_file():
        raise InputError(f"The output {path} is a file; name a folder.")
    with _staging_beside(target) as staging:
        yield staging
        for draft in sorted(file for file in staging.rglob("*") if file.is_file()):
            final = target / draft.relative_to(staging)
            final.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(final)


@contextmanager
def _staging_beside(target: Path) -> Iterator[Path]:
    # The same folder means the same file system, where a rename is atomic.
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as staging:
        yield Path(staging)
