"""The steps that all paths share: text, word alignment and the language model."""

import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

from semdecode.assembly.inputs import TextFile
from semdecode.assembly.workshop import Workshop
from semdecode.folder.parts import Facts
from semdecode.lm.train import train_lm
from semdecode.progress import progress
from semdecode.storage.arrays import load_array, save_array
from semdecode.text.corpus import Corpus, corpus_from_lines, load_corpus, read_corpus
from semdecode.text.lines import read_lines
from semdecode.text.pipeline import Pipeline, load_pipeline
from semdecode.text.preparation import prepare_text
from semdecode.training.alignment.aligner import align
from semdecode.training.bitext import Bitext
from semdecode.training.link_files import read_alignments
from semdecode.training.links import load_alignments

LM_FILE = "lm.binary"
LM_ORDER = 5

_SIDES = ("source", "target")


def text_step(workshop: Workshop, source: TextFile, target: TextFile, pipeline: Pipeline, settings: Facts) -> None:
    """Write the trained pipeline, and the clean text as word ids. `settings` say how `pipeline` was made."""

    def build(folder: Path) -> Facts:
        text = prepare_text(source, target, pipeline, folder)
        source.check_unchanged()
        target.check_unchanged()
        text.pipeline.save(folder)
        save_array(folder, "kept", text.kept)
        facts = {**settings, "pairs": int(text.kept.sum()), "dropped": dict(text.dropped)}
        for side, file in zip(_SIDES, (text.source, text.target), strict=True):
            facts[f"{side}_tokens"] = len(read_corpus(file, folder / side).words)
            file.unlink()
        return facts

    facts = workshop.step("text", {"source": source.digest, "target": target.digest, **settings}, build).facts
    logging.getLogger(__name__).info("training on %s of %s pairs", f"{facts['pairs']:,}", f"{source.lines:,}")


def alignment_step(workshop: Workshop, links: TextFile | None, memory: int, threads: int) -> None:
    text = workshop.parts["text"]

    def build(folder: Path) -> Facts:
        if links is None:
            found = align(*_load_sides(workshop), threads=threads, memory=memory, folder=folder)
        else:
            found = read_alignments(links, *_load_sides(workshop), load_array(text.folder, "kept"), folder)
            links.check_unchanged()
        return {"links": len(found.source), "given": links is not None}

    workshop.step("alignment", {"text": text.name, "links": links and links.digest}, build)


def lm_step(workshop: Workshop, monolingual: Sequence[TextFile], memory: int) -> None:
    text = workshop.parts["text"]

    def build(folder: Path) -> Facts:
        corpora = [load_corpus(text.folder / "target")]
        for number, file in enumerate(monolingual):
            corpora.append(_prepared(file, load_pipeline(text.folder), folder / "texts" / str(number)))
        ngrams = train_lm(corpora, folder / LM_FILE, LM_ORDER, memory)
        sentences = sum(map(len, corpora))
        corpora.clear()
        shutil.rmtree(folder / "texts", ignore_errors=True)
        return {"sentences": sentences, "ngrams": list(map(int, ngrams))}

    inputs = {"text": text.name, "monolingual": [file.digest for file in monolingual], "order": LM_ORDER}
    workshop.step("lm", inputs, build)


def load_bitext(workshop: Workshop) -> Bitext:
    return Bitext(*_load_sides(workshop), load_alignments(workshop.parts["alignment"].folder))


def _load_sides(workshop: Workshop) -> tuple[Corpus, Corpus]:
    source, target = (load_corpus(workshop.parts["text"].folder / side) for side in _SIDES)
    return source, target


def _prepared(file: TextFile, pipeline: Pipeline, folder: Path) -> Corpus:
    with progress(f"tokenising {Path(str(file)).name}", file.lines, "lines") as advance:

        def prepare(line: str) -> str:
            advance(1)
            return pipeline.prepare_target(line)

        corpus = corpus_from_lines(filter(None, map(prepare, read_lines(file))), folder)
    file.check_unchanged()
    return corpus
