"""Loading the tables and language models that a moses.ini names."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from moses_wrappers import model as moses
from moses_wrappers.model import ModelSpec, Weights
from semdecode.decoder import views
from semdecode.decoder.job import NO_LIMIT
from semdecode.decoder.orientation import backward_columns, classify, forward_columns
from semdecode.decoder.tables.load import load_table
from semdecode.decoder.tables.table import Table
from semdecode.lm.load import load_lm
from semdecode.lm.lookup import bind_lm
from semdecode.text.vocabulary import Vocabulary

_GLUE_SPAN = 1000  # what Moses's training writes for no limit. Taken literally, it would lose longer sentences
_COUNTS = {
    moses.WordPenalty: views.WORDS,
    moses.PhrasePenalty: views.PHRASES,
    moses.UnknownWordPenalty: views.UNKNOWNS,
    moses.Distortion: views.DISTORTION,
}


class Model:
    """Everything about a model but its weights. It is immutable, so any number of decoders and threads can share it."""

    def __init__(self, spec: ModelSpec) -> None:
        self.spec = spec
        self._input_score_count = max((feature.size for feature in spec.of_type(moses.InputFeature)), default=0)
        self._first_value, self._value_count = self._lay_out_values()
        self.value_of_column = np.array(
            [self._first_value[feature] + at for feature in spec.features for at in range(feature.size)], np.intp
        )
        """For each value of `spec.features`, its place in the kernels' vector."""
        self.tables = [
            load_table(table.path, table.size, "phrases", spec.factor_delimiter)
            for table in spec.of_type(moses.PhraseTable)
        ]
        self.view = self._bind()

    def weight_vector(self, weights: Weights) -> NDArray[np.float64]:
        vector = np.zeros(self._value_count)
        np.add.at(vector, self.value_of_column, self.spec.flatten(weights))
        return vector

    def _lay_out_values(self) -> tuple[dict[moses.Feature, int], int]:
        first_value: dict[moses.Feature, int] = {}
        count = views.INPUT_SCORES + self._input_score_count
        for feature in self.spec.features:
            if isinstance(feature, moses.InputFeature):
                first_value[feature] = views.INPUT_SCORES
            elif type(feature) in _COUNTS:
                first_value[feature] = _COUNTS[type(feature)]
            else:
                first_value[feature] = count
                count += 2 if isinstance(feature, moses.LanguageModel) else feature.size
        return first_value, count

    def _bind(self) -> views.ModelView:
        spec = self.spec
        reorderings = spec.of_type(moses.LexicalReordering)
        lms = spec.of_type(moses.LanguageModel)
        return views.ModelView(
            tables=[
                _bind_table(table, self._first_value[feature], feature.table_limit)
                for feature, table in zip(spec.of_type(moses.PhraseTable), self.tables, strict=True)
            ],
            table_count=len(self.tables),
            paths=[_bind_path(path) for path in spec.paths],
            path_count=len(spec.paths),
            reorderings=[_bind_reordering(feature, self._first_value[feature]) for feature in reorderings],
            reordering_count=len(reorderings),
            backward=_bind_classes([backward_columns(feature) for feature in reorderings]),
            forward=_bind_classes([forward_columns(feature) for feature in reorderings]),
            uses_blocks=any(feature.hierarchical and feature.backward for feature in reorderings),
            lms=[views.LmView(lm=bind_lm(load_lm(lm.path)), first_value=self._first_value[lm]) for lm in lms],
            lm_count=len(lms),
            input_score_count=self._input_score_count,
            value_count=self._value_count,
        )


def _ints(numbers: Sequence[int]) -> NDArray[np.int32]:
    return np.array(numbers, np.int32)


def _bind_path(path: moses.DecodingPath) -> views.PathView:
    return views.PathView(
        tables=_ints(path.tables),
        table_count=len(path.tables),
        backoff=min(path.backoff, NO_LIMIT),
        max_span=path.max_chart_span if 0 < path.max_chart_span < _GLUE_SPAN else NO_LIMIT,
    )


def _bind_words(words: Vocabulary) -> views.Words:
    return views.Words(text=words.text, offsets=words.offsets, hashes=words.hashes)


def _bind_table(table: Table, first_value: int, limit: int) -> views.TableView:
    return views.TableView(
        index=table.index,
        slots=len(table.index),
        next_run=table.next_run,
        run_rows=table.run_rows,
        target_offsets=table.target_offsets,
        target_words=table.target_words,
        vocabulary=_bind_words(table.target_vocabulary),
        alignments=table.alignments,
        alignment_vocabulary=_bind_words(table.alignment_vocabulary),
        scores=table.scores,
        stored_columns=table.scores.shape[1],
        changes=table.changes and table.changes.steps,
        change_rows=table.changes and table.changes.rows,
        first_changed=table.changes.first_column if table.changes else 0,
        columns=table.columns,
        first_value=first_value,
        limit=limit,
    )


def _bind_reordering(feature: moses.LexicalReordering, first_value: int) -> views.ReorderingView:
    def reading(columns: list[int], collapsed_value: int) -> views.Reading:
        values = [collapsed_value] * len(columns) if feature.collapsed else columns
        return views.Reading(columns=_ints(columns), values=first_value + _ints(values))

    table = load_table(feature.path, feature.columns, "reordering" if feature.has_target else "source-reordering")
    return views.ReorderingView(
        table=_bind_table(table, first_value, 0),
        has_target=feature.has_target,
        default_scores=feature.default_scores and np.array(feature.default_scores, np.float32),
        backward=reading(backward_columns(feature), 0),
        forward=reading(forward_columns(feature), feature.backward),
    )


def _bind_classes(columns: list[list[int]]) -> views.Classes:
    of_orientation, examples = classify(columns)
    return views.Classes(count=len(examples), of_orientation=_ints(of_orientation), examples=_ints(examples))
