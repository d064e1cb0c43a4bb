import pytest
from hypothesis import given
from hypothesis import strategies as st

from moses_wrappers.errors import UserError
from semdecode.text.characters import normalise
from semdecode.text.corpus import corpus_from_lines
from semdecode.text.pipeline import TokenizedText, language_code, load_pipeline, raw_text, split_tokens

RAW = raw_text("es", "en")


def test_reserved_characters_are_text():
    prepared = RAW.prepare("3 < 5 & 7 > 2 ||| [x] &amp;")
    assert prepared == "3 &lt; 5 &amp; 7 &gt; 2 &#124; &#124; &#124; &#91; x &#93; &amp; amp ;"
    assert RAW.restore(RAW.prepare("3 < 5 & 7 > 2"), "") == "3 < 5 & 7 > 2"


@pytest.mark.parametrize("pipeline", [RAW, TokenizedText()])
def test_literal_markers_are_not_markers(pipeline):
    assert not {"<s>", "</s>", "<unk>"} & set(pipeline.prepare_target("a <s> <unk> </s> e").split())


@given(st.text())
def test_no_character_is_lost_on_the_way_there_and_back(line):
    assert RAW.restore(RAW.prepare(line), "x").replace(" ", "") == normalise(line).replace(" ", "")


def test_tokenised_text_is_not_tokenised_again():
    line = "Dr. it's nin\u0303o, a|b c\u00a0d"
    assert TokenizedText().restore(TokenizedText().prepare(f" {line}\t"), line) == line


@given(st.text("ab \t\r\0\x0b\x0c\x1c\x85\u00a0\u2028"))
def test_tokens_are_those_of_the_corpus_reader(line):
    corpus = corpus_from_lines([line])
    assert split_tokens(line) == [corpus.vocabulary[word] for word in corpus.words]


def test_language_tags():
    assert [language_code(tag) for tag in ("es", "EN", "pt-BR", "zh_Hant")] == ["es", "en", "pt", "zh"]
    with pytest.raises(UserError, match="'Spanish' is not a language code"):
        raw_text("Spanish", "en")


def test_tokenised_pipeline_is_saved(tmp_path):
    TokenizedText().save(tmp_path)
    assert isinstance(load_pipeline(tmp_path), TokenizedText)


@pytest.mark.parametrize("settings", ["source = ", 'source = "es"'])
def test_damaged_settings_are_refused(tmp_path, settings):
    (tmp_path / "text.toml").write_text(settings)
    with pytest.raises(UserError, match="is damaged"):
        load_pipeline(tmp_path)


@pytest.mark.parametrize("text", ["안녕 친구", "a 👨\u200d🔬 b", "a ❤\ufe0f, 👍🏽."])
def test_korean_words_and_emoji_come_through_as_they_are(text):
    pipeline = raw_text("es", "en")
    assert pipeline.restore(pipeline.prepare(text), text) == text
