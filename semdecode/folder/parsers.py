"""Keeping the parser that a router was trained with."""

import os
import shutil
from pathlib import Path

from moses_wrappers.errors import UserError
from semdecode.folder.parts import Facts, Part
from semdecode.text.syntax import Parser, load_parser

STANZA = "stanza"  # in place of a folder: stanza's own

_COPY = "parser"


def keep_parser(parser: str | os.PathLike[str], language: str, folder: Path) -> Facts:
    """Copy the models of a user's folder into the router's part, so that the system can be moved."""
    if parser != STANZA:
        shutil.copytree(Path(parser, language), folder / _COPY / language, copy_function=shutil.copyfile)
        for index in Path(parser).glob("resources.json"):
            shutil.copyfile(index, folder / _COPY / index.name)
    return {"parser": STANZA if parser == STANZA else _COPY}


def lacks_parser(router: Part) -> bool:
    """Whether it learnt from a file of parses, and so cannot route a text that comes without them."""
    return router.facts["kind"] == "parse" and "parser" not in router.facts


def parser_of(router: Part, given: str | os.PathLike[str] | None, system: Path) -> Parser:
    kept = {STANZA: STANZA, _COPY: router.folder / _COPY}.get(router.facts.get("parser", ""))
    if not (parser := given or kept) or not router.facts["language"]:
        remedy = "give this text's parses with --conllu, or a --parser, or use --path phrase or chart"
        raise UserError(f"its router was trained on dependency parses; {remedy}", system)
    return load_parser(parser, router.facts["language"])  # type: ignore[arg-type]
