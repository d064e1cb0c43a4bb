"""The syntax of the [feature] section, for features of any type, and where the files that it names are found."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from moses_wrappers.settings import Settings, Value

BINARY_SUFFIXES = (".minlexr", ".binlexr.idx", ".minphr", ".binphr.idx")


@dataclass
class FeatureLine:
    kind: str
    name: str
    keys: dict[str, Value]  # without `name`
    line: Value


def read_feature_lines(settings: Settings) -> list[FeatureLine]:
    """The features in ini order, with -feature-add, -feature-name-overwrite and -feature-overwrite applied."""
    new_kinds = _new_kinds(settings)
    unnamed: Counter[str] = Counter()
    features: dict[str, FeatureLine] = {}
    for line in settings.lines("feature") + settings.lines("feature-add"):
        kind, keys = _parse(line)
        kind = new_kinds.get(kind, kind)
        if "name" in keys:
            name = keys.pop("name").text
        else:
            name = f"{kind}{unnamed[kind]}"
            unnamed[kind] += 1
        if name in features:
            raise line.error(f"a second feature is named {name}; give it another with name=")
        features[name] = FeatureLine(kind, name, keys, line)
    for line in settings.lines("feature-overwrite"):
        name, keys = _parse(line)
        if name not in features:
            raise line.error(f"no feature is named {name}; there are {', '.join(features)}")
        if not keys:
            raise line.error(f"expected '{name} key=value ...' as one quoted argument")
        features[name].keys.update(keys)
    return list(features.values())


def _new_kinds(settings: Settings) -> dict[str, str]:
    line = settings.value("feature-name-overwrite", "")
    words = line.text.split()
    if len(words) % 2:
        raise line.error("expected pairs of an old and a new feature type in one quoted argument, as in 'SRILM KENLM'")
    return dict(zip(words[::2], words[1::2], strict=True))


def _parse(line: Value) -> tuple[str, dict[str, Value]]:
    if not (words := line.text.split()):
        raise line.error("the feature line is empty")
    keys: dict[str, Value] = {}
    for word in words[1:]:
        key, _, value = word.partition("=")
        if not key or not value:
            raise line.error(f"expected key=value, found '{word}'; a path cannot hold a blank")
        if key in keys:
            raise line.error(f"{key}= is given twice")
        keys[key] = line.with_text(value)
    return words[0], keys


def stored_as(path: Path) -> list[str]:
    """The suffixes under which a model file exists, in the order in which Moses tries them.

    Unlike Path.exists, this does not raise for a name that is too long, or in a folder that we may not enter.
    """
    return [suffix for suffix in (*BINARY_SUFFIXES, "", ".gz") if os.access(f"{path}{suffix}", os.F_OK)]


def locate(path: str, ini: Path) -> Path:
    """Resolve a path against the working directory, as Moses does, and failing that against the ini's folder."""
    beside_ini = ini.parent / path
    return (beside_ini if not stored_as(Path(path)) and stored_as(beside_ini) else Path(path)).absolute()
