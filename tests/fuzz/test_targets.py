"""A few seeded mutations for each target, which need no atheris."""

import random

import pytest

from tests.fuzz.targets import TARGETS

MUTANTS = 25


def mutant(seed, rng):
    start, other = rng.randrange(len(seed)), rng.randrange(len(seed))
    patch = rng.choice([b"", rng.randbytes(1), seed[other : other + rng.randint(1, 12)], b"9" * 12])
    return seed[:start] + patch + seed[start + rng.choice([0, 1, len(patch)]) :]


@pytest.mark.parametrize("name", TARGETS)
def test_seeds_are_accepted_and_their_mutants_give_no_other_exception(name, tmp_path_factory, caplog):
    target, rng = TARGETS[name], random.Random(name)
    for seed in target.seeds:
        target.consume(seed, tmp_path_factory.mktemp(name))
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
    for _ in range(MUTANTS):
        target.run(mutant(rng.choice(target.seeds), rng))
