"""What the formats have in common: texts made of segments, each known by its document and its id."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from moses_wrappers.errors import UserError

Role = Literal["source", "reference", "translation"]
SET_ROLES: dict[str, Role] = {"srcset": "source", "refset": "reference", "tstset": "translation"}


class Key(NamedTuple):
    document: str
    segment: str

    def __str__(self) -> str:
        return f"segment {self.segment} of document {self.document}"


@dataclass
class Text:
    """The source, one reference or one system's translation. A file with markup can hold several texts."""

    path: Path
    role: Role | None = None  # None for plain text, which can be any
    name: str = ""  # of the system or translator, if the file gives one
    language: str | None = None  # from the markup, where it may be "any", or from an extension such as .en
    segments: dict[Key, str] = field(default_factory=dict)  # in the file's order; no text holds an LF

    @property
    def lines(self) -> list[str]:
        return list(self.segments.values())

    @property
    def docs(self) -> list[str] | None:
        """The document id of each line, or None for plain text."""
        return [key.document for key in self.segments] if self.role else None

    def add(self, document: str | None, segment: str | None, content: str, line: int | None) -> None:
        """Append a segment that begins at a line of the file, with one space wherever it has any white space."""
        if not document or not segment:
            raise UserError("a <seg> needs an id, and must lie in a <doc> that has one", self.path, line)
        key = Key(document, segment)
        if key in self.segments:
            raise UserError(f"{key} comes twice; give each document, and each segment in it, an id", self.path, line)
        self.segments[key] = " ".join(content.split())


class Submitter(NamedTuple):
    system: str
    language: str  # the one that it translates into
