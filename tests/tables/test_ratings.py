import numpy as np
import pandas as pd
import pytest

from phonodsl import PhonodslError, PhonodslWarning, read_ratings
from phonodsl.tables.ratings import as_ratings

pytestmark = pytest.mark.filterwarnings("error")


def items(ratings):
    return dict(zip(ratings.items, ratings.values.tolist(), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "form,rating,group\nb l,4.125,good\nb n,-0.5,bad\n",
        "Ratings;;\nGroup;Word;RATING\ngood;b l;4,125\nbad;b n;−0,5\n",
        "b l \t4.125\tgood\t\nb n \t-.5\tbad\t7\nb n\t-5e-1\tbad\n",
        "form\trating\tgroup\nb l\t412.5%\tgood\nb n\t-50 %\tbad\n",
    ],
)
def test_every_saving_gives_the_clean_ratings(save, text):
    ratings = read_ratings(save(text))
    assert (items(ratings), ratings.groups) == ({"b l": 4.125, "b n": -0.5}, ["good", "bad"])


def test_several_rows_are_several_responses(save):
    ratings = read_ratings(save("form,rating\nb n,1\nb l,5\nb  n,2\nb n,6\n"))
    assert items(ratings) == {"b n": 3, "b l": 5}
    assert [responses.tolist() for responses in ratings.responses] == [[1, 2, 6], [5]]
    assert (ratings.n, ratings.groups, ratings.items.lines) == (None, None, [2, 3])


def test_a_word_in_two_groups_is_an_item_in_each(save):
    with pytest.warns(PhonodslWarning, match="line 3: 'p' is in the groups 'a' and 'b'"):
        ratings = read_ratings(save("form,rating,group\np,1,a\np,5,b\np,2,\n"))
    assert (list(ratings.items), ratings.groups) == (["p", "p"], ["a", "b"])
    assert ratings.values.tolist() == [1.5, 5]


def test_means_are_weighed_by_n(save):
    ratings = read_ratings(save("form,rating,n\np,1,30\np,5,10\n"))
    assert (items(ratings), ratings.n.tolist()) == ({"p": 2}, [40])


def test_missing_ratings_are_left_out_and_counted(save):
    with pytest.warns(PhonodslWarning, match="left out 3 of 5 rows.* line 3"):
        ratings = read_ratings(save("form,rating\nNA,1\nNA,NA\nt,\nk,#N/A\nnan,0\n"))
    assert items(ratings) == {"NA": 1, "nan": 0}


def test_another_rating_column(save):
    ratings = read_ratings(save("form,rating,head to head\np,4,0.5\n"), rating="head_to_head")
    assert (items(ratings), ratings.items.columns) == ({"p": 0.5}, {"rating": ["4"]})


@pytest.mark.parametrize("text", ["form,group\np,a\nt,b\nk,a\n", "p\ta\t\nt\tb\t3\nk\ta\t\n"])
def test_labels_alone(save, text):
    ratings = read_ratings(save(text))
    assert ratings.groups == ["a", "b", "a"]
    assert np.isnan(ratings.values).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("form,rating\np,1\nt,good\n", "line 3: the rating 'good' is not a number"),
        ("form,rating\np,#NAME?\n", "line 2: Excel has replaced"),
        ("form,rating\np,1e200\n", "line 2: the rating '1e200' is beyond"),
        ("form,rating\np,\n", "every rating is missing"),
        ("form,score\np,1\n", "no column 'rating'. Its columns are 'form', 'score'"),
        ("form,rating,n\np,1,0\n", "line 2: n is '0'"),
    ],
)
def test_faults(save, text, message):
    with pytest.raises(PhonodslError, match=message):
        read_ratings(save(text))


def test_ratings_from_python():
    ratings = as_ratings(pd.DataFrame({"form": ["p", "t"], "rating": [0.1 + 0.2, 1.234]}))
    assert items(ratings) == {"p": 0.1 + 0.2, "t": 1.234}
    assert as_ratings(ratings) is ratings
    with pytest.raises(PhonodslError, match="Expected ratings, but got list"):
        as_ratings([1, 2])


@pytest.mark.parametrize("other", ["Good", "good."])
def test_groups_spelled_almost_alike_get_a_warning(save, other):
    with pytest.warns(PhonodslWarning, match=f"line 3: '{other}' and 'good' are two groups"):
        assert read_ratings(save(f"form,group\np,good\nt,{other}\n")).groups == ["good", other]
