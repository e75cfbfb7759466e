"""Options that several commands share."""

import argparse


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", default="utf-8", help="of the input, such as cp932 or utf-16 (default: utf-8)")


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="OUT", help="a file, replaced only on success (default: print)")
