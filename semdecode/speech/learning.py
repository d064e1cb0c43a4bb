"""Training any of the rerankers, whoever translates the hypotheses."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.assembly.recipe import File
from semdecode.evaluation.bleu import corpus_bleu, count_matches
from semdecode.evaluation.significance import paired_bootstrap
from semdecode.progress import progress
from semdecode.speech.candidates import Candidates, Reranker, batches, shortened
from semdecode.speech.consensus.fitting import Lesson, fit_consensus
from semdecode.speech.formats import Utterance
from semdecode.speech.groupwise import Describer, fit_groupwise
from semdecode.speech.learners import Settings, make_folds
from semdecode.speech.options import SpeechOptions
from semdecode.speech.plain import plain_tokens
from semdecode.speech.record import CONTENTS, Record
from semdecode.text.lines import read_lines

Counts: TypeAlias = NDArray[np.int32]
Fetch: TypeAlias = Callable[[Sequence[int]], list[Candidates]]
"""The candidates of the utterances with these numbers."""

GROUPS = 12  # of conversations, each of which learns from the history of the others

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Speech:
    """Recognised speech with its translations."""

    utterances: Sequence[Utterance]
    references: Sequence[Sequence[str]]  # for each utterance
    docs: Sequence[str] | None

    def digest(self) -> str:
        hypotheses = [utterance.hypotheses for utterance in self.utterances]
        return hashlib.sha256(ascii((hypotheses, self.references, self.docs)).encode()).hexdigest()

    def counts(self, translations: Iterable[str], form: Callable[[str], str] = plain_tokens) -> Counts:
        """BLEU's counts for a translation of each utterance."""
        pairs = zip(translations, self.references, strict=True)
        return np.concatenate([count_matches([form(text)], list(map(form, wanted))) for text, wanted in pairs])


def read_speech(utterances: Iterable[Utterance], references: Sequence[File], docs: File | None, k: int) -> Speech:
    """Read everything, and check it."""
    if isinstance(references, str | Path):
        raise TypeError("references takes a list of files, not one file")
    if not references:
        raise UserError("training needs a translation of each utterance; give --reference")
    heard = [shortened(utterance, k) for utterance in utterances]

    def lines_of(file: File) -> list[str]:
        if len(lines := list(read_lines(file))) != len(heard):
            raise UserError(f"has {len(lines):,} lines for {len(heard):,} utterances; give a line for each", file)
        return lines

    sides = list(map(lines_of, references))
    names = None if docs is None else [line.strip() for line in lines_of(docs)]
    if sum(any(each.words for each in utterance.hypotheses) for utterance in heard) < 2:
        raise UserError("the recogniser's output has fewer than two utterances with words; give more speech")
    for file, side in zip(references, sides, strict=True):
        if not any(map(plain_tokens, side)):
            raise UserError("holds no word; give a file with one translation a line", file)
    return Speech(heard, list(zip(*sides, strict=True)), names)


def learn(
    speech: Speech, fetch: Fetch, describer: Describer, options: SpeechOptions, folder: Path, front_end: bool = False
) -> Record:
    """Write a reranker and its record into an empty folder. The default one is used only if it gains."""
    if options.learner == "best":
        ranker, baseline, held_out = _learn_consensus(speech, fetch, options)
    else:
        ranker, baseline, held_out = _learn_groupwise(speech, fetch, describer, options)
    gain = paired_bootstrap(baseline, held_out, lambda counts: 100 * corpus_bleu(counts))
    record = Record(
        learner=options.learner,
        k=options.hypotheses,
        nbest=options.translations,
        front_end=front_end,
        used=options.learner != "best" or gain.difference > 0,
        utterances=len(speech.utterances),
        baseline_bleu=100 * corpus_bleu(baseline),
        gain=gain.difference,
        p=gain.p,
    )
    ranker.save(folder / CONTENTS)
    record.save(folder)
    _log.info("%s", record)
    return record


def _learn_consensus(speech: Speech, fetch: Fetch, options: SpeechOptions) -> tuple[Reranker, Counts, Counts]:
    groups = make_folds(len(speech.utterances), speech.docs, GROUPS)
    members = [np.flatnonzero(groups == group).tolist() for group in np.unique(groups)]
    plan = [batch for numbers in members for batch in batches(numbers, options.hypotheses * options.translations)]
    lessons = [
        Lesson.of(int(groups[numbers[0]]), batch, [speech.references[number] for number in numbers])
        for numbers, batch in zip(plan, _fetched(plan, fetch), strict=True)
    ]
    return fit_consensus(lessons, options.seed, options.threads)


def _learn_groupwise(
    speech: Speech, fetch: Fetch, describer: Describer, options: SpeechOptions
) -> tuple[Reranker, Counts, Counts]:
    lists = _fetched(list(batches(range(len(speech.utterances)))), fetch)
    settings = Settings(learner=options.learner, m=options.m, seed=options.seed)
    ranker, firsts, chosen = fit_groupwise(lists, speech.references, speech.docs, describer, settings)
    return ranker, speech.counts(firsts), speech.counts(chosen)


def _fetched(plan: Sequence[Sequence[int]], fetch: Fetch) -> Iterator[list[Candidates]]:
    with progress("translating hypotheses", sum(map(len, plan)), "utterances") as advance:
        for numbers in plan:
            yield fetch(numbers)
            advance(len(numbers))
