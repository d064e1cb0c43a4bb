"""Reading what speech recognisers write, as lists of distinct hypotheses."""

from semdecode.speech.formats.options import FORMATS, SCORES
from semdecode.speech.formats.reading import read_asr
from semdecode.speech.formats.utterance import Hypothesis, Lattice, Utterance

__all__ = ["FORMATS", "SCORES", "Hypothesis", "Lattice", "Utterance", "read_asr"]
