"""The Moses options that say how input is read and what is printed."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Literal, TypeAlias, cast, get_args

from moses_wrappers.errors import UserError
from moses_wrappers.settings import Settings

MAX_NBEST_SIZE = 100_000
MAX_MBR_SIZE = 2_000  # every candidate is compared with every other

XmlMode: TypeAlias = Literal["pass-through", "ignore", "inclusive", "exclusive", "constraint"]


class InputType(IntEnum):
    TEXT = 0
    CONFUSION_NETWORK = 1
    LATTICE = 2
    TREE = 3

    @property
    def is_graph(self) -> bool:
        return self in (InputType.CONFUSION_NETWORK, InputType.LATTICE)

    @property
    def ending(self) -> str:
        """What follows each input in a file."""
        return "\n\n" if self == InputType.CONFUSION_NETWORK else "\n"


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    kind: InputType = InputType.TEXT
    xml_mode: XmlMode = "pass-through"
    xml_brackets: tuple[str, str] = ("<", ">")
    monotone_at_punctuation: bool = False
    factor_delimiter: str = "|"  # empty if words have no factors


@dataclass(frozen=True, kw_only=True)
class OutputOptions:
    first_id: int = 0
    print_id: bool = False
    print_score: bool = False
    print_segmentation: bool = False
    print_alignment: bool = False
    sort_alignment_by_target: bool = False
    unknown_affixes: tuple[str, str] | None = None  # put round each copied word
    alignment_file: Path | None = None
    unknowns_file: Path | None = None
    nbest_file: Path | None = None  # `-` is stdout, where the list replaces the translations
    nbest_size: int = 0
    nbest_distinct: bool = False
    nbest_labels: bool = True
    nbest_segmentation: bool = False
    nbest_alignment: bool = False
    mbr_size: int = 0  # 0 prints the best translation instead
    mbr_scale: float = 1.0


def read_input_type(settings: Settings) -> InputType:
    return InputType(settings.value("inputtype", 0).integer(0, max(InputType)))


def read_input_options(settings: Settings) -> InputOptions:
    left, right = settings.value("xml-brackets", "< >").fields("OPENING CLOSING")
    delimiter = settings.value("factor-delimiter", "|").text
    return InputOptions(
        kind=read_input_type(settings),
        xml_mode=cast(XmlMode, settings.value("xml-input", "pass-through").choice(get_args(XmlMode))),
        xml_brackets=(left.text, right.text),
        monotone_at_punctuation=settings.switch("monotone-at-punctuation"),
        factor_delimiter="" if delimiter == "none" else delimiter,
    )


def read_output_options(settings: Settings) -> OutputOptions:
    nbest_file, nbest_size, nbest_distinct = _nbest_list(settings)
    affixes = settings.value("unknown-word-prefix", "UNK").text, settings.value("unknown-word-suffix", "").text
    mbr_size = settings.value("mbr-size", 200).integer(1, MAX_MBR_SIZE) if settings.switch("minimum-bayes-risk") else 0
    return OutputOptions(
        first_id=settings.value("start-translation-id", 0).integer(),
        print_id=settings.switch("print-id"),
        print_score=settings.switch("output-hypo-score"),
        print_segmentation=settings.switch("report-segmentation"),
        print_alignment=settings.switch("print-alignment-info"),
        sort_alignment_by_target=bool(settings.value("sort-word-alignment", 0).integer(0, 1)),
        unknown_affixes=affixes if settings.switch("mark-unknown") else None,
        alignment_file=given_path(settings, "alignment-output-file"),
        unknowns_file=given_path(settings, "output-unknowns"),
        nbest_file=nbest_file,
        nbest_size=nbest_size,
        nbest_distinct=nbest_distinct,
        nbest_labels=settings.switch("labeled-n-best-list", default=True),
        nbest_segmentation=settings.switch("include-segmentation-in-n-best"),
        nbest_alignment=settings.switch("print-alignment-info-in-n-best"),
        mbr_size=mbr_size,
        mbr_scale=settings.value("mbr-scale", 1).real(),
    )


def given_path(settings: Settings, name: str) -> Path | None:
    value = settings.given(name)
    return Path(value.text) if value else None


def _nbest_list(settings: Settings) -> tuple[Path | None, int, bool]:
    if "n-best-list" not in settings.sections:
        return None, 0, False
    values = settings.lines("n-best-list")
    if len(values) not in (2, 3):
        raise UserError("expected -n-best-list FILE SIZE, and then at most the word distinct")
    distinct = [value.choice(["distinct"]) for value in values[2:]]
    return Path(values[0].text), values[1].integer(1, MAX_NBEST_SIZE), bool(distinct)


def is_stdout(path: Path | None) -> bool:
    return str(path) in ("-", "/dev/stdout")
