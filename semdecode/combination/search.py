"""The decoder as a search through confusion networks: left to right, with a table that copies each word."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from moses_wrappers.engine import Engine
from moses_wrappers.io_options import InputOptions, InputType
from moses_wrappers.model import InputFeature, LanguageModel, ModelSpec, PhraseTable, WordPenalty
from moses_wrappers.search_options import SearchOptions
from semdecode.combination.network import arc_label, score_count
from semdecode.decoder.engine import DecoderEngine
from semdecode.decoder.model import Model
from semdecode.decoder.tables.conversion import convert_table
from semdecode.lm.train import train_lm
from semdecode.storage.atomic import write_lines
from semdecode.text.corpus import corpus_from_lines
from semdecode.text.pipeline import split_tokens

WORD_PENALTY = "words"

_OWN_LM_ORDER = 3
_SEARCH = SearchOptions(stack=30, distortion_limit=0, max_phrase_length=1, n_best_factor=5)


def write_copy_table(hypotheses: Iterable[str], folder: Path) -> Path:
    """Unknown words would be copied too, but as in Moses they lose the scores of their arcs."""
    words = sorted({word for hypothesis in hypotheses for word in split_tokens(hypothesis)})
    text, table = folder / "copies.txt", folder / "copies"
    write_lines(text, (f"{arc_label(word)} ||| {word or ''} ||| 1" for word in [None, *words]))
    table.mkdir()
    convert_table(text, table, 1, "phrases", "|")
    return table


def write_own_lm(hypotheses: Sequence[str], folder: Path) -> Path:
    """An LM of the outputs themselves favours the n-grams that systems share."""
    train_lm([corpus_from_lines(hypotheses)], folder / "lm.binary", _OWN_LM_ORDER)
    return folder / "lm.binary"


def network_engine(table: Path, lm: Path, systems: int, threads: int) -> Engine:
    """It takes the text of `network.network`, and starts with weights that leave only close votes to the LM.

    Each slot gives a word or an empty arc, so the count of words also stands for that of empty arcs.
    """
    features = (
        LanguageModel(name="lm", tuneable=(True,), path=lm),
        InputFeature(name="votes", tuneable=(True,) * score_count(systems)),
        WordPenalty(name=WORD_PENALTY, tuneable=(True,)),
        PhraseTable(name="copies", tuneable=(False,), path=table),
    )
    weights = {"lm": [0.3], "votes": [1.0, 0.1, *[0.0] * systems], WORD_PENALTY: [-0.5], "copies": [0.0]}
    networks = InputOptions(kind=InputType.CONFUSION_NETWORK)
    return DecoderEngine(Model(ModelSpec(features)), weights, _SEARCH, threads, networks)
