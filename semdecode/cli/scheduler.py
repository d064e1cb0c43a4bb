"""The flag of the commands that can use a cluster."""

import argparse


def add_scheduler(parser: argparse.ArgumentParser) -> None:
    summary = "work on the Dask cluster of this scheduler, whose machines must see the same files at the same paths"
    parser.add_argument("--scheduler", metavar="ADDRESS", help=summary)
