"""What a system holds, as plain data and as text."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from moses_wrappers.settings import read_settings
from moses_wrappers.weights import stated_weights
from semdecode.folder.layout import SystemFolder
from semdecode.folder.manifest import FORMAT, GAINS, GENRES, SearchPath, genres_step, model_step
from semdecode.folder.parts import is_intact
from semdecode.storage.inventory import files_in

_SEARCH_OPTIONS = ("cube-pruning-pop-limit", "distortion-limit", "max-chart-span")
_TABULATED = ("top_words", "gain_by_genre", "gains")


def describe(folder: str | os.PathLike[str]) -> dict[str, Any]:
    """Plain data that JSON can hold. No table is opened."""
    system = SystemFolder(folder, checks=False)
    manifest = system.manifest
    return {
        "format": FORMAT,
        "written_by": manifest.written_by,
        "default_path": manifest.paths[0],
        "paths": {path: _describe_path(system, path) for path in manifest.paths},
        "genres": _describe_genres(system),
        "gains": system.part(GAINS).facts["gains"] if GAINS in manifest.parts else [],
        "parts": {step: _describe_part(system, step) for step in manifest.parts},
    }


def format_description(description: Mapping[str, Any]) -> Iterator[str]:
    yield f"format {description['format']}, written by {description['written_by']}"
    for name, path in description["paths"].items():
        yield ""
        yield f"{name} path{' (the default)' * (name == description['default_path'])}"
        yield f"  {'dev BLEU on tokens':<24}{_shown(path['dev_bleu'])}"
        for label, values in (path["search"] | path["weights"]).items():
            yield f"  {label:<23} {' '.join(f'{value:g}' for value in values)}"
    if description["genres"]:
        yield from ("", "genre  sentences   in dev    gain  top words")
    for genre in description["genres"]:
        sizes = f"{genre['number']:>5}{genre['sentences']:>11,}{genre['dev_sentences']:>9,}"
        yield f"{sizes}{genre['gain']:>+8.2f}  {' '.join(genre['top_words'])}"
    if description["gains"]:
        yield from ("", *format_gains(description["gains"]))
    yield ""
    width = max(16, *(len(step) + 1 for step in description["parts"]))
    for step, part in description["parts"].items():
        shown = {key: value for key, value in part["facts"].items() if key not in _TABULATED}
        facts = "; ".join(f"{key.replace('_', ' ')}: {_shown(value)}" for key, value in shown.items())
        yield f"{step:<{width}}{part['bytes'] / 2**20:>9,.1f} MB  {'DAMAGED; ' * (not part['intact'])}{facts}".rstrip()


def format_gains(gains: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """Each gain is that of the last part in its row, cross-validated."""
    width = max(len(row["part"]) for row in gains)
    yield f"{'':<{width}}  dev BLEU    gain  default"
    for row in gains:
        verdict = f"{row['gain']:>+8.2f}  {'on' if row['used'] else 'off'}" if row["step"] else ""
        yield f"{row['part']:<{width}}{row['dev_bleu']:>10.2f}{verdict}"


def _describe_genres(system: SystemFolder) -> list[dict[str, Any]]:
    """The gains are those of the default path."""
    if not system.genre_count:
        return []
    found, tuned = system.part(GENRES).facts, system.part(genres_step(system.choose())).facts
    columns = found["top_words"], found["sentences"], tuned["dev_sentences"], tuned["gain_by_genre"]
    return [
        {"number": number, "top_words": words, "sentences": size, "dev_sentences": dev_size, "gain": gain}
        for number, (words, size, dev_size, gain) in enumerate(zip(*columns, strict=True))
    ]


def _describe_path(system: SystemFolder, path: SearchPath) -> dict[str, Any]:
    settings = read_settings(["-f", str(system.ini(path))])
    present = filter(settings.lines, _SEARCH_OPTIONS)
    return {
        "dev_bleu": system.part(model_step(path)).facts.get("dev_bleu"),
        "search": {name: [line.integer(-1) for line in settings.lines(name)] for name in present},
        "weights": {name: [value.real() for value in values] for name, values in stated_weights(settings).items()},
    }


def _describe_part(system: SystemFolder, step: str) -> dict[str, Any]:
    part = system.part(step)
    sizes = {status.st_ino: status.st_size for status in map(Path.stat, files_in(part.folder))}  # tables share files
    return {"bytes": sum(sizes.values()), "intact": is_intact(part.folder), "facts": part.facts}


def _shown(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.2f}"
        case list():
            return " ".join(map(_shown, value))
        case dict():
            return ", ".join(f"{key} ({_shown(item)})" for key, item in value.items()) or "none"
    return str(value)
