"""The tables of docs/paper-alignment.md: python -m scripts.benchmarks.alignment_paper DATA_DIR WORK_DIR

DATA_DIR has the public data that the page names. Every system's result is kept in WORK_DIR, so a run can be
interrupted, and --only runs some of the systems and prints the tables as far as they are known.
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from hf_bilingual import Aligner
from hf_bilingual.alignment.statistical import STATISTICAL_MODELS
from hf_bilingual.data import alignment_splits, bundled_file, read_alignments
from hf_bilingual.formats.parallel_text import read_extra_pairs
from hf_bilingual.hub.card_text import markdown_table
from hf_bilingual.metrics import alignment_scores
from hf_bilingual.model_folder import BUNDLED
from hf_bilingual.text import CutPair
from hf_bilingual.training import protocol
from hf_bilingual.training.rows import LinkRow
from hf_bilingual.training.span_recipe import SYSTEMS
from hf_bilingual.training.systems import one_pass_links, span_links, statistical_links, train_system

LANGS = ("ja", "vi")
EXTRA_TEXT = {
    "parallel/alt-ja-vi.tsv.gz": LANGS,
    "parallel/ted-ja-vi.tsv.gz": LANGS,
    "parallel/ntrex-ja-vi-en.tsv.gz": LANGS,
    "lexicons/ja-vi-wiktionary.tsv.gz": LANGS,
    "lexicons/hanviet.tsv.gz": ("kanji", "reading"),
}
TALPCO = "alignment/talpco-ja-vi/test.jsonl.gz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("work_dir", type=Path)
    parser.add_argument("--only", nargs="*", choices=SYSTEMS, default=SYSTEMS)
    args = parser.parse_args()
    javi = alignment_splits("javi-align")
    pooled: list[LinkRow] = [row for split in javi.values() for row in split]
    tests = {"javi-align/test": javi["test"], "talpco-ja-vi/test": list(read_alignments(args.data_dir / TALPCO))}

    runs = {}
    for system in SYSTEMS:
        path = args.work_dir / f"{system}.json"
        if system in STATISTICAL_MODELS:
            run = partial(run_statistical, system, [*pooled, *tests["talpco-ja-vi/test"]], args.data_dir)
        else:
            tested = [*chain(*tests.values())]
            run = partial(run_supervised, system, javi["train"], tested, args.work_dir / system)
        if system in args.only or path.exists():
            runs[system] = protocol.remembered(path, run)
    print(comparison(runs, tests), end="\n\n")

    splits = protocol.random_splits(len(pooled))
    results = {
        name: protocol.scores_on_splits(runs[name]["links"], pooled, splits)
        for name in STATISTICAL_MODELS
        if name in runs
    }
    print(protocol.protocol_tables(results, LANGS))


def run_supervised(system: str, train: Sequence[LinkRow], tested: Sequence[LinkRow], folder: Path) -> dict[str, Any]:
    pairs, start = protocol.word_pairs(tested), time.perf_counter()
    # The bundled `span` had one epoch too, so its baseline's two models are asked the same questions between them.
    models = [BUNDLED / "span"] if system == "span" else train_system(system, train, folder, epochs=1)
    training_seconds = None if system == "span" else time.perf_counter() - start
    if system == "one-pass":
        aligner = Aligner.from_pretrained(models[0])
        aligner.align(*pairs[0])
        align = partial(one_pass_links, aligner)
    else:
        align = partial(span_links, models)
    start = time.perf_counter()
    links = align(pairs)
    speed = len(pairs) / (time.perf_counter() - start)
    return {"ids": [row["id"] for row in tested], "links": links, "seconds": training_seconds, "speed": speed}


def run_statistical(system: str, rows: Sequence[LinkRow], data_dir: Path) -> dict[str, Any]:
    """Learning and aligning are one step, so the speed is that of all the text."""
    extra, start = extra_pairs(data_dir), time.perf_counter()
    links = statistical_links(system, protocol.word_pairs(rows), extra)
    seconds = time.perf_counter() - start
    print(f"{system}: {len(rows):,} pairs to align, and {len(extra):,} more sentence and word pairs")
    speed = (len(rows) + len(extra)) / seconds
    return {"ids": [row["id"] for row in rows], "links": links, "seconds": seconds, "speed": speed}


@cache
def extra_pairs(data_dir: Path) -> list[CutPair]:
    files = {data_dir / name: columns for name, columns in EXTRA_TEXT.items()} | {
        bundled_file("seed-dictionary"): LANGS
    }
    return [pair for file, columns in files.items() for pair in read_extra_pairs(file, LANGS, columns=columns)]


def comparison(runs: dict[str, Any], tests: dict[str, Any]) -> str:
    header = ["Model", "Decoding", *(f"{name} {score}" for name in tests for score in ("F1", "AER"))]
    return markdown_table([*header, "Training (s)", "Pairs/s"], comparison_rows(runs, tests))


def comparison_rows(runs: dict[str, Any], tests: dict[str, Any]) -> Iterator[list[str]]:
    for system, run in runs.items():
        costs = [f"{run['seconds']:.0f}" if run["seconds"] else "", f"{run['speed']:.1f}"]
        for decoding, links in run["links"].items():
            links_of = dict(zip(run["ids"], links, strict=True))
            cells = []
            for rows in tests.values():
                references = ([row[kind] for row in rows] for kind in ("sure", "possible"))
                scores = alignment_scores([links_of[row["id"]] for row in rows], *references, resamples=0)
                cells += [f"{100 * scores[name]:.1f}" for name in ("strict_f1", "aer")]
            yield [system, decoding, *cells, *costs]
            costs = ["", ""]


if __name__ == "__main__":
    main()
