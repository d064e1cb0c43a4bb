"""Words as Moses finds them in a line."""

import re

from moses_wrappers.errors import UserError

_WORD = re.compile(r"[^ \t]+")
_SURROGATE = re.compile("[\ud800-\udfff]")


def split_words(text: str) -> list[str]:
    """Only blanks and tabs separate words; a no-break space, for one, is part of a word."""
    return text.split() if text.isprintable() else _WORD.findall(text)


def first_factors(words: list[str], delimiter: str) -> list[str]:
    return [word.partition(delimiter)[0] for word in words] if delimiter else words


def check_line(line: str) -> None:
    """Refuse what cannot be one line of UTF-8."""
    if "\n" in line:
        raise UserError("the text holds a line break; give one sentence at a time")
    if _SURROGATE.search(line):
        raise UserError("the line is not valid UTF-8; save the text as UTF-8")
