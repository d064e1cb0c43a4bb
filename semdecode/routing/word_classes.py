"""A letter for each token, so that the shape of a sentence is a string and its spans are regular expressions."""

import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from moses_wrappers.errors import UserError
from semdecode.text.characters import normalise
from semdecode.text.escaping import unescape
from semdecode.text.lines import read_lines
from semdecode.text.pipeline import language_code

WordLists = Mapping[str, list[str]]

WORD, CAPITALISED, NUMBER, SYMBOL = "w", "W", "n", "y"
LISTS = {"conjunctions": "c", "subordinators": "s", "of": "o"}

_OWN_LISTS = Path(__file__).with_name("word_lists")
_MARKS = {",": ",，、،", ";": ";:；：؛", ".": ".!…。！¡।", "?": "?¿？؟", '"': "\"'„‚"}
_LETTERS = {mark: letter for letter, marks in _MARKS.items() for mark in marks}
_LETTERS_BY_CATEGORY = {"Ps": "(", "Pe": ")", "Pi": '"', "Pf": '"', "Pd": "-"}


def load_word_lists(language: str | None, file: Path | None = None) -> WordLists:
    """The lists in the user's `file`, and ours for those that it leaves out. Most languages have none of ours."""
    lists: dict[str, list[str]] = {name: [] for name in LISTS}
    if language and (own := _OWN_LISTS / f"{language_code(language)}.toml").exists():
        lists |= _read_lists(own)
    return lists | _read_lists(file) if file else lists


def listed_letters(lists: WordLists) -> dict[str, str]:
    return {word: LISTS[name] for name, words in lists.items() for word in words}


def letter_of(token: str, listed: Mapping[str, str]) -> str:
    """One of the constants above, a value of LISTS, or a mark that stands for its kind: , ; . ? - ( ) or a quote."""
    text = unescape(token)
    if letter := listed.get(text.lower()):
        return letter
    if any(map(str.isalpha, text)):
        return CAPITALISED if text[0].isupper() else WORD
    if any(map(str.isdigit, text)):
        return NUMBER
    return _LETTERS.get(text[0]) or _LETTERS_BY_CATEGORY.get(unicodedata.category(text[0]), SYMBOL)


def _read_lists(file: Path) -> dict[str, list[str]]:
    try:
        lists = tomllib.loads("\n".join(read_lines(file)))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f'is not TOML ({error}); write lines such as: of = ["de", "del"]', file) from None
    for name, words in lists.items():
        if name not in LISTS:
            raise UserError(f"has the unknown list {name!r}; the lists are {', '.join(LISTS)}", file)
        if not isinstance(words, list) or not all(isinstance(word, str) and len(word.split()) == 1 for word in words):
            raise UserError(f'{name} must be a list of single words, such as ["de", "del"]', file)
    return {name: [normalise(word).lower() for word in words] for name, words in lists.items()}
