"""Restoring case and punctuation before translation, by a monolingual phrase-based model (Ng et al. 2016)."""

from semdecode.speech.front_end.accuracy import Accuracy, measure_accuracy
from semdecode.speech.front_end.model import FrontEnd, load_front_end
from semdecode.speech.front_end.stripping import stripped
from semdecode.speech.front_end.training import is_written, train_front_end

__all__ = ["Accuracy", "FrontEnd", "is_written", "load_front_end", "measure_accuracy", "stripped", "train_front_end"]
