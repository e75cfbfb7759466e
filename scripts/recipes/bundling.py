"""The last steps that the recipes of both one-pass aligners share."""

import argparse
import io
import subprocess
import tarfile
from collections.abc import Iterable
from pathlib import Path

from hf_bilingual import Aligner
from hf_bilingual.formats.output import staged_folder
from hf_bilingual.hub.cards import Result, update_results
from hf_bilingual.training.grid import LIMITS as TRAINED_LIMITS
from scripts.common.alignment_sets import LabelledSet, load, predict, score

FIRST_RELEASE, SECOND_FAST = "faae81c", "b4c7880"
LIMITS = [
    "The Japanese-Vietnamese sets are model-labelled by the same guideline as the training data, "
    "which flatters the model. KFTT is the figure from human labels on a language pair that it has seen.",
    "EVBNews is scored without links to punctuation, which its labellers left unlinked.",
    *TRAINED_LIMITS,
]


def released_model(name: str, commit: str, run: Path) -> Path:
    """A bundled model as that commit had it, from the repository's history."""
    folder = run / f"{name}-{commit}"
    if not folder.exists():
        command = ["git", "archive", f"{commit}:hf_bilingual/pretrained/{name}"]
        archive = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=True).stdout
        with staged_folder(folder) as draft, tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(draft, filter="data")
    return folder


def recipe_arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("run", type=Path, help="for prepared text, checkpoints and the trained model")
    parser.add_argument("output", type=Path)
    return parser.parse_args()


def add_results(folder: Path, data: Path, sets: Iterable[LabelledSet]) -> None:
    """Score the model as users will run it, and put that on its card."""
    aligner, results = Aligner.from_pretrained(folder, precision="int8"), []
    for name, split, labelled_by in sets:
        reference = load(data, name, split)
        results.append(Result(name, score(name, reference, predict(aligner, reference)), split, labelled_by))
    update_results(folder, results)
