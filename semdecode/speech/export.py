"""The table of the 116 features."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.config import available_cores
from semdecode.assembly.recipe import File
from semdecode.folder.layout import SystemFolder
from semdecode.speech.candidates import batches
from semdecode.speech.decoding import SpeechDecoder
from semdecode.speech.features import build_resources, load_resources, system_text, write_table
from semdecode.speech.formats import Utterance
from semdecode.speech.groupwise import Describer, taggers_for
from semdecode.speech.record import CONTENTS, FEATURES_STEP, contents
from semdecode.speech.translator import load_speech


def export_features(
    system: File,
    utterances: Iterable[Utterance],
    out: File,
    *,
    parser: File | None = None,
    moses: File | None = None,
    threads: int | None = None,
) -> None:
    """Write a row for each hypothesis. The system needs no reranker, and does not change."""
    folder = SystemFolder(system)
    with (
        load_speech(system, rerank=False, moses=moses, threads=threads) as translator,
        tempfile.TemporaryDirectory(prefix="semdecode-") as scratch,
    ):
        pipeline = translator.decoder.pipeline
        taggers = taggers_for(pipeline, parser)
        if FEATURES_STEP in folder.manifest.parts and folder.part(FEATURES_STEP).facts.get("tagged") == bool(taggers):
            place = contents(system, FEATURES_STEP)
        else:
            place = Path(scratch, CONTENTS)
            build_resources(system_text(folder, threads or available_cores()), place, taggers)
        describer = Describer(pipeline, load_resources(place, taggers))
        write_table(Path(out), _lists(translator.decoder, describer, utterances))


def _lists(
    decoder: SpeechDecoder, describer: Describer, utterances: Iterable[Utterance]
) -> Iterator[tuple[str, list[str], list[str], NDArray[np.float64]]]:
    for batch in map(decoder.candidates, batches(utterances)):
        for (utterance, sources, translations), rows in zip(batch, describer.rows(batch), strict=True):
            heard = [hypothesis.text for hypothesis in utterance.hypotheses]
            texts = list(map(decoder.pipeline.restore, (own[0].text for own in translations), sources))
            yield utterance.id, heard, texts, rows
