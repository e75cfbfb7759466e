"""Labels for text without links: the weighted mean of two released models' probabilities."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from hf_bilingual import Aligner
from hf_bilingual.formats.links import LinkRow
from hf_bilingual.training.distillation.labels import labelled_parts
from scripts.recipes.bundling import FIRST_RELEASE, SECOND_FAST, released_model
from scripts.recipes.parallel_text import Text

# The two err in different places, so their weighted mean beats both on every development set of their languages.
TEACHERS = {("accurate", FIRST_RELEASE): 0.6, ("fast", SECOND_FAST): 0.4}


def released_teachers(run: Path) -> dict[Path, float]:
    """The weight of each teacher's folder."""
    return {released_model(name, commit, run): weight for (name, commit), weight in TEACHERS.items()}


def taught_rows(text: Text, teachers: dict[Path, float], data: Path, run: Path) -> list[LinkRow]:
    pairs = text.pairs(data)
    opinions = (
        chain.from_iterable(
            labelled_parts(Aligner.from_pretrained(folder), pairs, text.langs, run / "labels" / folder.name)
        )
        for folder in teachers
    )
    return [_mean(rows, list(teachers.values())) for rows in zip(*opinions, strict=True)]


def _mean(opinions: Sequence[LinkRow], weights: Sequence[float]) -> LinkRow:
    sums: dict[tuple[int, int], float] = defaultdict(float)
    for row, weight in zip(opinions, weights, strict=True):
        for i, j, probability in row["probabilities"]:
            sums[i, j] += weight * probability
    return opinions[0] | {"probabilities": [(*link, total) for link, total in sums.items()]}
