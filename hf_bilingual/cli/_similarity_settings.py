"""The numeric settings of word vectors and similarity models, as options."""

from collections.abc import Mapping
from typing import Any

SKIP_GRAM = {
    "dimensions": "of a vector",
    "window": "words on each side",
    "negatives": "noise words for each true one",
    "min_count": "rarer words are left out",
    "epochs": "passes over the text",
    "subsample": "words with a larger share of the text are thinned out",
}


def add_settings(group: Any, usual: object, meanings: Mapping[str, str]) -> None:
    """An option for each named field of a settings object, with that field's type."""
    for name, meaning in meanings.items():
        value = getattr(usual, name)
        group.add_argument(
            "--" + name.replace("_", "-"), type=type(value), metavar="N", help=f"{meaning} (default: {value})"
        )
