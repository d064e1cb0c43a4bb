import contextlib
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moses_wrappers.errors import UserError
from moses_wrappers.input_reader import InputReader, numbered_inputs
from moses_wrappers.io_options import InputOptions, InputType
from moses_wrappers.model import InputFeature, ModelSpec
from moses_wrappers.plf import parse_plf
from moses_wrappers.search_options import SearchOptions
from moses_wrappers.source import Source

MODEL = ModelSpec((InputFeature(name="In", tuneable=(True, True), real_word_count=True),))


def read(line, **options):
    return InputReader(InputOptions(**options), MODEL, SearchOptions(), "input").read(line, 7)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (" a \t b\r", ["a", "b"]),
        ("a\u00a0b c\u2028d", ["a\u00a0b", "c\u2028d"]),
        ("a|b | [x]", ["a", "", "[x]"]),
        ('<SEG id="7"> a b </seg>', ["a", "b"]),
        ("<b> a </b>", ["<b>", "a", "</b>"]),
    ],
)
def test_words(line, words):
    assert read(line) == Source(words)


def test_walls_at_punctuation():
    assert read(", a ; b c .", monotone_at_punctuation=True).walls == [1, 2, 4]


def test_markup():
    line = 'a<wall/><zone>b <n translation="x y||z" prob="0.5||0">c</n></zone> <m english="w" span="0-1"/> 3 < 5 > 2'
    source = read(line, xml_mode="exclusive")
    assert source.words == ["a", "b", "c", "3", "<", "5", ">", "2"]
    assert source.forced == [(2, 3, ["x", "y"], log(0.5)), (2, 3, ["z"], -100), (0, 2, ["w"], 0)]
    assert (source.walls, source.zones, source.xml_mode) == ([0], [(1, 3)], "exclusive")
    assert read(line, xml_mode="ignore") == Source(source.words, walls=[0], zones=[(1, 3)])
    assert read("a {{wall/}} b", xml_mode="ignore", xml_brackets=("{{", "}}")).walls == [0]


@pytest.mark.parametrize(
    "line",
    ['<n translation="x">casa', "a </n>", "<a> b </c>", "a <b", '<n span="5"/> a', '<n english="x" prob="p">a</n>'],
)
def test_malformed_markup_is_reported_and_read_as_words(line, caplog):
    assert read(line, xml_mode="inclusive") == Source(line.split())
    assert caplog.messages[0].startswith("input:7: ")


def test_lattice():
    source = read(r"((('d\'a',0.5,1), ('b' , 0, 2),),(('c|X',1.0,1)))", kind=InputType.LATTICE)
    assert source == Source(["d'a", "b", "c"], "lattice", [(0, 1, [log(0.5), -1]), (0, 2, [-100, -1]), (1, 2, [0, -1])])
    assert read("()", kind=InputType.LATTICE) == Source([])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("((('a',1,1),)", "character 14"),
        ("((('a',1+1,1),),)", "expected numbers"),
        ("((('a',1,2),),)", "advances by 2"),
        ("((('a',1,1,1),),)", "2 scores, but In takes 1"),
        ("((('a',-3.2,1),),)", "not logarithms"),
        ("((('*EPS*',1,1),),)", "epsilon"),
        ("((('a',1,1),),(),)", "no arc leaves node 1"),
    ],
)
def test_malformed_lattice(line, message):
    with pytest.raises(UserError, match=message):
        read(line, kind=InputType.LATTICE)


@given(st.lists(st.lists(st.tuples(st.text("a'\"\\(), é", min_size=1), st.floats(-1e9, 1), st.just(1)))))
def test_plf_reads_what_python_prints(nodes):
    expected = [[(word, (score,), distance) for word, score, distance in node] for node in nodes]
    assert parse_plf(repr(tuple(map(tuple, nodes)))) == expected


def test_confusion_networks():
    inputs = list(numbered_inputs(["a 0.5 *EPS* 2", "b 1", "", "", "c"], InputType.CONFUSION_NETWORK))
    assert inputs == [(1, "a 0.5 *EPS* 2\nb 1"), (4, ""), (5, "c")]
    arcs = [(0, 1, [log(0.5), -1]), (0, 1, [0, 0]), (1, 2, [0, -1])]
    assert read(inputs[0][1], kind=InputType.CONFUSION_NETWORK) == Source(
        ["a", "*EPS*", "b"], "confusion-network", arcs
    )
    with pytest.raises(UserError, match="column 1"):
        read("c", kind=InputType.CONFUSION_NETWORK)


@pytest.mark.parametrize(("line", "message"), [("a " * 10_001, "limit"), ("a\nb", "line break"), ("\udcf1", "UTF-8")])
def test_refused_lines(line, message):
    with pytest.raises(UserError, match=message):
        read(line)


PIECES = [
    "<",
    ">",
    "/",
    "zone",
    "wall",
    ' span="1"',
    ' english="x"',
    " a ",
    "(",
    "((",
    ")",
    ",",
    "'a'",
    "1",
    " 1",
    "\n",
]


@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(InputType))
def test_any_line_is_refused_or_lies_within_bounds(pieces, kind):
    with contextlib.suppress(UserError):
        source = read("".join(pieces), kind=kind, xml_mode="inclusive")
        assert all(
            0 <= span[0] < span[1] <= len(source.words) for span in (*source.forced, *source.zones, *source.arcs)
        )
