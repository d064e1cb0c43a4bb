from hypothesis import given
from hypothesis import strategies as st

from semdecode.decoder.mbr import least_risk, pairwise_counts
from semdecode.evaluation.bleu import count_matches


@given(st.lists(st.lists(st.sampled_from("abc"), max_size=9).map(" ".join), min_size=1, max_size=6))
def test_all_pairs_equal_the_counts_for_one_reference_at_a_time(texts):
    counts = pairwise_counts(texts)
    for index, reference in enumerate(texts):
        assert counts[:, index].tolist() == count_matches(texts, [reference]).tolist()


def test_consensus_wins_unless_the_scale_is_sharp():
    texts, scores = ["x y z w", "a b c d", "a b c e", "f b c d"], [0, -0.1, -0.1, -0.1]
    assert least_risk(texts, scores, 1) == 1
    assert least_risk(texts, scores, 100) == 0
