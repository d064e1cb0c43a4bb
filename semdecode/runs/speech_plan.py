"""The [speech] section of an experiment file, and the files that it names."""

from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from moses_wrappers.errors import UserError
from semdecode.runs.keys import Choices, InputFile, Name, Section, Several
from semdecode.speech.formats import read_asr
from semdecode.speech.learning import Speech, read_speech
from semdecode.speech.options import Learner, SpeechOptions


class Recognised(Section):
    asr: Annotated[Several[InputFile], Field(min_length=1)]
    references: Annotated[Several[InputFile], Field(min_length=1)]
    docs: InputFile | None = None


class SpeechTest(Recognised):
    name: Name


class SpeechSection(Recognised):
    """Its own files train the rerankers."""

    format: str | None = None
    scores: str = "log"
    learners: Choices[Learner] = Field(default_factory=lambda: [SpeechOptions.learner])
    k: int | None = None
    plain: bool = True  # score without case and punctuation
    test: Several[SpeechTest] = Field(default_factory=list)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len({test.name.casefold() for test in self.test}) < len(self.test):
            raise ValueError("two test sets have the same name; rename one")
        try:
            self.longest_list()
        except UserError as error:
            raise ValueError(error.message.replace("--", "")) from None
        return self

    def longest_list(self) -> int:
        return max(SpeechOptions(learner=learner, k=self.k).hypotheses for learner in self.learners)


class SpeechPlan(NamedTuple):
    section: SpeechSection
    training: Speech
    tests: dict[str, Speech]


def plan_speech(section: SpeechSection) -> SpeechPlan:
    k = section.longest_list()

    def read(files: Recognised) -> Speech:
        return read_speech(read_asr(files.asr, section.format, k, section.scores), files.references, files.docs, k)

    return SpeechPlan(section, read(section), {test.name: read(test) for test in section.test})
