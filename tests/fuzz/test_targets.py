"""A few seeded mutations for each target, which need no atheris."""

import random

import pytest

from tests.fuzz.targets import TARGETS

MUTANTS = 25


@pytest.mark.parametrize("name", TARGETS)
def test_seeds_are_accepted_and_their_mutants_give_no_other_exception(name, tmp_path_factory, caplog):
    target, rng = TARGETS[name], random.Random(name)
    for seed in target.seeds:
        target.consume(seed, tmp_path_factory.mktemp(name))
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
    for _ in range(MUTANTS):
        target.run(target.mutant(rng.choice(target.seeds), rng))
