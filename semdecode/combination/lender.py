"""What a trained system lends to a combination: its tokens and LM and, for the augmented form, its three signals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from moses_wrappers.config import read_config
from moses_wrappers.errors import UserError
from moses_wrappers.model import LanguageModel
from semdecode.combination.outputs import Outputs
from semdecode.dispatch import Dispatcher
from semdecode.folder.choice import choose
from semdecode.folder.layout import SystemFolder, is_system
from semdecode.folder.manifest import ROUTER
from semdecode.folder.parsers import lacks_parser
from semdecode.lm.context.model import ContextLm, load_context_lm
from semdecode.text.documents.ids import documents
from semdecode.text.pipeline import Pipeline, TokenizedText, load_pipeline


class Forecast(NamedTuple):
    """What a system makes of a source sentence before it decodes."""

    genre: int | None = None
    best: int | None = None  # the number of the output with the highest predicted quality


@dataclass(frozen=True)
class Lender:
    pipeline: Pipeline = field(default_factory=TokenizedText)
    lm: Path | None = None
    dispatcher: Dispatcher | None = None
    genre_lms: Mapping[int, Path] = field(default_factory=dict)
    context_lm: ContextLm | None = None

    @property
    def routes(self) -> bool:
        return bool(self.dispatcher and self.dispatcher.choice.routes)

    def forecasts(self, outputs: Outputs) -> list[Forecast]:
        if self.dispatcher is None or outputs.source is None:
            return [Forecast()] * outputs.size
        lines, names = list(map(self.pipeline.prepare, outputs.source)), list(outputs.systems)
        forecasts = []
        for own in documents(lines, outputs.docs or map(str, range(len(lines)))):
            genre = self.dispatcher.genre_of(own).number
            for line in own:
                best = names.index(self.dispatcher.analyse(line).path) if self.routes else None
                forecasts.append(Forecast(genre, best))
        return forecasts

    @property
    def lacks(self) -> list[str]:
        parts = {
            "the system has no router for these outputs, so each backbone is the output of least risk": self.routes,
            "the system has no genres, so one LM and one set of weights serve all sentences": self.genre_lms,
            "the system has no context LM, so nothing is reranked": self.context_lm,
        }
        return [remark for remark, part in parts.items() if not part]


def borrow(system: Path | None, names: Sequence[str], augmented: bool) -> Lender:
    """`system` is a folder, or a moses.ini, which has only an LM. `names` are those of the outputs."""
    if system is None:
        return Lender()
    if not is_system(system):
        return Lender(lm=_last_lm(system))
    folder = SystemFolder(system)
    path = folder.choose()
    plain = Lender(load_pipeline(folder.part("text").folder), _last_lm(folder.ini(path)))
    if not augmented:
        return plain
    has_router = ROUTER in folder.manifest.parts and not lacks_parser(folder.part(ROUTER))
    routes = has_router and set(folder.manifest.paths) <= set(names)
    return replace(
        plain,
        dispatcher=Dispatcher(choose(system, "route" if routes else path, "none"), (), 1),
        genre_lms={genre: _last_lm(folder.ini(path, genre)) for genre in range(folder.genre_count)},
        context_lm=load_context_lm(file) if (file := folder.context_lm()) else None,
    )


def _last_lm(ini: Path) -> Path:
    lms = read_config(["-f", str(ini)]).model.of_type(LanguageModel)
    if not lms:
        raise UserError("has no language model to combine with; leave out --system", ini)
    return lms[-1].path
