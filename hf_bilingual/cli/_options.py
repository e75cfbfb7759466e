"""Options that several commands share."""

import argparse
import math
from collections.abc import Callable


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", default="utf-8", help="of the input, such as cp932 or utf-16 (default: utf-8)")


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="OUT", help="a file, replaced only on success (default: print)")


def listed(text: str) -> list[str]:
    """An argument type for `a,b`."""
    return [part.strip() for part in text.split(",")]


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    """An argument type that refuses zero and less."""

    def positive_number(text: str) -> float:
        if not 0 < (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"must be above 0, not {text}")
        return value

    return positive_number
