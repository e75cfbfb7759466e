"""Rebuild the bundled `accurate` aligner. Run it again to resume.

python scripts/train_accurate.py DATA runs/accurate hf_bilingual/pretrained/accurate
"""

import argparse
from pathlib import Path
from typing import Any

from alignment_sets import DEVELOPMENT, TEST, load, predict, score

from hf_bilingual import Aligner
from hf_bilingual.alignment.grid.modeling_grid import GridModel
from hf_bilingual.base_encoder import LABSE
from hf_bilingual.files.output import staged_folder
from hf_bilingual.hub.cards import Result, update_results, write_model_card
from hf_bilingual.training.grid import LIMITS, train_grid

SETTINGS: dict[str, Any] = {"epochs": 4, "batch_size": 8, "learning_rate": 2e-3, "seed": 0}
# Name, split, how often an epoch shows it, and its credit.
SOURCES = [
    ("javi-align", "train", 1, "Japanese-Vietnamese, model-written and model-labelled. CC BY 4.0."),
    (
        "alt-ja-vi",
        "train",
        2,
        "Japanese-Vietnamese news from NICT's Asian Language Treebank (Riza et al., 2016), model-labelled. CC BY 4.0; "
        "the compilation that our copy came from (Ngo et al., 2018) adds a research-only note.",
    ),
    (
        "kftt-ja-en",
        "train",
        2,
        "Japanese-English, labelled by people for the Kyoto Free Translation Task (Neubig, 2011), less 80 pairs "
        "kept for development. CC BY-SA 3.0.",
    ),
    ("czenali-en-cs", "train", 1, "English-Czech, labelled by people (Mareček, 2008). CC BY-SA 4.0."),
    ("alibi-fr-en", "test", 1, "French-English, labelled by people (Xu and Yvon, 2016), used whole. CC BY-SA 4.0."),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("run", type=Path, help="for checkpoints and the full-precision model")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()

    rows = {name: load(args.data, name, split) for name, split, _, _ in SOURCES}
    if not (args.run / "model.safetensors").exists():
        training = [row for name, _, repeats, _ in SOURCES for row in rows[name] * repeats]
        validation = [row for name, split, _ in DEVELOPMENT[:3] for row in load(args.data, name, split)]
        train_grid(training, args.run, validation_rows=validation, model=None, resume=True, **SETTINGS)

    model = GridModel.from_pretrained(args.run)
    with staged_folder(args.output) as draft:
        model.save_pretrained(draft, state_dict={name: value.half() for name, value in model.state_dict().items()})
        write_model_card(
            draft,
            name="accurate",
            summary="The default word aligner: a LoRA adapter and a convolutional head on the first "
            f"{model.config.num_hidden_layers} layers of LaBSE. It reads a pair once.",
            data=[f"`{name}`, {len(rows[name]):,} pairs, {repeats}x: {credit}" for name, _, repeats, credit in SOURCES],
            settings=SETTINGS | {"threshold": model.config.threshold, "recipe": "scripts/train_accurate.py"},
            limits=[
                "The Japanese-Vietnamese sets are model-labelled by the same guideline as the training data, "
                "which flatters the model. KFTT is the figure from human labels on a language pair that it has seen.",
                "EVBNews is scored without links to punctuation, which its labellers left unlinked.",
                *LIMITS,
            ],
            languages=["ja", "vi", "en", "multilingual"],
            license="cc-by-sa-4.0",
            base_model=LABSE,
        )
        aligner, results = Aligner.from_pretrained(draft), []
        for name, split, labelled_by in TEST:
            reference = load(args.data, name, split)
            results.append(Result(name, score(name, reference, predict(aligner, reference)), split, labelled_by))
        update_results(draft, results)


if __name__ == "__main__":
    main()
