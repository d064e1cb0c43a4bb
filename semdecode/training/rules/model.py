"""What chart search needs beside the rules: the glue grammar, the features and their starting weights."""

from pathlib import Path

import numpy as np

from moses_wrappers.model import (
    DecodingPath,
    LanguageModel,
    ModelSpec,
    PhrasePenalty,
    PhraseTable,
    UnknownWordPenalty,
    Weights,
    WordPenalty,
)
from semdecode.decoder.tables.stored import Phrases, TableWriter, floored_logs
from semdecode.text.corpus import corpus_from_lines
from semdecode.text.interning import VocabularyBuilder

RULE_TABLE = "rule-table"
GLUE_GRAMMAR = "glue-grammar"

STARTING_WEIGHTS: Weights = {
    "LM0": (0.5,),
    "UnknownWordPenalty0": (1.0,),
    "WordPenalty0": (-1.0,),
    "PhrasePenalty0": (0.2,),
    "TranslationModel0": (0.2, 0.2, 0.2, 0.2),
    "RuleTable0": (0.4, 0.2, 0.5, 0.05, -0.5, 0.5, 0.3),
    "GlueGrammar0": (1.7,),
}
"""For phrase and chart models. The last two lean the way that tuning does; the others are train-model.perl's."""

_GLUE_SPAN = 100_000  # Moses2 reads 0 as a limit, and Moses's usual 1,000 leaves longer sentences without a parse
_GLUE_RULES = (
    ("<s> [X]", "<s> [S]", 1.0, "0-0"),
    ("[X][S] </s> [X]", "[X][S] </s> [S]", 1.0, "0-0 1-1"),
    ("[X][S] [X][X] [X]", "[X][S] [X][X] [S]", 2.718, "0-0 1-1"),
)


def chart_model(folder: Path, language_model: Path, max_chart_span: int = 10) -> ModelSpec:
    """The model whose tables are RULE_TABLE and GLUE_GRAMMAR in `folder`, stored or as text, with extra scores."""
    features = (
        LanguageModel(name="LM0", tuneable=(True,), path=language_model),
        UnknownWordPenalty(name="UnknownWordPenalty0", tuneable=(False,)),
        WordPenalty(name="WordPenalty0", tuneable=(True,)),
        PhrasePenalty(name="PhrasePenalty0", tuneable=(True,)),
        PhraseTable(name="RuleTable0", tuneable=(True,) * 7, path=folder / RULE_TABLE),
        PhraseTable(name="GlueGrammar0", tuneable=(True,), path=folder / GLUE_GRAMMAR),
    )
    paths = DecodingPath((0,), max_chart_span=max_chart_span), DecodingPath((1,), max_chart_span=_GLUE_SPAN)
    return ModelSpec(features, paths)


def write_glue_grammar(folder: Path) -> None:
    """Fill a folder with the stored table of the rules that join translations from left to right."""
    source = corpus_from_lines(rule[0] for rule in _GLUE_RULES)
    target = corpus_from_lines(rule[1] for rule in _GLUE_RULES)
    alignments = VocabularyBuilder()
    with TableWriter(folder, "phrases", 1) as writer:
        sides = (Phrases(side.words, np.diff(side.offsets)) for side in (source, target))
        writer.append(next(sides), next(sides), alignments.intern_words(rule[3] for rule in _GLUE_RULES))
        writer.scores.append(floored_logs(np.array([rule[2] for rule in _GLUE_RULES])))
        writer.finish(source.vocabulary, target.vocabulary, alignments.vocabulary())
