"""Write one path of a system as a model that the real Moses and its scripts run: DIR/moses.ini, with absolute paths.

semdecode export es-en --out model --filter test.es
moses -f model/moses.ini < model/input.txt
"""

import argparse

from semdecode.cli.arguments import add_model_choice, add_threads
from semdecode.folder.choice import refuse_semantics


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("system", metavar="SYSTEM", help="a folder that `semdecode train` wrote")
    add("--out", required=True, metavar="DIR", help="a new or empty folder")
    add("--filter", metavar="F", help="keep only what this text needs, and save its tokens as DIR/input.txt")
    add_model_choice(parser)
    add_threads(parser)


def run(arguments: argparse.Namespace) -> None:
    refuse_semantics(arguments.genre)
    from semdecode.folder.export import export_system

    export_system(arguments.system, arguments.out, arguments.path, only_for=arguments.filter, threads=arguments.threads)
