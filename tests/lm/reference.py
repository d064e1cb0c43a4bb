"""Back-off models as dictionaries from word tuples to (log10 probability, log10 back-off), for checking against."""

import gzip
import random
from pathlib import Path

import pytest

from semdecode.lm.query import score_words

DATA = Path(__file__).parent / "data"
SENTENCES = (DATA / "sentences.txt").read_text("utf-8").splitlines()


def parse_arpa(path):
    data = path.read_bytes()
    lines = (gzip.decompress(data) if path.suffix == ".gz" else data).decode().split("\n")
    rows = [[*line.split("\t"), "0"] for line in lines if "\t" in line]
    return {tuple(row[1].split(" ")): (float(row[0]), float(row[2])) for row in rows}


def format_arpa(model):
    orders = range(1, max(map(len, model)) + 1)
    lines = ["\\data\\", *(f"ngram {n}={sum(len(ngram) == n for ngram in model)}" for n in orders)]
    for n in orders:
        lines += ["", f"\\{n}-grams:"]
        for ngram, (prob, backoff) in model.items():
            if len(ngram) == n:
                lines.append(f"{prob}\t{' '.join(ngram)}" + (f"\t{backoff}" if backoff and n < orders[-1] else ""))
    return "\n".join([*lines, "", "\\end\\", ""])


def log10_prob(model, ngram):
    if ngram in model:
        return model[ngram][0]
    return model.get(ngram[:-1], (0, 0))[1] + log10_prob(model, ngram[1:])


def sentence_scores(model, words):
    order = max(map(len, model))
    marked = ("<s>", *(word if (word,) in model else "<unk>" for word in words), "</s>")
    return [log10_prob(model, marked[:end][-order:]) for end in range(2, len(marked) + 1)]


def probes(sentences=SENTENCES):
    """The sentences, and splices of them with and without an unknown word."""
    rng, known = random.Random(0), [sentence.split(" ") for sentence in sentences if sentence]
    spliced = [
        rng.choice(known)[: rng.randrange(8)] + ["zebra"] * rng.randrange(2) + rng.choice(known)[rng.randrange(8) :]
        for _ in range(100)
    ]
    return [[], *known, *spliced]


def assert_scores_as_kenlm(model, path, sentences=SENTENCES):
    theirs = pytest.importorskip("kenlm").Model(str(path))
    for words in probes(sentences):
        expected, _, unknown = zip(*theirs.full_scores(" ".join(words)), strict=True)
        scores = score_words(model, words)
        assert scores[0] == pytest.approx(expected, rel=1e-6, abs=1e-6)
        assert tuple(scores[1]) == unknown
