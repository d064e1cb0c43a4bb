"""Training the tables of each path. The result is the text of an untuned moses.ini, for use in any part."""

from pathlib import Path

from moses_wrappers import model as moses
from moses_wrappers.ini_writer import format_ini
from moses_wrappers.search_options import Algorithm, SearchOptions
from semdecode.assembly.corpora import LM_FILE, load_bitext
from semdecode.assembly.workshop import Workshop
from semdecode.folder.parts import Facts
from semdecode.training.phrase_tables import PHRASE_TABLE, REORDERING_TABLE, train_phrase_tables
from semdecode.training.reordering import ReorderingModel
from semdecode.training.rules.model import STARTING_WEIGHTS, chart_model
from semdecode.training.rules.table import DEFAULT_LIMITS, train_rule_table

LONGEST_PHRASE = 5
GOOD_TURING = True
REORDERING = ReorderingModel("hier", "mslr", "bidirectional", "fe")
DISTORTION_LIMIT = 6


def train_phrase_path(workshop: Workshop, memory: int, threads: int) -> str:
    def build(folder: Path) -> Facts:
        pairs = train_phrase_tables(
            load_bitext(workshop),
            folder,
            max_length=LONGEST_PHRASE,
            good_turing=GOOD_TURING,
            reordering=REORDERING,
            memory=memory,
            threads=threads,
        )
        return {"phrase_pairs": pairs, **settings}

    settings = {"longest_phrase": LONGEST_PHRASE, "good_turing": GOOD_TURING, "reordering": REORDERING.name}
    part = workshop.step("phrase-tables", {"links": workshop.parts["alignment"].name, **settings}, build)
    model = _phrase_features(part.folder, workshop.parts["lm"].folder / LM_FILE)
    weights = {**STARTING_WEIGHTS, "LexicalReordering0": (0.3,) * REORDERING.columns, "Distortion0": (0.3,)}
    search = SearchOptions(algorithm=Algorithm.CUBE_PRUNING, distortion_limit=DISTORTION_LIMIT)
    return format_ini(model, weights, search, workshop.parts["text"].folder)


def train_chart_path(workshop: Workshop, memory: int, threads: int) -> str:
    def build(folder: Path) -> Facts:
        return {"rules": train_rule_table(load_bitext(workshop), folder, memory=memory, threads=threads)}

    part = workshop.step("chart-tables", {"links": workshop.parts["alignment"].name, "limits": DEFAULT_LIMITS}, build)
    model = chart_model(part.folder, workshop.parts["lm"].folder / LM_FILE)
    return format_ini(model, STARTING_WEIGHTS, SearchOptions(algorithm=Algorithm.CHART), workshop.parts["text"].folder)


def _phrase_features(folder: Path, language_model: Path) -> moses.ModelSpec:
    reordering = moses.LexicalReordering(
        name="LexicalReordering0",
        tuneable=(True,) * REORDERING.columns,
        path=folder / REORDERING_TABLE,
        hierarchical=REORDERING.family == "hier",
        classes=REORDERING.classes,  # type: ignore[arg-type]
    )
    features = (
        reordering,
        moses.Distortion(name="Distortion0", tuneable=(True,)),
        moses.LanguageModel(name="LM0", tuneable=(True,), path=language_model),
        moses.UnknownWordPenalty(name="UnknownWordPenalty0", tuneable=(False,)),
        moses.WordPenalty(name="WordPenalty0", tuneable=(True,)),
        moses.PhrasePenalty(name="PhrasePenalty0", tuneable=(True,)),
        moses.PhraseTable(name="TranslationModel0", tuneable=(True,) * 4, path=folder / PHRASE_TABLE),
    )
    return moses.ModelSpec(features)
