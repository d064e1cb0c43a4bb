import itertools
import random

import numpy as np
import pytest
import sacrebleu

from semdecode.evaluation.bleu import count_matches
from semdecode.routing.comparison import compare_routes, switching_gains

DRAW = random.Random(3)
REFERENCES = [" ".join(DRAW.choices("abcdefgh", k=DRAW.randint(6, 12))) for _ in range(7)]
OUTPUTS = {
    path: [" ".join(DRAW.choices([word, "x", ""], [8, 1, 1])[0] for word in line.split()) for line in REFERENCES]
    for path in ("phrase", "chart")
}
STATISTICS = {
    path: np.concatenate([count_matches([line], [wanted]) for line, wanted in zip(lines, REFERENCES, strict=True)])
    for path, lines in OUTPUTS.items()
}


def bleu(chosen):
    lines = [OUTPUTS[path][at] for at, path in enumerate(chosen)]
    return sacrebleu.corpus_bleu(lines, [REFERENCES], tokenize="none").score


def test_against_sacrebleu_on_every_possible_choice():
    chosen = ["chart"] * 3 + ["phrase"] * 4
    scores = [bleu(choice) for choice in itertools.product(OUTPUTS, repeat=7)]
    assert compare_routes(STATISTICS, chosen) == {
        "routed": pytest.approx(bleu(chosen)),
        "fixed": {path: pytest.approx(bleu([path] * 7)) for path in OUTPUTS},
        "random": pytest.approx(np.mean(scores), abs=0.2),
        "oracle": pytest.approx(max(scores)),
        "sentences": {"phrase": 4, "chart": 3},
    }


def test_a_gain_is_the_change_in_corpus_bleu():
    switched = [bleu(["chart" if at == one else "phrase" for at in range(7)]) for one in range(7)]
    assert switching_gains(*STATISTICS.values()) == pytest.approx(7 * (np.array(switched) - bleu(["phrase"] * 7)))


def test_choices_must_match_the_sentences():
    with pytest.raises(ValueError, match="of 1 sentences"):
        compare_routes(STATISTICS, ["phrase"])
