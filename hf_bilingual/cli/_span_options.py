"""The options of a span model's training, for the commands that train one."""

import argparse
from typing import Any

from hf_bilingual.cli._options import positive
from hf_bilingual.training.span_recipe import LOSSES, PRESETS, TRAINED_DIRECTIONS

_NAMES = ("preset", "backbone", "loss", "lora_rank", "max_subwords", "direction")


def add_span_options(parser: argparse.ArgumentParser, *, direction: bool = True) -> None:
    group = parser.add_argument_group("span model", "Each option given overrides the preset.")
    group.add_argument(
        "--preset", choices=PRESETS, help="lora suits a CPU; paper trains every weight, for a GPU (default: lora)"
    )
    group.add_argument("--backbone", help="a BERT or XLM-R model: a Hub id or a folder (default: multilingual BERT)")
    group.add_argument("--loss", choices=LOSSES, help="the paper's -log((p_start + p_end) / 2), or two cross-entropies")
    group.add_argument("--lora-rank", type=int, metavar="R", help="0 trains every weight")
    group.add_argument("--max-subwords", type=positive(int), metavar="N", help="of one input (default: 256)")
    if direction:
        group.add_argument(
            "--direction", choices=TRAINED_DIRECTIONS, help="forward asks about source words only (default: both)"
        )


def span_options(args: argparse.Namespace) -> dict[str, Any]:
    """Those that the user gave, as keywords of `train_span`."""
    return {name: value for name in _NAMES if (value := getattr(args, name, None)) is not None}
