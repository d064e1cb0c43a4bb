"""JSON Lines, for any other recogniser: {"id": "a", "hypotheses": [{"text": "la casa", "score": -1.5}]}."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from moses_wrappers.errors import UserError
from moses_wrappers.tokens import check_line
from semdecode.speech.formats.fields import LOG_ZERO, confidence, located, natural_log, number
from semdecode.speech.formats.options import Options
from semdecode.speech.formats.utterance import Hypothesis, Utterance, listed_utterance
from semdecode.text.lines import read_lines


def read_jsonl(path: Path, options: Options) -> Iterator[Utterance]:
    for line, text in enumerate(read_lines(path), 1):
        if text.strip():
            with located(path, line):
                yield _utterance(text, line, options)


def _utterance(text: str, line: int, options: Options) -> Utterance:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"not valid JSON ({getattr(error, 'msg', error)}); write one object on each line") from None
    if not isinstance(record, dict) or not isinstance(record.get("hypotheses"), list):
        raise UserError('expected an object such as {"hypotheses": [{"text": "la casa", "score": -1.5}]}')
    entries = [entry if isinstance(entry, dict) else {"text": entry} for entry in record["hypotheses"]]
    for field in ("score", "cost", "acoustic", "lm"):
        if len({entry.get(field) is None for entry in entries}) > 1:
            raise UserError(f'only some hypotheses have "{field}"; give it for all or for none')
    check_line(name := str(record.get("id", line)))
    return listed_utterance(name, [_hypothesis(entry, rank, options) for rank, entry in enumerate(entries)], options.k)


def _hypothesis(entry: dict[str, Any], rank: int, options: Options) -> Hypothesis:
    if not isinstance(entry.get("text"), str):
        raise UserError(f'hypothesis {rank + 1} needs a string as its "text"')
    words = tuple(entry["text"].split())
    check_line(" ".join(words))
    total, acoustic, lm = (_score(entry, field, options.scores) for field in ("score", "acoustic", "lm"))
    if total is None:
        total = _score(entry, "cost", "cost")
    if total is None and (acoustic, lm) != (None, None):
        total = (options.acoustic_scale or 1.0) * (acoustic or 0.0) + (lm or 0.0)
    if (given := entry.get("confidences")) is not None:
        if not isinstance(given, list) or len(given) != len(words):
            raise UserError(f'hypothesis {rank + 1} has {len(words)} words; give as many "confidences", in a list')
        given = tuple(confidence(str(value)) for value in given)
    return Hypothesis(words, float(-rank) if total is None else total, acoustic, lm, given)


def _score(entry: dict[str, Any], field: str, kind: str) -> float | None:
    if entry.get(field) is None:
        return None
    score = natural_log(number(str(entry[field]), f'"{field}"'), kind)
    return max(score, LOG_ZERO) if kind == "prob" else score
