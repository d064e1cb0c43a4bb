import re
from math import log
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import semdecode
from semdecode.text.escaping import escape, unescape
from tests.toy_model import our_command_as_moses, write_model


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    return semdecode.load(write_model(tmp_path_factory.mktemp("model")), threads=2)


def test_translation_has_the_score_worked_out_by_hand(system):
    result = system.translate("la casa")
    assert (result.text, result.path, result.genre) == ("the house", "phrase", None)
    assert result.features["TM"] == pytest.approx([log(0.8 * 0.7), log(0.5)], abs=1e-5)
    assert result.score == pytest.approx(log(0.8 * 0.7) + 0.25 * log(0.5) + 0.5 * -2 * log(10) + 1, abs=1e-5)


def test_reserved_characters_are_escaped_and_restored(system):
    assert system.translate("d' a|b [x] &amp;").text == '"of" a|b [x] &amp;'


def test_results_come_in_order_up_to_a_bad_line(system):
    results = system.translate_many(["casa", "", "la\n"] * 100 + ["a\nb"])
    assert [next(results).text for _ in range(300)] == ["house", "", "the"] * 100
    with pytest.raises(semdecode.UserError, match="line 301: "):
        next(results)


def test_nbest_and_other_weights(system):
    assert [result.text for result in system.nbest("casa")] == ["house", "home"]
    assert system.with_weights({"TM": [-1, 0]}).translate("casa").text == "home"
    assert system.translate("casa").text == "house"
    with pytest.raises(semdecode.UserError, match="TM needs 2"):
        system.with_weights({"TM": [1]})


def test_child_process(tmp_path):
    with semdecode.load(write_model(tmp_path), moses=our_command_as_moses(tmp_path)) as system:
        assert system.translate("d' gata").text == '"of" gata'


def test_documented_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(write_model(tmp_path).parent)
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text("utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["forced"].text == "the cottage"


def test_the_readme_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(Path(__file__).parents[1])
    exec(re.findall(r"```python\n(.*?)```", Path("README.md").read_text("utf-8"), re.DOTALL)[0], {})
    assert capsys.readouterr().out == "the house\n"


@given(st.lists(st.sampled_from([*"&|<>'\"[] a;", "amp;", "&lt;", "#124;"])).map("".join))
def test_escaping_is_undone_exactly(text):
    assert unescape(escape(text)) == text
    assert not set(escape(text)) & set("|<>'\"[]")
