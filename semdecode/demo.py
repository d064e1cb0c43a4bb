"""The whole way from raw text to scores, on the sample in the package."""

from collections.abc import Iterator
from pathlib import Path

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from semdecode.assembly.recipe import Recipe
from semdecode.assembly.train import train_system
from semdecode.folder.description import describe
from semdecode.speech.formats import read_asr
from semdecode.speech.train import train_speech
from semdecode.speech.translator import load_speech
from semdecode.system import load
from semdecode.text.lines import read_lines

SAMPLE = Path(__file__).with_name("sample")

_EXAMPLES = 4
_SPEECH_EXAMPLES = 2


def run_demo(folder: Path) -> Iterator[str]:
    """Train a system in `folder`, translate the test set with each path, and yield the lines of a report."""
    recipe = Recipe(
        source=SAMPLE / "train.es",
        target=SAMPLE / "train.en",
        source_lang="es",
        target_lang="en",
        dev_source=SAMPLE / "dev.es",
        dev_targets=[SAMPLE / "dev.en"],
    )
    yield "Training Spanish to English on a small, model-written sample. A first run also compiles for a few minutes."
    train_system(recipe, folder)
    lines, references = list(read_lines(SAMPLE / "test.es")), list(read_lines(SAMPLE / "test.en"))
    outputs = {}
    for path in recipe.wanted_paths:
        with load(folder, path=path) as system:
            outputs[path] = [translation.text for translation in system.translate_many(lines)]
    with load(folder, genre="infer") as system:
        names = {genre["number"]: " ".join(genre["top_words"]) for genre in describe(folder)["genres"]}
        genres = [f"{number}: {names.get(number)}" for number in (system.analyse(line).genre for line in lines)]
    for number in range(0, len(lines), len(lines) // _EXAMPLES)[:_EXAMPLES]:
        yield ""
        for label, texts in (("source", lines), ("genre", genres), *outputs.items(), ("reference", references)):
            yield f"{label:<10} {texts[number]}"
    yield ""
    yield f"Scores on {len(lines)} unseen sentences. They resemble the training text; real text scores far lower."
    for path, texts in outputs.items():
        for metric in (BLEU(), CHRF()):
            score = metric.corpus_score(texts, [references])
            yield f"{path:<10} {score.name:<5} = {score.score:.2f}  {metric.get_signature()}"
    yield from _speech(folder, references)


def _speech(folder: Path, references: list[str]) -> Iterator[str]:
    yield ""
    yield "Speech: training a front end and a reranker on simulated recogniser lists, without case or punctuation."
    train_speech(folder, read_asr(SAMPLE / "dev.asr.jsonl"), [SAMPLE / "dev.en"], docs=SAMPLE / "dev.doc")
    utterances = list(read_asr(SAMPLE / "test.asr.jsonl"))
    with load_speech(folder, rerank=False) as direct, load_speech(folder) as reranking:
        firsts, chosen = list(direct.translate_many(utterances)), list(reranking.translate_many(utterances))
    changed = [at for at, translation in enumerate(chosen) if translation.hypothesis]
    for at in changed[:: len(changed) // _SPEECH_EXAMPLES + 1]:
        yield ""
        for label, translation in (("best guess", firsts[at]), ("reranked", chosen[at])):
            yield f"{label:<10} {utterances[at].hypotheses[translation.hypothesis].text} -> {translation.text}"
        yield f"{'reference':<10} {references[at]}"
    yield ""
    for label, translations in (("best guess", firsts), ("reranked", chosen)):
        score = CHRF().corpus_score([translation.text for translation in translations], [references])
        yield f"{label:<10} {score.name:<5} = {score.score:.2f}"
