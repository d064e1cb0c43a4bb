"""From written tokens to spoken ones, and the links between the two."""

import unicodedata
from collections.abc import Sequence

from semdecode.text.escaping import unescape
from semdecode.text.memo import Memo
from semdecode.text.pipeline import split_tokens

_SAID_ALOUD = "%&#@§"
_OPENING = frozenset("¿¡([{«“‘„")


def _is_mark(token: str) -> bool:
    return all(unicodedata.category(each)[0] == "P" and each not in _SAID_ALOUD for each in unescape(token))


IS_MARK = Memo(_is_mark)


def stripped(line: str) -> str:
    """A line of escaped tokens in lower case, without the tokens that are punctuation."""
    return " ".join(token.lower() for token in split_tokens(line) if not IS_MARK[token])


def owners(tokens: Sequence[str]) -> list[int]:
    """The spoken word that each token goes with. A mark follows its word, but an opening mark precedes it."""
    last = sum(not IS_MARK[token] for token in tokens) - 1
    found, words, opened, in_quotes = [], 0, True, False
    for token in tokens:
        if not IS_MARK[token]:
            words, opened = words + 1, False
        elif unescape(token) == '"':
            in_quotes = not in_quotes
            opened |= in_quotes
        else:
            opened |= unescape(token) in _OPENING
        found.append(min(words if opened else words - 1, last))
    return found
