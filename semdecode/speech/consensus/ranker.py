"""Choosing the translation with the highest expected gain in corpus BLEU."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from moses_wrappers.errors import UserError
from semdecode.evaluation.bleu import ORDER
from semdecode.speech.candidates import SILENCE, Candidates, Choice
from semdecode.speech.consensus.evidence import Evidence, Values
from semdecode.speech.consensus.history import COLUMNS, History
from semdecode.speech.consensus.network import Network
from semdecode.speech.consensus.pool import Pool, Scales, Vector, best_of_each, gather
from semdecode.speech.formats import Utterance
from semdecode.storage.arrays import load_array, save_array
from semdecode.storage.atomic import atomic_folder, write_lines

_RECORD = "consensus.json"


@dataclass(frozen=True)
class LinearBleu:
    """The slope of log BLEU in each count, at the counts of a corpus, in units of one word of that corpus."""

    matches: tuple[float, ...]  # by order
    totals: tuple[float, ...]
    word: float  # what a word gains by easing the brevity penalty

    def gains(self, pool: Pool, evidence: Evidence, probabilities: Values) -> Vector:
        """Of each row, given the probability that each n-gram matches."""
        orders = evidence.ngrams.orders
        values = np.array(self.matches)[orders] * probabilities - np.array(self.totals)[orders]
        gains = np.asarray(evidence.held @ values + self.word * np.diff(pool.rows.offsets))
        return gains.round(9)  # rows with the same n-grams must tie, in whatever order those were added

    @classmethod
    def at(cls, counts: Vector) -> "LinearBleu":
        slopes = (counts[1] + 1) / (counts[: 2 * ORDER] + 1) / ORDER
        return cls(tuple(slopes[0::2].tolist()), tuple(slopes[1::2].tolist()), 0.0)


@dataclass(frozen=True)
class ConsensusRanker:
    scales: Scales
    history: History
    features: Sequence[str]
    networks: Sequence[Network]
    bleu: LinearBleu

    def reranks(self, utterance: Utterance) -> bool:
        return True

    def choose(self, batch: Sequence[Candidates]) -> list[Choice]:
        """Of translations that differ only in case or punctuation, the one with the highest posterior is taken."""
        pool, _ = gather(batch)
        evidence = Evidence(pool, self.scales)
        columns = evidence.features(self.history.look_up(evidence.ngrams.keys))
        features = np.array([columns[name] for name in self.features]).T
        probabilities = np.mean([network.probabilities(features) for network in self.networks], axis=0)
        rows = best_of_each(self.bleu.gains(pool, evidence, probabilities), pool.row_starts)
        beliefs = np.where(np.isin(pool.entry_rows, rows), pool.entry_posteriors(self.scales), -1)
        entries = best_of_each(beliefs, pool.entry_starts[pool.hypothesis_starts])
        hypotheses = np.searchsorted(pool.entry_starts, entries, side="right") - 1
        ranks = entries - pool.entry_starts[hypotheses]
        return list(map(Choice, (hypotheses - pool.hypothesis_starts[:-1]).tolist(), ranks.tolist()))

    def save(self, folder: Path) -> None:
        record = {"features": self.features, "scales": self.scales._asdict(), "bleu": asdict(self.bleu)}
        layers = dict(zip(Network._fields, map(np.array, zip(*self.networks, strict=True)), strict=True))
        with atomic_folder(folder) as partial:
            for name, array in (self.history._asdict() | layers).items():
                save_array(partial, name, array)
            write_lines(partial / _RECORD, [json.dumps(record, indent=1)])


def load_consensus(folder: Path) -> ConsensusRanker:
    history = History(*(load_array(folder, name) for name in History._fields))
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        networks = list(map(Network, *(load_array(folder, name) for name in Network._fields)))
        scales, bleu = Scales(**record["scales"]), LinearBleu(**record["bleu"])
        if history.sums.shape != (len(history.keys), len(COLUMNS)):
            raise ValueError
        ranker = ConsensusRanker(scales, history, record["features"], networks, bleu)
        ranker.choose([SILENCE])  # fails unless the features are ours and the arrays fit them
    except (OSError, ValueError, LookupError, TypeError):
        raise UserError("the reranker is missing or damaged; train it again", folder) from None
    return ranker
