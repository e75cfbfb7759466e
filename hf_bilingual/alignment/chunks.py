"""Work through a stream of pairs a chunk at a time, in order, on every core."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain
from typing import Any

from hf_bilingual.alignment.result import Alignment
from hf_bilingual.alignment.scorer import Scorer
from hf_bilingual.alignment.sides import GivenPair
from hf_bilingual.alignment.workers import can_fork, map_in_forks
from hf_bilingual.errors import InputError
from hf_bilingual.text.cutting import words_from_fields

Outcome = tuple[Iterable[Alignment], InputError | None]
"""The results of a chunk up to its first bad pair, and what was wrong with that."""

_CHUNK_CHARACTERS = 300_000  # Keeps memory flat, however long the pairs are.
_PAIRS_WORTH_A_FORK = 128
_SMALLEST_SHARE = 16


def align_in_chunks(
    pairs: Iterator[GivenPair], align: Callable[[list[GivenPair]], Outcome], scorer: Scorer
) -> Iterator[Alignment]:
    """The pairs before a bad one still get their results. Without forks, only the scorer's own threads share work."""
    unread: list[InputError] = []
    chunks = _chunks(pairs, scorer.chunk_pairs, unread.append)
    first = next(chunks)

    def align_in_worker(chunk: list[GivenPair]) -> tuple[list[dict[str, Any]], InputError | None]:
        scorer.workers = 1
        results, error = align(chunk)
        return list(map(_packed, results)), error

    def outcomes() -> Generator[Outcome]:
        if scorer.workers == 1 or len(first) < _PAIRS_WORTH_A_FORK or not can_fork():
            yield from map(align, chain([first], chunks))
        else:
            yield align(first[:_SMALLEST_SHARE])  # This loads the dictionaries, once for all the workers.
            shares = _shares(chain([first[_SMALLEST_SHARE:]], chunks), scorer.workers)
            with closing(map_in_forks(align_in_worker, shares, scorer.workers)) as running:
                yield from ((map(_unpacked, results), error) for results, error in running)

    with closing(outcomes()) as running:
        for results, error in running:
            yield from results
            if error:
                raise error
    if unread:
        raise unread[0]


def _chunks(pairs: Iterator[GivenPair], size: int, on_error: Callable[[InputError], None]) -> Iterator[list[GivenPair]]:
    chunk: list[GivenPair] = []
    characters = 0
    try:
        for pair in pairs:
            chunk.append(pair)
            characters += pair.characters()
            if characters >= _CHUNK_CHARACTERS or len(chunk) >= size:
                yield chunk
                chunk, characters = [], 0
    except InputError as error:
        on_error(error)
    yield chunk


def _shares(chunks: Iterable[list[GivenPair]], workers: int) -> Iterator[list[GivenPair]]:
    """Large at first, for full batches, and then smaller, so that the workers end together."""
    for chunk in chunks:
        while chunk:
            size = max(len(chunk) // (2 * workers), _SMALLEST_SHARE)
            yield chunk[:size]
            chunk = chunk[size:]


def _packed(result: Alignment) -> dict[str, Any]:
    """Words as three columns, which pickle several times as fast."""
    return vars(result) | {side: list(zip(*getattr(result, side), strict=True)) for side in ("src", "tgt")}


def _unpacked(fields: dict[str, Any]) -> Alignment:
    for side in ("src", "tgt"):
        fields[side] = words_from_fields(zip(*fields[side], strict=True))
    return Alignment(**fields)
