"""Rebuild the bundled `fast`: the first release's goes on to learn from real text. Run it again to resume.

python -m scripts.recipes.fast DATA runs/fast hf_bilingual/pretrained/fast
"""

from collections import Counter
from itertools import chain
from pathlib import Path

from transformers import set_seed

from hf_bilingual import Aligner
from hf_bilingual.formats.output import staged_folder
from hf_bilingual.hub.cards import write_model_card
from hf_bilingual.training.distillation.labels import labelled_parts
from hf_bilingual.training.distillation.lessons import BATCH_PAIRS, train_student
from hf_bilingual.training.distillation.student import grown_student, save_student
from hf_bilingual.training.distillation.vocabulary import count_entries
from hf_bilingual.training.grid_examples import Example
from scripts.common.alignment_sets import DEVELOPMENT, TEST, load
from scripts.recipes.bundling import FIRST_RELEASE, LIMITS, add_results, recipe_arguments, released_model
from scripts.recipes.parallel_text import ALT, CREDITS, Text

TEXTS = [
    Text("kyoto-ja-en", ("ja", "en"), 0, 30_000, recut=True),
    Text(ALT, ("en", "vi"), 0, 10_000, recut=True),
    Text("d2l-en-vi", ("en", "vi"), 0, 3_500, recut=True),
    Text(ALT, ("ja", "vi"), 0, 8_000),
    Text("tatoeba-ja-vi", ("ja", "vi"), 0, 3_000),
    Text("tatoeba-en-vi", ("en", "vi"), 0, 6_000),
    Text(ALT, ("ja", "en"), 8_000, 14_000),
    Text(ALT, ("en", "vi"), 10_000, 16_500),
    Text("kyoto-ja-en", ("ja", "en"), 30_000, 42_000),
    Text("d2l-en-vi", ("en", "vi"), 3_500, 7_000),
    Text("tatoeba-en-ja", ("ja", "en"), 0, 3_000),
]
LINKED = {"javi-align": 3, "alt-ja-vi": 3, "kftt-ja-en": 3}
"""The sets with labelled links, and how often an epoch shows each."""
LANGUAGES = ["ja", "vi", "en"]
EPOCHS, LEARNING_RATE, SEED = 2.0, 7e-4, 0
SCORED = [*TEST[:4], DEVELOPMENT[0], DEVELOPMENT[3]]


def main() -> None:
    args = recipe_arguments(__doc__)
    build(args.data, args.run, args.output)


def build(data: Path, run: Path, output: Path) -> None:
    start = released_model("fast", FIRST_RELEASE, run)
    teacher = Aligner.from_pretrained(released_model("accurate", FIRST_RELEASE, run))
    examples, labelled = list[Example](), Counter[str]()
    for text in TEXTS:
        rows = list(chain.from_iterable(labelled_parts(teacher, text.pairs(data), text.langs, run / "labels")))
        examples += map(Example.from_row, rows)
        labelled[text.corpus] += len(rows)
    counts = count_entries(word for example in examples for word in chain(example.src, example.tgt))
    linked = {name: list(map(Example.from_row, load(data, name, "train"))) for name in LINKED}
    examples += [example for name, repeats in LINKED.items() for example in linked[name] * repeats]
    set_seed(SEED)
    student = grown_student(start, counts, LANGUAGES)
    train_student(student, examples, run / "checkpoints", epochs=EPOCHS, learning_rate=LEARNING_RATE, seed=SEED)
    with staged_folder(output) as draft:
        save_student(student, draft)
        write_model_card(
            draft,
            name="fast",
            summary="A small word aligner for Japanese, Vietnamese and English that downloads nothing. It is the "
            f"`fast` of commit {FIRST_RELEASE} with a larger vocabulary, trained on text that the `accurate` of that "
            "commit labelled. So it is distilled from LaBSE (Apache 2.0).",
            data=[
                *(
                    f"`{name}`, {count:,} pairs labelled by the teacher: {CREDITS[name]}"
                    for name, count in labelled.items()
                ),
                *(
                    f"`{name}`, {len(linked[name]):,} pairs with links, {count} times an epoch."
                    for name, count in LINKED.items()
                ),
            ],
            parents=[start, teacher.folder],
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
