"""Moses's detokeniser: sacremoses decides where spaces go, asked once for each distinct pattern of punctuation.

It pairs curly quotation marks wrongly, so it is shown brackets in their place. Rules learnt from the training text then
correct it where that text is written otherwise, as in didn’t, 10:30, and/or or print().
"""  # noqa: RUF002

import functools
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from semdecode.text.memo import Memo
from semdecode.text.spacing import Boundary, SpacingRules, boundary_at, learn_spacing

_BRACKETS = dict.fromkeys("“‘«", "(") | dict.fromkeys("”’»", ")")
_LOW_QUOTE = "„"  # opens what “ closes, which sacremoses does know
_FIRST_CJK = "\u1100"
_WORDS = frozenset(["xx", "xs", "0x", "0s"])


class Detokenizer:
    def __init__(self, language: str, rules: SpacingRules | None = None) -> None:
        self.rules = rules or SpacingRules({})
        self._language = language
        self._stand_ins = Memo(_stand_in)
        self._patterns = Memo(self._ask_moses)

    def detokenize(self, tokens: list[str]) -> str:
        """Join unescaped tokens. Nothing but the spaces between them changes."""
        pieces = [" "] * (2 * len(tokens))
        pieces[1::2] = tokens
        for at, boundary in self._boundaries(tokens):
            if not self.rules.spaced(boundary):
                pieces[2 * at] = ""
        return "".join(pieces[1:])

    def trained(self, examples: Iterable[tuple[str, list[str]]]) -> "Detokenizer":
        """A detokeniser that follows the habits of some normalised lines, each given with its tokens."""
        seen: Counter[tuple[Boundary, bool]] = Counter()
        for text, tokens in examples:
            spaces = _spaces_before(tokens, text)
            seen.update((boundary, spaces[at]) for at, boundary in self._boundaries(tokens))
        return Detokenizer(self._language, learn_spacing(seen))

    def _boundaries(self, tokens: list[str]) -> Iterator[tuple[int, Boundary]]:
        """Each place before a token that is not between two words. A run of words counts as one in the pattern."""
        starts: list[int] = []
        pattern: list[str] = []
        in_run = False
        for at, stand_in in enumerate(map(self._stand_ins.__getitem__, tokens)):
            is_word = stand_in in _WORDS
            if is_word and in_run:
                pattern[-1] = pattern[-1][0] + stand_in[1]
            else:
                starts.append(at)
                pattern.append(stand_in)
            in_run = is_word
        for at, spaced in zip(starts[1:], self._patterns[" ".join(pattern)][1:], strict=True):
            yield at, boundary_at(tokens, at, spaced)

    def _ask_moses(self, pattern: str) -> list[bool]:
        tokens = pattern.split(" ")
        if _LOW_QUOTE not in tokens:
            tokens = [_BRACKETS.get(token, token) for token in tokens]
        return _spaces_before(tokens, self._moses.detokenize(tokens, unescape=False)) if pattern else []

    @functools.cached_property
    def _moses(self) -> Any:
        from sacremoses import MosesDetokenizer

        # Its rules for Czech join unrelated numbers, or raise.
        return MosesDetokenizer("" if self._language == "cs" else self._language)


def _stand_in(token: str) -> str:
    """Of a word, the rules see only whether it starts with a letter and whether it ends in s."""
    if token == "@-@":
        return "@"
    if token[0].isalnum() and token[-1].isalnum() and _takes_spaces(token[0]) and _takes_spaces(token[-1]):
        return ("x" if token[0].isalpha() else "0") + ("s" if token[-1] == "s" else "x")
    return token


def _takes_spaces(letter: str) -> bool:
    """Korean does, though Moses joins it like Chinese."""
    return letter < _FIRST_CJK or "\uac00" <= letter <= "\ud7a3"


def _spaces_before(tokens: list[str], text: str) -> list[bool]:
    spaces, at = [], 0
    for token in tokens:
        spaces.append(text[at] == " ")
        at += spaces[-1] + len(token)
    return spaces
