"""Everything that a Moses command line and its ini ask for, checked."""

import difflib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from moses_wrappers import flags
from moses_wrappers.errors import UserError
from moses_wrappers.feature_lines import read_feature_lines
from moses_wrappers.features import build_feature, in_nbest_order, require_first_factor
from moses_wrappers.io_options import (
    InputOptions,
    InputType,
    OutputOptions,
    given_path,
    read_input_options,
    read_output_options,
)
from moses_wrappers.model import (
    DecodingPath,
    Distortion,
    InputFeature,
    LexicalReordering,
    ModelSpec,
    PhraseTable,
    Weights,
)
from moses_wrappers.old_format import modernise
from moses_wrappers.search_options import Algorithm, SearchOptions
from moses_wrappers.server_options import ServerOptions, read_server_options
from moses_wrappers.settings import MAX_INTEGER, Settings, Value, read_settings
from moses_wrappers.weights import read_weights

MAX_THREADS = 1024


@dataclass(frozen=True, kw_only=True)
class Config:
    model: ModelSpec
    weights: Weights
    search: SearchOptions
    input: InputOptions
    output: OutputOptions
    input_file: Path | None
    threads: int
    show_weights: bool
    server: ServerOptions | None


def read_config(arguments: Sequence[str]) -> Config:
    """Read Moses's arguments, such as ["-f", "moses.ini", "-s", "100"]. No table is opened.

    Raises UnsupportedError for what only the real Moses can run, and UserError for what is wrong.
    """
    settings = read_settings(arguments)
    _check_names(settings)
    modernise(settings)
    show_weights = settings.switch("show-weights")
    search, input_options = _search_options(settings), read_input_options(settings)
    model = _model(settings, search.algorithm, need_files=not show_weights)
    _check_input_type(settings, input_options.kind, model, search.algorithm)
    return Config(
        model=model,
        weights=read_weights(settings, model.features),
        search=search,
        input=input_options,
        output=read_output_options(settings),
        input_file=given_path(settings, "input-file"),
        threads=read_threads(settings),
        show_weights=show_weights,
        server=server_options(settings),
    )


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_threads(settings: Settings, default: int | str = 1) -> int:
    value = settings.value("threads", default)
    return available_cores() if value.text == "all" else value.integer(1, MAX_THREADS)


def server_options(settings: Settings) -> ServerOptions | None:
    if not settings.switch("server"):
        return None
    return read_server_options(settings, read_threads(settings, "all"))


def _check_names(settings: Settings) -> None:
    """Short names pass as sections, where Moses's tuning script writes them and Moses takes no notice of them."""
    for name, header in settings.headers.items():
        if name in flags.UNSUPPORTED:
            raise header.unsupported(f"the option {header.text}")
        if name not in flags.ALL and name not in flags.LONG_NAMES:
            close = difflib.get_close_matches(name, flags.HONOURED, n=1, cutoff=0.8)
            hint = f"; did you mean {header.text.replace(name, close[0])}?" if close else ""
            raise header.error(f"Moses has no option {header.text}{hint}")


def _search_options(settings: Settings) -> SearchOptions:
    def value(field: str) -> Value:
        return settings.value(field.replace("_", "-"), getattr(SearchOptions, field))

    algorithm = settings.value("search-algorithm", 0)
    if algorithm.integer() not in list(Algorithm):
        raise algorithm.unsupported(f"search algorithm {algorithm.text}")
    return SearchOptions(
        algorithm=Algorithm(algorithm.integer()),
        stack=value("stack").integer(),
        stack_diversity=value("stack_diversity").integer(),
        beam_threshold=value("beam_threshold").real(0, 1),
        cube_pruning_pop_limit=value("cube_pruning_pop_limit").integer(1),
        cube_pruning_diversity=value("cube_pruning_diversity").integer(),
        distortion_limit=max(value("distortion_limit").integer(-MAX_INTEGER), -1),
        early_distortion_cost=settings.switch("early-distortion-cost"),
        max_phrase_length=value("max_phrase_length").integer(1),
        max_trans_opt_per_coverage=value("max_trans_opt_per_coverage").integer(),
        translation_option_threshold=value("translation_option_threshold").real(0, 1),
        rule_limit=value("rule_limit").integer(),
        drop_unknown=settings.switch("drop-unknown"),
        n_best_factor=value("n_best_factor").integer(),
    )


def _model(settings: Settings, algorithm: Algorithm, need_files: bool) -> ModelSpec:
    for factors in settings.lines("input-factors") + settings.lines("output-factors"):
        require_first_factor(factors)
    features = []
    for line in read_feature_lines(settings):
        features.append(build_feature(line, settings.ini, need_files))
        if algorithm == Algorithm.CHART and isinstance(features[-1], Distortion | LexicalReordering):
            raise line.line.error(f"{line.kind} has no meaning in chart search (search algorithm 3)")
    tables = sum(isinstance(feature, PhraseTable) for feature in features)
    if not tables:
        raise UserError("no phrase table is named; [feature] needs a PhraseDictionaryMemory line", settings.ini)
    return ModelSpec(
        in_nbest_order(features), _decoding_paths(settings, tables), read_input_options(settings).factor_delimiter
    )


def _decoding_paths(settings: Settings, table_count: int) -> tuple[DecodingPath, ...]:
    paths: list[list[int]] = []
    for line in settings.lines("mapping"):
        full = line.with_text(f"0 {line.text}") if len(line.split()) == 2 else line
        path, step, table = full.fields("PATH T TABLE")
        if step.choice(["T", "G"]) == "G":
            raise line.unsupported("generation steps")
        if path.integer(max(len(paths) - 1, 0), len(paths)) == len(paths):
            paths.append([])
        if table.integer() >= table_count:
            raise line.error(f"there is no phrase table {table.text}; they are numbered 0 to {table_count - 1}")
        paths[-1].append(table.integer())

    def nth(name: str, index: int, default: int) -> int:
        lines = settings.lines(name)
        return lines[index].integer() if index < len(lines) else default

    return tuple(
        DecodingPath(tuple(tables), nth("decoding-graph-backoff", index, 0), nth("max-chart-span", index, 20))
        for index, tables in enumerate(paths or [[0]])
    )


def _check_input_type(settings: Settings, kind: InputType, model: ModelSpec, algorithm: Algorithm) -> None:
    if kind.is_graph:
        value = settings.value("inputtype", kind)
        if algorithm == Algorithm.CHART:
            raise value.error("lattices and confusion networks need phrase-based search")
        if len(model.of_type(InputFeature)) != 1:
            raise value.error("lattices and confusion networks need one InputFeature line in [feature]")
