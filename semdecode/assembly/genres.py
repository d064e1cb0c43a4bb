"""The steps that find genres and write their language models and table scores."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from semdecode.assembly.corpora import LM_ORDER, load_bitext, load_sides, load_targets, target_inputs
from semdecode.assembly.inputs import DevSet, TextFile
from semdecode.assembly.tables import LONGEST_PHRASE, REORDERING
from semdecode.assembly.workshop import Workshop
from semdecode.folder.manifest import GENRES, SearchPath
from semdecode.folder.parts import Facts
from semdecode.genres.discovery import clusterings, fewest_that_suffice, most_genres
from semdecode.genres.language_models import DevText, Mixtures, join_monolingual, split_text
from semdecode.genres.relevance import relevance_of
from semdecode.genres.row_counts import phrase_finder, rule_finder
from semdecode.genres.tables import TableAdapter
from semdecode.genres.topics import Topics, load_topics
from semdecode.lm.scratch import scratch_in
from semdecode.lm.train import train_lm
from semdecode.storage.arrays import load_array, save_array
from semdecode.storage.sorting import Resources
from semdecode.text.corpus import corpus_from_lines
from semdecode.text.documents.ids import document_numbers, read_ids
from semdecode.training.phrase_tables import PHRASE_TABLE, REORDERING_TABLE
from semdecode.training.rules.model import RULE_TABLE
from semdecode.training.rules.table import DEFAULT_LIMITS

GENRE_LMS = "genre-lms"

_COUNTING_ORDER = 2  # of the models that choose the number of genres

_log = logging.getLogger(__name__)


def lm_file(genre: int) -> str:
    return f"genre-{genre}.binary"


def tables_step(path: SearchPath) -> str:
    return f"{path}-genre-tables"


def genres_of(topics: Topics, lines: Sequence[str]) -> NDArray[np.int64]:
    """For fitting, a line without a known word may go anywhere."""
    return np.array([topics.infer([line]).number or 0 for line in lines], np.int64)


def find_genres(
    workshop: Workshop, count: int | None, docs: TextFile | None, dev: DevSet, form: str, memory: int
) -> bool:
    """Unless the text is too small, or has too few documents, for the number of genres to be chosen."""
    text, (source, target) = workshop.parts["text"], load_sides(workshop)
    kept = load_array(text.folder, "kept")
    numbers = np.arange(len(kept)) if docs is None else document_numbers(read_ids(docs, len(kept)))
    names, documents = np.unique(numbers[kept], return_inverse=True)
    if count is None and docs and len(names) < 2 and form == "best":
        _log.warning("%s makes the text one document, so it gets no genres; leave out --docs to have them", docs)
        return False
    if count is None and most_genres(source) < 2 and form == "best":
        _log.info("the text is too small for genres")
        return False

    def build(folder: Path) -> Facts:
        found = clusterings(source, documents, count, form == "paper")
        candidates = {len(clustering.topics): clustering for clustering in found}
        perplexities, gains = {}, {}
        for number, (topics, clusters) in sorted(candidates.items()):
            with scratch_in(folder, memory) as scratch:
                mixtures = Mixtures(split_text(target, clusters), _COUNTING_ORDER, _dev_text(topics, dev), scratch)
            perplexities[number] = mixtures.perplexity
            gains[number] = float(np.log(mixtures.general_perplexity / mixtures.perplexity))
        topics, clusters = candidates[fewest_that_suffice(gains)]
        topics.save(folder)
        save_array(folder, "clusters", clusters.astype(np.uint8))
        sizes = {"count": len(topics), "sentences": np.bincount(clusters).tolist(), "top_words": topics.top_words()}
        return {"form": form, **sizes, "dev_perplexity_by_count": perplexities}

    inputs = {"text": text.name, "count": count, "docs": docs and docs.digest, "dev": dev.digest, "form": form}
    _log.info("%d genres", workshop.step(GENRES, inputs, build).facts["count"])
    return True


def train_genre_lms(workshop: Workshop, dev: DevSet, memory: int) -> None:
    genres = workshop.parts[GENRES]

    def build(folder: Path) -> Facts:
        target, *monolingual = load_targets(workshop)
        texts = split_text(target, _clusters(workshop))
        with scratch_in(folder, memory // 2) as scratch:
            facts = {"monolingual_sentences": join_monolingual(texts, monolingual, scratch.folder, memory)}
            if genres.facts["form"] == "paper":
                for genre, text in enumerate(texts):
                    train_lm(text, folder / lm_file(genre), LM_ORDER, memory, quiet=True)
                return facts
            mixtures = Mixtures(texts, LM_ORDER, _dev_text(load_topics(genres.folder), dev), scratch)
            for genre in range(len(texts)):
                mixtures.write(genre, folder / lm_file(genre))
        save_array(folder, "mixtures", mixtures.weights)
        save_array(folder, "sizes", np.array([sum(len(corpus.words) for corpus in text) for text in texts]))
        return facts | {"dev_perplexity": mixtures.perplexity, "general_dev_perplexity": mixtures.general_perplexity}

    workshop.step(GENRE_LMS, target_inputs(workshop) | {"genres": genres.name}, build)


def adapt_tables(workshop: Workshop, path: SearchPath, memory: int, threads: int) -> None:
    """Of a path that we trained."""
    tables, lms = workshop.parts[f"{path}-tables"], workshop.parts[GENRE_LMS]

    def build(folder: Path) -> Facts:
        relevance = relevance_of(load_array(lms.folder, "mixtures"), load_array(lms.folder, "sizes"))
        resources = Resources(folder, memory, threads)
        adapter = TableAdapter(load_bitext(workshop), _clusters(workshop), relevance, folder, resources)
        if path == "chart":
            adapter.adapt_translations(tables.folder / RULE_TABLE, rule_finder(DEFAULT_LIMITS))
        else:
            finder = phrase_finder(LONGEST_PHRASE, REORDERING.family)
            found = adapter.adapt_translations(tables.folder / PHRASE_TABLE, finder)
            adapter.adapt_reordering(tables.folder / REORDERING_TABLE, REORDERING, found)
        return {}

    workshop.step(tables_step(path), {"tables": tables.name, "lms": lms.name}, build)


def _clusters(workshop: Workshop) -> NDArray[np.int64]:
    return load_array(workshop.parts[GENRES].folder, "clusters").astype(np.int64)


def _dev_text(topics: Topics, dev: DevSet) -> DevText:
    return DevText(corpus_from_lines(references[0] for references in dev.references), genres_of(topics, dev.lines))
