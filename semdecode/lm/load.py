"""Load an n-gram model from any file that KenLM reads."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from moses_wrappers.errors import UserError
from moses_wrappers.files import DamagedGzipError, open_bytes, reading
from semdecode.lm.arpa import read_arpa
from semdecode.lm.binary import MAGIC, open_binary, probing_model
from semdecode.lm.ngrams import NgramStream, with_progress
from semdecode.lm.probing import ProbingModel
from semdecode.lm.probing_writer import KENLM_MULTIPLIER, write_probing
from semdecode.lm.scratch import Scratch, scratch_in
from semdecode.lm.trie import read_trie
from semdecode.storage.cache import cached

ROOMY_MULTIPLIER = 2.5
"""Buckets per entry in converted models. Most lookups miss, and a miss ends sooner in an emptier table."""

_MAX_ROOMY_BUCKETS = 64_000_000  # about 1 GB; larger models get fewer buckets per entry, down to KenLM's
_CONVERSION_MEMORY = 512 << 20
_CACHE_KIND = f"lm-probing-1-x{ROOMY_MULTIPLIER}"
_CACHED_FILE = "lm.probing"

_UNPACK = "unpack it, or compress it with gzip instead"
_IRSTLM = "convert it to ARPA with IRSTLM's compile-lm --text=yes"
_OTHER_FORMATS = {
    MAGIC: "is a gzipped KenLM binary, which cannot be mapped; unpack it",
    b"BZh": f"is compressed with bzip2; {_UNPACK}",
    b"\xfd7zXZ": f"is compressed with xz; {_UNPACK}",
    b"\x28\xb5\x2f\xfd": f"is compressed with zstd; {_UNPACK}",
    b"PK\x03\x04": f"is a zip archive; {_UNPACK}",
    b"blmt": f"is an IRSTLM binary; {_IRSTLM}",
    b"Qblmt": f"is a quantised IRSTLM binary; {_IRSTLM}",
    b"iARPA": f"is in IRSTLM's intermediate format; {_IRSTLM}",
    b"qARPA": f"is in IRSTLM's quantised format; {_IRSTLM}",
    b"SRILM_BINARY": "is an SRILM binary; convert it to ARPA with SRILM's ngram -lm FILE -write-lm OUT",
}


def load_lm(path: Path) -> ProbingModel:
    """Map a probing binary in place. An ARPA file or a trie is converted to one in the cache, once."""
    if not _is_kenlm_binary(path):
        return _converted(path, lambda scratch: read_arpa(path, scratch))
    file = open_binary(path)
    if file.header.kind.is_trie:
        return _converted(path, lambda scratch: with_progress(read_trie(file, scratch), f"reading {path.name}"))
    return probing_model(file)


def _is_kenlm_binary(path: Path) -> bool:
    """False for what may be ARPA. A format that is known to be neither is refused."""
    with reading(path):
        if path.is_fifo():  # what we read would be lost
            return False
        with path.open("rb") as file:
            if file.read(len(MAGIC)) == MAGIC:
                return True
    with suppress(DamagedGzipError), open_bytes(path, path) as unpacked:  # the ARPA reader says where the damage is
        start = unpacked.read(len(MAGIC))
        for magic, message in _OTHER_FORMATS.items():
            if start.startswith(magic):
                raise UserError(message, path)
    return False


def _converted(path: Path, read: Callable[[Scratch], NgramStream]) -> ProbingModel:
    def build(folder: Path) -> None:
        with scratch_in(folder, _CONVERSION_MEMORY) as scratch, (folder / _CACHED_FILE).open("wb") as file:
            model = read(scratch)
            multiplier = max(KENLM_MULTIPLIER, min(ROOMY_MULTIPLIER, _MAX_ROOMY_BUCKETS / sum(model.counts)))
            write_probing(model, file, scratch, multiplier)

    return probing_model(open_binary(cached(path, _CACHE_KIND, build) / _CACHED_FILE))
