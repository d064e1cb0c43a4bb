"""Truecasing as in Moses: a word that starts a sentence takes the case that it usually has elsewhere.

Unlike Moses, we look past every kind of opening mark, such as ¿ and “, for a sentence's first word.
"""

import functools
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from moses_wrappers.errors import UserError
from semdecode.storage.atomic import write_lines
from semdecode.text.escaping import escape, unescape
from semdecode.text.lines import Source, name_of, read_lines

_ENDS = frozenset(".?!")
_ENDS_AND_COLON = _ENDS | {":"}
_PASSED_OVER = frozenset("([]\"'¿¡“”„‘’«»‹›")
_CLOSING_QUOTES = frozenset("\"'”’»›")
_ENTRY = re.compile(r"\s*+(\S++)\s++\(([0-9]{1,18}(?:\.[0-9]+)?)(?:/[0-9.]+)?\)(?:\s++|$)")
_LINE = re.compile(rf"(?:{_ENTRY.pattern})*+\s*+")


class Truecaser:
    def __init__(self, counts: Mapping[str, float]) -> None:
        """Take the count of each spelling. Of equally common ones, the first is preferred."""
        self._counts = counts

    @functools.cached_property
    def _usual(self) -> dict[str, str]:
        return {word.lower(): word for word in reversed(self._commonest_first())}

    def __len__(self) -> int:
        return len(self._counts)

    def truecase(self, tokens: list[str]) -> list[str]:
        """For text to translate: first words, and spellings never seen, take their usual case."""
        known, usual = self._counts, self._usual
        cased = [token if token in known else usual.get(token.lower(), token) for token in tokens]
        for at in _first_words(tokens, _ENDS_AND_COLON):
            cased[at] = usual.get(tokens[at].lower(), tokens[at])
        return cased

    def uncapitalise(self, tokens: list[str]) -> list[str]:
        """For translations: change only what `capitalise` puts back."""
        cased = tokens.copy()
        for at in _sure_first_words(tokens):
            usual = self._usual.get(tokens[at].lower())
            if usual and _capitalised(usual) == tokens[at]:
                cased[at] = usual
        return cased

    def save(self, path: Path) -> None:
        """Write Moses's format, in which a line reads `the (90/100) The (10)`."""
        spellings: dict[str, list[str]] = {}
        for word in self._commonest_first():
            spellings.setdefault(word.lower(), []).append(word)
        write_lines(path, map(self._line, spellings.values()))

    def _commonest_first(self) -> list[str]:
        return sorted(self._counts, key=self._counts.__getitem__, reverse=True)

    def _line(self, words: list[str]) -> str:
        counts = [f"{self._counts[word]:.15g}" for word in words]
        counts[0] += f"/{sum(self._counts[word] for word in words):.15g}"
        return " ".join(f"{escape(word)} ({count})" for word, count in zip(words, counts, strict=True))


class CaseCounter:
    """Counts the spellings of words that do not start a sentence."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def add(self, tokens: list[str]) -> None:
        others = tokens.copy()
        for at in _first_words(tokens, _ENDS_AND_COLON):
            others[at] = ""
        self._counts.update(others)

    def truecaser(self) -> Truecaser:
        return Truecaser({word: count for word, count in self._counts.items() if word.lower() != word.upper()})


def load_truecaser(source: Source) -> Truecaser:
    """Read a model of ours, of Moses's train-truecaser.perl or of sacremoses."""
    lines = list(read_lines(source))
    for number, line in enumerate(lines, 1):
        if not _LINE.fullmatch(line):
            message = "this is not a truecasing model, whose lines read like `the (90/100) The (10)`"
            raise UserError(message, name_of(source), number)
    return Truecaser({word: float(count) for word, count in _ENTRY.findall(unescape(" ".join(lines)))})


def capitalise(tokens: list[str], original: str = "") -> list[str]:
    """Start each sentence with a capital, unless the `original` of this translation shows that none is wanted."""
    starts = [] if original.islower() else _sure_first_words(tokens)
    if next(filter(str.isalnum, original), "").islower():
        starts = starts[1:]
    cased = tokens.copy()
    for at in starts:
        cased[at] = _capitalised(tokens[at])
    return cased


def _capitalised(word: str) -> str:
    """A word that has a capital already, such as ONU or iPhone, stays as it is."""
    return word.capitalize() if word.islower() else word


def _first_words(tokens: list[str], ends: frozenset[str]) -> list[int]:
    found, expected = [], True
    for at, token in enumerate(tokens):
        if token in ends:
            expected = True
        elif expected and token not in _PASSED_OVER:
            found.append(at)
            expected = False
    return found


def _sure_first_words(tokens: list[str]) -> list[int]:
    """A sentence often goes on after a colon, or after a quoted question or exclamation."""
    starts = _first_words(tokens, _ENDS)
    return [at for at in starts if at < 2 or not (tokens[at - 1] in _CLOSING_QUOTES and tokens[at - 2] in ("?", "!"))]
