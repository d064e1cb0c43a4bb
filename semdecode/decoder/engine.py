"""Our own decoder behind the engine interface, and the choice between the two engines."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from moses_wrappers.child import find_program
from moses_wrappers.config import Config, available_cores, read_config
from moses_wrappers.engine import Engine
from moses_wrappers.errors import UserError
from moses_wrappers.input_reader import InputReader
from moses_wrappers.io_options import InputOptions
from moses_wrappers.model import Feature, Weights
from moses_wrappers.nbest import NBest, check_nbest_size
from moses_wrappers.process import ProcessEngine
from moses_wrappers.search_options import SearchOptions
from moses_wrappers.settings import read_settings
from moses_wrappers.streams import decode_in_order
from moses_wrappers.weights import updated_weights
from semdecode.decoder.decoder import Decoder
from semdecode.decoder.model import Model
from semdecode.decoder.remote import RemoteEngine
from semdecode.decoder.worker import IdleWorkers
from semdecode.workers import Resident, Workers


def open_engine(
    arguments: Sequence[str],
    moses: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    full_lists: bool = False,
    workers: Workers | None = None,
    idle: IdleWorkers | None = None,
) -> Engine:
    """An engine for Moses's arguments, such as ["-f", "moses.ini"]: ours, or else the program `moses`.

    It uses all cores unless `threads` is given. Flags that concern output or threads have no effect. With
    `full_lists`, our decoder fills distinct n-best lists as far as it can, whatever the n-best factor is. If `workers`
    have a scheduler, the model is loaded and used there, so its files must be in a folder that they share.
    """
    if threads is None:
        threads = available_cores()
    if threads < 1:
        raise UserError(f"the number of threads must be at least 1, not {threads}")
    cluster = workers if workers and workers.scheduler else None
    if moses is not None:
        engine = ProcessEngine(moses, arguments, threads)
        if cluster is None:
            return engine
        anywhere = ["-f", str(read_settings(arguments).ini.absolute()), *arguments]  # the first of a flag counts
        found = Path(find_program(moses)).absolute()
        program: Resident[Engine] = Resident(partial(ProcessEngine, found, anywhere, threads))
        return RemoteEngine(cluster, program, engine.features, engine.weights, engine.widens_for_lists)
    config = read_config(arguments)
    search = replace(config.search, n_best_factor=None) if full_lists else config.search
    load = partial(_load, config, search, threads)
    if cluster is None:
        return load(idle)
    return RemoteEngine(cluster, Resident(load), config.model.features, config.weights, DecoderEngine.widens_for_lists)


def _load(config: Config, search: SearchOptions, threads: int, idle: IdleWorkers | None = None) -> Engine:
    return DecoderEngine(Model(config.model), config.weights, search, threads, config.input, idle)


class DecoderEngine:
    widens_for_lists = True

    def __init__(
        self,
        model: Model,
        weights: Weights,
        options: SearchOptions,
        threads: int = 1,
        input_options: InputOptions | None = None,
        idle: IdleWorkers | None = None,
    ) -> None:
        self.model = model
        self.features: Sequence[Feature] = model.spec.features
        self.weights = weights
        self.options = options
        self.threads = threads
        self._reader = InputReader(input_options or InputOptions(), model.spec, options)
        self._decoder = Decoder(model, weights, options, idle)

    def with_weights(self, weights: Weights) -> "DecoderEngine":
        weights = updated_weights(self.weights, weights)
        return DecoderEngine(self.model, weights, self.options, self.threads, self._reader.options)

    def decode(self, line: str, size: int = 1, distinct: bool = False, number: int = 1) -> NBest:
        check_nbest_size(size)
        try:
            return self._decoder.decode(self._reader.read(line, number), size, distinct)
        except UserError as error:
            error.line = error.line or number
            raise

    def decode_many(self, lines: Iterable[str], size: int = 1, distinct: bool = False) -> Iterator[NBest]:
        check_nbest_size(size)
        return decode_in_order(lambda line, number: self.decode(line, size, distinct, number), lines, self.threads)

    def close(self) -> None:
        """There is no process to end."""
