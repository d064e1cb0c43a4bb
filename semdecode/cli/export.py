"""Write one path and genre of a system as a model for the real Moses: DIR/moses.ini, with absolute paths.

semdecode export es-en --out model --filter test.es
moses -f model/moses.ini < model/input.txt
"""

import argparse

from semdecode.cli.arguments import add_threads


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("system", metavar="SYSTEM", help="a folder that `semdecode train` wrote")
    add("--out", required=True, metavar="DIR", help="a new or empty folder")
    add("--filter", metavar="F", help="keep only what this text needs, and save its tokens as DIR/input.txt")
    add("--path", default="auto", metavar="auto|phrase|chart", help="default: auto, the one that won on the dev set")
    add("--genre", default="none", metavar="none|N", help="default: none, the general model")
    add_threads(parser)


def run(arguments: argparse.Namespace) -> None:
    from semdecode.folder.export import export_system

    genre = None if arguments.genre in ("auto", "none") else arguments.genre
    export_system(
        arguments.system,
        arguments.out,
        arguments.path,
        genre=genre,
        only_for=arguments.filter,
        threads=arguments.threads,
    )
