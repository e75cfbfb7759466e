"""Scores with intervals, as plain functions and as `evaluate` modules.

The modules import each other by relative name and need only NumPy, so that a published metric stands alone.
"""

from pathlib import Path

from hf_bilingual.errors import InputError
from hf_bilingual.metrics.correlation import compare_correlations, correlation_scores
from hf_bilingual.metrics.links import alignment_scores, compare_alignments

__all__ = [
    "METRICS",
    "alignment_scores",
    "compare_alignments",
    "compare_correlations",
    "correlation_scores",
    "metric_path",
]

METRICS = ("word_alignment", "word_similarity")


def metric_path(name: str) -> str:
    """The path to give to `evaluate.load`."""
    if name not in METRICS:
        raise InputError(f"There is no metric {name!r}: choose {' or '.join(METRICS)}.")
    return str(Path(__file__).with_name(f"{name}.py"))
