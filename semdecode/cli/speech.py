"""Translate a speech recogniser's output, choosing among its hypotheses by their translations.

semdecode speech train es-en --asr dev.plf.gz --reference dev.en
semdecode speech translate es-en --asr test.plf.gz > test.en
"""

import argparse
import json
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from moses_wrappers.errors import UserError
from semdecode.cli.arguments import add_model_choice, add_moses, add_threads
from semdecode.cli.startup import quick_start
from semdecode.speech.options import LEARNERS, LONG_LIST, SHORT_LIST, SpeechOptions

if TYPE_CHECKING:
    from semdecode.speech.formats import Utterance
    from semdecode.speech.translator import SpeechTranslation

_SYSTEM = "a folder that `semdecode train` wrote"
_TRANSLATIONS = "another MT system's translations of `speech hypotheses`: a line for each, or Moses n-best lists"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def action(name: str, work: Callable[[argparse.Namespace], None], folder: str | None) -> argparse.ArgumentParser:
        command = actions.add_parser(name, help=work.__doc__, description=work.__doc__, conflict_handler="resolve")
        command.set_defaults(work=work)
        if folder:
            command.add_argument("system", type=Path, metavar="RERANKER" if work is _rerank else "SYSTEM", help=folder)
        _add_recogniser_output(command)
        return command

    _add_training(action("train", _train, f"{_SYSTEM}; with --translations, a new folder for the reranker"))
    _add_translation(action("translate", _translate, _SYSTEM))
    features = action("features", _features, _SYSTEM)
    features.add_argument("--out", required=True, type=Path, metavar="F", help="a .csv, or else tab-separated")
    _add_k(features, SHORT_LIST)
    _add_decoding(features)
    _add_k(action("hypotheses", _hypotheses, None), LONG_LIST)
    rerank = action("rerank", _rerank, "a folder that `speech train --translations` wrote")
    rerank.add_argument("--translations", required=True, metavar="F", help=_TRANSLATIONS)
    _add_explain(rerank)


def run(arguments: argparse.Namespace) -> None:
    arguments.work(arguments)


def _add_recogniser_output(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the recogniser's output").add_argument
    add("--asr", required=True, metavar="F", action="append", help="a file or a folder; may be repeated")
    add("--format", help="plf, slf, kaldi, kaldi-nbest, pocketsphinx, ctm or jsonl (default: by the extension)")
    add("--scores", default="log", help="of PLF and JSON Lines: log (natural, the default), prob, log10 or cost")
    add("--acoustic-scale", type=float, metavar="X", help="the weight of acoustic scores against the LM's")
    add("--words", metavar="F", help="Kaldi's words.txt, where words are ids")
    add("--costs", metavar="F", help="the graph costs of a Kaldi n-best list, or its totals")
    add("--acoustic-costs", metavar="F", help="and its acoustic costs")
    add("--pause", type=float, metavar="SECONDS", help="cut a CTM channel into utterances at such a silence")


def _add_training(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--reference", required=True, metavar="F", action="append", help="a line for each utterance; may be repeated")
    add("--docs", metavar="F", help="each utterance's conversation, so that cross-validation splits none")
    add("--learner", choices=LEARNERS, default="best", help="default: best, learnt consensus; the rest are the paper's")
    _add_k(parser, None, f"{LONG_LIST} for best, {SHORT_LIST} for the others")
    default = SpeechOptions().translations
    add("--nbest", type=int, metavar="N", help=f"translations of a likely hypothesis, for best (default: {default})")
    add("--m", type=int, default=SpeechOptions.m, metavar="N", help="the size of an M-plet (default: %(default)s)")
    restoring = "restore case and punctuation first (default: if the system expects them and it helps)"
    add("--front-end", action=argparse.BooleanOptionalAction, help=restoring)
    add("--translations", metavar="F", help=_TRANSLATIONS)
    add("--seed", type=int, default=SpeechOptions.seed, metavar="N", help="default: %(default)s")
    _add_decoding(parser)


def _add_translation(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--no-rerank", dest="rerank", action="store_false", help="translate the recogniser's best hypothesis")
    _add_k(parser, None, "as in training")
    add_model_choice(parser)
    _add_explain(parser)
    _add_decoding(parser)


def _add_k(parser: argparse.ArgumentParser, default: int | None, shown: str = "%(default)s") -> None:
    parser.add_argument("--k", type=int, default=default, metavar="N", help=f"hypotheses at most (default: {shown})")


def _add_explain(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--explain", type=Path, metavar="F.jsonl", help="write which hypothesis each line translates")


def _add_decoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--parser", metavar="stanza|DIR", help="the tagger for the paper's tag features")
    add_threads(parser)
    add_moses(parser)


def _train(arguments: argparse.Namespace) -> None:
    """train a reranker on recognised speech and its translations, and add it to the system"""
    options = SpeechOptions(**{field.name: getattr(arguments, field.name) for field in fields(SpeechOptions)})
    if arguments.translations and arguments.moses:
        raise UserError("--translations leaves nothing for --moses to decode; give only one of them")
    from semdecode.speech.outside import train_reranker
    from semdecode.speech.train import train_speech

    folder, utterances, docs = arguments.system, _read(arguments, options.hypotheses), arguments.docs
    if arguments.translations:
        train_reranker(folder, utterances, arguments.translations, arguments.reference, options, docs=docs)
    else:
        train_speech(folder, utterances, arguments.reference, options, docs=docs, moses=arguments.moses)


def _translate(arguments: argparse.Namespace) -> None:
    """print a translation of each utterance"""
    with quick_start():
        from semdecode.speech.translator import load_speech

        names = ("rerank", "k", "parser", "path", "genre", "context_lm", "moses", "threads")
        translator = load_speech(arguments.system, **{name: getattr(arguments, name) for name in names})
    with translator:
        _report(translator.translate_many(_read(arguments, translator.k)), arguments.explain)


def _features(arguments: argparse.Namespace) -> None:
    """write the 116 features of each hypothesis as a table"""
    from semdecode.speech.export import export_features

    settings = {name: getattr(arguments, name) for name in ("parser", "moses", "threads")}
    export_features(arguments.system, _read(arguments, arguments.k), arguments.out, **settings)


def _hypotheses(arguments: argparse.Namespace) -> None:
    """print the hypotheses, one a line, for another MT system to translate"""
    from semdecode.speech.outside import hypothesis_lines

    sys.stdout.buffer.writelines(f"{line}\n".encode() for line in hypothesis_lines(_read(arguments, arguments.k)))


def _rerank(arguments: argparse.Namespace) -> None:
    """print the best of another MT system's translations of each utterance"""
    from semdecode.speech.outside import rerank
    from semdecode.speech.record import read_record

    utterances = _read(arguments, read_record(arguments.system).k)
    _report(rerank(arguments.system, utterances, arguments.translations), arguments.explain)


def _read(arguments: argparse.Namespace, k: int) -> "list[Utterance]":
    """All of it, so that a malformed file stops the command before any work or output."""
    from semdecode.speech.candidates import shortened
    from semdecode.speech.formats import read_asr

    names = ("format", "scores", "acoustic_scale", "words", "costs", "acoustic_costs", "pause")
    utterances = read_asr(arguments.asr, k=k, **{name: getattr(arguments, name) for name in names})
    return [shortened(utterance, k) for utterance in utterances]


def _report(translations: "Iterable[SpeechTranslation]", explain: Path | None) -> None:
    from semdecode.storage.atomic import atomic_file

    with ExitStack() as stack:
        explanations = explain and stack.enter_context(atomic_file(explain))
        for translation in translations:
            sys.stdout.buffer.write(f"{translation.text}\n".encode())
            if explanations:
                explanations.write(f"{json.dumps(translation._asdict())}\n".encode())
