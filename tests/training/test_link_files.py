import io

import numpy as np
import pytest

from moses_wrappers.errors import UserError
from semdecode.text.corpus import corpus_from_lines
from semdecode.training.link_files import read_alignments, write_alignments
from semdecode.training.links import load_alignments


def read(text, **options):
    source, target = corpus_from_lines(["a b c", "d", "e f"]), corpus_from_lines(["x y", "z", "v w"])
    return read_alignments(io.BytesIO(text.encode()), source, target, **options)


def test_links_are_sorted_by_target_without_repeats(tmp_path):
    write_alignments(tmp_path / "links", read("\ufeff0-1  2-0\t1-0 0-1 \r\n\r\n1-1"))
    assert (tmp_path / "links").read_text() == "1-0 2-0 0-1\n\n1-1\n"


def test_lines_of_dropped_pairs_are_skipped(tmp_path):
    read("0-0\n99-99\n\n1-0\n", kept=np.array([True, False, True, True]), folder=tmp_path)
    links = load_alignments(tmp_path)
    assert [links[pair] for pair in range(len(links))] == [[(0, 0)], [], [(1, 0)]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0-0\n1-0\n0-0\n", ":2: the link 1-0 lies outside its pair of 1 and 1 tokens"),
        ("0-2\n\n\n", ":1: the link 0-2 lies outside"),
        ("0-0\n0-0\n0:0\n", ":3: '0:0' is not a link"),
        ("-1-0\n\n\n", ":1: '-1-0' is not a link"),
        ("0-0\n", "has 1 lines for 3 sentence pairs"),
        ("\n\n\n0-0\n", "has 4 lines for 3 sentence pairs"),
    ],
)
def test_bad_links_are_refused(text, message):
    with pytest.raises(UserError, match=message):
        read(text)
