"""NIST's CTM: `recording channel start duration word [confidence]`, with alternatives in <ALT> blocks."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from moses_wrappers.errors import UserError
from semdecode.speech.formats.fields import confidence, located, number, rows
from semdecode.speech.formats.graph import Arc, graph_utterance
from semdecode.speech.formats.options import Options
from semdecode.speech.formats.utterance import Utterance, spoken

_UNTAGGED = re.compile(r"(?:\\.|[^;])*+")
_LEAST_CONFIDENCE = 1e-4


class _Word(NamedTuple):
    text: str
    start: float | None
    stop: float | None
    confidence: float | None


class _Slot(NamedTuple):
    """One word, or a block of alternatives."""

    line: int
    alternatives: list[list[_Word]]


def read_ctm(path: Path, options: Options) -> Iterator[Utterance]:
    """An utterance for each channel of each recording, or for each stretch of it between pauses."""
    for name, slots in _channels(path).items():
        for part, stretch in enumerate(_stretches(slots, options.pause or math.inf), 1):
            with located(path, stretch[0].line):
                title = f"{name}-{part}" if options.pause else name
                yield graph_utterance(title, list(_arcs(stretch)), 0, len(stretch), options.k)


def _channels(path: Path) -> dict[str, list[_Slot]]:
    channels: defaultdict[str, list[_Slot]] = defaultdict(list)
    open_blocks: dict[str, _Slot] = {}
    for line, fields in rows(path):
        if fields[0].startswith(";;"):
            continue
        with located(path, line):
            if len(fields) < 5:
                raise UserError("expected a recording, a channel, a start, a duration and a word")
            name, mark = f"{fields[0]}-{fields[1]}", fields[4].upper()
            block = open_blocks.get(name)
            if mark in (("<ALT_BEGIN>",) if block else ("<ALT>", "<ALT_END>")):
                raise UserError(f"{mark} is out of place; blocks run <ALT_BEGIN>, <ALT>, <ALT_END> and do not nest")
            if not block:
                channels[name].append(block := _Slot(line, [[]]))
            if mark == "<ALT_BEGIN>":
                open_blocks[name] = block
            elif mark == "<ALT>":
                block.alternatives.append([])
            elif mark == "<ALT_END>":
                del open_blocks[name]
            else:
                block.alternatives[-1].append(_word(fields))
    for block in open_blocks.values():
        raise UserError("this <ALT_BEGIN> has no <ALT_END>", path, block.line)
    return channels


def _word(fields: list[str]) -> _Word:
    text = "".join(_UNTAGGED.findall(fields[4])[:1]).replace("\\;", ";")
    start = None if fields[2] == "*" else number(fields[2], "the start")
    stop = None if start is None or fields[3] == "*" else start + number(fields[3], "the duration")
    given = confidence(fields[5]) if fields[5:] and fields[5] != "NA" else None
    return _Word("" if text == "@" else spoken(text), start, stop, given)


def _stretches(slots: list[_Slot], pause: float) -> Iterator[list[_Slot]]:
    """The slots in order of time, cut at each pause. A slot without times follows the one before it."""
    timed, times = [], [0.0]
    for slot in slots:
        words = [word for alternative in slot.alternatives for word in alternative]
        times = [time for word in words for time in (word.start, word.stop) if time is not None] or [max(times)]
        timed.append((min(times), max(times), slot))
    stretch: list[_Slot] = []
    heard_until = -math.inf
    for start, stop, slot in sorted(timed, key=lambda entry: entry[0]):
        if stretch and start - heard_until >= pause:
            yield stretch
            stretch = []
        stretch.append(slot)
        heard_until = max(heard_until, stop)
    yield stretch


def _arcs(slots: list[_Slot]) -> Iterator[Arc]:
    """An alternative scores the log of its words' confidences; without those, minus its place in the block."""
    inner = count(len(slots) + 1)
    for position, slot in enumerate(slots):
        confident = all(words and all(word.confidence is not None for word in words) for words in slot.alternatives)
        for place, words in enumerate(slot.alternatives):
            words = words or [_Word("", None, None, None)]
            nodes = [position, *(next(inner) for _ in words[1:]), position + 1]
            for at, word in enumerate(words):
                score = math.log(max(word.confidence or 0, _LEAST_CONFIDENCE)) if confident else -place / len(words)
                yield Arc(nodes[at], nodes[at + 1], word.text, score, confidence=word.confidence)
