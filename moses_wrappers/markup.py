"""Moses's XML input: forced translations, reordering walls and zones."""

import math
import re

from moses_wrappers.errors import UnsupportedError, UserError
from moses_wrappers.io_options import InputOptions
from moses_wrappers.scores import floored_log, number_or_nan
from moses_wrappers.source import ForcedTranslation, Source
from moses_wrappers.tokens import first_factors, split_words

MAX_TAGS = 10_000
MAX_FORCED_TRANSLATIONS = 100_000

_SPAN = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_TAGS_WITHOUT_EFFECT = ("ne", "coord")  # they serve options and features that are refused
_UNSUPPORTED_TAGS = ("weight-overwrite", "update")


class MarkupError(UserError):
    """Malformed markup, on which Moses decodes the line as plain words."""


def read_markup(line: str, options: InputOptions, most_words: int) -> Source:
    """A line of more than `most_words` comes back as words alone, for the caller to refuse."""
    left, right = map(re.escape, options.xml_brackets)
    tags = re.compile(rf"{left}([/A-Za-z].*?)({right}|$)")
    pieces = tags.split(line, MAX_TAGS + 1)  # text, then tag, bracket and text again and again
    if len(pieces) // 3 > MAX_TAGS:
        raise UserError(f"the line has more than {MAX_TAGS} tags; split it into sentences")
    texts = [split_words(text) for text in pieces[::3]]
    markup = _Markup(first_factors([word for text in texts for word in text], options.factor_delimiter), options)
    if len(markup.words) > most_words:
        return Source(markup.words)
    position = 0
    for text, tag, bracket in zip(texts, pieces[1::3], pieces[2::3], strict=False):
        position += len(text)
        if not bracket:
            raise MarkupError(f"a tag lacks its closing '{options.xml_brackets[1]}'")
        markup.read_tag(tag.strip(), position)
    return markup.finish()


class _Markup:
    def __init__(self, words: list[str], options: InputOptions) -> None:
        self.words = words
        self.options = options
        self.open: list[tuple[str, str, int]] = []  # name, attributes and position
        self.forced: list[ForcedTranslation] = []
        self.walls: set[int] = set()
        self.zones: list[tuple[int, int]] = []

    def read_tag(self, tag: str, position: int) -> None:
        name, _, attributes = tag.strip("/").replace("\t", " ").partition(" ")
        if not tag.startswith("/"):
            self.open.append((name, attributes, position))
        if tag.startswith("/") or tag.endswith("/"):
            if not self.open:
                raise MarkupError(f"the tag '{name}' is closed but was never opened")
            opened, attributes, start = self.open.pop()
            if opened != name:
                raise MarkupError(f"the tag '{opened}' is closed by '{name}'")
            self.add(name, attributes, *self.extent(attributes, start, position))

    def extent(self, attributes: str, start: int, stop: int) -> tuple[int, int]:
        if not (span := _attribute(attributes, "span")):
            return start, stop
        found = _SPAN.fullmatch(span)
        if not found or not int(found[1]) <= int(found[2] or found[1]) < len(self.words):
            raise MarkupError(f'span="{span}" must be i or i-j, with positions from 0 to {len(self.words) - 1}')
        return int(found[1]), int(found[2] or found[1]) + 1

    def add(self, name: str, attributes: str, start: int, stop: int) -> None:
        if name == "wall":
            self.walls.update(range(max(start - 1, 0), stop))
        elif name == "zone":
            if start == stop:
                raise MarkupError("a zone must hold at least one word")
            self.zones.append((start, stop))
        elif name in _UNSUPPORTED_TAGS:
            raise UnsupportedError(f"the tag '{name}'")
        elif name not in _TAGS_WITHOUT_EFFECT and start < stop:
            self.add_translations(attributes, start, stop)

    def add_translations(self, attributes: str, start: int, stop: int) -> None:
        texts = _alternatives(attributes, "translation") + _alternatives(attributes, "english")
        probabilities = _alternatives(attributes, "prob") or ["1"] * len(texts)
        if len(probabilities) != len(texts):
            raise MarkupError(f"a tag has {len(texts)} translations but {len(probabilities)} probabilities")
        if len(self.forced) + len(texts) > MAX_FORCED_TRANSLATIONS:
            raise UserError(f"the line's tags give more than {MAX_FORCED_TRANSLATIONS} translations; give fewer")
        for text, probability in zip(texts, probabilities, strict=True):
            words = list(filter(None, first_factors(split_words(text), self.options.factor_delimiter)))
            self.forced.append(ForcedTranslation(start, stop, words, _score(probability)))

    def finish(self) -> Source:
        if self.open:
            raise MarkupError(f"the tag '{self.open[-1][0]}' is never closed")
        source = Source(self.words, walls=sorted(self.walls), zones=self.zones)
        mode = self.options.xml_mode
        if mode != "ignore" and mode != "pass-through":
            source.forced, source.xml_mode = self.forced, mode
        return source


def _attribute(attributes: str, name: str) -> str:
    """The value runs to the first quotation mark that has no backslash before it, or else to the last."""
    found = re.search(rf'{name}="(.*?(?<!\\)|.*)"', attributes)
    return found[1] if found else ""


def _alternatives(attributes: str, name: str) -> list[str]:
    value = _attribute(attributes, name)
    return value.split("||") if value else []


def _score(text: str) -> float:
    if not 0 <= (probability := number_or_nan(text)) < math.inf:
        raise MarkupError(f'prob="{text}" is not a probability')
    return floored_log(probability)
