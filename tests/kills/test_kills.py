import random

import pytest

from tests.kills.jobs import jobs, stop_repeatedly


@pytest.mark.parametrize("name", ["train", "tune", "run", "cache"])
def test_what_existed_still_loads_and_a_rerun_ends_the_same(name, toy_texts, tmp_path):
    stops = stop_repeatedly(jobs(toy_texts, tmp_path)[name], tmp_path, 2, random.Random(name))
    assert len(list(stops)) == 2
