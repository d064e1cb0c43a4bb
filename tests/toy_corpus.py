"""A model-written parallel text, and the command that trains a system on it."""

import hashlib

from semdecode.cli import main

NOUNS = {"El gato": "cat", "El niño": "boy", "El perro": "dog", "El rey": "king"}
ADJECTIVES = {"negro": "black", "pequeño": "small", "viejo": "old"}
ACTIONS = {"come pan": "eats bread", "bebe agua": "drinks water", "vive en Madrid": "lives in Madrid"}
ALL_PAIRS = [
    (f"{sujeto} {adjetivo} {predicado}.", f"The {adjective} {noun} {action}.")
    for sujeto, noun in NOUNS.items()
    for adjetivo, adjective in ADJECTIVES.items()
    for predicado, action in ACTIONS.items()
]
UNSEEN, DEV = ALL_PAIRS[4], ALL_PAIRS[10::10]
TRAIN = [pair for pair in ALL_PAIRS if pair not in (UNSEEN, *DEV)]
TRAIN += [(f"{sujeto} come.", f"The {noun} eats.") for sujeto, noun in NOUNS.items()]
TRAIN += [("Es el gato y el perro.", "It's the cat & the dog."), ("Es pan.", "It's bread.")]


def write_pairs(folder, name, pairs):
    folder.mkdir(parents=True, exist_ok=True)
    for language, side in zip(("es", "en"), zip(*pairs, strict=True), strict=True):
        (folder / f"{name}.{language}").write_text("".join(f"{line}\n" for line in side), "utf-8")


def write_corpus(folder):
    write_pairs(folder, "train", TRAIN)
    write_pairs(folder, "dev", DEV)
    return folder


def train_command(texts, out, *more):
    """Of a repeated flag the last counts, so `more` can replace these."""
    files = {"--source": "train.es", "--target": "train.en", "--dev-source": "dev.es", "--dev-target": "dev.en"}
    named = [word for flag, name in files.items() for word in (flag, texts / name)]
    return list(
        map(
            str, ["train", *named, "--source-lang", "es", "--target-lang", "en", "--out", out, "--no-context-lm", *more]
        )
    )


def train(texts, out, *more):
    return main(train_command(texts, out, *more))


def contents(folder):
    """A digest of each file that belongs to a system."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.parent.name != ".semdecode")
    return {str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
