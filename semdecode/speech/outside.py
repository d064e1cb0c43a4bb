"""Reranking the translations of another MT system.

Its input is `hypothesis_lines`. Its output is a line for each of those, or a list for each in Moses's n-best form.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from moses_wrappers.errors import UserError
from semdecode.assembly.recipe import File
from semdecode.speech.candidates import Candidates, Line, batches, shortened
from semdecode.speech.formats import Utterance
from semdecode.speech.formats.fields import located, number
from semdecode.speech.groupwise import Describer
from semdecode.speech.learning import learn, read_speech
from semdecode.speech.options import SpeechOptions
from semdecode.speech.record import CONTENTS, RECORD, Record, read_record
from semdecode.speech.translator import SpeechTranslation, choose, load_reranker
from semdecode.storage.atomic import atomic_folder
from semdecode.text.lines import read_lines

_NBEST_ENTRY = re.compile(r"\s*(\d{1,18})\s+\|\|\|(.*?)\|\|\|(?:[^|]*\|\|\|)?([^|]*)(?:\|\|\|.*)?")


def hypothesis_lines(utterances: Iterable[Utterance]) -> Iterator[str]:
    return (hypothesis.text for utterance in utterances for hypothesis in utterance.hypotheses)


def train_reranker(
    folder: File,
    utterances: Iterable[Utterance],
    translations: File,
    references: Sequence[File],
    options: SpeechOptions | None = None,
    *,
    docs: File | None = None,
) -> Record:
    """Write a reranker into a folder that is new or empty, or holds one and nothing else."""
    options, folder = options or SpeechOptions(), Path(folder)
    if options.parser or options.front_end or options.nbest:
        raise UserError("--parser, --front-end and --nbest need a system, so they cannot go with --translations")
    speech = read_speech(utterances, references, docs, options.hypotheses)
    lists = _candidates(speech.utterances, translations, options.hypotheses)
    is_reranker = {entry.name for entry in folder.glob("*")} == {RECORD, CONTENTS}
    with atomic_folder(folder, replace=is_reranker) as partial:
        return learn(speech, lambda numbers: [lists[at] for at in numbers], Describer(), options, partial)


def rerank(folder: File, utterances: Iterable[Utterance], translations: File) -> Iterator[SpeechTranslation]:
    """The chosen translation of each utterance, by the reranker that `train_reranker` wrote."""
    record = read_record(Path(folder))
    reranker = load_reranker(Path(folder, CONTENTS), record, Describer()) if record.used else None
    lists = _candidates([shortened(utterance, record.k) for utterance in utterances], translations, record.k)
    return (chosen for batch in batches(lists) for chosen in choose(reranker, batch))


def _candidates(utterances: Sequence[Utterance], translations: File, k: int) -> list[Candidates]:
    lines, count = list(read_lines(translations)), sum(len(utterance.hypotheses) for utterance in utterances)
    is_nbest = lines and _NBEST_ENTRY.fullmatch(lines[0])
    lists = _nbest_lists(lines, translations) if is_nbest else [[Line(line.strip())] for line in lines]
    if len(lists) != count:
        remedy = f"translate each line that `semdecode speech hypotheses --k {k}` prints"
        message = f"has translations of {len(lists):,} hypotheses, but there are {count:,}; {remedy}"
        raise UserError(message, translations)
    remaining = iter(lists)
    return [
        Candidates(utterance, list(hypothesis_lines([utterance])), list(islice(remaining, len(utterance.hypotheses))))
        for utterance in utterances
    ]


def _nbest_lists(lines: Sequence[str], file: File) -> list[list[Line]]:
    lists: list[list[Line]] = []
    for at, line in enumerate(lines, 1):
        if not line.strip():
            continue
        with located(file, at):
            if not (entry := _NBEST_ENTRY.fullmatch(line)):
                raise UserError("expected an n-best entry such as `0 ||| the house ||| LM0= -4.2 ||| -1.5`")
            if int(entry[1]) == len(lists):
                lists.append([])
            elif int(entry[1]) != len(lists) - 1:
                raise UserError(f"expected list {len(lists)}, not {entry[1]}; number them from 0 and leave none out")
            lists[-1].append(Line(entry[2].strip(), number(entry[3], "the score")))
    return [sorted(own, key=lambda each: -each.score) for own in lists]
