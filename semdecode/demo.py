"""The whole way from raw text to scores, on the sample in the package."""

from pathlib import Path

from sacrebleu.metrics import BLEU

from moses_wrappers import model as moses
from moses_wrappers.search_options import Algorithm, SearchOptions
from semdecode.decoder.engine import DecoderEngine
from semdecode.decoder.model import Model
from semdecode.lm.train import train_lm
from semdecode.text.corpus import read_corpus
from semdecode.text.lines import read_lines
from semdecode.text.pipeline import raw_text
from semdecode.text.preparation import prepare_text
from semdecode.training.alignment.aligner import align
from semdecode.training.bitext import Bitext
from semdecode.training.phrase_tables import PHRASE_TABLE, train_phrase_tables
from semdecode.tuning.loop import tune

SAMPLE = Path(__file__).with_name("sample")


def run_demo(folder: Path) -> None:
    text = prepare_text(SAMPLE / "train.es", SAMPLE / "train.en", raw_text("es", "en"), folder)
    source, target = read_corpus(text.source), read_corpus(text.target)
    train_phrase_tables(Bitext(source, target, align(source, target)), folder, reordering=None)
    train_lm([target], folder / "lm.binary")
    features = (
        moses.Distortion(name="Distortion0", tuneable=(True,)),
        moses.LanguageModel(name="LM0", tuneable=(True,), path=folder / "lm.binary"),
        moses.WordPenalty(name="WordPenalty0", tuneable=(True,)),
        moses.PhraseTable(name="TranslationModel0", tuneable=(True,) * 4, path=folder / PHRASE_TABLE),
    )
    weights = {"Distortion0": [0.3], "LM0": [0.5], "WordPenalty0": [-1], "TranslationModel0": [0.2] * 4}
    search = SearchOptions(algorithm=Algorithm.CUBE_PRUNING, cube_pruning_pop_limit=100, distortion_limit=6)
    engine = DecoderEngine(Model(moses.ModelSpec(features)), weights, search)
    dev = list(map(text.pipeline.prepare, read_lines(SAMPLE / "dev.es")))
    references = [[text.pipeline.prepare_target(line)] for line in read_lines(SAMPLE / "dev.en")]
    engine = engine.with_weights(tune(engine, dev, references, report=print).best.weights)
    lines = list(read_lines(SAMPLE / "test.es"))
    found = zip(engine.decode_many(map(text.pipeline.prepare, lines)), lines, strict=True)
    translations = [text.pipeline.restore(nbest.texts[0], line) for nbest, line in found]
    metric = BLEU()
    print(metric.corpus_score(translations, [list(read_lines(SAMPLE / "test.en"))]))
    print(metric.get_signature())
