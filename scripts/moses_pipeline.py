"""The CPU seconds that Moses's own programs and scripts take to train and tune, on one thread.

Their folder holds GIZA++, mkcls and snt2cooc.out too, and has Moses's `scripts` beside it.
"""

import os
from collections.abc import Callable
from pathlib import Path

from measuring import as_bytes, cube, run

from moses_wrappers.scripts import MertMosesOptions, TrainModelOptions, mert_moses, train_model
from semdecode.assembly.fitting import TUNING_POP_LIMITS
from semdecode.assembly.tables import LONGEST_PHRASE
from semdecode.text.lines import read_lines

TRAINING_ROUNDS = 5  # about as many as `train` takes


def child_seconds(work: Callable[[], object]) -> float:
    before = sum(os.times()[2:4])
    work()
    return sum(os.times()[2:4]) - before


class MosesPipeline:
    def __init__(self, programs: Path, folder: Path) -> None:
        self._programs, self._scripts, self._folder = programs, programs.parent / "scripts", folder
        folder.mkdir()

    def train(self, texts: list[Path], dev: list[Path]) -> None:
        """A tuned model like our phrase path. Each list has the source and then the target, as raw text."""
        source, target = map(self._tokenized, texts)
        corpus, lm = self._folder / "clean", self._folder / "lm.binary"
        sides = [source.suffix[1:], target.suffix[1:]]
        run([self._scripts / "training" / "clean-corpus-n.perl", source.with_suffix(""), *sides, corpus, 1, 80])
        arpa = lm.with_suffix(".arpa")
        run([self._programs / "lmplz", "-o", 5, "-S", "1G", "--discount_fallback", "--text", target, "--arpa", arpa])
        run([self._programs / "build_binary", arpa, lm])
        options = TrainModelOptions(
            max_phrase_length=LONGEST_PHRASE,
            reordering="hier-mslr-bidirectional-fe",
            good_turing=True,
            aligner_folder=self._programs,
            cores=1,
        )
        source, target = (corpus.with_suffix(f".{side}") for side in sides)
        ini = train_model(self._scripts, self._folder / "model", source=source, target=target, lm=lm, options=options)
        self.tune(ini, dev, TRAINING_ROUNDS)

    def tune(self, ini: Path, dev: list[Path], rounds: int) -> None:
        source, target = map(self._tokenized, dev)
        flags = list(map(str, cube(TUNING_POP_LIMITS["phrase"])))
        options = MertMosesOptions(rounds=rounds, decoder_flags=flags, mert_folder=self._programs)
        folder, moses = self._folder / "tuned", self._programs / "moses"
        mert_moses(self._scripts, folder, decoder=moses, ini=ini, source=source, references=[target], options=options)

    def _tokenized(self, text: Path) -> Path:
        """The language is the file's extension."""
        command = [self._scripts / "tokenizer" / "tokenizer.perl", "-q", "-l", text.suffix[1:]]
        (self._folder / text.name).write_bytes(as_bytes(run(command, list(read_lines(text))).lines))
        return self._folder / text.name
