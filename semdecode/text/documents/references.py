"""Lining up references, a source and translations that come in files of any formats."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from moses_wrappers.errors import UserError
from semdecode.text.documents.files import read_documents
from semdecode.text.documents.segments import Key, Text

T = TypeVar("T")


class References:
    """The segments that have a reference in some file, and so can be scored.

    Texts with markup are matched by their ids, and plain text by its order. That order is the one of `source`, or of a
    source inside a reference file, or else of the references.
    """

    def __init__(self, paths: Sequence[Path], source: Text | None = None) -> None:
        files = [read_documents(path) for path in paths]
        texts = [text for file in files for text in file.texts_for("reference", "translation", "source")]
        self.source = source or next((text for file in files for text in file.texts if text.role == "source"), None)
        if source is None and self.source in texts:  # a <srcset> serves as the reference of the opposite direction
            self.source = None
        marked = [text for text in texts if text.role]
        self._leader = self.source if self.source and (self.source.role or not marked) else (marked or texts)[0]
        if self._leader is self.source:
            for text in marked:
                _check_ids(text.segments, self.source, f"which {text.path} has")
            self._keys = list(self.source.segments)
        else:
            self._keys = list({key: None for text in marked or texts[:1] for key in text.segments})
        columns = [self._by_key(text, self._keys) for text in texts]
        self._scored = [key for key in self._keys if any(key in column for column in columns)]
        self.sentences = [[column[key] for column in columns if key in column] for key in self._scored]
        """The references of each segment. Their number varies if a translator has left some segments out."""
        self.docs = [key.document for key in self._scored] if self._leader.role else None
        self.language = next((text.language for text in texts if text.language not in (None, "any")), None)

    def align(self, text: Text) -> list[str]:
        """The lines of a source or a translation that go with `sentences`.

        Plain text has a line for each of those, or for each segment of the source.
        """
        segments = self._by_key(text, self._scored if len(text.segments) == len(self._scored) else self._keys)
        if text.role and self._leader.role:
            _check_ids(self._scored, text, "which has a reference")
        return [segments[key] for key in self._scored]

    def select(self, items: Sequence[T]) -> list[T]:
        """Of an item for each segment of the source, those that go with `sentences`. `align` checks the source."""
        by_key = dict(zip(self._keys, items, strict=False))  # a plain source may end in stray blank lines
        return [by_key[key] for key in self._scored]

    def _by_key(self, text: Text, keys: list[Key]) -> dict[Key, str]:
        """Stray blank lines at the end of either of two plain files do no harm."""
        if text.role and self._leader.role:
            return text.segments
        lines = text.lines
        unmatched = lines[len(keys) :] + self._leader.lines[len(lines) : len(keys)]
        if "".join(unmatched).strip() or (len(lines) < len(keys) and self._leader.role):
            raise UserError(
                f"has {len(lines):,} sentences, but {self._leader.path} has {len(keys):,}; "
                "each must go with the same sentence of the other file",
                text.path,
            )
        return dict.fromkeys(keys, "") | dict(zip(keys, lines, strict=False))


def _check_ids(keys: Sequence[Key] | dict[Key, str], text: Text, reason: str) -> None:
    if missing := next((key for key in keys if key not in text.segments), None):
        raise UserError(f"lacks {missing}, {reason}; give files of the same test set", text.path)
