"""What clients may ask for, and within which limits."""

from collections.abc import Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from moses_wrappers.errors import UserError
from moses_wrappers.io_options import XmlMode
from moses_wrappers.search_options import Algorithm, SearchOptions
from semdecode.validation import explain

MAX_NBEST = 1000
MAX_LINES = 1000

M = TypeVar("M", bound=BaseModel)

_ALGORITHMS = dict.fromkeys(["normal", "0"], Algorithm.STACK) | dict.fromkeys(["cube", "1"], Algorithm.CUBE_PRUNING)
# Moses's keys that would change the reply, and that we cannot honour. Like Moses, we pass over unknown keys.
_UNSUPPORTED = {
    "sg": "search graphs",
    "topt": "lists of translation options",
    "cube-pruning-lazy-scoring": "lazy scoring",
    "time-out": "a time limit for the search",
    "weights": "changing the weights while it runs",
    "lambda": "multi-model tables",
    **dict.fromkeys(["output-factors", "factor-delimiter", "output-factor-delimiter"], "factors"),
    **dict.fromkeys(["session-id", "context", "context-weights", "context-scope"], "sessions and dynamic tables"),
}
_NOTHING: tuple[object, ...] = ("", "0", "false", "False", "FALSE", 0, [], {})


def _algorithm(name: object) -> Algorithm:
    if not isinstance(name, str | int) or str(name) not in _ALGORITHMS:
        raise ValueError("should be normal or cube")
    return _ALGORITHMS[str(name)]


class MosesRequest(BaseModel):
    """The struct of Moses's `translate`. None leaves a setting as the server has it."""

    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"), frozen=True)

    text: str
    align: bool = False
    no_markers: bool = Field(False, alias="no-ReportSegmentation")
    word_align: bool | None = None
    nbest: int | None = Field(None, ge=0, le=MAX_NBEST)
    nbest_distinct: bool | None = None
    add_score_breakdown: bool = False
    xml_input: XmlMode | None = None
    algorithm: Annotated[Algorithm, BeforeValidator(_algorithm)] | None = Field(None, alias="search-algorithm")
    stack: int | None = Field(None, ge=1, le=10_000)
    stack_diversity: int | None = Field(None, ge=0, le=100)
    beam_threshold: float | None = Field(None, ge=0, le=1)
    cube_pruning_pop_limit: int | None = Field(None, ge=1, le=50_000)
    cube_pruning_diversity: int | None = Field(None, ge=0, le=100)
    max_phrase_length: int | None = Field(None, ge=1, le=10_000)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unsupported(cls, fields: Mapping[str, Any]) -> Mapping[str, Any]:
        for key in _UNSUPPORTED.keys() & fields.keys():
            if fields[key] not in _NOTHING:
                raise ValueError(f"{key}: semdecode's server does not support {_UNSUPPORTED[key]}; leave the key out")
        return fields

    @property
    def search(self) -> dict[str, Any]:
        """The fields of `SearchOptions` that it sets."""
        given = self.model_fields_set & SearchOptions.__dataclass_fields__.keys()
        return {name: value for name in given if (value := getattr(self, name)) is not None}


class JsonRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    text: str | None = None
    lines: list[str] | None = Field(None, max_length=MAX_LINES, fail_fast=True)
    docs: list[str] | None = Field(None, max_length=MAX_LINES, fail_fast=True)
    nbest: int = Field(0, ge=0, le=MAX_NBEST)
    distinct: bool = True

    @model_validator(mode="after")
    def _check_lines(self) -> Self:
        if (self.text is None) == (self.lines is None):
            raise ValueError('give either "text", one sentence, or "lines", a list of them')
        if self.docs is not None and len(self.docs) != len(self.sentences):
            raise ValueError(f"docs: has {len(self.docs)} ids for {len(self.sentences)} lines; give one for each")
        if self.nbest * len(self.sentences) > 10 * MAX_NBEST:
            raise ValueError(f"nbest: a reply holds at most {10 * MAX_NBEST} translations; send fewer lines at a time")
        return self

    @property
    def sentences(self) -> list[str]:
        return [self.text] if self.text is not None else self.lines or []


def read_request(kind: type[M], given: Mapping[str, Any] | bytes) -> M:
    """From a struct, or from JSON."""
    try:
        return kind.model_validate_json(given) if isinstance(given, bytes) else kind.model_validate(given)
    except ValidationError as errors:
        raise UserError(explain(errors.errors()[0], kind.model_fields)) from None
