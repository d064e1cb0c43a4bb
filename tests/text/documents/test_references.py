import pytest

from moses_wrappers.errors import UserError
from semdecode.text.documents.files import read_documents
from semdecode.text.documents.references import References
from tests.text.documents.samples import DOCS, FIRST, SECOND, SGML_REFERENCES, SGML_SOURCE, SOURCE, WMT_XML, save

BOTH = [list(pair) for pair in zip(FIRST, SECOND, strict=True)]


def text_of(folder, content):
    return read_documents(save(folder, "text", content)).texts[-1]


@pytest.mark.parametrize("contents", [[SGML_REFERENCES], [WMT_XML], [FIRST, SECOND]])
def test_several_references_in_any_format(tmp_path, contents):
    references = References([save(tmp_path, f"{at}.en", content) for at, content in enumerate(contents)])
    assert (references.sentences, references.language) == (BOTH, "en")
    assert references.docs == (DOCS if len(contents) == 1 else None)


def test_markup_is_matched_by_id_and_plain_text_by_order(tmp_path):
    references = References([save(tmp_path, "plain", SOURCE), save(tmp_path, "marked", WMT_XML)])
    assert references.sentences[2] == [SOURCE[2], FIRST[2], SECOND[2]]
    assert references.align(text_of(tmp_path, SGML_REFERENCES)) == SECOND
    assert references.align(references.source) == SOURCE


def test_the_source_decides_the_order(tmp_path):
    lines = SGML_REFERENCES.splitlines()
    references = References([save(tmp_path, "b", [lines[0], *lines[3:]])], text_of(tmp_path, SGML_SOURCE))
    assert references.sentences == [[line] for line in SECOND]


def test_a_source_set_serves_as_the_reference_of_the_opposite_direction(tmp_path):
    references = References([save(tmp_path, "source", SGML_SOURCE)])
    assert (references.sentences, references.source, references.language) == ([[s] for s in SOURCE], None, None)


def test_segments_without_a_reference_are_left_out(tmp_path):
    suite = '<doc id="suite" testsuite="x"><src lang="es"><seg id="1">Hola.</seg></src></doc><doc id="pets"'
    markup = WMT_XML.replace('<doc id="pets"', suite).replace('<seg id="1">The cat eats.</seg>', "")
    references = References([save(tmp_path, "set", markup)])
    assert references.sentences == [*BOTH[:2], [SECOND[2]]]
    assert references.align(text_of(tmp_path, ["a", "b", "hello", "c"])) == ["a", "b", "c"]
    assert references.select([1, 2, 3, 4]) == [1, 2, 4]
    assert references.align(text_of(tmp_path, ["a", "b", "c"])) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FIRST[:2], "text: has 2 sentences, but .*references has 3"),
        (SGML_SOURCE.replace("pets", "cats"), "text: lacks segment 1 of document pets"),
    ],
)
def test_another_test_set_is_refused(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        References([save(tmp_path, "references", SGML_REFERENCES)]).align(text_of(tmp_path, content))


@pytest.mark.parametrize(("reference_tail", "tail"), [([], ["", " "]), (["", " "], [])])
def test_stray_blank_lines_at_the_end_do_no_harm(tmp_path, reference_tail, tail):
    references = References([save(tmp_path, "reference", FIRST + reference_tail)])
    assert references.align(text_of(tmp_path, SECOND + tail)) == SECOND + [""] * len(reference_tail)


def test_references_of_unequal_length_are_refused(tmp_path):
    with pytest.raises(UserError, match="b: has 2 sentences"):
        References([save(tmp_path, "a", FIRST), save(tmp_path, "b", FIRST[:2])])
