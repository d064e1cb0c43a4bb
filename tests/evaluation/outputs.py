"""Translations of known quality: the package's sample with seeded damage."""

import random
from importlib.resources import files

LINES = (files("semdecode") / "sample" / "test.en").read_text("utf-8").splitlines()[:40]
LINES += ["ÉL said 0 times & 0 more: <b>1,000.5</b> isn't 3-4.", 'Él got 0 times ]]> "quoted".']


def damaged(lines, share, seed):
    """About `share` of the words are dropped, moved, put in capitals or replaced."""
    chance = random.Random(seed)
    results = []
    for line in lines:
        words = []
        for word in line.split():
            action = chance.randrange(4) if chance.random() < share else None
            if action == 0:
                words.insert(chance.randint(0, len(words)), word)
            elif action != 1:
                words.append({2: word.upper(), 3: chance.choice(chance.choice(lines).split())}.get(action, word))
        results.append(" ".join(words))
    return results


REFERENCES = [LINES, damaged(LINES, 0.2, 1)]
WORSE, BETTER = damaged(LINES, 0.5, 2), damaged(LINES, 0.15, 3)
