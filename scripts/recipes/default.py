"""Train the bundled `default` model.

python -m scripts.recipes.default DATA WORK [--output FOLDER] [--no-written-lists]

WORK keeps the cut text, the mined terms and the encoders' vectors, which take most of the time.
"""

import argparse
import json
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import ortho_group

from hf_bilingual import WordSimilarity
from hf_bilingual.hub.cards import write_model_card
from hf_bilingual.model_folder import BUNDLED
from hf_bilingual.models.base_encoder import LABSE, LABSE_REVISION
from hf_bilingual.similarity.forms import pack_forms
from hf_bilingual.similarity.table import Vectors, WordTable
from hf_bilingual.training.similarity.quantization import quantize
from scripts.common.similarity_sets import (
    CROSS_LINGUAL,
    DEV,
    MONOLINGUAL,
    card_results,
    evaluation_pairs,
    predictions,
    rated_pairs,
)
from scripts.recipes.bundling import SECOND_FAST
from scripts.recipes.mapping import cut_text
from scripts.recipes.notices import WORDNET
from scripts.recipes.similarity import sources, vocabulary
from scripts.recipes.similarity.features import PARAPHRASE, cached, labse_vectors, paraphrase_vectors
from scripts.recipes.similarity.forms import definitions
from scripts.recipes.similarity.jmdict import capitalised_glosses, read_jmdict
from scripts.recipes.similarity.lexicon import Lexicon
from scripts.recipes.similarity.mining import mined_terms
from scripts.recipes.similarity.space import Recipe, joined_features, specialized
from scripts.recipes.similarity.specialization import train_projection
from scripts.recipes.similarity.stages import stage
from scripts.recipes.similarity.wordnet import WordNet


def chosen_words(known: sources.Sources, data: Path, work: Path) -> dict[str, list[str]]:
    texts = data / "corpora/vi-wikipedia.txt.xz", cut_text(data, work, "vi")
    counts = stage(work / "counts-vi.json", partial(vocabulary.count_vietnamese, *texts), *texts)
    english = vocabulary.english(known)
    japanese = vocabulary.japanese(known, set(english))
    vietnamese = vocabulary.vietnamese(known, json.loads(counts.read_text("utf-8")), {*english, *japanese})
    return {"en": english, "vi": vietnamese, "ja": japanese}


def encoded(lexicon: Lexicon, capitals: dict[str, str], work: Path) -> tuple[Vectors, Vectors]:
    """Each word's vector from LaBSE and from the paraphrase model. A Japanese word has the latter of its glosses."""
    # In small letters, the encoders would take `api` for the Indonesian word, and `dom` for the Polish one.
    names = {("en", key): word for key, word in capitals.items() if key not in lexicon.sources.wordnet.senses}
    words = [names.get(entry, entry[1]) for entry in lexicon.entries]
    own = lexicon.langs != "ja"
    paraphrase = np.zeros((len(words), 768), np.float32)
    paraphrase[own] = cached(work / "paraphrase.npz", words[: own.sum()], paraphrase_vectors)
    return cached(work / "labse.npz", words, labse_vectors), paraphrase


def packed(lexicon: Lexicon, vectors: Vectors, labse: Vectors, recipe: Recipe, data: Path) -> WordTable:
    """The table in bytes, with the other forms, the projection for guesses and the line to the 0-10 scale."""
    # Along its principal axes a vector's values vary unequally, and one codebook has to serve them all.
    vectors = vectors @ ortho_group.rvs(recipe.dimensions, random_state=0).astype(np.float32)
    spaces = {lang: (words, vectors[lexicon.langs == lang]) for lang, words in lexicon.words.items()}
    table = quantize(WordTable.from_vectors(spaces, method="specialized"), recipe.code_width)
    assert table.keys == [word for _, word in lexicon.entries], "The forms name rows by their numbers."
    forms = pack_forms(definitions(lexicon.sources.jmdict, lexicon.lookup) | lexicon.spellings)
    obscene = np.array(lexicon.obscene_rows())
    seen = labse.any(1) & ~lexicon.homographs
    table = table.extended(
        train_projection(labse[seen], vectors[seen], recipe.projection_size, recipe.projection_steps)
        | {"forms": forms, "obscene": obscene},
        forms_size=len(forms),
        obscene_count=len(obscene),
        projection_size=recipe.projection_size,
        encoder=LABSE,
        encoder_revision=LABSE_REVISION,
    )
    cosines, ratings = predictions(WordSimilarity(table), data, DEV), rated_pairs(data, DEV)[2]
    return table.extended({}, scale=scale_points(cosines[~np.isnan(cosines)], ratings[~np.isnan(cosines)]))


def scale_points(cosines: Vectors, ratings: NDArray[np.float64]) -> list[list[float]]:
    """The least-squares line from cosines to ratings, from 0 up to 8, and from there straight to 10 for equal words."""
    slope, intercept = np.polyfit(cosines, ratings, 1)
    return [*([round(float((score - intercept) / slope), 3), score] for score in (0.0, 8.0)), [1.0, 10.0]]


def write_card(folder: Path, recipe: Recipe, data: Path) -> None:
    model = WordSimilarity.from_pretrained(folder)
    counts = [f"{len(model.words(lang)):,}" for lang in ("en", "vi", "ja")]
    write_model_card(
        folder,
        name="default",
        summary="Vectors of {} English, {} Vietnamese and {} Japanese words in one space, ".format(*counts)
        + "in which translations and synonyms score high and opposites low. Kana spellings, inflected forms, rare "
        "Japanese words and compounds are looked up through them.",
        data=[
            f"Starting vectors: `{LABSE}` and `{PARAPHRASE}`, both Apache 2.0.",
            "English-Vietnamese translations by Wiktionary's contributors (CC BY-SA 4.0), and Japanese-Vietnamese "
            "ones by the same, linked through the Open Multilingual Wordnet of Bond and Foster (CC BY-SA 3.0).",
            "JMdict, the property of the Electronic Dictionary Research and Development Group (CC BY-SA 3.0).",
            "WordNet 3.0, by Princeton University (its licence is below).",
            "hf-bilingual's seed dictionary, thesaurus, terms and obscenities: model-written, checked by no person "
            "(CC BY 4.0).",
            f"Terms that the `fast` aligner of commit {SECOND_FAST} linked in: NICT's ALT (CC BY 4.0; the "
            "compilation that this copy came from adds a research-only note); Dive into Deep Learning by Zhang, "
            "Lipton, Li and Smola, translated by Machine Learning Cơ Bản (CC BY-SA 4.0); Tatoeba's contributors' "
            "sentences (CC BY 2.0 FR); The Debian Administrator's Handbook by Hertzog and Mas, and GNOME Help, "
            "with their translators (CC BY-SA 3.0).",
            "The choice of words: Vietnamese Wikipedia (CC BY-SA 3.0), and "
            "Robyn Speer's wordfreq for English and Japanese (data CC BY-SA 4.0).",
            f"Every pair of an evaluation set was removed first. Settings were chosen on {DEV}, which also gives "
            "the 0-10 scale, a tenth of jwsd, and halves of ViCon and of LibreOffice's terms.",
        ],
        notices=[WORDNET],
        settings=asdict(recipe),
        results=card_results(model, data, (*CROSS_LINGUAL, *MONOLINGUAL, DEV)),
        limits=[
            "A word of the table has one vector for all its senses, and case is ignored.",
            "Other words are unknown, unless LaBSE (1.9 GB) is asked to guess. The results use no guess.",
            "Evaluation pairs were removed, but not their words: two of them can still be joined through a third.",
            "It measures likeness of meaning: merely related words, such as `pillow` and `giường`, score lower "
            "than in VEsim400.",
        ],
        languages=model.languages,
        license="cc-by-sa-4.0",
        base_model=LABSE,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--edict", type=Path, default=Path("/usr/share/edict/edict"))
    parser.add_argument("--output", type=Path, default=BUNDLED / "default")
    parser.add_argument("--no-written-lists", action="store_true", help="learn no pair of the model-written lists")
    args = parser.parse_args()
    recipe = Recipe()
    known = sources.Sources(
        WordNet(args.wordnet),
        read_jmdict(args.edict),
        sources.wiktionary(args.data),
        mined_terms(args.data, args.work),
        [*sources.seed_dictionary(), *sources.thesaurus()],
    )
    words = chosen_words(known, args.data, args.work)
    lexicon = Lexicon(
        replace(known, written=[]) if args.no_written_lists else known, words, evaluation_pairs(args.data)
    )
    labse, paraphrase = encoded(lexicon, capitalised_glosses(args.edict), args.work)
    vectors = specialized(lexicon, joined_features(lexicon, labse, paraphrase), recipe)
    WordSimilarity(packed(lexicon, vectors, labse, recipe, args.data)).save_pretrained(args.output)
    if not args.no_written_lists:
        write_card(args.output, recipe, args.data)


if __name__ == "__main__":
    main()
