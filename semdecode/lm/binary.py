"""The header of KenLM's binary files, and the layout of the probing kind. Everything is little-endian."""

import enum
import mmap
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.lm.probing import ProbingModel, Section
from semdecode.storage.mappings import map_once

MAGIC = b"mmap lm http://kheafield.com/code "
_VERSION_LINE = MAGIC + b"format version 5\n"
_PREAMBLE = struct.pack("<56s3f3IQ", _VERSION_LINE, 0.0, 1.0, -0.5, 1, 2**32 - 1, 0, 1)  # test values for the machine
_PARAMETERS = struct.Struct("<B3xfI?3xI")  # order, multiplier, kind, has words, version of the kind
VOCABULARY_HEADER = struct.Struct("<II")  # version, number of ids
_REBUILD = "build it again from the ARPA file with KenLM's build_binary, or use the ARPA file itself"


class Kind(enum.IntEnum):
    PROBING = 0
    PROBING_WITH_REST_COSTS = 1
    TRIE = 2
    QUANTISED_TRIE = 3
    ARRAY_TRIE = 4
    QUANTISED_ARRAY_TRIE = 5

    @property
    def is_trie(self) -> bool:
        return self >= Kind.TRIE

    @property
    def version(self) -> int:
        return 1 if self.is_trie else 0


@dataclass(frozen=True)
class Header:
    kind: Kind
    counts: tuple[int, ...]  # n-grams by order
    multiplier: float  # buckets per entry in a probing table
    has_words: bool  # their spellings follow the last table

    @property
    def size(self) -> int:
        return len(self.to_bytes())

    def to_bytes(self) -> bytes:
        parameters = _PARAMETERS.pack(len(self.counts), self.multiplier, self.kind, self.has_words, self.kind.version)
        packed = _PREAMBLE + parameters + struct.pack(f"<{len(self.counts)}Q", *self.counts)
        return packed + bytes(-len(packed) % 8)


@dataclass(frozen=True)
class BinaryFile:
    path: Path
    data: NDArray[np.uint8]
    header: Header

    def check_size(self, size: int) -> None:
        _check_size(self.path, self.data, size)

    def check_end(self, end: int) -> None:
        """Check that the tables can end at this offset, as the header implies."""
        first_word = b"<unk>\0" if self.header.has_words else b""
        self.check_size(end + len(first_word))
        if self.data[end : end + len(first_word)].tobytes() != first_word:
            raise damaged(self.path, "its tables do not have the sizes that its header gives")


def damaged(path: Path, cause: str) -> UserError:
    return UserError(f"this KenLM binary is damaged: {cause}; {_REBUILD}", path)


def open_binary(path: Path) -> BinaryFile:
    """Map a file that starts with MAGIC, read-only, and check its header."""
    with path.open("rb") as file:
        data = np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)
    data = map_once(path, data)
    _check_preamble(path, data)
    start = len(_PREAMBLE) + _PARAMETERS.size
    _check_size(path, data, start)
    order, multiplier, kind, has_words, version = _PARAMETERS.unpack_from(data.data, len(_PREAMBLE))
    if kind > max(Kind) or version != Kind(kind).version:
        raise UserError(f"this KenLM binary has the unknown type {kind}, version {version}; {_REBUILD}", path)
    _check_size(path, data, start + 8 * order)
    counts = struct.unpack_from(f"<{order}Q", data.data, start)
    if order < 2 or counts[0] == 0 or not 1 <= multiplier < 2**32:
        raise damaged(path, "its header holds impossible values")
    return BinaryFile(path, data, Header(Kind(kind), counts, multiplier, has_words))


def _check_preamble(path: Path, data: NDArray[np.uint8]) -> None:
    found = data[: len(_PREAMBLE)].tobytes()
    if _PREAMBLE.startswith(found):
        return
    if found.startswith(MAGIC + b"incomplete"):
        raise UserError(f"this KenLM binary did not finish building; {_REBUILD}", path)
    if not found.startswith(_VERSION_LINE):
        raise UserError(f"this KenLM binary is not in version 5 of the format; {_REBUILD}", path)
    raise UserError(f"this KenLM binary is damaged, or was built for a 32-bit or big-endian machine; {_REBUILD}", path)


def _check_size(path: Path, data: NDArray[np.uint8], size: int) -> None:
    if len(data) < size:
        cause = f"it has {len(data):,} bytes and needs at least {size:,}"
        raise UserError(f"this KenLM binary is cut short: {cause}; copy or build it again", path)


def _end(section: Section) -> int:
    return section.offset + section.records * section.record_size


def bucket_count(entries: int, multiplier: float) -> int:
    return max(entries + 1, int(np.float32(multiplier) * np.float32(entries)))


def _probing_sections(header: Header) -> list[Section]:
    """The vocabulary, then the n-grams by order."""
    words, *middle, longest = (bucket_count(count, header.multiplier) for count in header.counts)
    weights = 12 if header.kind == Kind.PROBING_WITH_REST_COSTS else 8
    shapes = [(header.counts[0] + 1, weights), *((buckets, 8 + weights) for buckets in middle), (longest, 12)]
    sections = [Section(header.size + VOCABULARY_HEADER.size, words, 12)]
    for records, record_size in shapes:
        sections.append(Section(_end(sections[-1]), records, record_size))
    return sections


def probing_model(file: BinaryFile) -> ProbingModel:
    """View a probing binary in place. Every section lies inside the file; what the sections hold is not checked."""
    vocabulary, *ngrams = _probing_sections(file.header)
    file.check_end(_end(ngrams[-1]))
    version, ids = VOCABULARY_HEADER.unpack_from(file.data.data, file.header.size)
    if version != 0 or not 0 < ids <= ngrams[0].records:
        raise damaged(file.path, "its vocabulary does not match its header")
    return ProbingModel(file.data, vocabulary, tuple(ngrams), file.header.kind == Kind.PROBING_WITH_REST_COSTS)
