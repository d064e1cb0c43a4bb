"""Moses's own train-model.perl and mert-moses.pl, called from Python.

We start no shell for them, but they paste their arguments into shell commands unquoted. So texts are copied, cleaned,
under plain names into the work folder, and any other argument that a shell would misread is refused.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from moses_wrappers.child import Child
from moses_wrappers.config import available_cores
from moses_wrappers.errors import UserError
from moses_wrappers.feature_lines import locate
from moses_wrappers.files import original_bytes
from moses_wrappers.ini_writer import edited_ini, weight_sections
from moses_wrappers.input_reader import check_length
from moses_wrappers.io_options import InputType, read_input_type
from moses_wrappers.settings import read_settings
from moses_wrappers.streams import arriving_lines

_PLAIN = re.compile(r"[\w./+=@%-]+")


@dataclass(frozen=True, kw_only=True)
class TrainModelOptions:
    lm_order: int = 5
    max_phrase_length: int | None = None  # the script's default is 7, or 10 if hierarchical
    symmetrisation: str = "grow-diag-final-and"
    reordering: str | None = "msd-bidirectional-fe"  # a hierarchical model has none
    hierarchical: bool = False
    good_turing: bool = False
    aligner_folder: Path | None = None  # holds mkcls, snt2cooc and GIZA++ or mgiza
    mgiza: bool = False
    cores: int = field(default_factory=available_cores)
    more_arguments: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class MertMosesOptions:
    optimizer: Literal["mert", "mira"] = "mert"
    rounds: int = 25  # at most
    nbest_size: int = 100
    filter_tables: bool = True
    decoder_flags: Sequence[str] = ()
    mert_folder: Path | None = None  # holds mert, extractor, kbmira, pro and evaluator; by default bin beside scripts
    more_arguments: Sequence[str] = ()


def train_model(
    scripts: Path,
    folder: Path,
    *,
    source: Path,
    target: Path,
    lm: Path,
    alignment: Path | None = None,
    options: TrainModelOptions | None = None,
) -> Path:
    """Train in a new folder from tokenised text, and return the ini. `scripts` is Moses's folder of that name.

    Without an alignment, in lines of `source-target` links, the options must name an aligner.
    """
    options = options or TrainModelOptions()
    script, folder = _find_script(scripts, "train-model.perl"), folder.resolve()
    arguments = ["-root-dir", _plain(folder), "-corpus", f"{folder}/corpus", "-f", "source", "-e", "target"]
    arguments += ["-lm", f"0:{options.lm_order}:{_existing(lm)}:8", *_training_arguments(options)]
    texts = {"corpus.source": source, "corpus.target": target}
    if alignment:
        texts[f"aligned.{options.symmetrisation}"] = alignment
        arguments += ["-alignment-file", f"{folder}/aligned", "-first-step", "4"]
    elif options.aligner_folder:
        arguments += ["-external-bin-dir", _existing(options.aligner_folder)]
        arguments += ["-mgiza", "-mgiza-cpus", str(options.cores)] * options.mgiza
    else:
        raise UserError("train-model.perl needs word links; give an alignment, or the folder of GIZA++ or mgiza")
    _prepare(folder, texts)
    (folder / "model").mkdir()
    return _run(script, arguments, folder, folder / "model" / "moses.ini")


def _training_arguments(options: TrainModelOptions) -> list[str]:
    arguments = ["-alignment", options.symmetrisation, "-cores", str(options.cores)]
    if options.max_phrase_length:
        arguments += ["-max-phrase-length", str(options.max_phrase_length)]
    if options.hierarchical:
        arguments += ["-hierarchical", "-glue-grammar"]
    elif options.reordering:
        arguments += ["-reordering", options.reordering]
    arguments += ["-score-options=--GoodTuring"] * options.good_turing
    return [*map(_plain, [*arguments, *options.more_arguments])]


def mert_moses(
    scripts: Path,
    folder: Path,
    *,
    decoder: Path,
    ini: Path,
    source: Path,
    references: Sequence[Path],
    options: MertMosesOptions | None = None,
) -> Path:
    """Tune in a new folder, with fixed seeds, and return the tuned ini. The decoder is a real Moses or `semdecode`."""
    options = options or MertMosesOptions()
    script, folder = _find_script(scripts, "mert-moses.pl"), folder.resolve()
    if not references:
        raise UserError("tuning needs at least one file of references")
    if not (program := shutil.which(decoder)):
        raise UserError("not an executable file; name a Moses decoder or semdecode", decoder)
    settings = read_settings(["-f", str(ini.absolute())])
    kind = read_input_type(settings)
    start = edited_ini(ini, weight_sections(settings, {}), lambda path: _plain(locate(path, ini)))
    arguments = [f"{folder}/source", f"{folder}/reference", _existing(Path(program)), f"{folder}/start.ini"]
    arguments += ["--working-dir", _plain(folder), *_tuning_arguments(options, kind)]
    texts = {f"reference{number}": path for number, path in enumerate(references)}
    if kind == InputType.CONFUSION_NETWORK:  # it has a line per word
        _prepare(folder, texts)
        _copy_lines(source, folder / "source")
    else:
        _prepare(folder, {"source": source, **texts})
    (folder / "start.ini").write_bytes(original_bytes(start))
    return _run(script, arguments, folder, folder / "moses.ini")


def _tuning_arguments(options: MertMosesOptions, kind: InputType) -> list[str]:
    arguments = ["--maximum-iterations", str(options.rounds), "--nbest", str(options.nbest_size), "--predictable-seeds"]
    arguments += ["--inputtype", str(kind.value)] * kind.is_graph
    arguments += ["--no-filter-phrase-table"] * (kind.is_graph or not options.filter_tables)
    arguments += ["--batch-mira", "--return-best-dev"] * (options.optimizer == "mira")
    if options.mert_folder:
        arguments += ["--mertdir", _existing(options.mert_folder)]
    if options.decoder_flags:
        arguments.append("--decoder-flags=" + " ".join(map(_plain, options.decoder_flags)))
    return [*arguments, *map(_plain, options.more_arguments)]


def _find_script(scripts: Path, name: str) -> str:
    script = scripts.resolve() / "training" / name
    if not os.access(script, os.X_OK):
        raise UserError("not an executable file; name the folder `scripts` of a Moses installation", script)
    return _plain(script)


def _plain(argument: str | Path) -> str:
    if not _PLAIN.fullmatch(str(argument)):
        remedy = "use only letters, digits and . / + = @ % - _"
        raise UserError(f"Moses's scripts would hand '{argument}' to a shell unquoted; {remedy}")
    return str(argument)


def _existing(path: Path) -> str:
    if not path.exists():
        raise UserError("does not exist", path)
    return _plain(path.absolute())


def _prepare(folder: Path, texts: Mapping[str, Path]) -> None:
    """Make the folder, with copies of texts that must be equally long. The scripts would reuse any earlier results."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError("already exists; remove it or choose another folder", folder)
    lengths = {path: sum(1 for _ in arriving_lines(path, str(path))) for path in texts.values()}
    if len(set(lengths.values())) > 1 or not all(lengths.values()):
        found = ", ".join(f"{path} has {length:,}" for path, length in lengths.items())
        raise UserError(f"the files need the same number of lines, and at least one, but {found}")
    for name, path in texts.items():
        _copy_lines(path, folder / name)


def _copy_lines(path: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    with copy.open("wb") as file:
        for number, line in enumerate(arriving_lines(path, str(path)), 1):
            check_length(line, str(path), number)
            file.write(original_bytes(f"{line}\n"))


def _run(script: str, arguments: Sequence[str], folder: Path, result: Path) -> Path:
    """Run a script to its end, with its output in folder/log. Whatever it has started ends with it."""
    with closing(Child(script)) as child, (folder / "log").open("wb") as log:
        child.log.symlink_to(folder / "log")
        status = child.start(arguments, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log).wait()
        if status or not result.is_file():
            how = f"failed with status {status}" if status else f"wrote no {result}"
            raise UserError(f"the script {how}{child.last_words()}; all that it said is in {folder / 'log'}", script)
    return result
