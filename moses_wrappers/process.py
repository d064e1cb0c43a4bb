"""A real moses, moses_chart or moses2 behind the engine interface."""

import copy
import os
import subprocess
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from moses_wrappers.child import Child, answer_timeout, find_program
from moses_wrappers.config import read_config
from moses_wrappers.conversation import Conversation
from moses_wrappers.errors import UserError
from moses_wrappers.feature_lines import read_feature_lines
from moses_wrappers.flags import parse_arguments
from moses_wrappers.ini_writer import weight_sections
from moses_wrappers.input_reader import check_length
from moses_wrappers.io_options import InputType, read_input_type
from moses_wrappers.model import Feature, Weights
from moses_wrappers.nbest import NBest, check_nbest_size, no_translation
from moses_wrappers.nbest_text import NBestParser
from moses_wrappers.old_format import modernise
from moses_wrappers.plf import parse_plf
from moses_wrappers.search_options import asks_for_chart
from moses_wrappers.settings import read_settings
from moses_wrappers.streams import decode_in_order
from moses_wrappers.tokens import check_line
from moses_wrappers.weights import read_shown_weights, stated_weights, updated_weights

LINES_IN_FLIGHT = 4  # per thread of the child, so that one slow sentence does not leave the others idle
UNKNOWN_MARK = "|"  # no word starts with the factor delimiter

# What the engine sets itself, or what would change the text that it reads back.
OWN_OPTIONS = """
    config input-file threads verbose show-weights start-translation-id n-best-list labeled-n-best-list output-unknowns
    include-segmentation-in-n-best print-alignment-info-in-n-best sort-word-alignment report-segmentation
    report-segmentation-enriched mark-unknown unknown-word-prefix unknown-word-suffix minimum-bayes-risk
    print-id output-hypo-score print-alignment-info alignment-output-file
""".split()  # noqa: SIM905
DERIVATION_FLAGS = ["-include-segmentation-in-n-best", "-print-alignment-info-in-n-best"]
DERIVATION_FLAGS += ["-mark-unknown", "-unknown-word-prefix", UNKNOWN_MARK]


class ProcessEngine:
    """The program starts with the first line, and again only for another n-best size. A failure is final.

    A program with `moses2` in its name is asked for no derivations or unknown words, since it cannot give them.
    """

    widens_for_lists = False

    def __init__(self, program: str | os.PathLike[str], arguments: Sequence[str], threads: int = 1) -> None:
        self._program = find_program(program)
        self._is_moses2 = any("moses2" in path.name for path in (Path(self._program), Path(self._program).resolve()))
        self._flags = parse_arguments(arguments)
        self._threads = threads
        self._settings = read_settings(arguments)
        modernise(self._settings)
        self._kind = read_input_type(self._settings)
        self._filler = self._filler_input() + self._kind.ending
        self.features, self.weights = self._describe(arguments)
        chart = asks_for_chart(self._settings)
        self._parser = NBestParser(self.features, chart, "" if self._is_moses2 else UNKNOWN_MARK)
        self._reset()

    def _reset(self) -> None:
        self._lock = threading.Lock()
        self._conversation: Conversation | None = None
        self._request: list[str] = []
        self._closed = False

    def with_weights(self, weights: Weights) -> "ProcessEngine":
        other = copy.copy(self)
        other.weights = updated_weights(self.weights, weights)
        other._reset()
        return other

    def decode_many(self, lines: Iterable[str], size: int = 1, distinct: bool = False) -> Iterator[NBest]:
        check_nbest_size(size)
        return decode_in_order(
            lambda line, number: self.decode(line, size, distinct, number), lines, LINES_IN_FLIGHT * self._threads
        )

    def close(self) -> None:
        self._closed = True
        if self._conversation:
            self._conversation.close()

    def decode(self, line: str, size: int = 1, distinct: bool = False, number: int = 1) -> NBest:
        check_nbest_size(size)
        check_length(line, number=number)
        line = line.strip(" \t\r\n")
        try:
            if not self._is_sendable(line):
                return no_translation(self.features)
        except UserError as error:
            raise UserError(error.message, line=number) from None
        with self._lock:
            conversation = self._converse([str(size), *["distinct"] * distinct])
            pending = conversation.send(line + self._kind.ending, self._filler)
        answer = conversation.receive(pending)
        nbest = self._parser.parse(answer.entries[:size], f"the output of {self._program}")  # moses2 gives one more
        nbest.unknown_words = answer.unknown_words
        return nbest

    def _is_sendable(self, line: str) -> bool:
        """Moses takes an empty lattice or confusion network for the end of its input."""
        if self._kind == InputType.CONFUSION_NETWORK:
            for column in line.split("\n") if line else ():
                check_line(column)
                if not column.strip():
                    raise UserError("the confusion network has an empty column")
            return bool(line)
        check_line(line)
        return self._kind != InputType.LATTICE or "'" in line or bool(parse_plf(line))

    def _filler_input(self) -> str:
        """The least input that gets an n-best entry."""
        if not self._kind.is_graph:
            return ""
        keys = next((line.keys for line in read_feature_lines(self._settings) if line.kind == "InputFeature"), {})
        declared = keys.get("num-input-features") or keys.get("num-features")
        count = declared.integer() if declared else 1
        return f"((('.',{'1,' * count}1),),)" if self._kind == InputType.LATTICE else "." + " 1" * count

    def _converse(self, request: list[str]) -> Conversation:
        if self._closed:
            raise UserError("the decoder was closed", self._program)
        if self._conversation is None or (request != self._request and not self._conversation.closed):
            if self._conversation:
                self._conversation.finish()
            child = Child(self._program)
            arguments = [*self._arguments(child, self.weights), "-threads", str(self._threads)]
            arguments += DERIVATION_FLAGS * (not self._is_moses2)
            self._conversation, self._request = Conversation(child, arguments, request, not self._is_moses2), request
            weakref.finalize(self, self._conversation.close)
        return self._conversation

    def _arguments(self, child: Child, weights: Weights) -> list[str]:
        replaced = {name: list[str]() for name in OWN_OPTIONS} | weight_sections(self._settings, weights)
        arguments = ["-f", str(child.stage_ini(self._settings.ini, replaced)), "-v", "0"]
        for name, values in dict(self._flags).items():
            arguments += [f"-{name}", *values] * (name not in replaced)
        return arguments

    def _describe(self, arguments: Sequence[str]) -> tuple[Sequence[Feature], Weights]:
        """The features and weights. The program is asked only about a model that we cannot read ourselves."""
        try:
            config = read_config(arguments)
        except UserError:
            return read_shown_weights(self._show_weights(), stated_weights(self._settings), self._program)
        return config.model.features, config.weights

    def _show_weights(self) -> str:
        with closing(Child(self._program)) as child, child.log.open("wb") as log:
            arguments = [*self._arguments(child, {}), "-show-weights"]
            process = child.start(arguments, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log)
            try:
                shown, _ = process.communicate(timeout=answer_timeout())
            except subprocess.TimeoutExpired as expired:
                raise child.hang(expired.timeout) from None
            if process.returncode:
                raise child.death(process.returncode, child.last_words())
            return shown.decode(errors="replace")
