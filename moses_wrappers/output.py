"""The text that Moses prints for a sentence, to the last blank. Every method returns whole lines."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from moses_wrappers.io_options import OutputOptions, is_stdout
from moses_wrappers.links import format_links
from moses_wrappers.model import Feature
from moses_wrappers.nbest import Derivation, NBest, tuneable_columns


class PhraseFormat:
    """The output of phrase-based search. `length` is the number of source words, which only chart search needs."""

    before_features = " |||"

    def __init__(self, options: OutputOptions, features: Sequence[Feature]) -> None:
        self.options = options
        self._columns = tuneable_columns(features)
        self._marks_words = bool(options.unknown_affixes) or options.print_segmentation
        number = " " + self._number_format()
        values = "".join(
            f" {feature.name.replace('%', '%%')}=" * options.nbest_labels + number * sum(feature.tuneable)
            for feature in features
            if any(feature.tuneable)
        )
        self._entry = f"%d ||| %s{self.before_features}{values} |||{number}%s\n"

    def translation(self, identifier: int, nbest: NBest) -> str:
        if not nbest.texts:
            return "\n"
        options = self.options
        line = self.words(nbest, 0)
        if options.print_id:
            line = f"{identifier} {line}"
        if options.print_score:
            line = f"{nbest.scores[0] + 0.0:g} {line}"
        if options.print_alignment:
            line += "||| " + self._links(nbest, 0, 0)
        return line + "\n"

    def words(self, nbest: NBest, rank: int) -> str:
        """The words of one translation, each followed by a blank, with the marks that were asked for."""
        text = nbest.texts[rank]
        if not text:
            return ""
        if not self._marks_words:
            return text + " "
        derivation = nbest.derivations[rank]
        words = text.split(" ")
        if affixes := self.options.unknown_affixes:
            for position in derivation.copied:
                words[position] = words[position].join(affixes)
        if self.options.print_segmentation:
            for phrase, stop in zip(derivation.phrases, _target_stops(derivation), strict=True):
                if phrase.length:
                    words[stop - 1] += f" |{phrase.start}-{phrase.stop - 1}|"
        return " ".join(words) + " "

    def nbest(self, identifier: int, nbest: NBest, length: int) -> str:
        ranks = range(len(nbest.texts))
        rows = (nbest.features[:, self._columns] + 0.0).tolist()  # the sum turns -0 into 0
        texts = [self.words(nbest, rank) for rank in ranks]
        if self.options.nbest_segmentation or self.options.nbest_alignment:
            endings = [self._ending(nbest, rank, length) for rank in ranks]
        else:
            endings = [""] * len(ranks)
        entry, entries = self._entry, zip(texts, rows, nbest.scores, endings, strict=True)
        return "".join([entry % (identifier, text, *row, score + 0.0, end) for text, row, score, end in entries])

    def alignment(self, nbest: NBest, rank: int, length: int) -> str:
        return (self._links(nbest, rank, length) if nbest.texts else "") + "\n"

    def unknown_words(self, nbest: NBest) -> str:
        return "".join(f"{word} " for word in nbest.unknown_words) + "\n"

    def _number_format(self) -> str:
        return "%g"

    def _ending(self, nbest: NBest, rank: int, length: int) -> str:
        ending = self._segmentation(nbest.derivations[rank]) if self.options.nbest_segmentation else ""
        return ending + " ||| " + self._links(nbest, rank, length) if self.options.nbest_alignment else ending

    def _segmentation(self, derivation: Derivation) -> str:
        pairs = zip(derivation.phrases, _target_stops(derivation), strict=True)
        spans = (f" {_span(phrase.start, phrase.stop)}={_span(stop - phrase.length, stop)}" for phrase, stop in pairs)
        return " |||" + "".join(spans)

    def _links(self, nbest: NBest, rank: int, length: int) -> str:
        links = nbest.derivations[rank].alignment
        return _pairs(sorted(links, key=lambda link: link[::-1]) if self.options.sort_alignment_by_target else links)


class ChartFormat(PhraseFormat):
    """The output of chart search, where positions count <s> and </s>."""

    before_features = " ||| "

    def translation(self, identifier: int, nbest: NBest) -> str:
        if not nbest.texts:
            return "\n"
        line = nbest.texts[0]
        if line and self.options.unknown_affixes:
            prefix, suffix = self.options.unknown_affixes
            words = [f"{word} " for word in line.split(" ")]
            words[-1] = words[-1][:-1]
            for position in nbest.derivations[0].copied:
                words[position] = prefix + words[position] + suffix  # after the blank, as in Moses
            line = "".join(words)
        return f"{nbest.scores[0]:.3f} {line}\n" if self.options.print_score else line + "\n"

    def _number_format(self) -> str:
        return "%.3f" if is_stdout(self.options.nbest_file) else "%g"

    def _segmentation(self, derivation: Derivation) -> str:
        return ""

    def _links(self, nbest: NBest, rank: int, length: int) -> str:
        text = nbest.texts[rank]
        end = (length + 1, text.count(" ") + bool(text) + 1)
        links = sorted((source + 1, target + 1) for source, target in nbest.derivations[rank].alignment)
        return _pairs([(0, 0), *links, end])


def _target_stops(derivation: Derivation) -> Iterable[int]:
    return accumulate(phrase.length for phrase in derivation.phrases)


def _span(start: int, stop: int) -> str:
    last = (stop - 1) % 2**64  # Moses's unsigned arithmetic shows when the first phrase has no words
    return f"{start}-{last}" if start < last else str(start)


def _pairs(links: Iterable[tuple[int, int]]) -> str:
    return f"{text} " if (text := format_links(links)) else ""
