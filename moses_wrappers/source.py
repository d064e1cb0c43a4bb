"""One unit of decoder input: a sentence with its markup, a lattice or a confusion network."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Arc(NamedTuple):
    """A word that leads from node `start` to node `stop`, and so covers positions start to stop - 1."""

    start: int
    stop: int
    scores: Sequence[float]  # the InputFeature's values: floored natural logs, then any real-word count


class ForcedTranslation(NamedTuple):
    """A translation given in XML markup for the positions start to stop - 1."""

    start: int
    stop: int
    words: Sequence[str]
    score: float  # a floored natural log


@dataclass(slots=True)
class Source:
    words: Sequence[str]  # none holds a blank; an empty one is an unknown word that is dropped
    kind: Literal["text", "confusion-network", "lattice"] = "text"
    arcs: Sequence[Arc] = ()  # unless this is text: one per word, ordered by start; every node but the last has one
    forced: Sequence[ForcedTranslation] = ()
    xml_mode: Literal["inclusive", "exclusive", "constraint"] = "inclusive"
    walls: Sequence[int] = ()  # the positions that a wall follows
    zones: Sequence[tuple[int, int]] = ()  # start and stop
