import gzip
from contextlib import suppress
from xml.dom import minidom

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moses_wrappers.errors import UserError
from semdecode.text.characters import normalise
from semdecode.text.documents.files import read_documents, read_systems
from tests.text.documents.samples import DOCS, FIRST, SGML_REFERENCES, SGML_SOURCE, SOURCE, SOURCES, WMT_XML, save

AWKWARD = ['<script>alert("x")</script> &amp; R&D', "]]> <![CDATA[ 'a' </seg></doc> <!--", ""]
formats = pytest.mark.parametrize("kind", SOURCES)


@formats
def test_every_format_gives_the_same_source(tmp_path, kind):
    source = read_documents(save(tmp_path, "source", SOURCES[kind])).source
    assert source.lines == SOURCE
    assert source.docs == (None if kind == "plain" else DOCS)


@formats
def test_a_file_from_windows_and_gzipped_reads_the_same(tmp_path, kind):
    (tmp_path / "source").write_bytes(gzip.compress(SOURCES[kind].replace("\n", "\r\n").encode("utf-8-sig")))
    assert read_documents(tmp_path / "source").source.lines == SOURCE


@formats
def test_markup_in_a_translation_stays_text(tmp_path, kind):
    file = read_documents(save(tmp_path, "source", SOURCES[kind]))
    file.write_submission(tmp_path / "out", AWKWARD, 'our "<best>"', "en")
    written = read_documents(tmp_path / "out")
    (text,) = written.texts_for("translation")
    assert (written.format, text.lines, text.docs) == (file.format, AWKWARD, file.source.docs)
    assert kind == "plain" or (text.name, text.language) == ('our "<best>"', "en")


def test_an_xml_submission_is_well_formed_and_has_the_source_but_no_reference(tmp_path):
    read_documents(save(tmp_path, "set.xml", WMT_XML)).write_submission(
        tmp_path / "out", ["a\0b", *AWKWARD[:2]], "x", "en"
    )
    tree = minidom.parse(str(tmp_path / "out"))
    assert [len(tree.getElementsByTagName(tag)) for tag in ("src", "ref", "hyp")] == [2, 0, 2]
    segments = [seg for hyp in tree.getElementsByTagName("hyp") for seg in hyp.getElementsByTagName("seg")]
    assert [segment.firstChild.data for segment in segments] == ["a b", *AWKWARD[:2]]


def test_an_sgml_submission_keeps_paragraphs_and_attributes(tmp_path):
    read_documents(save(tmp_path, "in", SGML_SOURCE)).write_submission(tmp_path / "out", FIRST, "ours", "en")
    assert (tmp_path / "out").read_text().splitlines()[:5] == [
        '<tstset setid="toy" srclang="any" trglang="en" sysid="ours">',
        '<doc docid="news/1?a&b" genre="news" origlang="es" sysid="ours">',
        "<h1>",
        '<seg id="1">AT&amp;T rises 0 %.</seg>',
        "</h1>",
    ]


def test_a_reference_set_can_be_translated_in_the_opposite_direction(tmp_path):
    lines = SGML_REFERENCES.replace('"any"', '"es" refid="A"').splitlines()
    file = read_documents(save(tmp_path, "in", [*lines[:3], lines[-1]]))
    assert file.source.lines == FIRST
    file.write_submission(tmp_path / "out", SOURCE, "ours", "es")
    assert (tmp_path / "out").read_text().startswith('<tstset trglang="es" setid="toy" srclang="en" sysid="ours">')
    assert read_documents(tmp_path / "out").texts[0].lines == SOURCE


def test_joined_sgml_files_are_translated_whole(tmp_path):
    other = SGML_SOURCE.replace("pets", "more").replace("news/", "other/")
    read_documents(save(tmp_path, "in", SGML_SOURCE + other)).write_submission(tmp_path / "out", FIRST * 2, "x", "en")
    assert read_documents(tmp_path / "out").texts[0].lines == FIRST * 2


def test_a_submission_needs_a_line_for_each_segment(tmp_path):
    with pytest.raises(ValueError, match="3 segments"):
        read_documents(save(tmp_path, "in", SGML_SOURCE)).write_submission(tmp_path / "out", FIRST[1:], "ours", "en")


def test_plain_text_may_begin_with_a_tag(tmp_path):
    assert read_documents(save(tmp_path, "in", AWKWARD)).source.lines == AWKWARD


@pytest.mark.parametrize(
    ("declaration", "text"),
    [
        ('[<!ENTITY e "secret">]', "&e;"),
        ('[<!ENTITY e SYSTEM "{folder}/secret">]', "&e;"),
        ('SYSTEM "{folder}/secret.dtd"', "&e;"),
        ('[<!ENTITY e "secret">]', "unused"),
    ],
)
def test_entities_are_refused_and_no_other_file_is_read(tmp_path, declaration, text):
    save(tmp_path, "secret", "secret")
    save(tmp_path, "secret.dtd", '<!ENTITY e "secret">')
    markup = f'<!DOCTYPE dataset {declaration}><dataset><doc id="d"><src><seg id="1">{text}</seg></src></doc></dataset>'
    with pytest.raises(UserError, match="entities of its own"):
        read_documents(save(tmp_path, "in", markup.format(folder=tmp_path.as_uri())))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "in: is empty"),
        ("<srcset></srcset>", "in: is empty"),
        (SGML_SOURCE.replace("%.</seg>", "%."), "in:4: this <seg> is never closed"),
        (SGML_SOURCE.replace("</srcset>", ""), "in:1: this <srcset> is never closed"),
        (SGML_SOURCE.replace('id="2"', 'id="1"'), "in:7: segment 1 of document news/1.a&b comes twice"),
        (SGML_SOURCE.replace('DocID="pets"', ""), "in:12: a <seg> needs an id"),
        (SGML_SOURCE.partition("\n")[2], "does not begin with one of <srcset>"),
        (SGML_REFERENCES, "holds several references"),
        (SGML_REFERENCES.replace("refset", "tstset"), "holds a translation, but no source"),
        (WMT_XML.replace("AT&amp;T sube", "AT&T sube"), "in:4: is not well-formed XML"),
    ],
)
def test_faults_are_named(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        _ = read_documents(save(tmp_path, "in", content)).source


@given(
    st.sampled_from(list(SOURCES.values())),
    st.integers(0, 700),
    st.integers(0, 30),
    st.text('<>&/"= seg\n', max_size=4),
)
def test_a_damaged_file_is_refused_or_can_be_translated(tmp_path_factory, content, start, length, inserted):
    folder = tmp_path_factory.getbasetemp()
    written = None
    with suppress(UserError):
        file = read_documents(save(folder, "damaged", content[:start] + inserted + content[start + length :]))
        written = [f"line {number}" for number in range(len(file.source.lines))]
        file.write_submission(folder / "submission", written, "ours", "en")
    if written:
        assert read_documents(folder / "submission").texts_for("translation")[0].lines == written


def test_systems_get_names_of_their_own(tmp_path):
    both, plain = save(tmp_path, "both", SGML_REFERENCES.replace("refset", "tstset")), save(tmp_path, "plain", FIRST)
    assert list(read_systems([both, plain, plain])) == [f"{both}:A", f"{both}:B", str(plain), f"{plain} (4)"]


@pytest.mark.parametrize("name", ["newstest2012-src.es", "newstest2013-ref.en"])
def test_real_wmt_files_equal_their_plain_text(shared, name):
    folder = shared / "data" / "es-en"
    (text,) = read_documents(folder / f"{name}.sgm").texts
    assert [*map(normalise, text.lines)] == read_documents(folder / f"{name[:12]}{name[-3:]}").source.lines
