"""Terms and their translations, which our own aligner finds in parallel text."""

import json
from functools import partial
from pathlib import Path

from hf_bilingual import Aligner, extract_lexicon
from hf_bilingual.formats.parallel_text import read_in_order
from hf_bilingual.similarity.keys import word_key
from scripts.recipes.bundling import SECOND_FAST, released_model
from scripts.recipes.parallel_text import ALT
from scripts.recipes.similarity.sources import Link
from scripts.recipes.similarity.stages import stage

CORPORA = {
    ("en", "vi"): [ALT, "d2l-en-vi", "manuals-ja-vi-en", "tatoeba-en-vi"],
    ("ja", "vi"): [ALT, "manuals-ja-vi-en"],
    ("en", "ja"): [ALT, "manuals-ja-vi-en", "tatoeba-en-ja"],
}

_LEAST_DICE = 0.1


def mined_terms(data: Path, work: Path) -> list[Link]:
    """A pair weighs more the more often, and the more exclusively, its two terms were linked."""
    links = []
    for langs, names in CORPORA.items():
        files = [data / f"parallel/{name}.tsv.gz" for name in names]
        extract = partial(_extract, released_model("fast", SECOND_FAST, work), files, langs)
        terms = stage(work / f"terms-{'-'.join(langs)}.json", extract, *files, SECOND_FAST)
        for src, tgt, count, dice in json.loads(terms.read_text("utf-8")):
            if dice >= _LEAST_DICE:
                weight = dice**0.5 * (count - 0.5) / (count + 1)
                links.append(((langs[0], word_key(src)), (langs[1], word_key(tgt)), weight))
    return links


def _extract(model: Path, files: list[Path], langs: tuple[str, str], output: Path) -> None:
    pairs = (pair for file in files for pair in read_in_order(file, langs, columns=langs))
    found = Aligner.from_pretrained(model).align_batch(pairs, src_lang=langs[0], tgt_lang=langs[1], any_language=True)
    entries = extract_lexicon(found, min_count=1)
    output.write_text(json.dumps([entry[:4] for entry in entries], ensure_ascii=False), "utf-8")
