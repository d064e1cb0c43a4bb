"""QuEst's 79 black-box features (Specia et al. 2013), under its numbers.

We read its a-z as any letter, take x / 0 as 0, and use natural logarithms.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

from semdecode.speech.features.resources import ORDERS, THRESHOLDS, Resources
from semdecode.speech.features.sentences import Floats, Sentences, ratio
from semdecode.speech.features.tags import Taggers, classified, tagged
from semdecode.text.corpus import corpus_from_lines

_SIDES = ("source", "target")
_MARKS = {"full_stop": ".", "comma": ",", "colon": ":", "semicolon": ";", "question": "?", "exclamation": "!"}
_QUOTES = '"«»“”„'
_NUMBER = re.compile(r"[-+]?\d[\d.,]*")
_NOUNS, _VERBS, _PRONOUNS = {"NOUN", "PROPN"}, {"VERB", "AUX"}, {"PRON"}
_CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}


def _numbered(first: int, *names: str, step: int = 1) -> dict[int, str]:
    return {first + step * at: name for at, name in enumerate(names)}


_NAMES = {
    **_numbered(1001, "source_tokens", "target_tokens", "source_per_target", "target_per_source"),
    **_numbered(1005, "length_difference", "source_token_length", "unmatched_brackets", "unmatched_quotes"),
    **_numbered(1009, *(f"{s}_{name}" for s in _SIDES for name in ("log_prob", "perplexity", "perplexity_no_end"))),
    1015: "target_tokens_per_type",
    **_numbered(
        1016,
        *(f"translations_{least}{form}" for form in ("", "_times_count", "_over_count") for least in THRESHOLDS),
        step=2,
    ),
    **_numbered(1046, *(f"{order}grams_quartile_{quartile}" for order in ORDERS for quartile in (1, 2, 3, 4))),
    **_numbered(1058, *(f"{order}grams_seen" for order in ORDERS), "source_word_count"),
    **_numbered(1062, *(f"{mark}_difference{form}" for mark in _MARKS for form in ("", "_per_word"))),
    **_numbered(1074, "source_punctuation", "target_punctuation", "punctuation_difference"),
    **_numbered(1077, "source_numbers", "target_numbers", "number_difference"),
    **_numbered(1080, "source_non_letters", "target_non_letters", "letters_ratio"),
    **_numbered(1083, "source_content", "target_content", "content_ratio", "tag_log_prob", "tag_perplexity"),
    **_numbered(1088, "source_nouns", "source_verbs", "target_nouns", "target_verbs"),
    **_numbered(1092, "noun_ratio", "verb_ratio", "pronoun_ratio"),
}
BLACK_BOX_NAMES = tuple(f"q{number}_{name}" for number, name in _NAMES.items())
SOURCE_TOKENS, SOURCE_LOG_PROB = (list(_NAMES).index(number) for number in (1001, 1009))

Columns = Iterator[tuple[int, list[Floats]]]
"""Runs of features, each with the number of its first."""


def black_box_features(sources: Sequence[str], targets: Sequence[str], resources: Resources | None = None) -> Floats:
    """A row for each pair of lines of tokens. Give thousands at once.

    Without resources, 1009-1014, 1016-1061 and 1083-1094 are 0. Without taggers, 1088-1094 are; content words are then
    those that are not frequent, and induced classes stand in for the tags.
    """
    source, target = (Sentences(corpus_from_lines(lines)) for lines in (sources, targets))
    runs = [*_shape(source, target), *_marks(source, target)]
    if resources:
        runs += _familiarity(source, resources)
        runs += [(1009, source.fluency(resources.source_lm) + target.fluency(resources.target_lm))]
        taggers = resources.taggers
        runs += _tags(source, target, resources, taggers) if taggers else _classes(source, target, resources)
    rows = np.zeros((len(sources), len(_NAMES)))
    for number, columns in runs:
        first = list(_NAMES).index(number)
        rows[:, first : first + len(columns)] = np.column_stack(columns)
    return rows


def _shape(source: Sentences, target: Sentences) -> Columns:
    s, t = source.lengths.astype(np.float64), target.lengths.astype(np.float64)
    yield 1001, [s, t, ratio(s, t), ratio(t, s), ratio(abs(s - t), s), source.share(source.each(len))]
    brackets = sum(abs(_count(target, pair[0]) - _count(target, pair[1])) for pair in ("()", "[]", "{}"))
    yield 1007, [np.asarray(brackets), _count(target, *_QUOTES) % 2]
    _, owners = target.distinct_ngrams(1)
    yield 1015, [ratio(t, target.total(np.ones(len(owners)), owners))]


def _marks(source: Sentences, target: Sentences) -> Columns:
    differences = [abs(_count(source, mark) - _count(target, mark)) for mark in _MARKS.values()]
    yield 1062, [column for each in differences for column in (each, ratio(each, target.lengths))]
    for number, test, per in ((1074, _is_punctuation, target), (1077, _is_number, source)):
        s, t = source.total(source.each(test)), target.total(target.each(test))
        yield number, [ratio(s, source.lengths), ratio(t, target.lengths), ratio(abs(s - t), per.lengths)]
    s, t = source.total(source.each(str.isalpha)), target.total(target.each(str.isalpha))
    letters = ratio(ratio(s, source.lengths), ratio(t, target.lengths))
    yield 1080, [source.lengths - s, ratio(target.lengths - t, target.lengths), letters]


def _count(side: Sentences, *words: str) -> Floats:
    return side.total(side.each(words.__contains__))


def _is_punctuation(word: str) -> bool:
    return all(unicodedata.category(character).startswith("P") for character in word)


def _is_number(word: str) -> bool:
    return bool(_NUMBER.fullmatch(word))


def _familiarity(source: Sentences, resources: Resources) -> Columns:
    """How well the training text knows the source."""
    translations = resources.translations.find(source.hashes).T
    counts = resources.counts[0].find(source.ngrams(1)[0]).astype(np.float64)
    weights = np.ones_like(counts), counts, ratio(np.ones_like(counts), counts)
    yield 1016, [source.share(weight * above) for weight in weights for above in translations]
    for order, lookup, bounds in zip(ORDERS, resources.counts, resources.quartiles, strict=True):
        keys, owners = source.ngrams(order)
        quartiles = np.searchsorted([0, *bounds], lookup.find(keys))  # 0 for the unseen
        yield 1042 + 4 * order, [source.share(quartiles == quartile, owners) for quartile in (1, 2, 3, 4)]
        keys, owners = source.distinct_ngrams(order)
        counts = lookup.find(keys)
        yield 1057 + order, [source.share(counts > 0, owners)]
        if order == 1:
            yield 1061, [source.share(counts, owners)]


def _classes(source: Sentences, target: Sentences, resources: Resources) -> Columns:
    s, t = (
        side.share(side.each(lambda word: any(map(str.isalpha, word))) > function_words.find(side.hashes))
        for side, function_words in zip((source, target), resources.function_words, strict=True)
    )
    classes = Sentences(classified(target.corpus, resources.classes.find(target.corpus.vocabulary.hashes)))
    yield 1083, [s, t, ratio(s, t), *classes.fluency(resources.tag_lm)[:2]]


def _tags(source: Sentences, target: Sentences, resources: Resources, taggers: Taggers) -> Columns:
    sides = Sentences(tagged(source.corpus, taggers.source)), Sentences(tagged(target.corpus, taggers.target))
    content, nouns, verbs, pronouns = (
        [side.share(side.each(tags.__contains__)) for side in sides] for tags in (_CONTENT, _NOUNS, _VERBS, _PRONOUNS)
    )
    yield 1083, [*content, ratio(*content), *sides[1].fluency(resources.tag_lm)[:2]]
    yield 1088, [nouns[0], verbs[0], nouns[1], verbs[1], ratio(*nouns), ratio(*verbs), ratio(*pronouns)]
