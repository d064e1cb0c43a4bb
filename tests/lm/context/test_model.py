import json
import random
import shutil

import numpy as np
import pytest

from moses_wrappers.errors import UserError
from semdecode.lm.context.files import MANIFEST
from semdecode.lm.context.model import load_context_lm
from semdecode.parallel import ordered_map
from semdecode.text.corpus import corpus_from_lines
from tests.lm.context.grammar import WORDS, sentences


def test_every_column_sums_to_one_after_any_history(model):
    rng, following = random.Random(0), [*WORDS, "unseen", ""]  # the last gives </s>
    histories = [line.split()[: rng.randrange(7)] for line in sentences(15, seed=0)]
    histories += [rng.choices([*WORDS, "unseen", "<s>"], k=length) for length in (0, 1, 2, 3, 5, 8, 13, 70)]
    histories += [["the", "unseen", "the"], ["the", "xnoun1"] * 3, ["xnoun1"] * 60]
    for history in histories:
        corpus = corpus_from_lines(" ".join([*history, word]) for word in following)
        log_probs, _ = model.score_tokens(corpus)
        places = corpus.offsets[:-1] + np.arange(len(corpus)) + len(history)
        assert np.exp(log_probs[places]).sum(axis=0) == pytest.approx(1, abs=1e-5), history


def test_a_sentence_scores_the_same_in_any_list_on_any_thread(model):
    texts = [*sentences(40, seed=1), "", "the", "the", "the the", "the unseen ."]
    alone = np.concatenate(list(ordered_map(model.score_list, ([text] for text in texts), 3)))
    assert alone.shape == (len(texts), len(model.columns))
    assert (model.score_list(texts) == alone).all()
    assert model.score_list([]).shape == (0, len(model.columns))


def test_unknown_words_and_markers_score_alike_and_below_a_fitting_word(model):
    known, *unknown = model.score_list([f"the {word} xverb1 ." for word in ["xadjective1 xnoun1", "ñu", "<s>", "</s>"]])
    assert (unknown == unknown[0]).all()
    assert (unknown[0] < known).all() and (unknown[0] > known - 30).all()


def test_a_very_long_line_has_a_finite_score(model):
    assert np.isfinite(model.score_list([" ".join(sentences(1000, seed=2))])).all()


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: data[:-2] + b"?" + data[-1:]])
def test_damage_to_any_file_is_reported(folder, tmp_path, damage):
    copy = shutil.copytree(folder, tmp_path / "copy")
    for path in copy.iterdir():
        data = path.read_bytes()
        path.write_bytes(damage(data) if damage(data) != data else b"")
        with pytest.raises(UserError, match="damaged"):
            load_context_lm(copy)
        path.unlink()
        with pytest.raises(UserError, match=r"cannot be read|not a context LM"):
            load_context_lm(copy)
        path.write_bytes(data)


@pytest.mark.parametrize(("change", "message"), [({"format": 2}, "has format 2"), ({"columns": ["other"]}, "damaged")])
def test_a_changed_manifest_is_refused(folder, tmp_path, change, message):
    manifest = shutil.copytree(folder, tmp_path / "copy") / MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(UserError, match=message):
        load_context_lm(manifest.parent)
