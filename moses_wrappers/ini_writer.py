"""Write a moses.ini: an existing one with changes, or a new one from a model's description."""

import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path

from moses_wrappers.errors import UserError
from moses_wrappers.feature_lines import locate, stored_as
from moses_wrappers.flags import OLD_FORMAT
from moses_wrappers.model import (
    Feature,
    InputFeature,
    LanguageModel,
    LexicalReordering,
    ModelSpec,
    PhraseTable,
    UnknownWordPenalty,
    Weights,
)
from moses_wrappers.old_format import modernise
from moses_wrappers.search_options import Algorithm, SearchOptions
from moses_wrappers.settings import Settings, read_settings, read_text
from moses_wrappers.weights import stated_weights, weight_lines

Sections = Mapping[str, Sequence[str]]

_PATH_KEY = re.compile(r"((?:path|file)=)([^\s#]+)")
_LAST_WORD = re.compile(r"^((?:[^\s#]*\s+)*)([^\s#]+)")
_PATH_PATTERNS = dict.fromkeys(("feature", "feature-add", "feature-overwrite"), _PATH_KEY) | dict.fromkeys(
    ("ttable-file", "lmodel-file", "distortion-file", "generation-file", "weight-file"), _LAST_WORD
)


def ini_with_weights(ini: Path, weights: Weights, absolute_paths: bool = False) -> str:
    """The text of an ini, whatever its features, with these weights and any others that it had.

    Comments and other sections stay, and the old format becomes the new. Ask for absolute paths if the text is to be
    saved in another folder.
    """

    def relocate(path: str) -> str:
        found = locate(path, ini)
        return _written(found, None) if absolute_paths and stored_as(found) else path

    return edited_ini(ini, weight_sections(read_settings(["-f", str(ini.absolute())]), weights), relocate)


def weight_sections(settings: Settings, weights: Weights) -> dict[str, list[str]]:
    """The sections to replace so that these weights hold. The settings are brought to the new format."""
    sections: dict[str, list[str]] = {name: [] for name in (*OLD_FORMAT, "weight-add", "weight-overwrite")}
    modernise(settings)
    if "feature" in settings.headers and settings.headers["feature"].text.strip("[]-") in OLD_FORMAT:
        sections["feature"] = [line.text for line in settings.lines("feature")]
    stated = {name: [value.real() for value in values] for name, values in stated_weights(settings).items()}
    return sections | {"weight": weight_lines({**stated, **weights})}


def edited_ini(ini: Path, replaced: Sections, relocate: Callable[[str], str]) -> str:
    """The text of an ini with some sections replaced, or removed if given no lines, and each model path mapped."""
    kept, section = [], ""
    for line in read_text(ini).removesuffix("\n").split("\n"):
        if line.lstrip().startswith("["):
            section = line.lstrip()[1:].partition("]")[0]
            kept += [line] * (section not in replaced)
        elif section not in replaced:
            kept.append(_relocated(section, line, relocate))
    added = _render({name: [_relocated(name, line, relocate) for line in lines] for name, lines in replaced.items()})
    text = "\n".join(kept)
    return f"{text.rstrip()}\n\n{added}" if added else f"{text}\n"


def _relocated(section: str, line: str, relocate: Callable[[str], str]) -> str:
    if section not in _PATH_PATTERNS:
        return line
    content, mark, comment = line.partition("#")
    return _PATH_PATTERNS[section].sub(lambda found: found[1] + relocate(found[2]), content) + mark + comment


def format_ini(model: ModelSpec, weights: Weights, search: SearchOptions, relative_to: Path | None = None) -> str:
    """A new ini for Moses or for us. Paths are absolute unless a folder is given."""
    sections: dict[str, Sequence[str]] = {"input-factors": ["0"]}
    sections["mapping"] = [f"{index} T {table}" for index, path in enumerate(model.paths) for table in path.tables]
    if any(path.backoff for path in model.paths):
        sections["decoding-graph-backoff"] = [str(path.backoff) for path in model.paths]
    if search.algorithm == Algorithm.CHART:
        sections["non-terminals"] = ["X"]
        sections["max-chart-span"] = [str(path.max_chart_span) for path in model.paths]
    for field in fields(search):
        if (value := getattr(search, field.name)) != field.default:
            name = "search-algorithm" if field.name == "algorithm" else field.name.replace("_", "-")
            sections[name] = [str(value if isinstance(value, float) else int(value))]
    sections["feature"] = [_feature_line(feature, relative_to) for feature in model.features]
    sections["weight"] = weight_lines({feature.name: weights[feature.name] for feature in model.features})
    return _render(sections)


def _render(sections: Sections) -> str:
    return "\n".join("\n".join([f"[{name}]", *lines, ""]) for name, lines in sections.items() if lines)


def _feature_line(feature: Feature, folder: Path | None) -> str:
    kind, keys = type(feature).__name__, []
    if isinstance(feature, PhraseTable):
        kind = "PhraseDictionaryMemory"
        keys = [f"num-features={feature.size} input-factor=0 output-factor=0 table-limit={feature.table_limit}"]
    elif isinstance(feature, LanguageModel):
        kind, keys = "KENLM", ["factor=0"] + ["oov-feature=1"] * (feature.size == 2)
    elif isinstance(feature, LexicalReordering):
        keys = _reordering_keys(feature)
    elif isinstance(feature, InputFeature):
        words = int(feature.real_word_count)
        keys = [f"num-features={feature.size} num-input-features={feature.size - words} real-word-count={words}"]
    if isinstance(feature, PhraseTable | LanguageModel | LexicalReordering):
        keys.append(f"path={_written(feature.path, folder)}")
    if any(feature.tuneable) == isinstance(feature, UnknownWordPenalty):
        keys.append(f"tuneable={str(any(feature.tuneable)).lower()}")
    if len(set(feature.tuneable)) > 1:
        keys.append("tuneable-components=" + ",".join(str(int(flag)) for flag in feature.tuneable))
    return " ".join([kind, f"name={feature.name}", *keys])


def _reordering_keys(feature: LexicalReordering) -> list[str]:
    parts = [
        "hier" if feature.hierarchical else "wbe",
        feature.classes,
        ("bidirectional" if feature.backward else "forward") if feature.forward else "backward",
        "fe" if feature.has_target else "f",
        "collapseff" if feature.collapsed else "allff",
    ]
    keys = [f"num-features={feature.size} type={'-'.join(parts)} input-factor=0"]
    keys += ["output-factor=0"] * feature.has_target
    if feature.default_scores:
        keys.append("default-scores=" + ",".join(repr(math.exp(score)) for score in feature.default_scores))
    return keys


def _written(path: Path, folder: Path | None) -> str:
    text = os.path.relpath(path, folder) if folder else str(path.absolute())
    if re.search(r"[\s#]", text):
        raise UserError("a moses.ini cannot name a path with a blank or a #; move or link the file", text)
    return text
