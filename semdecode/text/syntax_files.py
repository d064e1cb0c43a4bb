"""Parses from a CoNLL-U file, moved onto our tokens.

The file and the text must spell the same characters, apart from case, blanks and Moses's escapes. They may cut them
into words and sentences differently.
"""

import unicodedata
from bisect import bisect_right
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import accumulate, groupby

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_id_value, parse_int_value

from moses_wrappers.errors import UserError
from semdecode.text.characters import normalise
from semdecode.text.escaping import unescape
from semdecode.text.lines import Source, name_of, read_lines
from semdecode.text.syntax import ROOT, Parse

_QUOTED = 40  # characters of text in a message


@dataclass
class _Word:
    form: str
    head: int  # the line of the head, which serves as its name in the whole file; 0 for a root
    relation: str
    tag: str
    line: int
    depth: int = 0  # 1 for a root
    others: Sequence["_Word"] = ()  # the rest of a multiword token such as "al", which is then this word's form


def read_conllu(source: Source, token_lists: Iterable[Sequence[str]]) -> Iterator[Parse]:
    """Yield a parse for each list of prepared tokens, lazily. An empty list needs no sentence in the file.

    A token that holds several of the file's words is parsed as the one nearest the root. Where a word is cut into
    several tokens, the later ones depend on the first as `goeswith`.
    """
    file = name_of(source)
    with closing(_read_words(source)) as words:
        for number, tokens in enumerate(token_lists, 1):
            keys = [_key(unescape(token)) for token in tokens]
            yield _project(_spelling("".join(keys), words, file, number), list(accumulate(map(len, keys))))
        if left := next((word for word in words if _key(word.form)), None):
            raise UserError("goes on after the text has ended; give the parse of the same text", file, left.line)


def _key(form: str) -> str:
    return unicodedata.normalize("NFKD", normalise(form)).casefold().replace(" ", "")


def _spelling(text: str, words: Iterator[_Word], file: str, number: int) -> list[tuple[int, _Word]]:
    """Take the words that spell a line, each with its start in `text`."""
    placed: list[tuple[int, _Word]] = []
    at = 0
    while at < len(text):
        word = next(words, None)
        if word is None:
            raise UserError(f"ends before line {number} of the text does; give the parse of the same text", file)
        key = next((key for key in map(_key, (word.form, unescape(word.form))) if text.startswith(key, at)), None)
        if key is None:
            found = f"has {word.form[:_QUOTED]!r} where line {number} of the text goes on {text[at : at + _QUOTED]!r}"
            raise UserError(f"{found}; give the parse of the same text", file, word.line)
        placed += [(at, member) for member in (word, *word.others)]
        at += len(key)
    return placed


def _project(placed: list[tuple[int, _Word]], ends: list[int]) -> Parse:
    """A word belongs to the token in which it starts. Heads are nearer the root, so no cycle can arise."""
    owners = {word.line: bisect_right(ends, start) for start, word in placed}
    deepest_first = sorted((word for _, word in placed), key=lambda word: (word.depth, word.line), reverse=True)
    chosen = {owners[word.line]: word for word in deepest_first}
    heads, relations, tags = [], [], []
    first, tag = ROOT, "X"
    for token in range(len(ends)):
        if word := chosen.get(token):
            first, tag = token, word.tag
        heads.append(owners.get(word.head, ROOT) if word else first)
        relations.append(word.relation if word else "goeswith")
        tags.append(tag)
    return Parse(tuple(heads), tuple(relations), tuple(tags))


def _read_words(source: Source) -> Generator[_Word, None, None]:
    for filled, lines in groupby(enumerate(read_lines(source), 1), lambda line: bool(line[1].strip())):
        if filled:
            yield from _sentence(lines, name_of(source))


def _sentence(lines: Iterable[tuple[int, str]], file: str) -> Iterator[_Word]:
    words: list[_Word] = []
    multiwords: dict[int, tuple[str, int]] = {}  # from the first word's position to the spelling and the end
    for number, line in lines:
        if line.lstrip().startswith("#"):
            continue
        try:
            _add_line(line, number, words, multiwords)
        except (ParseException, ValueError) as error:
            raise UserError(f"is not CoNLL-U: {str(error).rstrip('.')[:200]}", file, number) from None
    _link(words, file)
    at = 0
    while at < len(words):
        form, end = multiwords.get(at, (words[at].form, at + 1))
        if end > len(words):
            raise UserError("is not CoNLL-U: a multiword token runs past the sentence's end", file, words[at].line - 1)
        if end == at + 1 or _key(form) == "".join(_key(word.form) for word in words[at:end]):
            yield from words[at:end]
        else:
            words[at].form, words[at].others = form, words[at + 1 : end]
            yield words[at]
        at = end


def _add_line(line: str, number: int, words: list[_Word], multiwords: dict[int, tuple[str, int]]) -> None:
    columns = line.strip().split("\t")
    if len(columns) != len(DEFAULT_FIELDS):
        raise ValueError(f"expected {len(DEFAULT_FIELDS)} columns between tabs, found {len(columns)}")
    name, form, _, tag, _, _, head, relation, _, _ = map(str.strip, columns)
    match parse_id_value(name):
        case (_, ".", _):  # an empty node of the enhanced graph
            pass
        case (first, "-", int(last)) if first == len(words) + 1:
            multiwords[len(words)] = form, last
        case position if position == len(words) + 1:
            if (head_position := parse_int_value(head)) is None:
                raise ValueError("the word has no head; run a dependency parser, not only a tagger")
            words.append(_Word(form, head_position, relation, tag, number))
        case _:
            raise ValueError(f"expected word {len(words) + 1}, found {name}; sentences need an empty line between them")


def _link(words: list[_Word], file: str) -> None:
    """Turn heads from positions into lines, and find each word's depth."""
    children: list[list[int]] = [[] for _ in range(len(words) + 1)]
    for position, word in enumerate(words, 1):
        if not 0 <= word.head <= len(words):
            raise UserError(f"is not CoNLL-U: the head {word.head} is no word of this sentence", file, word.line)
        children[word.head].append(position)
    reached = list(children[0])
    for position in reached:
        word = words[position - 1]
        word.depth, word.head = (words[word.head - 1].depth + 1, words[word.head - 1].line) if word.head else (1, 0)
        reached += children[position]
    if lost := next((word for word in words if not word.depth), None):
        raise UserError("is not CoNLL-U: this word's heads run in a circle and reach no root", file, lost.line)
