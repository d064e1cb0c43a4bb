import bz2
import gzip
import lzma
import random
import struct
import subprocess

import numpy as np
import pytest

from moses_wrappers.errors import UserError
from semdecode.lm import load
from semdecode.lm.load import load_lm
from semdecode.lm.query import score_words
from tests.lm.reference import DATA, SENTENCES, assert_scores_as_kenlm, format_arpa, parse_arpa

TRIES = ["trie", "quantised-trie", "array-trie", "quantised-array-trie"]
BINARIES = ["probing", "rest-costs", *TRIES]


def load_bytes(folder, data):
    path = folder / f"{len(list(folder.iterdir()))}.binary"  # a mapped file must not be overwritten
    path.write_bytes(data)
    return load_lm(path)


@pytest.mark.parametrize("name", ["lmplz.arpa", *(f"{kind}.binary" for kind in BINARIES)])
def test_every_kind_of_file_scores_as_in_kenlm(name):
    model = load_lm(DATA / name)
    assert (model.order, model.has_rest_costs) == (4, name == "rest-costs.binary")
    assert_scores_as_kenlm(model, DATA / name)


@pytest.mark.parametrize("name", ["lm3.probing", "lm3.trie", "lm5.probing", "lm5.arpa.gz"])
def test_real_models_score_as_in_kenlm(shared, name):
    folder = shared / "moses-goldens" / "training"
    sentences = (folder / "corpus.en").read_text("utf-8").splitlines()[:100]
    assert_scores_as_kenlm(load_lm(folder / "lm" / name), folder / "lm" / name, sentences)


@pytest.mark.parametrize("options", ["probing", "trie", "-q 8 trie", "-a 3 trie", "-q 12 -b 7 -a 255 trie"])
@pytest.mark.parametrize("order", [2, 4])
def test_binaries_of_a_pruned_model_without_unk(moses_bin, tmp_path, options, order):
    model = {ngram: weights for ngram, weights in parse_arpa(DATA / "lmplz.arpa").items() if len(ngram) <= order}
    del model["<unk>",]
    model.pop(("ferry", "on", "time"), None)
    model.pop(("on", "time", "</s>"), None)
    (tmp_path / "lm.arpa").write_text(format_arpa(model), "utf-8")
    command = [moses_bin / "build_binary", "-S", "10M", *options.split(), "lm.arpa", "lm.binary"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert_scores_as_kenlm(load_lm(tmp_path / "lm.binary"), tmp_path / "lm.binary")


@pytest.mark.parametrize("kind", BINARIES)
def test_a_binary_needs_no_spellings(tmp_path, kind):
    data = bytearray((DATA / f"{kind}.binary").read_bytes())
    data[100] = False
    model = load_bytes(tmp_path, data[: data.rindex(b"<unk>\0")])
    assert_scores_as_kenlm(model, DATA / f"{kind}.binary")


def test_a_model_is_converted_once(monkeypatch):
    first = load_lm(DATA / "lmplz.arpa")
    monkeypatch.delattr(load, "read_arpa")
    assert np.array_equal(load_lm(DATA / "lmplz.arpa").data, first.data)


@pytest.mark.parametrize("kind", BINARIES)
@pytest.mark.parametrize("size", [40, 90, 120, 150, 3000])
def test_a_truncated_binary_is_refused(tmp_path, kind, size):
    with pytest.raises(UserError, match="cut short"):
        load_bytes(tmp_path, (DATA / f"{kind}.binary").read_bytes()[:size])


@pytest.mark.parametrize(
    ("offset", "replacement", "message"),
    [
        (34, b"incomplete\n", "did not finish"),
        (49, b"4", "version 5"),
        (60, b"\xff", "big-endian"),
        (88, b"\x01", "impossible"),
        (92, struct.pack("<f", float("nan")), "impossible"),
        (96, b"\x09", "unknown type 9"),
        (116, struct.pack("<Q", 2**64 - 1), "cut short"),
        (116, struct.pack("<Q", 3), "sizes"),
        (148, struct.pack("<I", 1000), "vocabulary"),
    ],
)
def test_a_bad_header_is_explained(tmp_path, offset, replacement, message):
    data = bytearray((DATA / "probing.binary").read_bytes())
    data[offset : offset + len(replacement)] = replacement
    with pytest.raises(UserError, match=message):
        load_bytes(tmp_path, data)


@pytest.mark.parametrize("name", ["lmplz.arpa", *(f"{kind}.binary" for kind in BINARIES)])
def test_a_damaged_file_is_refused_or_safe_to_query(tmp_path, name):
    rng, original, refused = random.Random(name), (DATA / name).read_bytes(), 0
    words = " ".join(SENTENCES).split()
    for _ in range(40):
        data = bytearray(original)
        for _ in range(3):
            data[rng.randrange(88, rng.choice([400, len(data), len(data)]))] = rng.choice([0, 10, 92, 127, 255])
        try:
            assert len(score_words(load_bytes(tmp_path, data), words)[0]) == len(words) + 1
        except UserError:
            refused += 1
    assert refused


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (bz2.compress(b"\\data\\"), "bzip2"),
        (lzma.compress(b"\\data\\"), "xz"),
        (gzip.compress((DATA / "trie.binary").read_bytes()), "gzipped KenLM binary"),
        (b"blmt 3 10 20 30\n\xff", "IRSTLM binary"),
        (gzip.compress(b"iARPA\n\\data\\\n"), "compile-lm"),
        (b"SRILM_BINARY_NGRAM_002\n\xff", "SRILM binary"),
        (b"", "not an ARPA file"),
        (b"la casa ||| the house ||| 1\n", "not an ARPA file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named(tmp_path, data, message):
    with pytest.raises(UserError, match=message):
        load_bytes(tmp_path, data)


@pytest.mark.parametrize("name", ["absent", "."])
def test_an_unreadable_path_is_named(tmp_path, name):
    with pytest.raises(UserError, match="cannot be read") as error:
        load_lm(tmp_path / name)
    assert error.value.file == tmp_path / name
