"""The 116 features of a hypothesis and its translation (Ng et al. 2016)."""

from semdecode.speech.features.asr import ASR_NAMES, asr_features, best_confidence
from semdecode.speech.features.black_box import BLACK_BOX_NAMES, black_box_features
from semdecode.speech.features.building import aligned_text, build_resources, system_text
from semdecode.speech.features.extraction import NAMES, TranslatedList, extract_features
from semdecode.speech.features.glass_box import GLASS_BOX_NAMES, glass_box_features
from semdecode.speech.features.resources import Resources, load_resources
from semdecode.speech.features.table import write_table
from semdecode.speech.features.tags import Taggers, load_taggers

__all__ = [
    "ASR_NAMES",
    "BLACK_BOX_NAMES",
    "GLASS_BOX_NAMES",
    "NAMES",
    "Resources",
    "Taggers",
    "TranslatedList",
    "aligned_text",
    "asr_features",
    "best_confidence",
    "black_box_features",
    "build_resources",
    "extract_features",
    "glass_box_features",
    "load_resources",
    "load_taggers",
    "system_text",
    "write_table",
]
