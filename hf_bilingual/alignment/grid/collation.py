"""Pairs of sentences to the arrays that the model takes. Needs no torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hf_bilingual.alignment.grid.subwords import Sentence

IGNORED = -100


def collate(pairs: Sequence[tuple[Sentence, Sentence]]) -> dict[str, NDArray[Any]]:
    """Padded arrays. `sides` is 1 or 2 for a subword and 0 for padding; a pooling row averages a word's subwords."""
    shape = len(pairs), max(len(src.ids) + len(tgt.ids) for src, tgt in pairs)
    input_ids, position_ids, sides = np.zeros((3, *shape), np.int64)
    poolings = [
        np.zeros((shape[0], max(len(pair[side].word_sizes) for pair in pairs), shape[1]), np.float32) for side in (0, 1)
    ]
    for row, pair in enumerate(pairs):
        start = 0
        for side, (ids, word_sizes) in enumerate(pair):
            end = start + len(ids)
            input_ids[row, start:end] = ids
            position_ids[row, start:end] = np.arange(len(ids))
            sides[row, start:end] = side + 1
            sizes = np.array(word_sizes)
            word_of = np.arange(len(sizes)).repeat(sizes)
            poolings[side][row, word_of, np.arange(start + 1, end - 1)] = 1 / sizes[word_of]
            start = end
    return {
        "input_ids": input_ids,
        "position_ids": position_ids,
        "sides": sides,
        "src_pooling": poolings[0],
        "tgt_pooling": poolings[1],
    }
