"""The Python Lattice Format, which looks like Python but is parsed and never evaluated.

A lattice is a tuple of nodes in topological order, and a node is a tuple of the arcs that leave it:
((('la',0.6,1),('una',0.4,1),),(('casa',1.0,1),),)
"""

import math
import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from moses_wrappers.errors import UnsupportedError, UserError

MAX_ARCS = 100_000

_ARC = re.compile(r"""\(\s*+(?:'((?:[^'\\]++|\\.)*+)'|"((?:[^"\\]++|\\.)*+)")\s*+,([^()]*+)\)\s*+""")
_OPEN, _CLOSE, _COMMA = (re.compile(rf"\s*+{re.escape(mark)}\s*+") for mark in "(),")
_ESCAPE = re.compile(r"\\(.)")

T = TypeVar("T")


class PlfArc(NamedTuple):
    word: str
    scores: tuple[float, ...]  # as written: Moses wants probabilities, recognisers often write logarithms
    distance: int  # how many nodes it advances


def parse_plf(text: str) -> list[list[PlfArc]]:
    """The arcs that leave each node but the last, none of them past the last. An empty line has no nodes.

    Raises UserError, with neither file nor line.
    """
    if not text.strip():
        return []
    parser = _Parser(text)
    nodes = parser.sequence(lambda: parser.sequence(parser.arc))
    if parser.at < len(text):
        raise parser.expected("the end of the line")
    for start, arcs in enumerate(nodes):
        for arc in arcs:
            if not 1 <= arc.distance <= len(nodes) - start:
                reach = f"it must advance by 1 to {len(nodes) - start} nodes"
                raise UserError(f"the arc '{arc.word}' from node {start} advances by {arc.distance}; {reach}")
    return nodes


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.arcs = 0

    def expected(self, what: str) -> UserError:
        found = repr(self.text[self.at : self.at + 30]) if self.at < len(self.text) else "the end of the line"
        return UserError(f"malformed lattice at character {self.at + 1}: expected {what}, found {found}")

    def skip(self, mark: re.Pattern[str]) -> bool:
        if found := mark.match(self.text, self.at):
            self.at = found.end()
        return bool(found)

    def sequence(self, item: Callable[[], T]) -> list[T]:
        if not self.skip(_OPEN):
            raise self.expected("'('")
        items: list[T] = []
        while not self.skip(_CLOSE):
            if len(items) > MAX_ARCS:
                raise UserError(f"the lattice has more than {MAX_ARCS} nodes; split it")
            items.append(item())
            if not self.skip(_COMMA) and not _CLOSE.match(self.text, self.at):
                raise self.expected("',' or ')'")
        return items

    def arc(self) -> PlfArc:
        self.arcs += 1
        if self.arcs > MAX_ARCS:
            raise UserError(f"the lattice has more than {MAX_ARCS} arcs; prune it")
        if not (found := _ARC.match(self.text, self.at)):
            raise self.expected("an arc such as ('word',0.5,1)")
        if "=" in found[3]:
            raise UnsupportedError("sparse features on lattice arcs")
        *fields, distance = found[3].rstrip().removesuffix(",").split(",")
        try:
            arc = PlfArc(_ESCAPE.sub(r"\1", found[1] or found[2] or ""), tuple(map(float, fields)), int(distance))
        except ValueError:
            raise self.expected("numbers and then a whole number after the word") from None
        if any(math.isnan(score) or score == math.inf for score in arc.scores):
            raise self.expected("finite scores")
        self.at = found.end()
        return arc
