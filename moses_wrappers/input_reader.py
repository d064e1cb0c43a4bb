"""From a line of Moses input, of any type, to what the decoder searches over."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence

from moses_wrappers.errors import UnsupportedError, UserError
from moses_wrappers.io_options import InputOptions, InputType
from moses_wrappers.lattices import read_confusion_network, read_lattice
from moses_wrappers.markup import MarkupError, read_markup
from moses_wrappers.model import InputFeature, ModelSpec
from moses_wrappers.search_options import SearchOptions
from moses_wrappers.source import Source
from moses_wrappers.tokens import check_line, first_factors, split_words

MAX_CHARACTERS = 10_000_000
MAX_POSITIONS = 10_000  # words of a sentence, nodes of a lattice, columns of a confusion network
PUNCTUATION = frozenset(',.!?:;"')

_SEGMENT = re.compile(r"<seg(?:\s[^>]*+)?>(.*?)(?:</seg>.*)?", re.IGNORECASE)
_log = logging.getLogger(__name__)


def numbered_inputs(lines: Iterable[str], kind: InputType) -> Iterator[tuple[int, str]]:
    """The text of each sentence in an input file, with the number of its first line."""
    return _confusion_networks(lines) if kind == InputType.CONFUSION_NETWORK else enumerate(lines, 1)


def check_length(text: str, name: str | None = None, number: int | None = None) -> None:
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"the line has more than {MAX_CHARACTERS} characters; give one sentence a line", name, number)


class InputReader:
    """Holds no state between lines, so threads may share it."""

    def __init__(self, options: InputOptions, model: ModelSpec, search: SearchOptions, name: str | None = None) -> None:
        self.options = options
        self.name = name  # of the input, for messages
        self._features = model.of_type(InputFeature)
        self._max_phrase_length = search.max_phrase_length
        self._has_markup = options.xml_mode != "pass-through"

    def read(self, line: str, number: int) -> Source:
        """Raises UserError without file and line. The number is for the warning about malformed markup."""
        check_length(line)
        line = line.strip(" \t\r\n")
        source = self._graph(line) if self.options.kind.is_graph else self._sentence(line, number)
        size = source.arcs[-1].stop if source.arcs else len(source.words)
        if size > MAX_POSITIONS:
            raise UserError(f"the input is longer than the limit of {MAX_POSITIONS} words; split it")
        return source

    def _sentence(self, line: str, number: int) -> Source:
        options = self.options
        line = _unwrapped(line)
        if "<tree " in line and options.kind == InputType.TREE:
            raise UnsupportedError("syntax trees in the input")
        if self._has_markup and options.xml_brackets[0] in line:
            try:
                source = read_markup(line, options, MAX_POSITIONS)
            except MarkupError as error:
                _log.warning("%s; the line is read as plain words", UserError(error.message, self.name, number))
                source = self._plain(line)
        else:
            source = self._plain(line)
        if options.monotone_at_punctuation:
            source.walls = sorted({*source.walls, *_punctuation_walls(source.words)})
        return source

    def _plain(self, line: str) -> Source:
        words, delimiter = split_words(line), self.options.factor_delimiter
        return Source(first_factors(words, delimiter) if delimiter in line else words)

    def _graph(self, text: str) -> Source:
        if self.options.kind == InputType.LATTICE:
            source = read_lattice(_unwrapped(text), self._features[0], self._max_phrase_length)
        else:
            source = read_confusion_network(text, self._features[0])
        source.words = first_factors(list(source.words), self.options.factor_delimiter)
        return source


def _confusion_networks(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Join the lines up to each blank one. Of a network that is too long, just enough is kept to refuse it."""
    columns: list[str] = []
    first, size = 1, 0
    for number, line in enumerate(lines, 1):
        if not line.strip(" \t"):
            yield first, "\n".join(columns)
            columns, first, size = [], number + 1, 0
        elif size <= MAX_CHARACTERS:
            columns.append(line)
            size += len(line)
    if columns:
        yield first, "\n".join(columns)


def _unwrapped(line: str) -> str:
    """A checked line, without the <seg> tags of evaluation campaigns."""
    if not line.isprintable():
        check_line(line)
    segment = line.startswith("<") and _SEGMENT.fullmatch(line)
    return segment[1].strip(" \t") if segment else line


def _punctuation_walls(words: Sequence[str]) -> Iterator[int]:
    for position, word in enumerate(words):
        if word in PUNCTUATION:
            if position > 1:
                yield position - 1
            if 0 < position < len(words) - 1:
                yield position
