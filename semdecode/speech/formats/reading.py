"""The one way in to all the formats."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from moses_wrappers.errors import UserError
from semdecode.speech.formats.ctm import read_ctm
from semdecode.speech.formats.jsonl import read_jsonl
from semdecode.speech.formats.kaldi import read_kaldi_lattices, read_kaldi_nbest
from semdecode.speech.formats.names import files_in, format_of
from semdecode.speech.formats.options import FORMATS, File, Options
from semdecode.speech.formats.plf import read_plf
from semdecode.speech.formats.pocketsphinx import read_pocketsphinx
from semdecode.speech.formats.slf import read_slf
from semdecode.speech.formats.utterance import Utterance

_READERS = {
    "plf": (read_plf, {"scores"}),
    "slf": (read_slf, {"acoustic_scale"}),
    "kaldi": (read_kaldi_lattices, {"acoustic_scale", "words"}),
    "kaldi-nbest": (read_kaldi_nbest, {"acoustic_scale", "words", "costs", "acoustic_costs"}),
    "pocketsphinx": (read_pocketsphinx, {"acoustic_scale"}),
    "ctm": (read_ctm, {"pause"}),
    "jsonl": (read_jsonl, {"scores", "acoustic_scale"}),
}


def read_asr(
    path: File | Sequence[File],
    format: str | None = None,
    k: int = 10,
    scores: str = "log",
    *,
    acoustic_scale: float | None = None,
    words: File | None = None,
    costs: File | None = None,
    acoustic_costs: File | None = None,
    pause: float | None = None,
) -> Iterator[Utterance]:
    """The utterances of a file, a folder or several of them, in order, each with 1 to `k` hypotheses.

    format: one of FORMATS; by default the extension tells. An option that the format does not use is refused.
    scores: what the numbers of PLF and JSON Lines are, one of SCORES. The other formats fix their own.
    acoustic_scale: the weight of the acoustic score against the LM's, in place of the format's usual one.
    words: Kaldi's words.txt, where words are ids.
    costs, acoustic_costs: the archives of a Kaldi n-best list. `costs` are graph costs, or totals if given alone.
    pause: the seconds of silence at which a CTM channel is cut into utterances.
    """
    options = Options(k, scores, acoustic_scale, words, costs, acoustic_costs, pause)
    if format is not None and format not in FORMATS:
        raise UserError(f"'{format}' is not a format of recogniser output; choose from {', '.join(FORMATS)}")
    paths = map(Path, [path] if isinstance(path, str | PathLike) else path)
    files = [file for given in paths for file in (files_in(given, format) if given.is_dir() else [given])]
    formats = [format or format_of(file) for file in files]
    given = {name for name, value in vars(options).items() if name != "k" and value not in (None, "log")}
    for name in set(formats):
        if unused := given - _READERS[name][1]:
            raise UserError(f"--{min(unused).replace('_', '-')} does not apply to the {name} format; leave it out")
    readers = [_READERS[name][0] for name in formats]
    return (utterance for read, file in zip(readers, files, strict=True) for utterance in read(file, options))
