"""Text as speech translation is scored: without case or punctuation, which nobody speaks."""

import unicodedata

from semdecode.text.escaping import unescape
from semdecode.text.memo import Memo

_APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"


def plain_text(text: str) -> str:
    """Lower case, a blank before each apostrophe, and blanks for all other punctuation (Post et al., 2013)."""
    return " ".join(filter(None, map(_PLAIN_WORDS.__getitem__, text.split())))


def plain_tokens(tokens: str) -> str:
    """The same of a decoder's output, which may hold Moses's escapes."""
    return " ".join(filter(None, map(_PLAIN_TOKENS.__getitem__, tokens.split())))


def _plain_word(word: str) -> str:
    return " ".join("".join(map(_plain_character, word.lower())).split())


def _plain_character(character: str) -> str:
    if character in _APOSTROPHES:
        return " '"
    return character if unicodedata.category(character)[0] in "LMN" else " "


_PLAIN_WORDS = Memo(_plain_word)
_PLAIN_TOKENS = Memo(lambda token: _plain_word(unescape(token)))
