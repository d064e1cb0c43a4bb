"""Targets for test sets with markup, and for parses. The seeds are model-written."""

import io

from semdecode.text.documents.files import read_documents
from semdecode.text.documents.references import References
from semdecode.text.syntax import ROOT
from semdecode.text.syntax_files import read_conllu
from tests.fuzz.target import saved, target


def translate_and_read_back(data, folder):
    file = read_documents(saved(data, folder))
    references = References([file.path])
    references.align(file.texts[0])
    lines = [f"a & <{number}>" for number in range(len(file.source.segments))]
    file.write_submission(folder / "out", lines, "ours", "en")
    assert read_documents(folder / "out").texts_for("translation")[0].lines == lines


@target(
    '<srcset setid="t" srclang="es">\n<doc docid="a&b" genre=news>\n<p>\n<seg id="1">la casa &amp; 3 < 5 &#241;</seg>\n'
    "<seg id=2/>\n</p>\n</doc>\n</srcset>\n",
    '<refset trglang=\'en\' refid=A><DOC sysid="ref" docid="a"><seg id="1">the\nhouse</seg></DOC></refset>',
)
def sgml(data, folder):
    translate_and_read_back(data, folder)


@target(
    '<?xml version="1.0"?>\n<dataset id="t"><!-- x --><doc id="a"><src lang="es"><p><seg id="1">la <b>casa</b></seg>'
    '</p></src><ref lang="en" translator="A"><p><seg id="1">the &amp; house</seg></p></ref></doc></dataset>\n',
    '<!DOCTYPE mteval SYSTEM "x.dtd"><mteval><srcset srclang="es"><doc docid="a"><seg id="1">la</seg></doc></srcset>'
    '<refset refid="A"><doc docid="a"><seg id="1">the</seg></doc></refset></mteval>',
)
def wmt_xml(data, folder):
    translate_and_read_back(data, folder)


@target(
    "# text\n1\tVoy\t_\tVERB\t_\t_\t0\troot\t_\t_\n2-3\tal\t_\t_\t_\t_\t_\t_\t_\t_\n2\ta\t_\tADP\t_\t_\t4\tcase\t_\t_\n"
    "3\tel\t_\tDET\t_\t_\t4\tdet\t_\t_\n4\tmar.\t_\tNOUN\t_\t_\t1\tobl\t_\t_\n4.1\tx\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
    "1\td'\t_\tADP\t_\t_\t0\troot\t_\t_\n"
)
def conllu(data, folder):
    sentences = [["voy", "al", "mar", "."], [], ["d&apos;"]]
    for tokens, parse in zip(sentences, read_conllu(io.BytesIO(data), sentences), strict=True):
        assert len(parse.heads) == len(parse.relations) == len(parse.tags) == len(tokens)
        for token in range(len(tokens)):
            for _ in tokens:
                token = token if token == ROOT else parse.heads[token]
            assert token == ROOT
