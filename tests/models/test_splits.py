import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonodsl import PhonodslError
from phonodsl.phonology.splits import folds, split

corpora = st.lists(st.text("pta", max_size=3), min_size=5).filter(lambda w: len(set(w)) >= 3)


def forms(words, parts):
    return [{words[row] for row in rows} for rows in parts]


@given(corpora, st.integers(0, 99))
def test_each_form_is_in_just_one_part(words, seed):
    heldout = [test for _, test in folds(words, 3, seed)]
    for parts in (split(words, (0.98, 0.01, 0.01), seed), heldout):
        assert sorted(row for rows in parts for row in rows) == list(range(len(words)))
        assert all(forms(words, parts)) and sum(map(len, forms(words, parts))) == len(set(words))
    for train, test in folds(words, 3, seed):
        assert sorted([*train, *test]) == list(range(len(words)))


def test_parts_depend_on_the_seed_and_not_on_the_order():
    words = list(map(str, range(100)))
    parts = forms(words, split(words, (0.6, 0.4), 1))
    assert list(map(len, parts)) == [60, 40]
    assert forms(words[::-1], split(words[::-1], (0.6, 0.4), 1)) == parts
    assert forms(words, split(words, (0.6, 0.4), 2)) != parts


def test_impossible_splits():
    with pytest.raises(PhonodslError, match="sum to 1"):
        split(["a", "b"], (60, 40))
    with pytest.raises(PhonodslError, match="these words have 2"):
        folds(["a", "b", "a"], 3)
    with pytest.raises(PhonodslError, match="at least 2 folds"):
        folds(["a", "b"], 1)
