"""The datasets that come with the package."""

from pathlib import Path

from hf_bilingual.errors import InputError

_SIMILARITY_SETS = {
    "envi-sim400": "400 English-Vietnamese pairs, model-written and model-labelled; not the paper's VEsim400",
    "vesim400": "the 24 pairs of VEsim400 that its paper prints, rated by people; not the full set of 400",
}
DATASETS = _SIMILARITY_SETS | {
    "javi-align": "Japanese-Vietnamese word links, model-written and model-labelled; not the Ja-Vi Gold WA Corpus",
    "seed-dictionary": "1,500 frequent words in English, Vietnamese and Japanese, model-written",
}
IN_PACKAGE = Path("data", "bundled")
"""Where a wheel has the repository's dataset_cards folder."""


def similarity_sets() -> dict[str, str]:
    """The names that `read_rated_pairs` takes, each with a line that says what it is and who labelled it."""
    return dict(_SIMILARITY_SETS)


def dataset_folder(name: str) -> Path:
    """The repository folder of a bundled dataset, for `datasets.load_dataset`."""
    if name not in DATASETS:
        raise InputError(f"{name!r} is not a bundled dataset: choose from {', '.join(DATASETS)}.")
    package = Path(__file__).parents[1]
    in_wheel = package / IN_PACKAGE / name
    return in_wheel if in_wheel.is_dir() else package.parent / "dataset_cards" / name


def bundled_file(name: str) -> Path:
    """The TSV file of a bundled dataset that is one table."""
    for table in dataset_folder(name).glob("*.tsv"):
        return table
    raise InputError(f"{name} is not one table: open it with read_alignments.")
