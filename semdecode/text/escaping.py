"""The characters that Moses reserves for factors, markup and rules, escaped as its tokeniser does."""

import re

ESCAPES = {
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "'": "&apos;",
    '"': "&quot;",
    "[": "&#91;",
    "]": "&#93;",
}

_CHARACTERS = {escaped: character for character, escaped in ESCAPES.items()}
_RESERVED = re.compile("|".join(map(re.escape, ESCAPES)))
_ESCAPED = re.compile("|".join(_CHARACTERS))


def escape(text: str) -> str:
    return _RESERVED.sub(lambda found: ESCAPES[found[0]], text)


def unescape(text: str) -> str:
    """The exact inverse of `escape`."""
    return _ESCAPED.sub(lambda found: _CHARACTERS[found[0]], text)
