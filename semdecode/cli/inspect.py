"""Say what a system holds: its paths with their search limits and weights, and what each step of training made.

semdecode inspect es-en
"""

import argparse
import json

from semdecode.folder.description import describe, format_description


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("system", metavar="SYSTEM", help="a folder that `semdecode train` wrote")
    parser.add_argument("--json", action="store_true", help="print unrounded numbers as JSON")


def run(arguments: argparse.Namespace) -> None:
    description = describe(arguments.system)
    print(json.dumps(description) if arguments.json else "\n".join(format_description(description)))
