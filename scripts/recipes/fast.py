"""Rebuild the bundled `fast`: an earlier one goes on to learn from two teachers. Run it again to resume.

python -m scripts.recipes.fast DATA runs/fast hf_bilingual/pretrained/fast
"""

from collections import Counter
from pathlib import Path

from transformers import set_seed

from hf_bilingual.formats.output import staged_folder
from hf_bilingual.hub.cards import write_model_card
from hf_bilingual.training.distillation.lessons import BATCH_PAIRS, train_student
from hf_bilingual.training.distillation.student import grown_student, save_student
from hf_bilingual.training.grid_examples import Example
from scripts.common.alignment_sets import DEVELOPMENT, TEST, load
from scripts.recipes.bundling import FIRST_RELEASE, LIMITS, SECOND_FAST, add_results, recipe_arguments, released_model
from scripts.recipes.parallel_text import ALT, CREDITS, Text
from scripts.recipes.teachers import released_teachers, taught_rows

# Mostly pairs that it has not learned from yet.
TEXTS = [
    Text("kyoto-ja-en", ("ja", "en"), 42_000, 52_000, recut=True),
    Text(ALT, ("ja", "vi"), 8_000, 13_000),
    Text(ALT, ("ja", "vi"), 13_000, 19_500),
    Text(ALT, ("en", "vi"), 15_000, 19_000, recut=True),
    Text(ALT, ("ja", "en"), 0, 5_000),
    Text("tatoeba-ja-vi", ("ja", "vi"), 0, 5_000),
    Text("tatoeba-en-vi", ("en", "vi"), 4_000, 9_000),
]
LINKED = {"javi-align": 1, "alt-ja-vi": 4, "kftt-ja-en": 2}
"""The sets with labelled links, and how often an epoch shows each."""
LANGUAGES = ["ja", "vi", "en"]
EPOCHS, LEARNING_RATE, SEED = 2.0, 4e-4, 0
SCORED = [*TEST[:4], DEVELOPMENT[0], DEVELOPMENT[3]]


def main() -> None:
    args = recipe_arguments(__doc__)
    build(args.data, args.run, args.output)


def build(data: Path, run: Path, output: Path) -> None:
    teachers, start = released_teachers(run), released_model("fast", SECOND_FAST, run)
    examples, labelled = list[Example](), Counter[str]()
    for text in TEXTS:
        rows = taught_rows(text, teachers, data, run)
        examples += map(Example.from_row, rows)
        labelled[text.corpus] += len(rows)
    linked = {name: list(map(Example.from_row, load(data, name, "train"))) for name in LINKED}
    examples += [example for name, repeats in LINKED.items() for example in linked[name] * repeats]
    set_seed(SEED)
    student = grown_student(start, Counter(), LANGUAGES)  # Its vocabulary is large enough.
    train_student(student, examples, run / "checkpoints", epochs=EPOCHS, learning_rate=LEARNING_RATE, seed=SEED)
    with staged_folder(output) as draft:
        save_student(student, draft)
        write_model_card(
            draft,
            name="fast",
            summary="A small word aligner for Japanese, Vietnamese and English that downloads nothing. It is the "
            f"`fast` of commit {SECOND_FAST}, trained on with text that it labelled together with the `accurate` of "
            f"commit {FIRST_RELEASE}. So it is distilled from LaBSE (Apache 2.0).",
            data=[
                *(
                    f"`{name}`, {count:,} pairs labelled by the teachers: {CREDITS[name]}"
                    for name, count in labelled.items()
                ),
                *(
                    f"`{name}`, {len(linked[name]):,} pairs with links. Times an epoch: {count}."
                    for name, count in LINKED.items()
                ),
            ],
            parents=list(teachers),
            settings={"recipe": "scripts/recipes/fast.py", "epochs": EPOCHS, "pairs an epoch": len(examples)}
            | {"batch size": BATCH_PAIRS, "learning rate": LEARNING_RATE, "seed": SEED},
            limits=[
                "It refuses text that is clearly in another language, and ignores letter case.",
                "Much of its text is from the Kyoto articles, which are KFTT's own domain.",
                *LIMITS,
            ],
            languages=LANGUAGES,
        )
        add_results(draft, data, SCORED)


if __name__ == "__main__":
    main()
