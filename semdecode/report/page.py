"""Filling the report's template."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from semdecode import __version__
from semdecode.evaluation.results import Evaluation
from semdecode.evaluation.significance import DRAWS, LEVEL
from semdecode.report import figures
from semdecode.report.contrast import find_contrast, sentence_scores
from semdecode.storage.atomic import atomic_file


def write_report(
    path: Path,
    evaluation: Evaluation,
    *,
    title: str = "Evaluation",
    source: Sequence[str] | None = None,
    docs: Sequence[str] | None = None,
    paths: Sequence[str] | None = None,
    genres: Sequence[int | None] | None = None,
    system: Mapping[str, Any] | None = None,
    curves: Mapping[str, Sequence[float]] | None = None,
    facts: Mapping[str, object] | None = None,
) -> None:
    """Write the page, without the sections that it has nothing for.

    `source`, `docs`, `paths` (the router's choices) and `genres` have an item for each sentence. `system` is the result
    of `folder.description.describe`, and gives genres, gains and tuning curves, to which `curves` adds others by name.
    `facts` are listed under the title. The systems named "phrase" and "chart", or else the first two, are compared
    sentence by sentence.
    """
    names = [result.name for result in evaluation.results]
    scores = sentence_scores(evaluation)
    contrast = find_contrast(names, scores, paths)
    columns = {"source": source, "docs": docs, "paths": paths, "genres": genres}
    if any(column is not None and len(column) != len(scores) for column in columns.values()):
        raise ValueError(f"expected an item for each of the {len(scores)} sentences in each of {', '.join(columns)}")
    sentences = {name: list(column or ()) for name, column in columns.items()} | {
        "references": [list(texts) for texts in evaluation.setting.references],
        "names": names,
        "outputs": [list(result.lines) for result in evaluation.results],
        "scores": scores.round(1).tolist(),
        "gaps": contrast.gaps.round(3).tolist() if contrast else [],
    }
    system = system or {}
    page = _environment().get_template("page.html")
    text = page.render(
        title=title,
        facts={"Sentences": f"{len(scores):,}", **(facts or {})},
        evaluation=evaluation,
        contrast=contrast,
        genres=system.get("genres", ()),
        gains=system.get("gains", ()),
        curves=_curves_of(system) | {name: curve for name, curve in (curves or {}).items() if curve},
        sentences=sentences,
    )
    with atomic_file(path) as file:
        file.write(text.encode(errors="replace"))  # a name may be that of a file, which need not be UTF-8


def _curves_of(system: Mapping[str, Any]) -> dict[str, Sequence[float]]:
    curves = {step: part["facts"].get("bleu_by_round") for step, part in system.get("parts", {}).items()}
    return {step.replace("-", " "): curve for step, curve in curves.items() if curve}


def _environment() -> Environment:
    loader = PackageLoader("semdecode.report", "templates")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.globals.update(figures=figures, version=__version__, draws=DRAWS, level=LEVEL)
    environment.filters.update(thousands="{:,}".format, percent="{:.0%}".format, signed=_signed)
    return environment


def _signed(number: float, decimals: int = 2) -> str:
    return f"{number:+z.{decimals}f}".replace("-", "−")
