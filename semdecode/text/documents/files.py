"""Reading a test set in any format, and writing its translation in the same one.

The format is told by how the file begins, whatever its name: <srcset>, <refset> or <tstset> is SGML, <dataset> or
<mteval> is XML, and all else is plain text with a segment on each line.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from moses_wrappers.errors import UserError
from semdecode.storage.atomic import write_lines
from semdecode.text.documents import sgml, wmt_xml
from semdecode.text.documents.segments import Key, Role, Submitter, Text
from semdecode.text.lines import read_lines

Format = Literal["plain", "sgml", "xml"]

_ROOT = re.compile(r"\s*+(?:<\?.*?\?>\s*+|<!--.*?-->\s*+|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>\s*+)*+<(\w+)", re.DOTALL)
_FORMATS: dict[str, Format] = {"srcset": "sgml", "refset": "sgml", "tstset": "sgml", "dataset": "xml", "mteval": "xml"}
_READERS = {"sgml": sgml.read, "xml": wmt_xml.read}
_WRITERS = {"sgml": sgml.write, "xml": wmt_xml.write}
_LANGUAGE_EXTENSION = re.compile(r"\.([a-z]{2})$")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0a-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class DocumentFile:
    path: Path
    format: Format
    texts: list[Text]
    markup: str  # the whole file, unless it is plain

    def texts_for(self, *roles: Role) -> list[Text]:
        """The texts that have the first of these roles that any has. Plain text has every role."""
        for role in roles:
            if found := [text for text in self.texts if text.role in (role, None)]:
                return found
        held = " and ".join(sorted({f"a {text.role}" for text in self.texts}))
        raise UserError(f"holds {held}, but no {roles[0]}; give the file with the {roles[0]}", self.path)

    @property
    def source(self) -> Text:
        """What there is to translate. The one reference in an SGML file serves for the opposite direction."""
        first, *others = self.texts_for("source", "reference") if self.format == "sgml" else self.texts_for("source")
        if others:
            raise UserError(f"holds several {first.role}s; give a file with one text to translate", self.path)
        return first

    def write_submission(self, path: Path, translations: Sequence[str], system: str, language: str) -> None:
        """Write a translation into `language` for each line of `source`, in this file's format and with its ids."""
        if len(translations) != len(self.source.segments) or any("\n" in line for line in translations):
            raise ValueError(f"expected one line for each of the {len(self.source.segments)} segments of {self.path}")
        if self.format != "plain":
            lines = (_NOT_IN_XML.sub(" ", line) for line in translations)
            translations = [_WRITERS[self.format](self.markup, self.source, lines, Submitter(system, language))]
        write_lines(path, translations)


def read_documents(path: Path) -> DocumentFile:
    """Read a file of any format, which may be gzipped. It has at least one segment."""
    lines = list(read_lines(path))
    markup = "\n".join(lines)
    root = _ROOT.match(markup)
    format_ = _FORMATS.get(root[1].lower(), "plain") if root else "plain"
    if format_ != "plain":
        texts = _READERS[format_](markup, path)
    elif markup.lstrip().startswith("<") and "<seg id=" in markup:
        raise UserError(f"has segments, but does not begin with one of <{'>, <'.join(_FORMATS)}>; add that tag", path)
    else:
        markup = ""
        segments = {Key("", str(number)): line for number, line in enumerate(lines, 1)}
        extension = _LANGUAGE_EXTENSION.search(path.name.removesuffix(".gz"))
        texts = [Text(path, language=extension[1] if extension else None, segments=segments)]
    if not any(text.segments for text in texts):
        raise UserError("is empty; give a file with at least one sentence", path)
    return DocumentFile(path, format_, texts, markup)


def read_systems(paths: Sequence[Path]) -> dict[str, Text]:
    """The translations in some files, each under a name of its own: its path and, if it shares a file, its system."""
    systems: dict[str, Text] = {}
    for path in paths:
        texts = read_documents(path).texts_for("translation", "reference")
        for text in texts:
            name = f"{path}:{text.name}" if len(texts) > 1 else str(path)
            systems[f"{name} ({len(systems) + 1})" if name in systems else name] = text
    return systems
