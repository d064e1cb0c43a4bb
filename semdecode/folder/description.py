"""What a system holds, as plain data and as text."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from moses_wrappers.settings import read_settings
from moses_wrappers.weights import stated_weights
from semdecode.folder.layout import SystemFolder
from semdecode.folder.manifest import FORMAT, SearchPath, model_step
from semdecode.folder.parts import files_in, is_intact

_SEARCH_OPTIONS = ("cube-pruning-pop-limit", "distortion-limit", "max-chart-span")


def describe(folder: str | os.PathLike[str]) -> dict[str, Any]:
    """Plain data that JSON can hold. No table is opened."""
    system = SystemFolder(folder)
    manifest = system.manifest
    return {
        "format": FORMAT,
        "written_by": manifest.written_by,
        "default_path": manifest.paths[0],
        "paths": {path: _describe_path(system, path) for path in manifest.paths},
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
    yield ""
    for step, part in description["parts"].items():
        facts = "; ".join(f"{key.replace('_', ' ')}: {_shown(value)}" for key, value in part["facts"].items())
        yield f"{step:<16}{part['bytes'] / 2**20:>9,.1f} MB  {'DAMAGED; ' * (not part['intact'])}{facts}".rstrip()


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
