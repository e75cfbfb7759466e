"""From grids of probabilities to links."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from hf_bilingual.alignment.result import WEAKEST_LINK
from hf_bilingual.alignment.scorer import Grid, Window
from hf_bilingual.text import CutPair, normalize

_DECIMALS = 4


def decode(pair: CutPair, parts: Sequence[tuple[Window, Grid]], threshold: float) -> dict[str, Any]:
    """The fields of an `Alignment` that come from the model, given the grid of each window."""
    src_best, tgt_best = np.zeros(len(pair[0])), np.zeros(len(pair[1]))
    scored: list[tuple[tuple[int, int], float]] = []
    expected_links = expected_errors = 0.0
    for (rows, columns), raw in parts:
        # Rounding comes first, so that a score as printed is on the same side of the threshold as its link.
        grid = raw.astype(float).round(_DECIMALS)
        for view, words in ((grid, pair[0][rows]), (grid.T, pair[1][columns])):
            if not all(map(_is_visible, words)):
                view[[not _is_visible(word) for word in words]] = 0
        i, j = np.nonzero(grid >= min(threshold, WEAKEST_LINK))
        links = zip((i + rows.start).tolist(), (j + columns.start).tolist(), strict=True)
        scored += zip(links, grid[i, j].tolist(), strict=True)
        np.maximum(src_best[rows], grid.max(1), out=src_best[rows])
        np.maximum(tgt_best[columns], grid.max(0), out=tgt_best[columns])
        expected_links += grid.sum()
        expected_errors += np.minimum(grid, 1 - grid).sum()
    scored.sort()
    bests = src_best.tolist(), tgt_best.tolist()
    return {
        "links": [link for link, score in scored if score >= threshold],
        "scores": [score for _, score in scored if score >= threshold],
        "weak_links": [link for link, score in scored if score < threshold],
        "weak_scores": [score for _, score in scored if score < threshold],
        "src_best": bests[0],
        "tgt_best": bests[1],
        "pair_score": round(sum(sum(best) / len(best) for best in bests) / 2, _DECIMALS) if parts else 0.0,
        "uncertainty": round(float(expected_errors / max(expected_links, 1)), _DECIMALS),
    }


@lru_cache(maxsize=1 << 14)
def _is_visible(word: str) -> bool:
    return word.isalnum() or bool(normalize(word))
