import xmlrpc.client
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semdecode.server.rpc import BAD_REQUEST, NO_SUCH_METHOD, answer_call
from tests.server.running import as_moses, on_thread


@pytest.fixture(scope="module")
def client(private_cache):
    with on_thread(as_moses()) as started:
        yield started


def spans(reply):
    return [tuple(span[key] for key in ("src-start", "src-end", "tgt-start", "tgt-end")) for span in reply["align"]]


def links(reply):
    return [(link["source-word"], link["target-word"]) for link in reply["word-align"]]


def call_body(text, preamble=""):
    member = f"<member><name>text</name><value>{text}</value></member>"
    parameters = f"<params><param><value><struct>{member}</struct></value></param></params>"
    return f"{preamble}<methodCall><methodName>translate</methodName>{parameters}</methodCall>".encode()


def test_text_ends_in_a_blank_as_on_stdout(client):
    assert client.call({"text": "la casa\n", "id": 7}) == {"text": "the house "}
    assert client.call({"text": ""}) == {"text": ""}


@pytest.mark.parametrize("yes", ["true", "1", True])
def test_alignments(client, yes):
    reply = client.call({"text": "mi casa verde", "align": yes, "word-align": yes, "report-all-factors": yes})
    assert reply["text"] == "mi |0-0| green house |1-2| "
    assert spans(reply) == [(0, 0, 0, 0), (1, 2, 1, 2)]
    assert links(reply) == [(0, 0), (1, 2), (2, 1)]
    unmarked = client.call({"text": "mi casa verde", "align": yes, "no-ReportSegmentation": "true"})
    assert (unmarked["text"], spans(unmarked)) == ("mi green house ", spans(reply))


def test_nbest_entries_add_up(client):
    reply = client.call({"text": "la casa", "nbest": 10, "add-score-breakdown": "true", "word-align": "true"})
    assert sorted(entry["hyp"] for entry in reply["nbest"]) == ["it home ", "it house ", "the home ", "the house "]
    assert reply["nbest"][0]["hyp"] == reply["text"]
    weights = {"LM": [0.5], "Distortion0": [0.3], "WordPenalty0": [-0.5], "TM": [1, 0.25]}
    for entry in reply["nbest"]:
        assert entry["scores"].keys() == weights.keys()
        products = [w * v for name in weights for w, v in zip(weights[name], entry["scores"][name][0], strict=True)]
        assert entry["totalScore"] == pytest.approx(sum(products), abs=1e-5)
        assert links(entry) == [(0, 0), (1, 1)]
    assert reply["nbest"][0]["fvals"].endswith(" WordPenalty0= -2 TM= -0.579818 -0.693147")


def test_settings_hold_for_one_request(client):
    marked = {"text": 'la <n translation="flat">casa</n>'}
    assert client.call(marked | {"xml-input": "exclusive"})["text"] == "the flat "
    assert "<n" in client.call(marked)["text"]
    limits = {"max-phrase-length": 1, "stack": 50, "search-algorithm": "cube", "cube-pruning-pop-limit": 50}
    assert client.call({"text": "casa verde", **limits})["text"] == "house green "
    assert client.call({"text": "casa verde"})["text"] == "green house "


def test_output_flags_are_the_defaults_of_requests():
    with on_thread(as_moses("-t", "-mark-unknown", "-print-alignment-info", "-n-best-list", "-", "2")) as client:
        reply = client.call({"text": "la mesa"})
    assert reply["text"] == "the |0-0| UNKmesa |1-1| "
    assert (len(reply["align"]), links(reply), len(reply["nbest"])) == (2, [(0, 0), (1, 1)], 2)


@pytest.mark.parametrize("case", ["unknown-mark", "xml-exclusive", "chart-scores", "nbest-distinct"])
def test_replies_hold_what_moses_printed(shared, case, monkeypatch):
    monkeypatch.chdir(shared / "moses-goldens" / "decoding" / "cases" / case)
    read = {name: Path(name).read_text("utf-8").splitlines() for name in ("args", "input", "stdout", "nbest")}
    with on_thread(as_moses(*read["args"], ini=read["args"][read["args"].index("-f") + 1])) as client:
        replies = [client.call({"text": line, "add-score-breakdown": True}) for line in read["input"]]
    assert [reply["text"].strip() for reply in replies] == [line.strip() for line in read["stdout"]]
    for entry, line in zip((entry for reply in replies for entry in reply["nbest"]), read["nbest"], strict=True):
        _, text, values, score = line.split("|||")[:4]
        assert entry["hyp"].split() == text.split()
        assert entry["totalScore"] == pytest.approx(float(score), abs=2e-3)
        for ours, theirs in zip(entry["fvals"].split(), values.split(), strict=True):
            assert ours == theirs or float(ours) == pytest.approx(float(theirs), abs=2e-3)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "text: is missing"),
        ("la casa", "takes one struct"),
        ({"text": 7}, "text: should be a valid string"),
        ({"text": "la\ncasa"}, "line break"),
        ({"text": "la " * 10_001}, "the limit of 10000"),
        ({"text": "la\x01"}, "control characters as JSON"),
        ({"text": "la", "sg": "true"}, "sg: .* search graphs"),
        ({"text": "la", "topt": True}, "topt: "),
        ({"text": "la", "weights": "LM= 1"}, "weights: "),
        ({"text": "la", "nbest": 10**9}, "nbest: should be less than or equal to 1000"),
        ({"text": "la", "stack": 0}, "stack: "),
        ({"text": "la", "xml-input": "yes"}, "xml-input: should be 'pass-through'"),
        ({"text": "la", "search-algorithm": "3"}, "search-algorithm: should be normal or cube"),
    ],
)
def test_bad_requests_get_a_fault(client, fields, message):
    with pytest.raises(xmlrpc.client.Fault, match=message) as caught:
        client.call(fields)
    assert caught.value.faultCode == BAD_REQUEST
    assert client.call({"text": "la", "sg": "false", "topt": False}) == {"text": "the "}


def test_other_methods_get_a_fault(client):
    with pytest.raises(xmlrpc.client.Fault, match="updater") as caught:
        client.call({}, "updater")
    assert caught.value.faultCode == NO_SUCH_METHOD


def test_entities_are_refused(client, tmp_path):
    (tmp_path / "secret").write_text("casa")
    bomb = '<!ENTITY e0 "la ">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities in (bomb, f'<!ENTITY e9 SYSTEM "{(tmp_path / "secret").as_uri()}">'):
        _, reply = client.send("/RPC2", call_body("&e9;", f"<!DOCTYPE methodCall [{entities}]>"))
        with pytest.raises(xmlrpc.client.Fault, match="DOCTYPE"):
            xmlrpc.client.loads(reply)


def test_markup_stays_text(client):
    text = "<script>alert(1)</script> & ]]> &amp; \"a\" 'b' ñ\U0001f600 c\x7fd"
    assert client.call({"text": text})["text"] == f"{text} "
    assert client.call({"text": xmlrpc.client.Binary(text.encode())})["text"] == f"{text} "
    assert client.json(text=f"{text} e\x01\x1bf")[1]["text"] == f"{text} e\x01\x1bf"


def test_what_xml_cannot_hold_does_not_break_a_reply():
    reply = answer_call(lambda fields: {"text": fields["text"] + "\x01\uffff"}, call_body(escape("<a>") + "&#13;"))
    assert xmlrpc.client.loads(reply)[0] == ({"text": "<a>\r\ufffd\ufffd"},)


TAGS = "value struct member name array data int boolean double base64 bigdecimal nil fault params methodName unknown"


def elements(inside):
    return st.builds("<{0}>{1}</{0}>".format, st.sampled_from(TAGS.split()), st.lists(inside, max_size=3).map("".join))


@given(st.recursive(st.sampled_from(["", "1", "la", "ñ"]), elements, max_leaves=8), st.booleans())
def test_any_xml_gets_a_reply(content, wrapped):
    reply = answer_call(lambda fields: {"text": ""}, call_body(content) if wrapped else content.encode())
    assert b"<methodResponse>" in reply
