"""The two XML formats of test sets.

WMT's, since 2021, is a <dataset> in which each <doc> holds a <src> and any number of <ref> and <hyp>. NIST's, which
mteval-v13a.pl reads, is an <mteval> that holds the sets of the SGML format.
"""

import copy
from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree

from moses_wrappers.errors import UserError
from semdecode.text.documents.segments import SET_ROLES, Role, Submitter, Text

_ROLES: dict[str, Role] = {"src": "source", "ref": "reference", "hyp": "translation", **SET_ROLES}
_NAMES = ("translator", "system", "refid", "sysid")
_SOURCES = ("src", "srcset")


def read(markup: str, path: Path) -> list[Text]:
    """One text for the source, and for each translator and system."""
    texts: dict[tuple[str, str, str | None], Text] = {}
    for part in _parse(markup, path).iter(*_ROLES):
        role = _ROLES[str(part.tag)]
        name = next(filter(None, map(part.get, _NAMES)), "")
        language = part.get("lang") or part.get("srclang" if role == "source" else "trglang")
        for segment in part.iter("seg"):
            document = next((doc.get("docid") or doc.get("id") for doc in segment.iterancestors("doc")), None)
            text = texts.setdefault((role, name, language), Text(path, role, name, language))
            text.add(document, segment.get("id"), "".join(segment.itertext()), segment.sourceline)
    return list(texts.values())


def write(markup: str, text: Text, translations: Iterable[str], submitter: Submitter) -> str:
    """The file with one system's translations of its source, and without any references or other systems."""
    root = _parse(markup, text.path)
    etree.strip_elements(root, *(tag for tag in _ROLES if tag not in _SOURCES))
    remaining = iter(translations)
    for source in list(root.iter(*_SOURCES)):
        if source.tag == "srcset":
            translated = source
            translated.tag = "tstset"
            translated.attrib.update({"trglang": submitter.language, "sysid": submitter.system})
        else:
            translated = copy.deepcopy(source)
            translated.tag = "hyp"
            translated.attrib.clear()
            translated.attrib.update({"system": submitter.system, "lang": submitter.language})
            source.addnext(translated)
        _fill(translated, remaining)
    etree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{etree.tostring(root, encoding="unicode")}'


def _fill(part: etree._Element, translations: Iterator[str]) -> None:
    for segment in list(part.iter("seg")):
        del segment[:]
        segment.text = next(translations)


def _parse(markup: str, path: Path) -> etree._Element:
    """No entity is expanded and no DTD is loaded, so nothing but this file is ever read."""
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(markup.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        remedy = "check that it is whole, and that text has &amp; for & and &lt; for <"
        raise UserError(f"is not well-formed XML ({error.msg}); {remedy}", path, error.lineno) from None
    declarations = root.getroottree().docinfo.internalDTD
    if (declarations is not None and declarations.entities()) or next(root.iter(etree.Entity), None) is not None:
        raise UserError("has entities of its own, which are never expanded; write the text that they stand for", path)
    return root
