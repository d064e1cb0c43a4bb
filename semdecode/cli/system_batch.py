"""The drop-in for a system that chooses a model for each line, or rescores."""

from functools import cache, partial

from moses_wrappers.input_reader import InputReader
from moses_wrappers.io_options import read_input_options, read_output_options
from moses_wrappers.model import ModelSpec
from moses_wrappers.search_options import SearchOptions
from moses_wrappers.source import Source
from semdecode.decoder.batch import Batch
from semdecode.decoder.printing import Decode, Printer
from semdecode.dispatch import Dispatcher
from semdecode.folder.manifest import SearchPath


def system_batch(dispatcher: Dispatcher, input_name: str, threads: int) -> Batch:
    settings, choice = dispatcher.settings, dispatcher.choice
    output = read_output_options(settings)

    @cache
    def printer(path: SearchPath, genre: int | None) -> Printer:
        return Printer(output, dispatcher.engine(path, genre).features, path == "chart")

    def choose(source: Source, line: str, number: int) -> tuple[Printer, Decode]:
        analysis = dispatcher.analyse(" ".join(source.words))
        engine = dispatcher.engine(analysis.path, analysis.genre)
        return printer(analysis.path, analysis.genre), partial(engine.decode, line, number=number)

    dispatcher.require_parser()
    usual = printer(choice.path, choice.genre)
    reader = InputReader(read_input_options(settings), ModelSpec(()), SearchOptions(), input_name)
    return Batch(reader, output, threads, usual, choose)
