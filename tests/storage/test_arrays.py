import numpy as np
import pytest

from moses_wrappers.errors import UserError
from semdecode.storage.arrays import ArrayWriter, load_array, save_array


@pytest.mark.parametrize("rows", [0, 5, 50_000])
def test_appended_rows_make_an_npy_file_that_loading_never_changes(tmp_path, rows):
    array = np.arange(3 * rows, dtype=np.float32).reshape(rows, 3)
    with ArrayWriter(tmp_path, "a", np.float32, (3,)) as writer:
        for part in np.array_split(array, 7):
            writer.append(part)
    loaded = load_array(tmp_path, "a")
    assert np.array_equal(loaded, array)
    loaded += 1
    assert np.array_equal(np.load(tmp_path / "a.npy"), array)


@pytest.mark.parametrize("size", [0, 9, 60, 200])
def test_a_truncated_array_is_refused(tmp_path, size):
    save_array(tmp_path, "a", np.arange(100))
    (tmp_path / "a.npy").write_bytes((tmp_path / "a.npy").read_bytes()[:size])
    with pytest.raises(UserError, match="cut short"):
        load_array(tmp_path, "a")


def test_a_pickle_is_refused(tmp_path):
    np.save(tmp_path / "a.npy", np.array([{}]))
    with pytest.raises(UserError, match="damaged"):
        load_array(tmp_path, "a")
