"""Draw AER against speed, from the results of speed.py."""

import argparse
import json
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scripts.benchmarks.speed import LARGE_FILE, LARGE_PAIRS
from scripts.benchmarks.speed_systems import PEERS

PANELS = {
    "talpco-ja-vi": "Japanese-Vietnamese\n(TALPCo, model-labelled)",
    "kftt-ja-en": "Japanese-English\n(KFTT, labelled by people)",
    LARGE_FILE: f"The same, in a file\nof {LARGE_PAIRS:,} pairs",
}
OURS, THEIRS = "#0b62c4", "#595959"
# Text stays text, and the ids stay the same from run to run.
STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "", "font.sans-serif": ["Arial", "DejaVu Sans"], "font.size": 9}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("chart", type=Path, help="such as docs/images/speed.svg")
    args = parser.parse_args()

    report = json.loads(args.results.read_text())
    mpl.rcParams.update(STYLE)
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    panels = figure.subplots(1, len(PANELS), sharex=True, sharey=True)
    for axes, (name, title) in zip(panels, PANELS.items(), strict=True):
        for result in report["results"]:
            if result["set"] == name:
                _point(axes, result)
        axes.set(xscale="log", title=title)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.minorticks_off()
        axes.margins(0.18)
        axes.grid(color="#e8e8e8")
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel(f"Sentence pairs a second on {report['threads']} CPU threads", size="medium")
    panels[0].set(ylim=(0, None), ylabel="Alignment error rate, % (lower is better)")
    figure.savefig(args.chart, metadata={"Date": None, "Creator": None})


def _point(axes: Axes, result: dict[str, Any]) -> None:
    place, ours = (result["rate"], result["aer"]), result["system"] not in PEERS
    style: dict[str, Any] = {"color": OURS if ours else THEIRS}
    axes.plot(*place, "o", **style)
    # SimAlign and awesome-align are close neighbours.
    below = result["system"] == "SimAlign"
    style |= {"ha": "center", "va": "top" if below else "bottom", "weight": "bold" if ours else "normal"}
    axes.annotate(result["system"], place, (0, -6 if below else 5), textcoords="offset points", **style)


if __name__ == "__main__":
    main()
