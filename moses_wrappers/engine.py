"""The one interface behind which both semdecode's decoder and a real Moses process work."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from moses_wrappers.model import Feature, Weights
from moses_wrappers.nbest import NBest


class Engine(Protocol):
    widens_for_lists: bool
    """Whether a list gets a wider search, so that its first entry may beat the translation that is given alone."""

    @property
    def features(self) -> Sequence[Feature]:
        """The model's features in n-best order, which is the order of the columns of `NBest.features`.

        A real Moses prints no value that is not tuneable, so that engine leaves those columns 0.
        """

    @property
    def weights(self) -> Weights:
        """A weight for every value of every feature."""

    def with_weights(self, weights: Weights) -> "Engine":
        """Another engine for the same model, to be closed separately. Features not named keep their weights."""

    def decode(self, line: str, size: int = 1, distinct: bool = False, number: int = 1) -> NBest:
        """Like `decode_many` for one line, which messages call by `number`. Threads may call it at the same time."""

    def decode_many(self, lines: Iterable[str], size: int = 1, distinct: bool = False) -> Iterator[NBest]:
        """Up to `size` translations of each line, lazily and in order. A line is answered once it has arrived.

        Lines are Moses input: escaped tokens, with markup or as lattices if the configuration says so. A confusion
        network is one item that holds a column a line. A bad line raises UserError with its number, counting from 1,
        after the results of the lines before it.
        """

    def close(self) -> None:
        """End any process that the engine has started."""
