"""Moses's tokeniser: the rules of sacremoses, asked once for each distinct chunk of text between spaces.

Those rules look beyond a chunk only after a full stop, and then only at the kind of the next character. As in Moses's
Perl script, and unlike sacremoses, a line's last full stop is always a token and words stay whole in every script.
Unlike both, a line's ends count as spaces, an emoji stays whole, and the marker DOTMULTI is ordinary text.
"""

import functools
import re
import unicodedata
from itertools import accumulate, pairwise
from typing import Any

from semdecode.text.memo import Memo

_NEUTRAL_WORD = "X"
_JOINERS = "\u200c\u200d"
_INSIDE_EMOJI = re.compile(r"(?<=.)[\u200d\ufe0f\U0001f3fb-\U0001f3ff]|(?<=\u200d)[\u2600-\U0001faff]")
_LOWER_CASE_LETTER, _CASELESS_LETTER = "\u0292", "\u05d0"  # known to sacremoses, and in no abbreviation


class Tokenizer:
    def __init__(self, language: str) -> None:
        self._language = language
        self._chunks = Memo(self._split)
        self._stand_ins = Memo(self._stand_in)

    def tokenize(self, text: str) -> list[str]:
        """Split normalised text. No character changes, so nothing is escaped."""
        chunks, tokens = text.split(), []
        for following, chunk in enumerate(chunks, 1):
            if chunk.isalpha():
                tokens.append(chunk)
            elif chunk[-1] == "." and following < len(chunks):
                tokens += self._chunks[f"{chunk} {_word_like(chunks[following])}"]
            else:
                tokens += self._chunks[chunk]
        if tokens and tokens[-1][-1] == "." and tokens[-1].strip("."):
            tokens[-1:] = tokens[-1][:-1], "."
        return tokens

    def _split(self, chunk_and_next_word: str) -> tuple[str, ...]:
        """Cut a chunk where sacremoses cuts a copy of it that holds nothing to trip over."""
        chunk, _, next_word = chunk_and_next_word.partition(" ")
        copy = "".join(map(self._stand_ins.__getitem__, chunk)).replace("MULTI", "MULT" + _CASELESS_LETTER)
        pieces = self._moses.tokenize(f"{_NEUTRAL_WORD} {copy} {next_word or _NEUTRAL_WORD}", escape=False)[1:-1]
        cuts = (at for at in accumulate(map(len, pieces), initial=0) if not _INSIDE_EMOJI.match(chunk, at))
        return tuple(chunk[start:stop] for start, stop in pairwise(cuts))

    def _stand_in(self, character: str) -> str:
        in_words = unicodedata.category(character)[0] in "LM" or character in _JOINERS
        if not in_words or self._moses.isanyalpha(character):
            return character
        return _LOWER_CASE_LETTER if character.islower() else _CASELESS_LETTER

    @functools.cached_property
    def _moses(self) -> Any:
        from sacremoses import MosesTokenizer

        moses = MosesTokenizer(self._language)
        # Its own versions of these two build a set of all letters on every call.
        letters = frozenset(moses.IsAlpha)
        moses.isanyalpha = lambda text: not letters.isdisjoint(text)
        moses.islower = frozenset(moses.IsLower).issuperset
        return moses


def _word_like(chunk: str) -> str:
    """A word that has the same effect as `chunk` on a full stop before it."""
    return "x" if chunk[0].islower() else "0" if "0" <= chunk[0] <= "9" else _NEUTRAL_WORD
