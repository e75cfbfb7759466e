"""What an alignment model gives the `Aligner`: a grid of link probabilities for each pair."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

WordPair = tuple[Sequence[str], Sequence[str]]
Grid = NDArray[np.float32]


class Scorer(Protocol):
    """Built as `Scorer(folder, device=, precision=, threads=)`, plus any options of its own."""

    def grids(self, pairs: Sequence[WordPair]) -> list[Grid]:
        """A (source words, target words) grid for each pair, in order. No side is empty; batching is done inside."""
