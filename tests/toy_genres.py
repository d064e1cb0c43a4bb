"""A model-written parallel text in two genres, which translate some words differently.

Such a word opens its sentence, and the words that show the genre close it, too far away for any phrase or n-gram.
"""

import random

from tests.toy_corpus import write_pairs

NEUTRAL = {"hoy": "today", "aquí": "here", "también": "also", "siempre": "always", "ahora": "now", "ayer": "yesterday"}
NEUTRAL |= {"pronto": "soon", "tarde": "late", "nunca": "never", "allí": "there", "luego": "later", "antes": "before"}
AMBIGUOUS = {"banco": ("bank", "bench"), "hoja": ("sheet", "leaf"), "planta": ("factory", "plant")}
TELLING = (
    {"dinero": "money", "deuda": "debt", "precio": "price", "cuenta": "account", "moneda": "coin", "renta": "income"},
    {"árbol": "tree", "flor": "flower", "césped": "lawn", "rama": "branch", "semilla": "seed", "raíz": "root"},
)
DOCUMENT = 10  # lines


def pairs(count, seed):
    """Documents of the two genres take turns."""
    rng, made = random.Random(seed), []
    for number in range(count):
        genre = number // DOCUMENT % 2
        first, senses = rng.choice(list(AMBIGUOUS.items()))
        words = [(first, senses[genre]), *rng.sample(list(NEUTRAL.items()), 6)]
        words += rng.sample(list(TELLING[genre].items()), 3)
        made.append(tuple(" ".join(side) + "." for side in zip(*words, strict=True)))
    return made


TRAIN, DEV, TEST = pairs(1000, 1), pairs(60, 2), pairs(40, 3)


def write_corpus(folder):
    write_pairs(folder, "train", TRAIN)
    write_pairs(folder, "dev", DEV)
    (folder / "train.doc").write_text("".join(f"doc {number // DOCUMENT}\n" for number in range(len(TRAIN))))
    return folder
