"""The two closed-form maps. Vectors are rows, so a map is applied as `source @ matrix`."""

import numpy as np

from hf_bilingual.similarity.table import Vectors


def least_squares_map(source: Vectors, target: Vectors) -> Vectors:
    """Mikolov's translation matrix (the paper's equation 3), solved exactly."""
    return np.linalg.lstsq(source.astype(np.float64), target)[0].astype(np.float32)


def orthogonal_map(source: Vectors, target: Vectors) -> Vectors:
    """The rotation that brings `source` nearest to `target` (equation 4)."""
    left, _, right = np.linalg.svd(source.T.astype(np.float64) @ target, full_matrices=False)
    return (left @ right).astype(np.float32)
