"""Amounts of memory or disk space as users type them."""

import re

from moses_wrappers.errors import UserError


def parse_size(text: str, setting: str) -> int:
    """The bytes in a size such as 500M, 2G or 1.5GiB. Units are powers of 1024; `setting` is named in the error."""
    found = re.fullmatch(r"(\d{1,18}(?:\.\d+)?) ?(?:([KMGT])I?)?B?", text.strip().upper())
    if not found:
        raise UserError(f"{setting} is {text!r}, which is not a size; write it like 500M or 2G")
    return int(float(found[1]) * 1024 ** " KMGT".index(found[2] or " "))
