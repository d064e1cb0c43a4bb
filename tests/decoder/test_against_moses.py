"""Random models and inputs through the real Moses, for the rules that only it defines."""

import random
import subprocess

import pytest

from tests.decoder.random_model import (
    TARGET,
    plf,
    random_chart_model,
    random_lattice,
    random_phrase_model,
    random_words,
)

WIDE = ["-s", 100000, "-b", 0, "-cbp", 100000]
SIZE = 30


def assert_same_scores(moses_bin, folder, model, flags, inputs):
    engine = model.engine(folder, *WIDE, *flags)
    command = [moses_bin / "moses", "-f", folder / "moses.ini", *WIDE, *flags, "-n-best-list", folder / "nbest", SIZE]
    subprocess.run(list(map(str, command)), input="\n".join([*inputs, ""]), text=True, check=True, capture_output=True)
    rows = [line.split("|||") for line in (folder / "nbest").read_text().splitlines()]
    for number, nbest in enumerate(engine.decode_many(inputs, SIZE)):
        expected = [float(row[3]) for row in rows if int(row[0]) == number]
        assert nbest.scores == pytest.approx(expected, abs=2e-3), inputs[number]


def with_forced(rng, words):
    start = rng.randrange(len(words))
    translation = " ".join(rng.choices(TARGET, k=rng.randint(1, 2)))
    words[start] = f'<n translation="{translation}" prob="0.4"> {words[start]}'
    words[rng.randrange(start, min(start + 2, len(words)))] += " </n>"
    return " ".join(words)


def with_constraints(rng, words):
    start, stop = sorted(rng.sample(range(len(words) + 1), 2))
    inner = words[start:stop]
    if len(inner) > 2 and rng.random() < 0.5:
        inner[1:3] = ["<zone>", *inner[1:3], "</zone>"]
    words[start:stop] = ["<zone>", *inner, "</zone>"]
    for _ in range(rng.randrange(3)):
        words.insert(rng.randrange(2, len(words)), "<wall/>")
    return " ".join(words)


@pytest.mark.parametrize("seed", range(40))
def test_markup(moses_bin, tmp_path, seed):
    rng = random.Random(seed)
    inputs = [mark(rng, random_words(rng, 3, 6)) for mark in [with_forced, with_constraints] * 10]
    flags = ["-xml-input", rng.choice(["inclusive", "exclusive", "constraint"]), "-dl", rng.choice([-1, 3, 4, 6])]
    assert_same_scores(moses_bin, tmp_path, random_phrase_model(seed), flags, inputs)


@pytest.mark.parametrize("seed", range(30))
def test_flags_and_several_tables(moses_bin, tmp_path, seed):
    rng = random.Random(seed)
    mapping = rng.choice([("0 T 0", "1 T 1"), ("0 T 0", "0 T 1")])
    choices = [["-edc"], ["-du"], ["-max-trans-opt-per-coverage", 2], ["-dpb", 0, rng.randint(1, 2)]]
    flags = ["-dl", rng.choice([-1, 2, 4]), *(flag for choice in rng.sample(choices, 2) for flag in choice)]
    inputs = [" ".join(random_words(rng, 1, 6)) for _ in range(10)]
    assert_same_scores(moses_bin, tmp_path, random_phrase_model(seed, mapping), flags, inputs)


@pytest.mark.parametrize("seed", range(30))
def test_lattices_and_confusion_networks(moses_bin, tmp_path, seed):
    rng, kind = random.Random(seed), 1 + seed % 2
    lattices = [random_lattice(rng, rng.randint(1, 5)) for _ in range(10)]
    networks = [
        "".join(" ".join(f"{w} {p}" for w, p, _ in column) + "\n" for column in lattice) for lattice in lattices
    ]
    inputs = networks if kind == 1 else list(map(plf, lattices))
    flags = ["-inputtype", kind, "-dl", rng.choice([0, 2, 3, 6]), *["-edc"] * (seed % 5 == 0)]
    assert_same_scores(moses_bin, tmp_path, random_phrase_model(seed), flags, inputs)


@pytest.mark.parametrize("seed", range(20))
def test_chart(moses_bin, tmp_path, seed):
    rng = random.Random(seed)
    inputs = [" ".join(random_words(rng)) for _ in range(5)] + [with_forced(rng, random_words(rng)) for _ in range(5)]
    flags = ["-xml-input", "inclusive", "-max-chart-span", rng.choice([3, 20]), *["-du"] * (seed % 3 == 0)]
    assert_same_scores(moses_bin, tmp_path, random_chart_model(seed), flags, inputs)
