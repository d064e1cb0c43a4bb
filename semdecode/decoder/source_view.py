"""An input as kernels see it."""

import itertools

import numpy as np

from moses_wrappers.source import Source
from semdecode.decoder.views import Words
from semdecode.kernels.arena import Arena, new, new_array
from semdecode.kernels.hashing import hash_word
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr, Struct, f32, i32, i64, u8

TEXT, CONFUSION_NETWORK, LATTICE = range(3)
INCLUSIVE, EXCLUSIVE, CONSTRAINT = range(3)
NO_ZONE = -1

_BLANK = ord(" ")


class Forced(Struct):
    start: i32
    stop: i32
    first_word: i32  # in the input's vocabulary
    length: i32
    score: f32


class Zone(Struct):
    start: i32
    stop: i32
    first_start: i32  # of this and all later zones


class Markup(Struct):
    """All that an input has besides its words. All zeros stands for plain text."""

    kind: i64
    node_count: i64  # the following three are for lattices and confusion networks; arc i bears word i
    first_arcs: Ptr[i32]  # per node
    arc_stops: Ptr[i32]
    arc_scores: Ptr[f32]
    xml_mode: i64
    forced: Ptr[Forced]
    forced_count: i64
    next_wall: Ptr[i32]  # per position: the first position from there on that a wall follows; null with no constraints
    wall_zone: Ptr[i32]  # per position: the zone that holds the wall after it, or NO_ZONE
    zones: Ptr[Zone]  # by stop
    zone_count: i64
    zones_passed: Ptr[i32]  # per position: how many zones stop there or before


class Input(Struct):
    words: Words  # the source words, then those of forced translations
    length: i64  # positions to cover
    markup: Markup
    unknown: Ptr[u8]  # per source word: whether it has been given an unknown-word option


_PLAIN = Markup()


def encode(source: Source, constrained: bool) -> tuple[bytes, Markup]:
    """The words, each followed by a blank, and the rest. Walls and zones are left out unless `constrained`."""
    text = " ".join([*source.words, *(word for forced in source.forced for word in forced.words), ""]).encode()
    constrained = constrained and bool(source.walls or source.zones)
    if not (source.arcs or source.forced or constrained):
        return text, _PLAIN
    markup = Markup()
    if source.arcs:
        _add_arcs(markup, source)
    if source.forced:
        _add_forced(markup, source)
    if constrained:
        _add_constraints(markup, source)
    return text, markup


def _add_arcs(markup: Markup, source: Source) -> None:
    starts, stops, scores = zip(*source.arcs, strict=True)
    node_count = max(stops) + 1
    markup.update(
        kind=LATTICE if source.kind == "lattice" else CONFUSION_NETWORK,
        node_count=node_count,
        first_arcs=np.searchsorted(starts, np.arange(node_count + 1)).astype(np.int32),
        arc_stops=np.array(stops, np.int32),
        arc_scores=np.array(scores, np.float32),
    )


def _add_forced(markup: Markup, source: Source) -> None:
    first_words = itertools.accumulate((len(forced.words) for forced in source.forced), initial=len(source.words))
    markup.update(
        xml_mode={"inclusive": INCLUSIVE, "exclusive": EXCLUSIVE, "constraint": CONSTRAINT}[source.xml_mode],
        forced=[
            Forced(start=forced.start, stop=forced.stop, first_word=first, length=len(forced.words), score=forced.score)
            for forced, first in zip(source.forced, first_words, strict=False)
        ],
        forced_count=len(source.forced),
    )


def _add_constraints(markup: Markup, source: Source) -> None:
    length, zones = len(source.words), sorted(source.zones, key=lambda zone: (zone[1], -zone[0]))
    walls = np.zeros(length, bool)
    walls[[wall for wall in source.walls if 0 <= wall < length]] = True
    wall_zone = np.full(length, NO_ZONE, np.int32)
    for zone, (start, stop) in enumerate(zones):  # inner zones come first, and take the walls inside them
        wall_zone[start : stop - 1][walls[start : stop - 1]] = zone
        walls[start : stop - 1] = False
    next_wall = np.minimum.accumulate(np.where(walls, np.arange(length), length)[::-1])[::-1]
    first_starts = list(itertools.accumulate((start for start, _ in reversed(zones)), min))
    markup.update(
        next_wall=np.ascontiguousarray(next_wall, np.int32),
        wall_zone=wall_zone,
        zones=[
            Zone(start=start, stop=stop, first_start=first)
            for (start, stop), first in zip(zones, first_starts[::-1], strict=True)
        ],
        zone_count=len(zones),
        zones_passed=np.searchsorted([stop for _, stop in zones], np.arange(length), "right").astype(np.int32),
    )


@routine
def read_input(arena: Arena, text: bytes, word_count: int, markup: Markup) -> Input:
    """Turn the result of `encode` into a vocabulary in which word i is the i-th of the text."""
    words = new(arena, Words, 0)
    words.text = new_array(arena, u8, len(text))
    words.offsets = new_array(arena, i64, len(text) + 1)
    words.hashes = new_array(arena, i64, len(text))
    count = size = words.offsets[0] = 0
    for at in range(len(text)):
        if text[at] == _BLANK:
            words.hashes[count] = hash_word(words.text, words.offsets[count], size)
            count += 1
            words.offsets[count] = size
        else:
            words.text[size] = text[at]
            size += 1
    source = new(arena, Input, 0)
    source.words = words
    source.length = word_count if markup.kind == TEXT else markup.node_count - 1
    source.markup = markup
    source.unknown = new_array(arena, u8, word_count)
    return source


@inline
def first_arc(source: Input, node: int) -> int:
    """The arcs that leave a node run up to the first arc of the next. In text, word i leads from node i to i + 1."""
    return min(node, source.length) if source.markup.kind == TEXT else source.markup.first_arcs[node]


@inline
def arc_stop(source: Input, arc: int) -> int:
    return arc + 1 if source.markup.kind == TEXT else source.markup.arc_stops[arc]
