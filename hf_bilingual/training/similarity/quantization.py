"""A smaller table: each run of a few values becomes one byte, the number of the nearest entry of a codebook."""

import numpy as np
from scipy.cluster.vq import kmeans2, vq

from hf_bilingual.errors import InputError
from hf_bilingual.similarity.table import CODEBOOK_SIZE, WordTable

_SAMPLED_PIECES = 200_000


def quantize(table: WordTable, code_width: int, seed: int = 0) -> WordTable:
    """The table at one byte for `code_width` values. One codebook serves all places, so they should vary alike."""
    vectors = table.vectors(slice(None))
    if code_width < 1 or vectors.shape[1] % code_width:
        raise InputError(f"{vectors.shape[1]} dimensions cannot be cut into runs of {code_width}.")
    pieces = vectors.reshape(-1, code_width)
    rng = np.random.default_rng(seed)
    sample = rng.choice(pieces, min(len(pieces), _SAMPLED_PIECES), replace=False)
    codebook, _ = kmeans2(sample, CODEBOOK_SIZE, iter=25, minit="points", rng=rng)
    # `vq` holds the distances from all its pieces to all entries at once.
    parts = np.array_split(pieces, len(pieces) // _SAMPLED_PIECES + 1)
    codes = np.concatenate([vq(part, codebook)[0].astype(np.uint8) for part in parts])
    return table.extended({"codes": codes.reshape(len(vectors), -1), "codebook": codebook}, code_width=code_width)
