"""Rebuild the bundled `accurate`: the first release's learns from links and from two teachers. Run it again to resume.

python -m scripts.recipes.accurate DATA runs/accurate hf_bilingual/pretrained/accurate
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hf_bilingual.alignment.grid.modeling_grid import GridModel
from hf_bilingual.formats.links import LinkRow
from hf_bilingual.formats.output import staged_folder
from hf_bilingual.hub.cards import write_model_card
from hf_bilingual.models.base_encoder import LABSE, WEIGHTS
from hf_bilingual.training.grid import train_grid
from hf_bilingual.training.grid_examples import without_accents
from scripts.common.alignment_sets import TEST, load
from scripts.recipes.bundling import FIRST_RELEASE, LIMITS, SECOND_FAST, add_results, recipe_arguments
from scripts.recipes.function_words import with_english_function_words, with_small_groups
from scripts.recipes.parallel_text import ALT, CREDITS, Text
from scripts.recipes.teachers import released_teachers, taught_rows

TRAINING: dict[str, Any] = {"epochs": 1, "batch_size": 12, "learning_rate": 1e-3, "seed": 0}
# Mostly pairs that the teacher `fast` has not seen, where it is no copy of the other. With each: the share unaccented.
TEXTS = {
    Text("kyoto-ja-en", ("ja", "en"), 42_000, 52_000, recut=True): 0.0,
    Text(ALT, ("ja", "vi"), 8_000, 13_000): 0.6,
    Text(ALT, ("en", "vi"), 15_000, 19_000, recut=True): 0.2,
    Text("tatoeba-ja-vi", ("ja", "vi"), 0, 5_000): 0.9,
    Text("tatoeba-en-vi", ("en", "vi"), 4_000, 9_000): 0.6,
}
# Name, split, how often the epoch shows it, how often again without accents, and its credit.
SOURCES = [
    ("javi-align", "train", 2, 3, "Japanese-Vietnamese, model-written and model-labelled. CC BY 4.0."),
    ("alt-ja-vi", "train", 3, 1, f"Japanese-Vietnamese and model-labelled: {CREDITS[ALT]}"),
    (
        "kftt-ja-en",
        "train",
        4,
        0,
        "Japanese-English, labelled by people for the Kyoto Free Translation Task (Neubig, 2011), less 100 pairs "
        "kept for development. CC BY-SA 3.0.",
    ),
    ("czenali-en-cs", "train", 1, 0, "English-Czech, labelled by people (Mareček, 2008). CC BY-SA 4.0."),
    (
        "ges-en-sv",
        "train",
        1,
        0,
        "English-Swedish, labelled by people (Holmqvist and Ahrenberg, 2011). CC BY 4.0 at its publisher, according "
        "to the catalogue github.com/steinst/word-alignments-gold.",
    ),
    ("alibi-fr-en", "test", 2, 0, "French-English, labelled by people (Xu and Yvon, 2016), used whole. CC BY-SA 4.0."),
]
_COMPLETED = {
    "czenali-en-cs": with_english_function_words,
    "ges-en-sv": with_english_function_words,
    "alibi-fr-en": with_small_groups,
}


def main() -> None:
    args = recipe_arguments(__doc__)
    build(args.data, args.run, args.output)


def build(data: Path, run: Path, output: Path) -> None:
    teachers = released_teachers(run)
    rows, counts = list(labelled_rows(data)), Counter[str]()
    for text, share in TEXTS.items():
        taught = taught_rows(text, teachers, data, run)
        plain = round(share * len(taught))
        rows += [*map(_unaccented, taught[:plain]), *taught[plain:]]
        counts[text.corpus] += len(taught)
    if not (run / "model" / WEIGHTS).exists():
        train_grid(rows, run / "model", model=next(iter(teachers)), resume=True, **TRAINING)
    model = GridModel.from_pretrained(run / "model")
    with staged_folder(output) as draft:
        model.save_pretrained(draft, state_dict={name: value.half() for name, value in model.state_dict().items()})
        write_model_card(
            draft,
            name="accurate",
            summary="The default word aligner: a LoRA adapter and a convolutional head on the first "
            f"{model.config.num_hidden_layers} layers of LaBSE. It reads a pair once. It is the `accurate` of commit "
            f"{FIRST_RELEASE}, trained on with labelled links, and with text that it labelled together with the `fast` "
            f"of commit {SECOND_FAST}.",
            data=[
                *(f"`{name}`, {len(load(data, name, split)):,} pairs: {credit}" for name, split, *_, credit in SOURCES),
                "In the European sets, rules tied function words without a partner to the partner of their head.",
                *(
                    f"`{name}`, {count:,} pairs labelled by the teachers: {CREDITS[name]}"
                    for name, count in counts.items()
                ),
            ],
            parents=list(teachers),
            settings={"recipe": "scripts/recipes/accurate.py", "pairs an epoch": len(rows)}
            | {name.replace("_", " "): value for name, value in TRAINING.items()}
            | {"threshold": model.config.threshold},
            limits=["Much of its text is from the Kyoto articles, which are KFTT's own domain.", *LIMITS],
            languages=["ja", "vi", "en", "multilingual"],
            license="cc-by-sa-4.0",
            base_model=LABSE,
        )
        add_results(draft, data, TEST)


def labelled_rows(data: Path) -> Iterator[LinkRow]:
    for name, split, repeats, plain_repeats, _ in SOURCES:
        rows = [_COMPLETED[name](row) if name in _COMPLETED else row for row in load(data, name, split)]
        yield from rows * repeats + list(map(_unaccented, rows)) * plain_repeats


def _unaccented(row: LinkRow) -> LinkRow:
    """Vietnamese is the target wherever it occurs."""
    return row | {"tgt": list(map(without_accents, row["tgt"]))}


if __name__ == "__main__":
    main()
