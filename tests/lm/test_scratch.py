import numpy as np

from semdecode.lm.scratch import scratch_in


def is_mapped(array):
    return isinstance(array.base, np.memmap)


def test_arrays_spill_only_while_the_memory_is_taken(tmp_path):
    with scratch_in(tmp_path, 3 << 19) as scratch:
        first, second = scratch.zeros(1 << 20, np.uint8), scratch.zeros(1 << 18, np.int32)
        assert (is_mapped(first), is_mapped(second), second.any()) == (False, True, False)
        first = first[:1]
        assert is_mapped(scratch.zeros(1 << 20, np.uint8))
        del first
        assert not is_mapped(scratch.zeros(1 << 20, np.uint8))
    assert not any(tmp_path.iterdir())
