"""Word links as Moses writes them: `0-0 2-1`, source position first."""

import re
from collections.abc import Iterable

from moses_wrappers.errors import UserError

_LINK = re.compile(r"0*([0-9]{1,9})-0*([0-9]{1,9})")


def parse_links(text: str) -> list[tuple[int, int]]:
    """The links in their order, repeats included. Raises UserError, with neither file nor line."""
    links = []
    for link in text.split():
        if not (found := _LINK.fullmatch(link)):
            raise UserError(f"{link[:40]!r} is not a link; write a source and a target position, as in 0-0 2-1")
        links.append((int(found[1]), int(found[2])))
    return links


def format_links(links: Iterable[tuple[int, int]]) -> str:
    return " ".join([f"{source}-{target}" for source, target in links])
