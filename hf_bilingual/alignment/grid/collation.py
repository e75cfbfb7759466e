"""Words to subword ids, and pairs to the arrays that the model takes. Needs no torch."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from hf_bilingual.base_encoder import BaseEncoder
from hf_bilingual.errors import InputError
from hf_bilingual.text import normalize

WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"
MAX_POSITIONS = 512
MAX_SUBWORDS = MAX_POSITIONS - 2
IGNORED = -100
# A longer "word" is an address or a blob. It is still aligned, by a vector of its start.
_MAX_SUBWORDS_OF_WORD = 64


class Sentence(NamedTuple):
    """Subword ids from [CLS] to [SEP], and how many of them each word has."""

    ids: list[int]
    word_sizes: list[int]


class SubwordEncoder:
    def __init__(self, base: BaseEncoder) -> None:
        self._tokenizer = Tokenizer.from_file(str(base.file("tokenizer.json")))
        self._tokenizer.encode_special_tokens = True  # `[SEP]` in a user's text stays text.
        special = {token.content: index for index, token in self._tokenizer.get_added_tokens_decoder().items()}
        self._cls, self._sep, self._unknown = special["[CLS]"], special["[SEP]"], special["[UNK]"]
        self.word_ids = lru_cache(maxsize=1 << 16)(self._word_ids)

    def encode(self, words: Sequence[str]) -> Sentence:
        pieces = list(map(self.word_ids, words))
        ids = [self._cls, *chain.from_iterable(pieces), self._sep]
        if len(ids) > MAX_POSITIONS:
            raise InputError(f"A sentence has {len(ids) - 2} subwords, and the encoder reads {MAX_SUBWORDS} at once.")
        return Sentence(ids, list(map(len, pieces)))

    def count(self, words: Sequence[str]) -> int:
        """The number of subwords."""
        return sum(map(len, map(self.word_ids, words)))

    def _word_ids(self, word: str) -> list[int]:
        ids = self._tokenizer.encode(normalize(word), add_special_tokens=False).ids
        return ids[:_MAX_SUBWORDS_OF_WORD] or [self._unknown]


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
