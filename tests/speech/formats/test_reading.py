import gzip
import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moses_wrappers.errors import UserError
from semdecode.speech.formats import graph, read_asr

SLF = """VERSION=1.0
UTTERANCE="call 7"
base=10 lmscale=2 wdpenalty=-1
N=3 L=3
I=0 t=0
I=1 t=0.2
I=2 t=0.6
J=0 S=0 E=1 W=la a=-4 l=-1
J=1 S=1 E=2 W=caza a=-6 l=-3
J=2 S=1 E=2 W=casa a=-8 l=-1
"""
CTM = """;; a comment
call A 0.0 0.2 la;article 0.9
call A * * <ALT_BEGIN>
call A 0.2 0.4 caza 0.3
call A * * <ALT>
call A 0.2 0.4 casa 0.6
call A * * <ALT_END>
"""
SAMPLES = {  # by format; each prefers "la casa" to "la caza"
    "plf": "((('la',0,1),),(('caza',-2,1),('casa',-1,1),),)\n",
    "slf": SLF,
    "kaldi": "call\n0 1 la 1,10,3_4\n1 2 caza 2,20,\n1 2 casa 1,25,5\n2 0.5,0,\n",
    "kaldi-nbest": "call-2 la caza\ncall-1 la casa\n",
    "pocketsphinx": "la caza -120\n<s> la(2) casa </s> -100\nla casa -130\n",
    "ctm": CTM,
    "jsonl": '{"hypotheses": [{"text": "la caza", "score": -12}, {"text": " la casa", "score": -10}]}\n',
}


@pytest.fixture
def save(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write


def texts(utterances):
    return [[hypothesis.text for hypothesis in utterance.hypotheses] for utterance in utterances]


def scores(utterances):
    return [hypothesis.score for utterance in utterances for hypothesis in utterance.hypotheses]


@pytest.mark.parametrize("format", SAMPLES)
def test_files_as_users_save_them_give_the_clean_result(save, format):
    text = SAMPLES[format]
    clean = [utterance[:2] for utterance in read_asr(save("in", text), format)]
    assert texts(read_asr(save("in", text), format)) == [["la casa", "la caza"]]
    assert texts(read_asr(save("in", text), format, k=1)) == [["la casa"]]
    blanks = "".join(f" {line}\t \n" for line in text.splitlines())
    for variant in (text.replace("\n", "\r\n"), "\ufeff" + text, text[:-1], blanks, gzip.compress(text.encode())):
        assert [utterance[:2] for utterance in read_asr(save("in", variant), format)] == clean


@pytest.mark.parametrize("format", SAMPLES)
@settings(max_examples=60)
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused_with_its_line(tmp_path_factory, format, data):
    text = SAMPLES[format]
    at = data.draw(st.integers(0, len(text)))
    piece = data.draw(st.sampled_from(["", "\n", " ", "0", "-", "nan", "e999", ",", "=", "\\", '"', "*", "²"]))
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes((text[:at] + piece + text[at + data.draw(st.integers(0, 12)) :]).encode())
    try:
        assert all(map(math.isfinite, scores(read_asr(path, format))))
    except UserError as error:
        assert error.file and error.line


def test_plf_scores_and_empty_lattices(save):
    path = save("in.plf", "((('a',0.25,0.5,1),('*EPS*',0.5,1,1),('b',0,1,1),),)\n\n()\n")
    found = list(read_asr(path, scores="prob"))
    assert texts(found) == [["", "a"], [""], [""]]
    assert scores(found) == pytest.approx([math.log(0.5), math.log(0.125), 0, 0])
    assert [utterance.id for utterance in found] == ["1", "2", "3"]
    assert scores(read_asr(path))[:3] == [1.5, 1, 0.75]
    with pytest.raises(UserError, match="--scores log"):
        list(read_asr(save("in.plf", SAMPLES["plf"]), scores="prob"))


def test_slf_applies_base_scale_and_penalty(save):
    (utterance,) = read_asr(save("in.slf", SLF))
    ten = math.log(10)
    assert utterance.id == "call 7"
    assert utterance.hypotheses[0][1:4] == pytest.approx(((-12 + 2 * -2 - 2) / 2 * ten, -12 * ten, -2 * ten))
    assert utterance.hypotheses[0].confidences == pytest.approx((1, 10 / 11))
    assert texts(read_asr(save("in.slf", SLF), acoustic_scale=2)) == [["la caza", "la casa"]]


def test_slf_with_words_on_nodes_long_names_escapes_and_several_lattices(save):
    nodes = "I=7 W=el\nI=1 WORD=ni\\303\\261o\nI=2 W='em\nI=0 W=!NULL\n"
    links = "J=0 START=7 END=1 acoustic=0.5\nJ=1 S=7 E=2 a=0.25\nJ=2 S=1 E=0\nJ=3 S=2 E=0\n"
    found = list(read_asr(save("in.slf", f"base=0\nNODES=4 LINKS=4\n{nodes}{links}.\n{SLF}")))
    assert texts(found) == [["el niño", "el 'em"], ["la casa", "la caza"]]
    assert scores(found)[:2] == pytest.approx([math.log(0.5), math.log(0.25)])


def test_slf_without_lm_scores_is_ranked_by_its_posteriors(save):
    text = SLF.replace("l=-1\n", "p=1\n", 1).replace("l=-3", "p=0.2").replace("l=-1", "p=0.8")
    assert scores(read_asr(save("in.slf", text))) == pytest.approx([math.log(0.8), math.log(0.2)])


def test_a_folder_is_read_in_numeric_order_and_a_list_as_given(save, tmp_path):
    files = [save(name, "la -1\n") for name in ("u10.nbest", "u2.nbest.gz", "u1.nbest")]
    save("notes.txt", "not a list")
    assert [utterance.id for utterance in read_asr(tmp_path)] == ["u1", "u2", "u10"]
    assert [utterance.id for utterance in read_asr(files)] == ["u10", "u2", "u1"]
    save("u1.slf", SLF)
    assert len(list(read_asr(tmp_path, "slf"))) == 1
    with pytest.raises(UserError, match="pocketsphinx, slf; choose"):
        read_asr(tmp_path)


def test_kaldi_lattices_with_ids_compact_or_not(save):
    words = save("words.txt", "<eps> 0\nla 1\ncasa 2\n")
    path = save("in.lat", "a\n0 1 1 1,10,7_7\n1 2 2\n2 0.5,0,\n\nb\n3 1 7 1 1,10\n1 0 9 0\n0 2 8 2\n2 0.5,0\n\nc\n\n")
    first, second, third = read_asr(path, words=words)
    assert first.hypotheses == second.hypotheses == ((("la", "casa"), -2.5, -10, -1.5, (1, 1)),)
    assert texts([third]) == [[""]]
    with pytest.raises(UserError, match="--words"):
        list(read_asr(path))


def test_costs_scores_and_ranks_agree(save):
    text = save("text", "call-1 la caza\ncall-2 la casa\n")
    by_cost = list(read_asr(text, "kaldi-nbest", costs=save("costs", "call-2 10\ncall-1 12\n")))
    by_score = list(read_asr(save("in.jsonl", SAMPLES["jsonl"])))
    by_json_cost = list(read_asr(save("in.jsonl", SAMPLES["jsonl"].replace('score": -', 'cost": '))))
    assert by_cost[0].hypotheses == by_score[0].hypotheses == by_json_cost[0].hypotheses
    by_rank = list(read_asr(save("in.jsonl", '{"hypotheses": ["la casa", "la caza"]}')))
    assert (texts(by_rank), scores(by_rank)) == (texts(by_cost), [0, -1])
    acoustic = save("acoustic", "call-1 100\ncall-2 130\n")
    (both,) = read_asr(text, "kaldi-nbest", costs=text.with_name("costs"), acoustic_costs=acoustic)
    assert both.hypotheses[0][:4] == (("la", "caza"), -22, -100, -12)


def test_kaldi_lists_lose_no_word_and_merge_duplicates(save):
    path = save("text", "call-7-1 la casa\ncall-7-10\ncall-8-1 el gato\ncall-7-2 la casa\n")
    found = list(read_asr(path, "kaldi-nbest"))
    assert [utterance.id for utterance in found] == ["call-7", "call-8"]
    assert texts(found) == [["la casa", ""], ["el gato"]]


def test_ctm_channels_pauses_and_alternatives_without_confidences(save):
    block = "a 1 * * <ALT_BEGIN>\na 1 1 1 muy\na 1 2 1 bien\na 1 * * <ALT>\na 1 * * @\na 1 * * <ALT_END>\n"
    path = save("in.ctm", f"a 1 9 1 adiós\na 2 0 1 A\\;S;tag\na 1 0 1 sí\n{block}")
    assert texts(read_asr(path)) == [["sí muy bien adiós", "sí adiós"], ["A;S"]]
    assert [utterance.id for utterance in read_asr(path, pause=2)] == ["a-1-1", "a-1-2", "a-2-1"]
    assert next(read_asr(save("in.ctm", CTM))).hypotheses[0].confidences == (0.9, 0.6)


def test_json_with_every_field_and_with_none(save):
    entry = {"text": "la casa", "acoustic": -2, "lm": -1, "confidences": [0.5, 1]}
    path = save("in.jsonl", json.dumps({"id": "a", "hypotheses": [entry]}) + '\n\n{"hypotheses": []}\n')
    first, second = read_asr(path)
    assert first[:2] == ("a", ((("la", "casa"), -3, -2, -1, (0.5, 1)),))
    assert texts([second]) == [[""]]


@pytest.mark.parametrize(
    ("format", "text", "line", "message"),
    [
        ("plf", "()\n__import__('os')\n", 2, "malformed lattice"),
        ("plf", "((('a',0,1),),(),(('b',0,1),),)", 1, "no path"),
        ("plf", "((('a',1e300,1),),)", 1, "between"),
        ("slf", SLF.replace("a=-6", "a=x"), 9, "a= is 'x'"),
        ("slf", SLF.replace("E=2 W=caza", "E=5 W=caza"), 9, "node 5"),
        ("slf", SLF.replace("E=2 W=caza", "E=1 W=caza"), 9, "cycle"),
        ("slf", SLF.rpartition("J=2")[0], 4, "cut short"),
        ("slf", SLF.replace("l=-1", "p=1").replace("l=-3", "p=1"), 1, "get_prob"),
        ("slf", "N=5 L=2000000\n", 1, "more than 1000000"),
        ("kaldi", SLF, 1, "--format slf"),
        ("kaldi", "a \0B\4\n", 1, "binary"),
        ("kaldi", "a\n0 1 la 1,1,\n", 1, "no path"),
        ("kaldi", "a\n0 1 la 1,x,\n", 2, "acoustic cost"),
        ("kaldi-nbest", "a-1 la\nla casa\n", 2, "an id and a rank"),
        ("pocketsphinx", "la -1\nla casa\n", 2, "whole-number score"),
        ("pocketsphinx", "la -1\rel -2\r", 1, "carriage return"),
        ("ctm", CTM.rpartition("call")[0], 3, "no <ALT_END>"),
        ("ctm", CTM.replace("0.9", "90"), 2, "from 0 to 1"),
        ("jsonl", '{"hypotheses": [{"text": "a", "score": NaN}]}', 1, "expected a number"),
        ("jsonl", '{"hypotheses": [{"text": "a", "score": 1}, "b"]}', 1, "only some"),
        ("jsonl", "\n" + "[" * 5000, 2, "not valid JSON"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_malformed_input_names_its_line(save, format, text, line, message):
    with pytest.raises(UserError, match=message) as caught:
        list(read_asr(path := save("in", text), format))
    assert (caught.value.file, caught.value.line) == (path, line)


@pytest.mark.parametrize("format", ["slf", "kaldi", "ctm"])
def test_too_many_arcs_are_refused(save, format, monkeypatch):
    monkeypatch.setattr(graph, "MAX_ARCS", 2)
    with pytest.raises(UserError, match="more than 2 arcs"):
        list(read_asr(save("in", SAMPLES[format]), format))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [("a.txt", {}, "give --format"), ("a.plf", {"k": 0}, "k from 1"), ("a.ctm", {"scores": "prob"}, "does not apply")],
)
def test_bad_options_are_refused_before_reading(name, options, message):
    with pytest.raises(UserError, match=message):
        read_asr(name, **options)


def test_confidences_and_best_lists_match_pocketsphinx_s_own(shared):
    folder = shared / "data/slt/formats/pocketsphinx"
    lists, lattices = read_asr(folder, "pocketsphinx"), read_asr(folder, "slf", k=1000)
    triples = list(zip(read_asr(folder / "1best.ctm"), lists, lattices, strict=True))
    own, listed, lattice = triples[1]
    assert listed.hypotheses[0].words == own.hypotheses[0].words
    ours = next(each for each in lattice.hypotheses if each.words == own.hypotheses[0].words)
    assert ours.confidences == pytest.approx(own.hypotheses[0].confidences, abs=0.05)


def test_one_lattice_in_htk_s_and_kaldi_s_form(shared, save):
    folder = shared / "data/slt/formats/theanolm"
    words = save("words.txt", "".join(f"w{number} {number}\n" for number in range(1, 14)))
    (htk,), (kaldi,) = read_asr(folder / "lattice.slf", k=99), read_asr(folder / "lattice.lat", k=99, words=words)
    assert (htk.id, len(htk.hypotheses)) == (kaldi.id, len(kaldi.hypotheses))
    assert htk.hypotheses[0][2:4] == pytest.approx(kaldi.hypotheses[0][2:4])


def test_nist_s_samples(shared):
    found = list(read_asr(shared / "data/slt/formats/sctk"))
    assert [utterance.id for utterance in found] == ["2347-A", "2347-B", "3129-A", "3129-B"] * 2
    assert found[0].hypotheses[0].words[:4] == found[4].hypotheses[0].words[:4] == ("THEY", "PRIDE", "ABOUT", "A;S")
