"""Cut a long pair into windows along its path of matching sentences, so that the cost grows with its length."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hf_bilingual.alignment.grid.collation import WORD_EMBEDDINGS, SubwordEncoder
from hf_bilingual.alignment.scorer import Window, WordPair
from hf_bilingual.base_encoder import BaseEncoder

# All in subwords.
WHOLE_PAIR = 200
_SHORTEST_PIECE = 6
_LONGEST_PIECE = 96
_SOURCE_WINDOW = 96
_TARGET_WINDOW = 300

_FINAL_MARKS = frozenset(".!?。！？．")


class _Pieces(NamedTuple):
    """Piece k is the words `starts[k]:starts[k + 1]`, and has `sizes[k]` subwords."""

    starts: list[int]
    sizes: list[int]
    vectors: NDArray[np.float32]


def cut_windows(pair: WordPair, subwords: SubwordEncoder, base: BaseEncoder) -> list[Window]:
    """Runs of source sentences, each against the target sentences that match it and one more at either end."""
    src, tgt = (_pieces(words, subwords, base) for words in pair)
    matches = _matches_in_order(src.vectors @ tgt.vectors.T)
    matched_rows, matched_columns = np.array([(-1, -1), *matches, (len(src.sizes), len(tgt.sizes))]).T
    windows = []
    for first, end in _runs(src.sizes, 0, len(src.sizes), _SOURCE_WINDOW):
        # From the match before the run to the match after it: whatever lies between may translate it.
        before = matched_columns[np.searchsorted(matched_rows, first) - 1]
        after = matched_columns[np.searchsorted(matched_rows, end)]
        for left, right in _runs(tgt.sizes, max(before, 0), min(after + 1, len(tgt.sizes)), _TARGET_WINDOW):
            windows.append((slice(src.starts[first], src.starts[end]), slice(tgt.starts[left], tgt.starts[right])))
    return windows


def _pieces(words: Sequence[str], subwords: SubwordEncoder, base: BaseEncoder) -> _Pieces:
    """Sentences, more or less, each with a vector: the sum of its subwords' embeddings, the rare ones weighing most."""
    word_ids = list(map(subwords.word_ids, words))
    offsets = list(accumulate(map(len, word_ids), initial=0))
    starts = [0]
    for index, word in enumerate(words[:-1], 1):
        size = offsets[index] - offsets[starts[-1]]
        if size >= _LONGEST_PIECE or (size >= _SHORTEST_PIECE and word[-1:] in _FINAL_MARKS):
            starts.append(index)
    starts.append(len(words))
    distinct, places, counts = np.unique(np.concatenate(word_ids), return_inverse=True, return_counts=True)
    embeddings = _unit(base.rows(WORD_EMBEDDINGS, distinct)) / np.sqrt(counts, dtype=np.float32)[:, None]
    bounds = list(pairwise(offsets[start] for start in starts))
    vectors = _unit(np.stack([embeddings[places[start:end]].sum(0) for start, end in bounds]))
    return _Pieces(starts, [end - start for start, end in bounds], _unit(vectors - vectors.mean(0)))


def _matches_in_order(similarity: NDArray[np.float32]) -> list[tuple[int, int]]:
    """The one-to-one matches, in the order of both texts, with the highest total similarity."""
    height, width = similarity.shape
    # Where the text gives no evidence, or repeats itself, the path keeps to the diagonal.
    off_diagonal = np.abs(np.linspace(0, 1, height, dtype="f")[:, None] - np.linspace(0, 1, width, dtype="f"))
    gains = similarity.clip(0) + 0.02 * (1 - off_diagonal)
    best = np.zeros((height + 1, width + 1), np.float32)
    for row in range(height):
        best[row + 1, 1:] = np.maximum.accumulate(np.maximum(best[row, 1:], best[row, :-1] + gains[row]))
    matches, row, column = [], height, width
    while row and column:
        if best[row, column] == best[row - 1, column]:
            row -= 1
        elif best[row, column] == best[row, column - 1]:
            column -= 1
        else:
            row, column = row - 1, column - 1
            matches.append((row, column))
    return matches[::-1]


def _runs(sizes: Sequence[int], first: int, end: int, limit: int) -> Iterator[tuple[int, int]]:
    """Cut the pieces `first:end` into runs of at most `limit` subwords, or of one piece."""
    total = 0
    for index in range(first, end):
        if total and total + sizes[index] > limit:
            yield first, index
            first, total = index, 0
        total += sizes[index]
    yield first, end


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
