"""The learners of Ng et al. (2016), which rank the hypotheses of a list by their features.

A list is a matrix with a row for each hypothesis, in the recogniser's order. Higher labels are better.
"""

from semdecode.speech.learners.fitting import fit
from semdecode.speech.learners.ranker import Ranker, load_ranker
from semdecode.speech.learners.selection import Selection, cross_validate, make_folds, select
from semdecode.speech.learners.settings import LEARNERS, Settings

__all__ = [
    "LEARNERS",
    "Ranker",
    "Selection",
    "Settings",
    "cross_validate",
    "fit",
    "load_ranker",
    "make_folds",
    "select",
]
