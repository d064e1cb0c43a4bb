"""Training a rule table and its glue grammar from word-aligned text."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

from moses_wrappers.errors import UserError
from semdecode.decoder.tables.labels import GAP, LABEL, is_label
from semdecode.lm.scratch import scratch_in
from semdecode.storage.atomic import atomic_folder
from semdecode.storage.sorting import Resources
from semdecode.text.interning import VocabularyBuilder
from semdecode.text.vocabulary import Vocabulary
from semdecode.training.bitext import Bitext
from semdecode.training.rules.extra_scores import rule_scores
from semdecode.training.rules.extraction import Extraction, RuleLimits
from semdecode.training.rules.model import GLUE_GRAMMAR, RULE_TABLE, write_glue_grammar
from semdecode.training.rules.packing import rule_records
from semdecode.training.rules.pruning import Pruning
from semdecode.training.scoring import Scorer
from semdecode.training.word_tables import count_word_tables

MAX_SPAN = 15
SMALLEST_PRUNED = 20_000
"""Source words. A smaller corpus repeats too few rules, and all of its rules cost little."""

DEFAULT_LIMITS = RuleLimits(min_gap=1)  # so that a single noun can change places with an adjective


def train_rule_table(
    bitext: Bitext,
    folder: Path,
    *,
    limits: RuleLimits = DEFAULT_LIMITS,
    prune: bool | None = None,
    good_turing: bool = False,
    extra_scores: bool = True,
    memory: int = 1 << 30,
    threads: int = 1,
) -> int:
    """Write the stored tables RULE_TABLE and GLUE_GRAMMAR into `folder`, and return the number of rules.

    The rules and their first four scores are those of Moses's train-model.perl, whatever `memory` (in bytes) and
    `threads` are. `prune` leaves out most rules with gaps; by default, it does so from SMALLEST_PRUNED words on.
    Temporary files go to `folder`. The vocabularies and word tables are held beyond `memory`.
    """
    if not all(1 <= limit <= MAX_SPAN for limit in limits):
        raise UserError(f"each limit on rules must be from 1 to {MAX_SPAN}, unlike in {limits}")
    source, target = _with_gap(bitext.source.vocabulary), _with_gap(bitext.target.vocabulary)
    gaps = len(bitext.source.vocabulary), len(bitext.target.vocabulary)
    extra = rule_scores(gaps[0]) if extra_scores else ()
    scorer = Scorer(source, target, limits.max_symbols, limits.max_span, LABEL, extra)
    extraction, pack = Extraction(bitext, limits, threads), partial(rule_records, scorer=scorer, gaps=gaps)
    with ExitStack() as stack:
        rule_table = stack.enter_context(atomic_folder(folder / RULE_TABLE))
        write_glue_grammar(stack.enter_context(atomic_folder(folder / GLUE_GRAMMAR)))
        resources = Resources(rule_table, memory, threads)
        word_tables = count_word_tables(bitext, resources.share(0.5)).with_certain(*gaps).hashed()
        bitext.require_links()
        pruning = None
        if len(bitext.source.words) >= SMALLEST_PRUNED if prune is None else prune:
            resources = resources.share(0.5)
            scratch = stack.enter_context(scratch_in(rule_table, resources.memory))
            pruning = Pruning(extraction, gaps, scratch, resources, good_turing)
        records = pruning.records(pack) if pruning else extraction.map(pack, "extracting rules")
        return scorer.write_table(records, word_tables, rule_table, resources, good_turing, dropped=pruning)


def _with_gap(vocabulary: Vocabulary) -> Vocabulary:
    """The words with their ids, followed by the gap and the closing label."""
    for word in filter(is_label, vocabulary):
        raise UserError(f"the word {word[:40]!r} would be read as a rule's label; write its brackets &#91; and &#93;")
    builder = VocabularyBuilder()
    builder.intern_words([*vocabulary, GAP, LABEL])
    return builder.vocabulary()
