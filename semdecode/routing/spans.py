"""The lengths of a sentence's inserted clauses, coordinations, parentheses and "of" chains.

`shape` is a letter per token, as `word_classes` gives them. Every function takes time linear in the length.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from semdecode.text.syntax import ROOT, Parse

_TEXT = "wWnyocs"  # all but the marks
_CLAUSE = re.compile(rf"(?<=,)[{_TEXT}]++(?=,)|(?<=-)[{_TEXT},]++(?=-)|s[{_TEXT}]*")
_COORDINATION = re.compile(rf"(?<![{_TEXT}])[wWnyos]*+c[{_TEXT}]*")
_PARENTHESIS = re.compile(r'\([^()]*+\)|"[^"]*+"')
_OF_CHAIN = re.compile(r"[wWn](?:o[wWn]{1,3}(?=o))*o[wWn]{1,2}")

_CLAUSE_RELATIONS = frozenset(["acl", "advcl", "appos", "ccomp", "csubj", "parataxis"])


class Spans(NamedTuple):
    clauses: list[int]
    coordinations: list[int]
    parentheses: list[int]
    of_chains: list[int]


def surface_spans(shape: str) -> Spans:
    """Spans as marks and listed words suggest them.

    A clause lies between two commas or dashes, or runs from a subordinator to the next mark. A coordination runs from
    the mark before a conjunction to the mark after it. A chain has up to three words between one "of" and the next.
    """
    return Spans(*(_lengths(pattern, shape) for pattern in (_CLAUSE, _COORDINATION, _PARENTHESIS, _OF_CHAIN)))


def parse_spans(shape: str, parse: Parse) -> tuple[Spans, int]:
    """Spans as subtrees, and the depth of the tree. No relation marks parentheses, so they come from the shape.

    A coordination is a first conjunct with all the others, and a chain is a noun with its nested nominal modifiers.
    """
    relations = [relation.partition(":")[0] for relation in parse.relations]
    sizes, heights = [1] * len(parse), [1] * len(parse)
    added: dict[str, dict[int, int]] = {"conj": defaultdict(int), "nmod": defaultdict(int)}
    for token in _bottom_up(parse.heads):
        if (head := parse.heads[token]) != ROOT:
            sizes[head] += sizes[token]
            heights[head] = max(heights[head], heights[token] + 1)
            if relations[token] in added:
                added[relations[token]][head] += sizes[token]
    clauses = [size for size, relation in zip(sizes, relations, strict=True) if relation in _CLAUSE_RELATIONS]
    coordinations, chains = (
        [1 + size for head, size in sizes_by_head.items() if relations[head] != relation]
        for relation, sizes_by_head in added.items()
    )
    return Spans(clauses, coordinations, _lengths(_PARENTHESIS, shape), chains), max(heights, default=0)


def _lengths(pattern: re.Pattern[str], shape: str) -> list[int]:
    return list(map(len, pattern.findall(shape)))


def _bottom_up(heads: tuple[int, ...]) -> list[int]:
    children: dict[int, list[int]] = defaultdict(list)
    for token, head in enumerate(heads):
        children[head].append(token)
    order = children[ROOT]
    for token in order:
        order += children.get(token, ())
    return order[::-1]
