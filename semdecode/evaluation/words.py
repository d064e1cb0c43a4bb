"""The words that our own metrics count."""

from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

_TOKENIZER = Tokenizer13a()  # type: ignore[no-untyped-call]


def split_words(line: str, lowercase: bool = False) -> list[str]:
    """Split raw text as mteval-v13a.pl and sacreBLEU do."""
    tokens: str = _TOKENIZER(line.lower() if lowercase else line)
    return tokens.split()
