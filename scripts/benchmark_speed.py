"""Our aligner beside SimAlign (mBERT, itermax): one process, the same threads, the same pairs of words."""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from alignment_sets import Links, Row, load, predict, score, table_row

from hf_bilingual import Aligner
from hf_bilingual.alignment.pairs import read_pairs
from hf_bilingual.text import normalize, segment

System = Callable[[list[Row]], list[Links]]
WARM_UP = [{"src": ["本", "を", "読む"], "tgt": ["đọc", "sách"]}]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="accurate")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--news-pairs", type=int, default=1000)
    args = parser.parse_args()

    news = list(islice(read_pairs(args.data / "parallel" / "ntrex-ja-vi-en.tsv.gz"), args.news_pairs))
    raw = [{"src": pair.src, "tgt": pair.tgt} for pair in news]
    sets = {
        "ntrex-ja-vi": [{"src": _words(pair.src, "ja"), "tgt": _words(pair.tgt, "vi")} for pair in news],
        "talpco-ja-vi": load(args.data, "talpco-ja-vi", "test"),
        "kftt-ja-en": load(args.data, "kftt-ja-en", "test"),
    }
    # Ours runs first, because a process has one peak of memory and SimAlign's is the higher.
    aligner = Aligner.from_pretrained(args.model, device="cpu", threads=args.threads)
    ours = {name: _measure(partial(predict, aligner), name, rows) for name, rows in sets.items()}
    raw_rate, _ = _measure(partial(predict, aligner), "raw", raw)
    our_memory = _peak_megabytes()
    del aligner
    simalign = _simalign(args.threads)
    theirs = {name: _measure(simalign, name, rows) for name, rows in sets.items()}

    table_row("Set", "Pairs", "Our AER", "SimAlign's AER", "Our pairs/s", "SimAlign's pairs/s", "Ratio")
    for name, rows in sets.items():
        (rate, aer), (their_rate, their_aer) = ours[name], theirs[name]
        table_row(name, len(rows), aer, their_aer, f"{rate:.0f}", f"{their_rate:.1f}", f"{rate / their_rate:.1f}")
    print(f"From raw text (ntrex-ja-vi): {raw_rate:.0f} pairs/s")
    print(f"Peak memory: {our_memory:,.0f} MB after ours, {_peak_megabytes():,.0f} MB after SimAlign")


def _measure(system: System, name: str, rows: list[Row]) -> tuple[float, str]:
    """Pairs a second, and the AER if the set has links."""
    system(WARM_UP)
    start = time.perf_counter()
    predictions = system(rows)
    rate = len(rows) / (time.perf_counter() - start)
    return rate, f"{100 * score(name, rows, predictions)['aer']:.1f}" if "sure" in rows[0] else ""


def _simalign(threads: int) -> System:
    import torch
    from simalign import SentenceAligner

    torch.set_num_threads(threads)
    peer = SentenceAligner(model="google-bert/bert-base-multilingual-cased", matching_methods="i")

    def align(row: Row) -> Links:
        # It gets our normalised spelling too: its vocabulary has no `thư_viện`.
        return peer.get_word_aligns(*([normalize(word) for word in row[side]] for side in ("src", "tgt")))["itermax"]

    return lambda rows: list(map(align, rows))


def _words(text: Any, lang: str) -> list[str]:
    return [word.text for word in segment(text, lang)]


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


if __name__ == "__main__":
    main()
