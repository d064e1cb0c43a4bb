"""Small random models, both as dictionaries and as Moses files."""

import itertools
import random
from dataclasses import dataclass, field

from moses_wrappers.config import read_config
from semdecode.decoder.engine import DecoderEngine
from semdecode.decoder.model import Model
from tests.lm.reference import format_arpa

SOURCE, TARGET = "abcd", "uvwxy"
NO_PRUNING = ["-s", "0", "-b", "0", "-cbp", "100000000"]
CLASSES = {"msd": 3, "mslr": 4, "monotonicity": 2, "leftright": 2}
GLUE = [
    (("<s>", "[X]"), ("<s>", "[S]"), [1.0], []),
    (("[X][S]", "</s>", "[X]"), ("[X][S]", "</s>", "[S]"), [1.0], [(0, 0), (1, 1)]),
    (("[X][S]", "[X][X]", "[X]"), ("[X][S]", "[X][X]", "[S]"), [2.718], [(0, 0), (1, 1)]),
]


@dataclass
class RandomModel:
    tables: list  # each a list of (source, target, probabilities, links)
    lms: list
    reorderings: list = field(default_factory=list)  # (type, {(source, target): probabilities})
    weights: dict = field(default_factory=dict)
    table_limit: int = 0
    mapping: tuple = ("0 T 0",)
    is_chart: bool = False

    def write(self, folder):
        features = ["UnknownWordPenalty name=U", "WordPenalty name=W", "PhrasePenalty name=P"]
        if not self.is_chart:
            features += ["Distortion name=D", "InputFeature name=I num-features=1 num-input-features=1"]
        factors = "input-factor=0 output-factor=0"
        for at, rows in enumerate(self.tables):
            path = _write(folder / f"table{at}", ([*row[:3], (f"{s}-{t}" for s, t in row[3])] for row in rows))
            size, limit = len(rows[0][2]), self.table_limit
            features.append(f"PhraseDictionaryMemory name=T{at} num-features={size} {factors} path={path}")
            features[-1] += f" table-limit={limit}"
        for at, (kind, rows) in enumerate(self.reorderings):
            path = _write(folder / f"reordering{at}", ([*pair, scores] for pair, scores in rows.items()))
            size = len(self.weights[f"R{at}"])
            features.append(f"LexicalReordering name=R{at} num-features={size} type={kind} {factors} path={path}")
        for at, lm in enumerate(self.lms):
            (folder / f"lm{at}").write_text(format_arpa(lm))
            features.append(f"KENLM name=L{at} factor=0 path={folder}/lm{at}")
        weights = [f"{name}= {' '.join(map(str, values))}" for name, values in self.weights.items()]
        chart = ["[search-algorithm]", "3", "[non-terminals]", "X", "[max-chart-span]", "20", "1000"] * self.is_chart
        lines = ["[mapping]", *self.mapping, *chart, "[feature]", *features, "[weight]", *weights, ""]
        (folder / "moses.ini").write_text("\n".join(lines))
        return folder / "moses.ini"

    def engine(self, folder, *flags, threads=1):
        config = read_config(["-f", str(self.write(folder)), *map(str, flags)])
        return DecoderEngine(Model(config.model), config.weights, config.search, threads, config.input)


def _write(path, rows):
    path.write_text("".join(" ||| ".join(" ".join(map(str, part)) for part in row) + "\n" for row in rows))
    return path


def _probabilities(rng, count):
    return [round(rng.uniform(0.05, 1), 4) for _ in range(count)]


def _weights(rng, count, low=-0.1):
    return [round(rng.uniform(low, 0.6), 4) for _ in range(count)]


def random_lm(rng):
    """Every context and suffix of an n-gram is stored. The last target word is unknown to it."""
    order = rng.choice([2, 3, 4])
    ngrams = {("<unk>",), *((word,) for word in TARGET[:-1])}
    for _ in range(12):
        words = ("<s>", *rng.choices(TARGET[:-1], k=rng.randrange(1, 5)), "</s>")
        ngrams |= {words[start : start + n] for start in range(len(words)) for n in range(1, order + 1)}
    contexts = {ngram[:-1] for ngram in ngrams}
    return {
        ngram: (round(rng.uniform(-2, -0.1), 3), round(rng.uniform(-1, 0.1), 3) if ngram in contexts else 0)
        for ngram in sorted(ngrams)
    }


def _random_pairs(rng):
    pairs = []
    for length, share in ((1, 0.85), (2, 0.4), (3, 0.1)):
        for source in itertools.product(SOURCE, repeat=length):
            targets = {tuple(rng.choices(TARGET, k=rng.choice([1, 1, 2, 3]))) for _ in range(2)}
            pairs += [(source, target) for target in sorted(targets)] * (rng.random() < share)
    return pairs


def _with_scores(rng, pairs):
    return [(s, t, _probabilities(rng, 2), [(rng.randrange(len(s)), rng.randrange(len(t)))]) for s, t in pairs]


def _add_common_weights(rng, model):
    model.weights.update(U=[rng.choice([1, 0.02])], W=_weights(rng, 1, -1), P=_weights(rng, 1, -0.5))
    model.weights.update({f"T{at}": _weights(rng, len(rows[0][2])) for at, rows in enumerate(model.tables)})
    model.weights.update({f"L{at}": _weights(rng, 1, 0.1) for at in range(len(model.lms))})
    return model


def random_phrase_model(seed, mapping=("0 T 0",)):
    rng = random.Random(seed)
    pairs = _random_pairs(rng)
    tables = [_with_scores(rng, rng.sample(pairs, len(pairs) * 4 // 5)) for _ in mapping]
    model = RandomModel(tables, [random_lm(rng) for _ in range(rng.choice([0, 1, 1, 1, 2]))], mapping=mapping)
    model.table_limit = rng.choice([0, 0, 1])
    for at in range(rng.choice([0, 1, 1, 2])):
        classes, direction = rng.choice(list(CLASSES)), rng.choice(["backward", "forward", "bidirectional"])
        size = CLASSES[classes] * (2 if direction == "bidirectional" else 1)
        rows = {pair: _probabilities(rng, size) for pair in pairs if rng.random() < 0.9}
        model.reorderings.append((f"{rng.choice(['wbe', 'hier'])}-{classes}-{direction}-fe", rows))
        model.weights[f"R{at}"] = _weights(rng, size)
    model.weights.update(D=_weights(rng, 1), I=_weights(rng, 1))
    return _add_common_weights(rng, model)


def _random_rule(rng):
    shape = rng.choice(["wX", "Xw", "XwX", "wXw", "wXwX", "XX", "XwXX"])
    source = [rng.choice(SOURCE) if symbol == "w" else "[X][X]" for symbol in shape]
    slots = [at for at, symbol in enumerate(shape) if symbol == "X"] + rng.choices(TARGET, k=rng.randrange(3))
    rng.shuffle(slots)
    links = [(slot, at) for at, slot in enumerate(slots) if isinstance(slot, int)]
    words = [at for at, slot in enumerate(slots) if isinstance(slot, str)]
    links += [(shape.index("w"), words[0])] if words and "w" in shape else []
    target = ["[X][X]" if isinstance(slot, int) else slot for slot in slots]
    return (*source, "[X]"), (*target, "[X]"), _probabilities(rng, 2), sorted(links)


def random_chart_model(seed):
    rng = random.Random(seed)
    rules = [((*s, "[X]"), (*t, "[X]"), *rest) for s, t, *rest in _with_scores(rng, _random_pairs(rng))]
    rules += [_random_rule(rng) for _ in range(12)]
    lms = [random_lm(rng) for _ in range(rng.choice([0, 1, 1, 1, 2]))]
    model = RandomModel([rules, GLUE], lms, table_limit=rng.choice([0, 1]), mapping=("0 T 0", "1 T 1"), is_chart=True)
    return _add_common_weights(rng, model)


def random_words(rng, low=1, high=5):
    return rng.choices(SOURCE + "z", [4, 4, 4, 4, 1], k=rng.randint(low, high))


def random_lattice(rng, nodes):
    """For each node, its arcs: (word, probability, nodes advanced)."""
    return [
        [
            (word, _probabilities(rng, 1)[0], 1 if at == 0 else rng.randint(1, min(3, nodes - node)))
            for at, word in enumerate(rng.sample(SOURCE + "z", rng.randint(1, 2)))
        ]
        for node in range(nodes)
    ]


def plf(lattice):
    return repr(tuple(map(tuple, lattice))).replace(" ", "")
