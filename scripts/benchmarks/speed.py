"""Our aligners beside SimAlign, awesome-align and eflomal: one run, the same threads, the same pairs of words."""

import argparse
import json
import resource
import time
from itertools import islice
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory
from typing import Any

from hf_bilingual import read_pairs
from hf_bilingual.text import segment
from scripts.benchmarks.speed_systems import PEERS, open_system
from scripts.common.alignment_sets import LinkRow, load, score, table_row
from scripts.common.measuring import cpu_name, in_own_process, megabytes
from scripts.recipes.parallel_text import Text

WARM_UP = [{"src": ["本", "を", "読む"], "tgt": ["đọc", "sách"]}]
RAW_WARM_UP = [{"src": "本を読む。", "tgt": "Tôi đọc sách."}]
RAW = ", raw text"
# eflomal needs a large file to learn from, and is faster for each pair there. The BERT-sized systems would take long.
LARGE_FILE, LARGE_PAIRS = "kftt-ja-en among Kyoto pairs", 200_000
# A quick measurement is noisy, so it is repeated, each time in a new process.
MOST_RUNS, ENOUGH_SECONDS = 3, 3
# Without links to score, a sample gives the speed of the slow peers.
SLOW_PEERS, SAMPLE = ("SimAlign", "awesome-align"), 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--systems", nargs="+", default=["fast", "accurate", *PEERS], help="peers, and models of ours")
    parser.add_argument("--distilled", nargs="*", default=[], help="small models for the large file, such as fast")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--pairs", type=int, help="only this many of each set, for a trial")
    parser.add_argument("--results", type=Path, help="a JSON file for speed_chart.py")
    args = parser.parse_args()

    # The rows stay out of this process, whose size would count in the peak memory of those that it starts.
    with TemporaryDirectory() as folder:
        results = [
            {"system": Path(system).name, "set": name} | _measure(system, args.threads, Path(folder, name))
            for name in in_own_process(_write_sets, args.data, args.pairs, Path(folder))
            for system in _systems_on(name, args.systems, args.distilled)
        ]
    report = {"cpu": cpu_name(), "threads": args.threads, "results": results}
    if args.results:
        args.results.write_text(json.dumps(report, indent=1) + "\n")
    _print(report)


def _systems_on(name: str, systems: list[str], distilled: list[str]) -> list[str]:
    if name == LARGE_FILE:
        return [*distilled, *(system for system in systems if system == "eflomal")]
    return [system for system in systems if not (name.endswith(RAW) and system in PEERS)]


def _write_sets(data: Path, limit: int | None, folder: Path) -> list[str]:
    def raw(name: str, pairs: int | None) -> list[LinkRow]:
        rows = islice(read_pairs(data / "parallel" / f"{name}.tsv.gz", columns=["ja", "vi"]), pairs)
        return [{"src": row.src, "tgt": row.tgt} for row in rows]

    def cut(rows: list[LinkRow]) -> list[LinkRow]:
        langs = {"src": "ja", "tgt": "vi"}
        return [{side: [word.text for word in segment(row[side], langs[side])] for side in langs} for row in rows]

    news, talpco = raw("ntrex-ja-vi-en", limit or 1000), load(data, "talpco-ja-vi", "test")[:limit]
    kftt, large = load(data, "kftt-ja-en", "test")[:limit], limit or LARGE_PAIRS
    # Cut as KFTT is, or eflomal would learn little of KFTT's words from it. Some pairs are dropped, so more are drawn.
    kyoto = Text("kyoto-ja-en", ("ja", "en"), 0, large * 5 // 4, recut=True).pairs(data)
    sets = {
        "ntrex-ja-vi": cut(news),
        "ntrex-ja-vi" + RAW: news,
        "talpco-ja-vi": talpco,
        "talpco-ja-vi" + RAW: [{"src": row["src_text"], "tgt": row["tgt_text"]} for row in talpco],
        "kftt-ja-en": kftt,
        LARGE_FILE: [*kftt, *({"src": src, "tgt": tgt} for src, tgt in kyoto)][:large],
    }
    for name, rows in sets.items():
        (folder / name).write_text(json.dumps(rows))
    return list(sets)


def _measure(system: str, threads: int, file: Path) -> dict[str, float]:
    runs: list[dict[str, float]] = []
    while len(runs) < MOST_RUNS and sum(run["pairs"] / run["rate"] for run in runs) < ENOUGH_SECONDS:
        runs.append(in_own_process(_run, system, threads, file))
    return {key: median_low(run[key] for run in runs) for key in runs[0]}


def _run(system: str, threads: int, file: Path) -> dict[str, float]:
    """Pairs a second, peak memory, and the AER of the rows that have links. Loading the model is not timed."""
    name, rows = file.name, json.loads(file.read_text())
    if system in SLOW_PEERS and "sure" not in rows[0]:
        rows = rows[:: max(len(rows) // SAMPLE, 1)]
    align = open_system(system, threads)
    align(RAW_WARM_UP if name.endswith(RAW) else WARM_UP)
    start = time.perf_counter()
    predictions = align(rows)
    result = {"pairs": len(rows), "rate": len(rows) / (time.perf_counter() - start)}
    result["memory"] = max(
        megabytes(resource.getrusage(who)) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    if labelled := [row for row in rows if "sure" in row]:
        result["aer"] = 100 * score(name, labelled, predictions[: len(labelled)])["aer"]
    return result


def _print(report: dict[str, Any]) -> None:
    simalign = {result["set"]: result["rate"] for result in report["results"] if result["system"] == "SimAlign"}
    print(f"{report['cpu']}, {report['threads']} threads\n")
    table_row("Set", "Pairs", "System", "AER", "Pairs/s", "Times SimAlign", "Peak memory, MB")
    table_row(*["---"] * 7)
    for result in report["results"]:
        rate, baseline = result["rate"], simalign.get(result["set"].removesuffix(RAW))
        table_row(
            result["set"],
            f"{result['pairs']:,}",
            result["system"],
            f"{result['aer']:.1f}" if "aer" in result else "",
            f"{rate:,.{0 if rate >= 100 else 1}f}",
            f"{rate / baseline:.1f}" if baseline else "",
            f"{result['memory']:,.0f}",
        )


if __name__ == "__main__":
    main()
