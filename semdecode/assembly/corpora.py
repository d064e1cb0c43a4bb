"""The steps that all paths share: text, word alignment and the language model."""

import logging
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from semdecode.assembly.inputs import TextFile
from semdecode.assembly.workshop import Workshop
from semdecode.folder.parts import Facts
from semdecode.lm.train import train_lm
from semdecode.progress import progress
from semdecode.storage.arrays import load_array, save_array
from semdecode.text.corpus import Corpus, corpus_from_lines, load_corpus
from semdecode.text.lines import read_lines
from semdecode.text.pipeline import Pipeline, load_pipeline
from semdecode.text.preparation import prepare_text
from semdecode.training.alignment.aligner import align
from semdecode.training.bitext import Bitext
from semdecode.training.link_files import read_alignments
from semdecode.training.links import load_alignments

LM_FILE = "lm.binary"
LM_ORDER = 5
MOST_HELD_OUT = 2000  # pairs, for the router to learn from
FEWEST_TO_SPARE = 1000

_RUN = 5
_SIDES = ("source", "target")


def text_step(
    workshop: Workshop, source: TextFile, target: TextFile, pipeline: Pipeline, settings: Facts, holds_out: bool
) -> None:
    """Write the trained pipeline, and the clean text as word ids. `settings` say how `pipeline` was made.

    If it `holds_out`, the pairs of `spread_sample` are left out of a text that can spare them.
    """

    def build(folder: Path) -> Facts:
        text = prepare_text(source, target, pipeline, folder)
        source.check_unchanged()
        target.check_unchanged()
        text.pipeline.save(folder)
        held = spread_sample(text.kept) & (holds_out and text.kept.sum() >= FEWEST_TO_SPARE)
        save_array(folder, "kept", text.kept & ~held)
        facts = {**settings, "pairs": int((text.kept & ~held).sum()), "dropped": dict(text.dropped)}
        if held.any():
            save_array(folder, "held_out", held)
            facts["held_out"] = int(held.sum())
        for side, file in zip(_SIDES, (text.source, text.target), strict=True):
            corpus = corpus_from_lines(compress(read_lines(file), ~held[text.kept]), folder / side)
            facts[f"{side}_tokens"] = len(corpus.words)
            file.unlink()
        return facts

    inputs = {"source": source.digest, "target": target.digest, **settings} | ({"holds_out": True} if holds_out else {})
    facts = workshop.step("text", inputs, build).facts
    logging.getLogger(__name__).info("training on %s of %s pairs", f"{facts['pairs']:,}", f"{source.lines:,}")


def spread_sample(among: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A twentieth of some lines, at most MOST_HELD_OUT, in short runs from all over the text."""
    places = np.flatnonzero(among)
    starts = np.linspace(0, len(places), min(len(places) // 20, MOST_HELD_OUT) // _RUN or 1, endpoint=False)
    chosen = np.zeros_like(among)
    chosen[places[(starts.astype(np.int64)[:, None] + np.arange(_RUN)).clip(max=len(places) - 1)]] = True
    return chosen


def monolingual_step(workshop: Workshop, files: Sequence[TextFile]) -> None:
    text = workshop.parts["text"]

    def build(folder: Path) -> Facts:
        pipeline = load_pipeline(text.folder)
        return {"sentences": [len(_prepared(file, pipeline, folder / str(at))) for at, file in enumerate(files)]}

    if files:
        workshop.step("monolingual", {"text": text.name, "files": [file.digest for file in files]}, build)


def alignment_step(workshop: Workshop, links: TextFile | None, memory: int, threads: int) -> None:
    text = workshop.parts["text"]

    def build(folder: Path) -> Facts:
        if links is None:
            found = align(*load_sides(workshop), threads=threads, memory=memory, folder=folder)
        else:
            found = read_alignments(links, *load_sides(workshop), load_array(text.folder, "kept"), folder)
            links.check_unchanged()
        return {"links": len(found.source), "given": links is not None}

    workshop.step("alignment", {"text": text.name, "links": links and links.digest}, build)


def lm_step(workshop: Workshop, memory: int) -> None:
    def build(folder: Path) -> Facts:
        corpora = load_targets(workshop)
        ngrams = train_lm(corpora, folder / LM_FILE, LM_ORDER, memory)
        return {"sentences": sum(map(len, corpora)), "ngrams": list(map(int, ngrams))}

    workshop.step("lm", target_inputs(workshop) | {"order": LM_ORDER}, build)


def target_inputs(workshop: Workshop) -> dict[str, object]:
    """What `load_targets` depends on."""
    monolingual = workshop.parts.get("monolingual")
    return {"text": workshop.parts["text"].name, "monolingual": [monolingual.name] if monolingual else []}


def load_targets(workshop: Workshop) -> list[Corpus]:
    """The target side, and then each monolingual text."""
    part = workshop.parts.get("monolingual")
    others = [part.folder / str(at) for at in range(len(part.facts["sentences"]))] if part else []
    return list(map(load_corpus, [workshop.parts["text"].folder / "target", *others]))


def load_bitext(workshop: Workshop) -> Bitext:
    return Bitext(*load_sides(workshop), load_alignments(workshop.parts["alignment"].folder))


def load_sides(workshop: Workshop) -> tuple[Corpus, Corpus]:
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
