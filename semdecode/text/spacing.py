"""Where a text puts spaces around punctuation, as a list of exceptions learnt from general to specific.

A rule is a line of six fields: what Moses does at a boundary, the two tokens before it, the two after it, and what to
do instead. `space <any> ’ t <any> join` says that no space goes between ’ and t.
"""  # noqa: RUF002

from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from moses_wrappers.errors import UserError
from semdecode.storage.atomic import write_lines
from semdecode.text.lines import read_lines
from semdecode.text.memo import Memo

_ACTIONS = ("join", "space")
_ANY, _EDGE = "<any>", "<edge>"  # no token looks like these, since the tokeniser splits off < and >
_LEAST_GAIN = 3  # the mistakes in the training text that a rule must mend, beyond those that it makes


class Boundary(NamedTuple):
    spaced: bool  # by Moses
    far_left: str  # a shape, like `far_right`
    left: str
    right: str
    far_right: str


_Context = tuple[bool, str, str, str, str]


def _shape(token: str) -> str:
    first = token[0]
    return "<number>" if first.isdigit() else "<Word>" if first.isupper() else "<word>" if first.isalpha() else token


_SHAPES = Memo(_shape)

# What a rule may look at, from general to specific. One token is enough only if it is punctuation.
_VIEWS: tuple[Callable[[Boundary], _Context | None], ...] = (
    lambda b: None if b.left[0].isalnum() else (b.spaced, _ANY, b.left, _ANY, _ANY),
    lambda b: None if b.right[0].isalnum() else (b.spaced, _ANY, _ANY, b.right, _ANY),
    lambda b: (b.spaced, _ANY, _SHAPES[b.left], _SHAPES[b.right], _ANY),
    lambda b: (b.spaced, b.far_left, _SHAPES[b.left], _SHAPES[b.right], _ANY),
    lambda b: (b.spaced, _ANY, _SHAPES[b.left], _SHAPES[b.right], b.far_right),
    lambda b: (b.spaced, b.far_left, _SHAPES[b.left], _SHAPES[b.right], b.far_right),
    lambda b: (b.spaced, _ANY, b.left, _SHAPES[b.right], _ANY) if b.left[0].isalnum() else None,
    lambda b: (b.spaced, _ANY, _SHAPES[b.left], b.right, _ANY) if b.right[0].isalnum() else None,
)


def boundary_at(tokens: list[str], at: int, spaced: bool) -> Boundary:
    far_left = _SHAPES[tokens[at - 2]] if at >= 2 else _EDGE
    far_right = _SHAPES[tokens[at + 1]] if at + 1 < len(tokens) else _EDGE
    return Boundary(spaced, far_left, tokens[at - 1], tokens[at], far_right)


class SpacingRules:
    def __init__(self, rules: Mapping[_Context, bool]) -> None:
        self._rules = rules

    def spaced(self, boundary: Boundary) -> bool:
        """The most specific rule decides."""
        for view in reversed(_VIEWS):
            if (context := view(boundary)) and context in self._rules:
                return self._rules[context]
        return boundary.spaced

    def save(self, path: Path) -> None:
        rules = sorted(self._rules.items())
        write_lines(path, (" ".join([_ACTIONS[key[0]], *key[1:], _ACTIONS[spaced]]) for key, spaced in rules))


def learn_spacing(seen: Mapping[tuple[Boundary, bool], int]) -> SpacingRules:
    """Learn from how often each boundary had a space, and how often none."""
    rules: dict[_Context, bool] = {}
    guesses = [boundary.spaced for boundary, _ in seen]
    for view in _VIEWS:
        contexts = [view(boundary) for boundary, _ in seen]
        gains: Counter[tuple[_Context, bool]] = Counter()
        for context, guess, ((_, spaced), count) in zip(contexts, guesses, seen.items(), strict=True):
            if context:
                gains[context, not guess] += -count if guess == spaced else count
        rules |= {context: spaced for (context, spaced), gain in gains.items() if gain >= _LEAST_GAIN}
        guesses = [
            rules.get(context, guess) if context else guess for context, guess in zip(contexts, guesses, strict=True)
        ]
    return SpacingRules(rules)


def load_spacing(path: Path) -> SpacingRules:
    rules = {}
    for number, line in enumerate(read_lines(path), 1):
        match line.split():
            case [moses, far_left, left, right, far_right, action] if moses in _ACTIONS and action in _ACTIONS:
                rules[moses == "space", far_left, left, right, far_right] = action == "space"
            case [_, *_]:
                raise UserError("a spacing rule is join or space, four tokens, then join or space", path, number)
    return SpacingRules(rules)
