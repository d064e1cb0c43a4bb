"""The SGML of WMT until 2020, read as mteval-v13a.pl reads it.

It is seldom valid: & and < stand bare in sentences, and values may lack quotes. So all that lies between <seg> and
</seg> is text, and tags other than those of sets, documents and segments are passed over.
"""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from moses_wrappers.errors import UserError
from semdecode.text.documents.segments import SET_ROLES, Submitter, Text

_TAG = re.compile(r"""<(/?)(srcset|refset|tstset|doc|seg)(?=[\s/>])((?:"[^"<\n]*"|[^"<>])*+)>""", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*+("[^"]*"|'[^']*'|\S*)""")
_SEGMENT_END = re.compile(r"</seg\s*>|(?P<next><seg\s+id\s*=)", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")


class _Tag(NamedTuple):
    name: str  # in lower case, with the slash of an end tag
    attributes: dict[str, str]
    content: str  # of a segment, whose span takes in its end tag
    start: int
    end: int
    line: int


def read(markup: str, path: Path) -> list[Text]:
    """One text for each kind of set and `sysid`."""
    texts: dict[tuple[str, str], Text] = {}
    in_set = None
    document: dict[str, str] = {}
    for tag in _tags(markup, path):
        if tag.name in SET_ROLES:
            if in_set:
                break
            in_set = tag
        elif tag.name.removeprefix("/") in SET_ROLES:
            in_set = None
        elif tag.name in ("doc", "/doc"):
            document = tag.attributes
        elif tag.name == "seg":
            if in_set is None:
                raise UserError("a <seg> must lie in a <srcset>, <refset> or <tstset>", path, tag.line)
            role, attributes = SET_ROLES[in_set.name], in_set.attributes
            name = attributes.get("refid") or document.get("sysid") or attributes.get("sysid", "")
            language = attributes.get("srclang" if role == "source" else "trglang")
            text = texts.setdefault((role, name), Text(path, role, name, language))
            text.add(document.get("docid"), tag.attributes.get("id"), tag.content, tag.line)
    if in_set:
        message = f"this <{in_set.name}> is never closed; add its end tag, or copy the file again"
        raise UserError(message, path, in_set.line)
    return list(texts.values())


def write(markup: str, text: Text, translations: Iterable[str], submitter: Submitter) -> str:
    """Each set of the text as a <tstset>, with the translations in its segments and its other markup as it was."""
    remaining = iter(translations)
    pieces: list[str] = []
    copied = None
    for tag in _tags(markup, text.path):
        if SET_ROLES.get(tag.name) == text.role:
            pieces.append(_start_tag("tstset", _test_set_attributes(tag.attributes, text, submitter)))
        elif copied is None:
            continue
        elif tag.name[1:] in SET_ROLES:
            pieces += markup[copied : tag.start], "</tstset>", "\n"
            copied = None
            continue
        elif tag.name == "doc":
            pieces += markup[copied : tag.start], _start_tag("doc", tag.attributes | {"sysid": submitter.system})
        elif tag.name == "seg":
            content = html.escape(next(remaining), quote=False)
            pieces += markup[copied : tag.start], _start_tag("seg", tag.attributes), content, "</seg>"
        else:
            pieces.append(markup[copied : tag.end])
        copied = tag.end
    return "".join(pieces).rstrip()


def _test_set_attributes(given: dict[str, str], text: Text, submitter: Submitter) -> dict[str, str]:
    attributes = {key: value for key, value in given.items() if key != "refid"}
    if attributes.get("srclang") != "any" and text.language:  # a reference's own language is the source now
        attributes["srclang"] = text.language
    return attributes | {"trglang": submitter.language, "sysid": submitter.system}


def _tags(markup: str, path: Path) -> Iterator[_Tag]:
    line, counted, end = 1, 0, 0
    while found := _TAG.search(markup, end):
        line += markup.count("\n", counted, found.start())
        counted, end = found.span()
        name, content = found[1] + found[2].lower(), ""
        if name == "seg" and not found[3].endswith("/"):
            closing = _SEGMENT_END.search(markup, end)
            if not closing or closing["next"]:
                raise UserError("this <seg> is never closed; end it with </seg>", path, line)
            content, end = _unescape(markup[end : closing.start()]), closing.end()
        pairs = _ATTRIBUTE.findall(found[3].removesuffix("/"))
        attributes = {key.lower(): _unescape(value.strip("\"'")) for key, value in pairs}
        yield _Tag(name, attributes, content, found.start(), end, line)


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text)


def _start_tag(name: str, attributes: dict[str, str]) -> str:
    # mteval-v13a.pl matches ids as they are spelt, and WMT's ids have a bare & where they have one.
    quoted = {key: html.escape(value) if set(value) & set('"<>') else value for key, value in attributes.items()}
    return "".join([f"<{name}", *(f' {key}="{value}"' for key, value in quoted.items()), ">"])
