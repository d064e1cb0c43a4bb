"""One spelling for raw text that looks the same."""

import re
import unicodedata

# Controls other than white space; soft hyphen; marks of direction; word joiner; byte order mark. The zero-width joiner
# and non-joiner stay, since Persian and the Indic scripts spell with them.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)
_ZERO_WIDTH_SPACE = "\u200b"


def normalise(line: str) -> str:
    """NFC without invisible characters, and with one space wherever the line has Unicode white space of any kind."""
    if not line.isprintable():
        line = _INVISIBLE.sub("", line).replace(_ZERO_WIDTH_SPACE, " ")
    return " ".join(unicodedata.normalize("NFC", line).split())
