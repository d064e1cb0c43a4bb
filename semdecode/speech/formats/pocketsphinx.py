"""pocketsphinx's n-best lists: a file for each utterance, and on each line the words and then their score."""

import math
from collections.abc import Iterator
from pathlib import Path

from moses_wrappers.errors import UserError
from semdecode.speech.formats.fields import located, number, rows
from semdecode.speech.formats.names import utterance_name
from semdecode.speech.formats.options import Options
from semdecode.speech.formats.utterance import Hypothesis, Utterance, listed_utterance, spoken_words

NATS_PER_UNIT = 1024 * math.log(1.0001)  # logarithms to base 1.0001, shifted right by 10 bits
ACOUSTIC_SCALE = 1 / 20  # that of pocketsphinx's own posteriors


def read_pocketsphinx(path: Path, options: Options) -> Iterator[Utterance]:
    scale = NATS_PER_UNIT * (options.acoustic_scale or ACOUSTIC_SCALE)
    hypotheses = []
    for line, (*labels, score) in rows(path):
        with located(path, line):
            if not score.removeprefix("-").isdecimal():
                remedy = "for Kaldi's lists give --format kaldi-nbest"
                raise UserError(f"expected words, then a whole-number score; {remedy}")
            labels = [label for label in labels if label != "(null)"]  # how C prints an empty hypothesis
            hypotheses.append(Hypothesis(spoken_words(labels), scale * number(score, "the score")))
    yield listed_utterance(utterance_name(path), hypotheses, options.k)
