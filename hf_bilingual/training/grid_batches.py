"""Every batch of a training run, planned from its seed, so that a resumed run sees exactly the same ones."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from hf_bilingual.alignment.grid.collation import IGNORED, collate
from hf_bilingual.alignment.grid.subwords import MAX_SUBWORDS, SubwordEncoder
from hf_bilingual.training.grid_examples import Example, vary

_SORTED_TOGETHER = 512


class GridBatches(Dataset[list[Example]]):
    """An item is a whole batch of pairs of about the same length: `batch_size` of them if that length is average."""

    def __init__(
        self, examples: Sequence[Example], subwords: SubwordEncoder, *, epochs: float, batch_size: int, seed: int
    ) -> None:
        self._subwords = subwords
        self._batch_subwords = batch_size * sum(map(self._length, examples)) / len(examples)
        random = Random(seed)
        planned = [batch for _ in range(math.ceil(epochs)) for batch in self._epoch(examples, random)]
        self._batches = planned[: math.ceil(len(planned) * epochs / math.ceil(epochs))]

    def __len__(self) -> int:
        return len(self._batches)

    def __getitem__(self, index: int) -> list[Example]:
        return self._batches[index]

    def _epoch(self, examples: Sequence[Example], random: Random) -> list[list[Example]]:
        of_languages = defaultdict(list)
        for example in examples:
            of_languages[example.langs].append(example)
        varied = [
            variant if fits(variant.src, variant.tgt, self._subwords) else example
            for text in of_languages.values()
            for index, example in enumerate(text)
            for variant in vary(partial(_following, text, index), partial(_another, example, text, random), random)
        ]
        random.shuffle(varied)
        groups = (varied[start : start + _SORTED_TOGETHER] for start in range(0, len(varied), _SORTED_TOGETHER))
        batches = [batch for group in groups for batch in cut_batches(group, self._length, self._batch_subwords)]
        random.shuffle(batches)
        return batches

    def _length(self, example: Example) -> int:
        return self._subwords.count(example.src) + self._subwords.count(example.tgt)


def cut_batches(examples: list[Example], length: Callable[[Example], int], subwords: float) -> Iterator[list[Example]]:
    """Batches of pairs of about one length, each of about so many subwords with its padding."""
    batch: list[Example] = []
    for example in sorted(examples, key=length):
        if batch and (len(batch) + 0.5) * length(example) > subwords:
            yield batch
            batch = []
        batch.append(example)
    yield batch


def collate_examples(subwords: SubwordEncoder, items: Sequence[list[Example]]) -> dict[str, Tensor]:
    batch = [pair for item in items for pair in item]
    arrays = collate([(subwords.encode(pair.src), subwords.encode(pair.tgt)) for pair in batch])
    labels = np.full((len(batch), *np.max([pair.labels.shape for pair in batch], axis=0)), IGNORED, np.float32)
    for grid, pair in zip(labels, batch, strict=True):
        grid[: len(pair.src), : len(pair.tgt)] = pair.labels
    return {name: torch.from_numpy(array) for name, array in (arrays | {"labels": labels}).items()}


def fits(src: Sequence[str], tgt: Sequence[str], subwords: SubwordEncoder) -> bool:
    return max(subwords.count(src), subwords.count(tgt)) <= MAX_SUBWORDS


def _following(text: list[Example], index: int, offset: int) -> Example:
    return text[(index + offset) % len(text)]


def _another(example: Example, candidates: list[Example], random: Random) -> Example:
    """An empty pair if the draw shares a sentence with the example, whose words would then have unlabelled links."""
    other = random.choice(candidates)
    return other.part(slice(0), slice(0)) if other.src == example.src or other.tgt == example.tgt else other
