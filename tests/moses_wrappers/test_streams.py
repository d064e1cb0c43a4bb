import gzip
import itertools
import queue
import time

import pytest

from moses_wrappers.errors import UserError
from moses_wrappers.streams import LOOK_AHEAD, arriving_lines, ordered_batches


def results(*arguments):
    return itertools.chain.from_iterable(ordered_batches(*arguments))


@pytest.mark.parametrize("threads", [1, 4])
def test_order_is_kept_up_to_an_error(threads):
    def invert(number):
        time.sleep(number % 3 / 5000)
        return 1 / number

    found = []
    with pytest.raises(ZeroDivisionError):
        found.extend(results(invert, range(-500, 9), threads))
    assert found == [1 / number for number in range(-500, 0)]


@pytest.mark.parametrize("threads", [1, 4])
def test_a_result_does_not_wait_for_the_next_item(threads):
    inbox = queue.Queue()
    answers = results(str, iter(lambda: inbox.get(timeout=30), None), threads)
    for number in range(5):
        inbox.put(number)
        assert next(answers) == str(number)
    inbox.put(None)
    assert list(answers) == []


def test_endless_input_is_read_only_a_little_ahead():
    items = itertools.count()
    assert next(results(str, items, 2)) == "0"
    assert next(items) <= 4 * LOOK_AHEAD


def test_lines_as_users_save_them(tmp_path):
    data = gzip.compress(b"\xef\xbb\xbfa\rb\r\n\n\xf1\nc")
    (path := tmp_path / "input").write_bytes(data)
    assert list(arriving_lines(path, "input")) == ["a\rb", "", "\udcf1", "c"]
    path.write_bytes(data[:-9])
    with pytest.raises(UserError, match="input: the gzip data is cut short"):
        list(arriving_lines(path, "input"))
