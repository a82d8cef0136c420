import csv
import hashlib
import io
import warnings
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonodsl import LimitError, PhonodslError, PhonodslWarning, read_corpus, read_ratings
from phonodsl.tables import grid
from phonodsl.tables.corpora import as_corpus
from phonodsl.tables.features import read_features

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = [("b l ɪ k", 1000), ("t͡ʃ ã", 2.5)]


def entries(corpus):
    return list(zip(corpus, corpus.counts.tolist(), strict=True))


@pytest.mark.parametrize(
    "content",
    [
        "form\tcount\nb l ɪ k\t1000\nt͡ʃ ã\t2.5\n",
        "b l ɪ k\t1000.0\nt͡ʃ ã\t2.5",
        "b l ɪ k,1e3\rt͡ʃ ã,2.5\r",
        "b l ɪ k;1000\r\nt͡ʃ ã;2,5\r\n",
        "\ufeffWORD,Frequency\nb l ɪ k,1000\nt͡ʃ ã,2.5\n",
        "Form\tCount\r\nb l ɪ k\t1000\r\nt͡ʃ ã\t2,5\r\n".encode("utf-16"),
        '"form","count"\n"b l ɪ k","1000"\n"t͡ʃ ã","2,5"\n',
        'form,count\nb l ɪ k,"1,000"\nt͡ʃ ã,2.5\n',
        "form;count\nb l ɪ k;1.000\nt͡ʃ ã;2,5\n",
        "form;count\nb l ɪ k;1\u202f000\nt͡ʃ ã;2,5\n",
        "Words;;\n;;\nform;count;\nb l ɪ k;1000;\n;;\nt͡ʃ ã;2,5;\n;;\n",
        "Onsets, from Smith, 2020\nform\tcount\nb l ɪ k\t1000\nt͡ʃ ã\t2.5\n",
        "sep=;\nform;count\nb l ɪ k;1000\nt͡ʃ ã;2,5\n",
        " form , count \n b l ɪ k , 1000 \n\n\nt͡ʃ ã , 2.5\n",
        "b  l\xa0ɪ k \t1000\t\t\n\u200et͡ʃ\u200b a\u0303\u200d\t2.5\n",
        ",count,form\n0,1000,b l ɪ k\n1,2.5,t͡ʃ ã\n",
        ",,\n,form,count\n,b l ɪ k,1000\n,t͡ʃ ã,2.5\n",
        "onset,count\nb l ɪ k,1000\nt͡ʃ ã,2.5\n",
        "word,form,count\nblick,b l ɪ k,1000\nchant,t͡ʃ ã,2.5\n",
        "form,count,note\nb l ɪ k,1000,a; b; c\nt͡ʃ ã,2.5\n",
        "b l ɪ k\t1000\tgroup\nt͡ʃ ã\t2.5\tword\n",
    ],
)
def test_every_saving_gives_the_clean_corpus(save, content):
    assert entries(read_corpus(save(content))) == CLEAN


def test_rows_keep_their_order_lines_and_other_columns(save):
    text = 'form,Gloss,Count\np a,"one,\n""two""",2\n\nt a,NA,3\np a,,0.5\n'
    path = save(text)
    corpus = read_corpus(path)
    assert entries(corpus) == [("p a", 2), ("t a", 3), ("p a", 0.5)]
    assert list(corpus.lines) == [2, 5, 6]
    assert corpus.columns == {"Gloss": ['one,\n"two"', "NA", ""], "count": ["2", "3", "0.5"]}
    assert (corpus.source, corpus.sha256) == (str(path), hashlib.sha256(text.encode()).hexdigest())


@pytest.mark.parametrize("after", ["", "\t1", ",1", ";1"])
@pytest.mark.parametrize("header", [False, True])
def test_words_that_other_programs_take_for_something_else(save, after, header):
    words = ["NA", "nan", "null", "0", "1", "'", '"', '" a', 'a "', '" a "', '"', "∅", "0 1", "n"]
    lines = ["form" + after.replace("1", "count")] * header + [word + after for word in words]
    assert entries(read_corpus(save("\n".join(lines)))) == [(word, 1) for word in words]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cat\nword\nform\ndog", ["cat", "word", "form", "dog"]),
        ("cat\n\ncount\ngroup", ["cat", "count", "group"]),
        ("word\t20\nthe\t500", ["word", "the"]),
        ("cat\tN\nword\tN", ["cat", "word"]),
        ("k a\tgroup\nt a\tword", ["k a", "t a"]),
        ("ta\tN\nka\tV", ["ta", "ka"]),
    ],
)
def test_words_and_glosses_are_not_taken_for_a_header(save, text, words):
    assert list(read_corpus(save(text))) == words


def test_a_count_is_optional_without_a_header(save):
    assert entries(read_corpus(save("p a,3\nt a\nk a\n"))) == [("p a", 3), ("t a", 1), ("k a", 1)]


@pytest.mark.parametrize(
    ("text", "expected", "message"),
    [
        ("My onsets\nform\nb l\n", [("b l", 1)], "above the header on line 2"),
        ("form,count\nb l,2\nTotal,2\n", [("b l", 2)], "line 3: left out the row 'Total'"),
        ("form,frequency\nb l,high\n", [("b l", 1)], "has no numbers"),
        ("onsets:\nb\t2\np\t3\n", [("onsets:", 1), ("b", 2), ("p", 3)], "If it is a title"),
        ("form,Token freq.\nb l,12\n", [("b l", 1)], "'Token freq.' is not read as counts"),
        ("b l,blue,12\n", [("b l", 1)], "'column3' is not read as counts"),
    ],
)
def test_what_might_be_meant_otherwise_gets_a_warning(save, text, expected, message):
    with pytest.warns(PhonodslWarning, match=message):
        assert entries(read_corpus(save(text))) == expected


def test_counts_that_are_not_wanted_can_be_anything(save):
    corpus = as_corpus(save("form,count\np a,\nt a,about 3\nk a,2\n"), counts=False)
    assert entries(corpus) == [("p a", 1), ("t a", 1), ("k a", 1)]
    assert corpus.columns == {"count": ["", "about 3", "2"]}


@pytest.mark.parametrize("start", [0, 1])
def test_row_numbers_are_not_the_words(save, start):
    path = save(f"{start}\tb l ɪ k\t1000\n{start + 1}\tt͡ʃ ã\t2.5\n")
    assert entries(read_corpus(path)) == CLEAN


def test_labels_without_a_header_are_the_group_for_words_and_ratings(save):
    path = save("b l\tgood\nb n\tbad\n")
    assert read_corpus(path).columns == {"group": ["good", "bad"]}
    assert read_ratings(path).groups == ["good", "bad"]
    assert list(read_corpus(save("blue\tb l u\nsee\ts i\n")).columns) == ["column1"]


def test_column_by_name_or_number(save):
    assert list(read_corpus(save("spelling,IPA\nblick,b l ɪ k\n"), column="ipa")) == ["b l ɪ k"]
    assert entries(read_corpus(save("blick,b l ɪ k,7\n"), column="2")) == [("b l ɪ k", 7)]
    with pytest.raises(PhonodslError, match=r"no column 'ipa'\. Its columns are 'form', 'gloss'"):
        read_corpus(save("form,gloss\np,x\n"), column="ipa")


@pytest.mark.parametrize(
    "text",
    [
        ";;; # CMUdict\n;;; a, b\nA  AH0\nA(1)  EY1\nBLICK  B L IH1 K\n",
        "a AH0\na(2) EY1\nblick B L IH1 K # nonce, made up\n",
        "a\tAH0\na(2)\tEY1\nblick\tB L IH1 K\n",
    ],
)
def test_the_cmu_dictionary_format(save, text):
    corpus = read_corpus(save(text))
    assert list(corpus) == ["AH0", "EY1", "B L IH1 K"]
    assert [word.lower() for word in corpus.columns["word"]] == ["a", "a", "blick"]


def test_arpabet_words_are_not_a_dictionary(save):
    assert list(read_corpus(save("AH0 B AW1 T\nB L IH1 K\n"))) == ["AH0 B AW1 T", "B L IH1 K"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", " is empty"),
        ("\n ,,\n\n", " is empty"),
        ("form,count\n", " has a header but no words"),
        ("p\t1\n\nt\t-2\n", ", line 3: the count '-2' is negative"),
        ("p\t1\nt\t−2\n", ", line 2: the count '−2' is negative"),
        ("p\t1\nt\tmany\n", ", line 2: the count 'many' is not a number"),
        ("p a\tmany\nt a\t1\n", ", line 1: the count 'many' is not a number"),
        ("form,count\np,inf\n", ", line 2: the count 'inf' is not a number"),
        ("form,count\np,1e999\n", ", line 2: the count '1e999' is not a number"),
        ("form,count\np,1e300\n", ", line 2: the count '1e300' is above the limit"),
        ("form,count\np,1\nt\n", ", line 3: this row has no count"),
        ("p\t2,764\nt\t12\n", ", line 1: the count '2,764' could be 2764 or 2.764"),
        ("p\t12\nt\t2.764\n", ", line 2: the count '2.764' could be 2764 or 2.764"),
        ("form,count\np,2,5\n", ", line 2: this row has 3 cells, but the header has 2"),
        ("p a\nt , a\n", ", line 2: this row has 2 cells, but line 1 has 1"),
        ("form,count\n,3\n", ", line 2: this row has no word"),
        ("p a\n#NAME?\n", ", line 2: Excel has replaced a cell with #NAME?"),
        ('"ta\nka"\n', ", line 1: this word runs over several lines"),
        ("old,new,score\na,b,1\n", ": the header has no column 'form' or 'word'"),
        ("phon 1\ninventory p a\n", " is a grammar, not a list of words. Are the arguments in"),
        (b'\x02\0\0\0\0\0\0\0{"', " is a trained model, not a list of words"),
        (",son,voi,lab\np,-,-,+\n", " is a feature table, not a list of words"),
        (b"PK\x03\x04 and no more", " is a binary file"),
        (b"%PDF-1.7\n\0\xff", " is a binary file"),
    ],
)
def test_faults_name_the_file_line_and_cause(save, content, message):
    path = save(content)
    with pytest.raises(PhonodslError) as caught:
        read_corpus(path)
    assert str(caught.value).startswith(f"{path}{message}")


def test_limits(save, monkeypatch):
    with pytest.raises(LimitError, match="line 2: this line is longer"):
        read_corpus(save("p\n" + "ʃ a " * 250_001))
    with pytest.raises(LimitError, match="20,000 columns"):
        read_corpus(save("p a," * 30_000))
    with pytest.raises(LimitError, match="25,000,000 cells"):
        read_corpus(save("p" + "," * 10_000 + "\np" * 10_000))
    monkeypatch.setattr(grid, "MAX_ROWS", 3)
    assert len(read_corpus(save("p\n" * 3))) == 3
    with pytest.raises(LimitError, match="3 lines"):
        read_corpus(save("p\n" * 4))


def test_workbooks(workbook):
    words = [["My words"], [], [None, "Form", "Count"], *([None, *entry] for entry in CLEAN)]
    path = workbook(Blank=[], Words=words, Stress=[[1], [0], ["0 1"], ["NA"]])
    corpus = read_corpus(path, sheet="words")
    assert (entries(corpus), list(corpus.lines)) == (CLEAN, [4, 5])
    assert list(read_corpus(path, sheet="3")) == ["1", "0", "0 1", "NA"]
    with pytest.warns(PhonodslWarning, match="has 2 sheets"):
        assert entries(read_corpus(path)) == CLEAN
    with pytest.raises(PhonodslError, match="Its sheets are: Blank, Words, Stress"):
        read_corpus(path, sheet="Other")


def test_a_workbooks_error_cell_is_not_an_empty_row(workbook):
    with pytest.raises(PhonodslError, match=r"line 2: Excel has replaced a cell with #NAME\?"):
        read_corpus(workbook(Words=[["p a"], ["#NAME?"]]))


def test_a_stray_cell_far_away_is_refused(workbook):
    with pytest.raises(LimitError, match="spans more than"):
        read_corpus(workbook(Words=[["p a"], *[[]] * 5000, {"XFD": "x"}]))


@pytest.mark.parametrize(
    "words",
    [
        ["b l", "a\u0303"],
        (word for word in [" b  l", "ã\n"]),
        [("b", "l"), ["ã"]],
        {"ã", "b l"},
        np.array(["b l", "ã"]),
        np.array([["b l"], ["ã"]]),
        pd.Series(["b l", "ã"], index=[7, 3]),
        pd.DataFrame({"Word": ["b l", "ã"], "gloss": [None, 1]}),
        pd.DataFrame({"form": [["b", "l"], ["ã"]]}),
    ],
)
def test_words_from_python(words):
    assert entries(as_corpus(words)) == [("b l", 1), ("ã", 1)]


def test_counts_from_python():
    assert entries(as_corpus(dict(CLEAN))) == CLEAN
    assert entries(as_corpus(pd.DataFrame(CLEAN, columns=["form", "count"]))) == CLEAN
    assert entries(as_corpus(Counter(["p", "p"]))) == [("p", 2)]


def test_a_bare_string_is_one_word_unless_it_names_a_file(save):
    assert list(as_corpus("b l")) == ["b l"]
    assert list(as_corpus("finish")) == ["finish"]
    assert list(as_corpus(str(save("p\nt", "words")))) == ["p", "t"]
    assert as_corpus("cmu-onsets").source == "cmu-onsets"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("onsets.tsv", "There is no file onsets.tsv"),
        ("cmu-onset", "Did you mean cmu-onsets"),
        (object(), "wrong order"),
        (["p", float("nan")], "keep_default_na"),
        (pd.Series(["p", "p"]).value_counts(), "A word is a string"),
        ({"p": -1}, "negative"),
    ],
)
def test_what_is_not_words(words, message):
    with pytest.raises(PhonodslError, match=message):
        as_corpus(words)


@given(
    st.lists(st.tuples(st.text("pã'\",;", min_size=1), st.text('x",;\t ')), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_cells_are_those_that_the_csv_module_wrote(rows, delimiter, quoting):
    rows = [["form", "note"], *([form, f"x{note}x"] for form, note in rows)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    assert [cells for _, cells in grid.parse_grid(text.getvalue().encode(), "t").rows()] == rows


PIECES = ["form", "count", "rating", "group", "n", "voice", "#", "1,234", "1e999", "∅", "AH0"]


@given(st.lists(st.sampled_from([*PIECES, *',;\t\n\n\n "+-01a\u200c\u0303']), max_size=20))
def test_any_text_gives_a_result_or_a_message_that_names_the_file(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes("".join(pieces).encode())
    for read in (read_corpus, read_ratings, read_features):
        with warnings.catch_warnings(action="ignore", category=PhonodslWarning):
            try:
                read(path)
            except PhonodslError as error:
                assert str(error).startswith(str(path))
