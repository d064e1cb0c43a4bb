"""From a user's text to the decoder's tokens and back, the same in training and translation."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from moses_wrappers.errors import UserError
from semdecode.storage.atomic import write_lines
from semdecode.text.casing import Truecaser, capitalise, load_truecaser
from semdecode.text.characters import normalise
from semdecode.text.detokenizer import Detokenizer
from semdecode.text.escaping import escape, unescape
from semdecode.text.lines import read_lines
from semdecode.text.spacing import load_spacing
from semdecode.text.tokenizer import Tokenizer

_SETTINGS, _SPACING = "text.toml", "spacing.target"
_SOURCE_CASES, _TARGET_CASES = "truecase.source", "truecase.target"
_LANGUAGE_TAG = re.compile(r"([A-Za-z]{2,3})(?:[-_][A-Za-z0-9]{1,8})*")
_TOKEN = re.compile(r"[^ \t\r\n\0]+")


def split_tokens(line: str) -> list[str]:
    """Split tokenised text where the corpus reader does: at space, tab, CR and NUL."""
    return line.split() if line.isprintable() else _TOKEN.findall(line)


def language_code(tag: str) -> str:
    """The language of a tag such as es, EN or pt-BR."""
    if not (found := _LANGUAGE_TAG.fullmatch(tag)):
        raise UserError(f"{tag!r} is not a language code; give one of two or three letters, such as es or en")
    return found[1].lower()


class TokenizedText:
    """For text that the user has tokenised. Only the characters that Moses reserves change, and only on the way."""

    def prepare(self, line: str) -> str:
        return escape(" ".join(split_tokens(line)))

    prepare_target = prepare

    def restore(self, translation: str, original: str) -> str:
        return unescape(translation)

    def save(self, folder: Path) -> None:
        write_lines(folder / _SETTINGS, ["tokenized = true"])


@dataclass(frozen=True)
class Language:
    code: str
    tokenizer: Tokenizer
    truecaser: Truecaser

    def tokenize(self, line: str) -> list[str]:
        return self.tokenizer.tokenize(normalise(line))


@dataclass(frozen=True)
class RawText:
    """For text as people write it. Threads may share one."""

    source: Language
    target: Language
    detokenizer: Detokenizer

    def prepare(self, line: str) -> str:
        """A source line as escaped tokens, with one space between them."""
        return self.finish_source(self.source.tokenize(line))

    def prepare_target(self, line: str) -> str:
        """A reference, or a line for the language model, as the decoder would write it."""
        return self.finish_target(self.target.tokenize(line))

    def finish_source(self, tokens: list[str]) -> str:
        return escape(" ".join(self.source.truecaser.truecase(tokens)))

    def finish_target(self, tokens: list[str]) -> str:
        return escape(" ".join(self.target.truecaser.uncapitalise(tokens)))

    def restore(self, translation: str, original: str) -> str:
        """The decoder's output as raw text. It starts in lower case if the raw `original` does; "" never does."""
        return self.detokenizer.detokenize(capitalise(unescape(translation).split(), original))

    def save(self, folder: Path) -> None:
        self.source.truecaser.save(folder / _SOURCE_CASES)
        self.target.truecaser.save(folder / _TARGET_CASES)
        self.detokenizer.rules.save(folder / _SPACING)
        write_lines(folder / _SETTINGS, [f'source = "{self.source.code}"', f'target = "{self.target.code}"'])


Pipeline = RawText | TokenizedText


def raw_text(source_language: str, target_language: str, source_cases: Truecaser | None = None) -> RawText:
    """A pipeline that has learnt nothing from text, for tables that were trained elsewhere."""
    source, target = language_code(source_language), language_code(target_language)
    return RawText(
        Language(source, Tokenizer(source), source_cases or Truecaser({})),
        Language(target, Tokenizer(target), Truecaser({})),
        Detokenizer(target),
    )


def load_pipeline(folder: Path) -> Pipeline:
    try:
        settings = tomllib.loads("\n".join(read_lines(folder / _SETTINGS)))
    except tomllib.TOMLDecodeError:
        settings = {}
    match settings:
        case {"tokenized": True}:
            return TokenizedText()
        case {"source": str(source), "target": str(target)}:
            return RawText(
                Language(source, Tokenizer(source), load_truecaser(folder / _SOURCE_CASES)),
                Language(target, Tokenizer(target), load_truecaser(folder / _TARGET_CASES)),
                Detokenizer(target, load_spacing(folder / _SPACING)),
            )
    raise UserError("is damaged: it names no source and target language; train the system again", folder / _SETTINGS)
