"""From what a user names (a file, a folder, a bundled dataset or a Hub id) to the files of each split."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from hf_bilingual.data.bundled_sets import DATASETS, dataset_folder
from hf_bilingual.errors import InputError
from hf_bilingual.files.lines import STDIN, Source, content_suffix

DataSource = Source | Mapping[str, Source]
FORMAT_VERSION = 1
VERSION_KEY = "hf_bilingual_format_version"
RECORD_SUFFIXES = (".parquet", ".arrow")

_DATA_SUFFIXES = (*RECORD_SUFFIXES, ".jsonl", ".json", ".tsv", ".csv", ".xlsx", ".txt")
_SPLIT_OF = {"dev": "validation", "val": "validation", "valid": "validation", "training": "train"}
_SPLIT_IN_NAME = re.compile(r"(?<![a-z])(train(?:ing)?|validation|valid|val|dev|test)(?![a-z])")


def split_files(source: DataSource, lone_split: str) -> dict[str, list[Source]]:
    """The files of each split. A lone file is `lone_split`; a bundled name wins over a folder."""
    if isinstance(source, Mapping):
        return {split: [file] for split, file in source.items()}
    if isinstance(source, str) and source in DATASETS:
        return _files_in(dataset_folder(source), lone_split)
    if Path(source).is_dir():
        return _files_in(Path(source), lone_split)
    if _is_hub_id(source):
        return _files_in(_download(os.fspath(source)), lone_split)
    return {lone_split: [source]}


def pick_split(source: DataSource, split: str | None, preferred: str) -> list[Source]:
    """The files of one split: the one named, or else the only one, or else `preferred`."""
    files = split_files(source, split or preferred)
    if split is None and len(files) == 1:
        return next(iter(files.values()))
    wanted = split or preferred
    for name in (wanted, _SPLIT_OF.get(wanted, wanted)):
        if name in files:
            return files[name]
    raise InputError(f"{source} has no split {wanted!r}: choose from {', '.join(files)}.")


def split_in_name(file: Source) -> str | None:
    """The split that a file such as `dev.jsonl` or `data/train-00000.parquet` is named for."""
    found = _SPLIT_IN_NAME.findall(os.fspath(file).lower())
    return _SPLIT_OF.get(found[-1], found[-1]) if found else None


def stored_records(file: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """The numbered rows of a Parquet file, or of an Arrow file from `save_to_disk`."""
    import pyarrow as pa
    from pyarrow import parquet

    try:
        is_parquet = content_suffix(file) == ".parquet"
        batches = parquet.ParquetFile(file).iter_batches(1000) if is_parquet else pa.ipc.open_stream(os.fspath(file))
        yield from enumerate((record for batch in batches for record in batch.to_pylist()), 1)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"Cannot read {file}: {error}") from error


def _files_in(folder: Path, lone_split: str) -> dict[str, list[Source]]:
    if declared := _declared_files(folder):
        return declared
    names = (file.relative_to(folder) for file in sorted(folder.rglob("*")) if content_suffix(file) in _DATA_SUFFIXES)
    found = [name for name in names if not any(part.startswith((".", "~$", "cache-")) for part in name.parts)]
    found = [name for name in found if name.suffix in RECORD_SUFFIXES] or found
    files: dict[str, list[Source]] = {}
    for name in found:
        if split := split_in_name(name) or (lone_split if len(found) == 1 else None):
            files.setdefault(split, []).append(folder / name)
    if not files:
        raise InputError(f"{folder} is not a dataset: it has no data files named for train, validation or test.")
    for split, parts in files.items():
        if len(parts) > 1 and not all(re.search(r"[0-9]", Path(part).name) for part in parts):
            raise InputError(f"{folder} has several files for its {split} split: name the one to read.")
    return files


def _declared_files(folder: Path) -> dict[str, list[Source]]:
    """The files of the default config in the folder's card."""
    if not (folder / "README.md").is_file():
        return {}
    import yaml
    from huggingface_hub.repocard import metadata_load

    try:
        metadata = metadata_load(folder / "README.md") or {}
        configs = metadata.get("configs") or [{}]
        config = next((c for c in configs if c.get("default") or c.get("config_name") == "default"), configs[0])
        entries = config.get("data_files", [])
        if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
            entries = [{"split": "train", "path": entries}]
        files: dict[str, list[Source]] = {}
        for entry in entries:
            patterns = [entry["path"]] if isinstance(entry["path"], str) else entry["path"]
            files[entry["split"]] = [file for pattern in patterns for file in sorted(folder.glob(pattern))]
    except (yaml.YAMLError, ValueError, KeyError, TypeError, AttributeError, NotImplementedError) as error:
        raise InputError(f"{folder / 'README.md'} does not list its data files properly ({error!r}).") from error
    if (version := metadata.get(VERSION_KEY, FORMAT_VERSION)) != FORMAT_VERSION:
        raise InputError(f"{folder} has format version {version!r}, which this release does not read: upgrade it.")
    for split in (split for split in files if not files[split]):
        raise InputError(f"{folder} lacks the files that its README.md lists for the {split} split.")
    return files


def _is_hub_id(source: Source) -> bool:
    """A mistyped path must fail as a path, without a request that tells its name."""
    return (
        isinstance(source, str)
        and source != STDIN
        and bool(re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", source))
        and not re.search(r"\.[a-z]\w*$", source, re.IGNORECASE)
        and not Path(source).parent.exists()
    )


def _download(repo_id: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(repo_id, repo_type="dataset"))
    except Exception as error:  # The client raises its HTTP library's errors as well as its own.
        raise InputError(
            f"{repo_id!r} is not a file, a folder or a dataset on the Hub that can be reached ({type(error).__name__})."
        ) from error
