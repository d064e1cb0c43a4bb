from semdecode.text.memo import Memo


def test_function_is_called_once_for_each_text():
    calls = []
    memo = Memo(lambda text: calls.append(text) or text.upper())
    assert [memo[text] for text in "abab"] == list("ABAB")
    assert calls == ["a", "b"]


def test_long_keys_cannot_fill_the_memory():
    memo = Memo(len, budget=1000)
    for length in range(400, 500):
        assert memo["x" * length] == length
        assert len(memo) <= 3
