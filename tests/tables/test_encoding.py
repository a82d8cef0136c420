import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonodsl import LimitError, PhonodslError, PhonodslWarning, read_corpus
from phonodsl.phonology.encoding import encode, infer_inventory, split_form
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.lookalikes import lookalike
from phonodsl.phonology.syllables import vowels_of, word_part
from phonodsl.tables.corpora import as_corpus

pytestmark = pytest.mark.filterwarnings("error")

SEGMENTS = ("t", "s", "ts", "ts'", "i", "a", "aː", "t͡ʃ", "ɡ", "kʼ", "AH", "c+", ".")
INVENTORY = Inventory(SEGMENTS, aliases={"č": "t͡ʃ"})


@pytest.mark.parametrize(
    ("written", "forms"),
    [
        (["ts'i", "tsi", "t͡ʃaːt", "c+.", "∅"], ["ts' i", "ts i", "t͡ʃ aː t", "c+ .", "∅"]),
        (["t s i", "ts", "∅"], ["t s i", "ts", "∅"]),
        (["∅", "č a"], ["∅", "t͡ʃ a"]),
        (["ča", ""], ["t͡ʃ a", "∅"]),
        ([], []),
    ],
)
def test_forms_and_codes(written, forms):
    words = encode(as_corpus(written), INVENTORY)
    segments = [form.replace("∅", "").split() for form in forms]
    assert words.forms == forms
    assert words.lengths.tolist() == list(map(len, segments))
    assert [SEGMENTS[code] for code in words.codes] == [s for word in segments for s in word]


@given(st.lists(st.sampled_from(SEGMENTS), min_size=1))
def test_splitting_takes_the_longest_segment_first(segments):
    rest, expected = "".join(segments), []
    while rest:
        expected.append(max(filter(rest.startswith, SEGMENTS), key=len))
        rest = rest.removeprefix(expected[-1])
    assert split_form("".join(segments), INVENTORY) == expected


def test_a_long_corpus_is_the_same_across_batches():
    words = encode(as_corpus(["∅", "ti", "ts'"] * 15_000), INVENTORY)
    assert words.forms == ["∅", "t i", "ts'"] * 15_000
    assert words.codes.tolist() == [0, 4, 3] * 15_000


@pytest.mark.parametrize("space", [" ", ""])
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("g", "ɡ"),
        ("tʃ", "t͡ʃ"),
        ("ʧ", "t͡ʃ"),
        ("t͜ʃ", "t͡ʃ"),
        ("a:", "aː"),
        ("AH0", "AH"),
        ("k'", "kʼ"),
    ],
)
def test_a_lookalike_is_an_error_with_its_fix(save, space, written, meant):
    path = save(f"i{space}t\n\ni{space}{written}\n{written}{space}i\n")
    with pytest.raises(PhonodslError) as caught:
        encode(read_corpus(path), INVENTORY)
    assert str(caught.value).splitlines()[:2] == [
        f"{path}: 2 of 3 words have symbols that are not in the inventory:",
        f"  {written}  (2 times, first on line 3): did you mean {meant}? "
        f"Respell it, or add to the grammar: alias {written} = {meant}",
    ]


def test_an_affricate_without_its_tie_bar_is_not_split_silently():
    with pytest.warns(PhonodslWarning, match="line 2: tʃ has no tie bar.*alias tʃ = t͡ʃ"):
        words = encode(as_corpus(["ʃ", "tʃ"]), Inventory(("t", "ʃ", "t͡ʃ")))
    assert words.forms == ["ʃ", "t ʃ"]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("t a\ntsia\n", "put spaces between its segments"),
        ("t a 25\n", "if this is a count"),
        ("# t a #\n", "without their boundaries"),
        ("ˈ t a\n", "add the line `transcription ipa`"),
        ("Ø\n", "the empty word is ∅"),
        ("t AH1\n", "transcription without stress"),
        ("form,ipa\ntea,t i\n", "column='ipa'"),
        ("sounds\nt i\nt a\n", "If the first line is a header"),
        ("my word list\nt i\nt a\n", "a header or a title"),
        ("#t a#\n", "without their boundaries"),
        ("/ta\n", "no brackets, quotation marks or syllable breaks"),
        ("t a - t a\n", "no brackets, quotation marks or syllable breaks"),
        ("t \x1b\n", "<U.001B>"),
    ],
)
def test_advice(save, text, advice):
    with pytest.raises(PhonodslError, match=advice):
        encode(read_corpus(save(text)), INVENTORY)


@pytest.mark.parametrize(
    ("words", "advice"),
    [(["0 . 1"], "syllable breaks"), (["1 0", "100"], "put spaces between its segments")],
)
def test_advice_on_stress_patterns(words, advice):
    with pytest.raises(PhonodslError, match=advice):
        encode(as_corpus(words), Inventory(("0", "1")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("my word list\n\nt a\nt i\n", "line 1: this looks like no other word"),
        ("my word list\nta\nti\n", "line 1: this looks like no other word"),
        ("sounds\nt a\nt i\n", "line 1: this looks like no other word"),
        ("Onsets\t1\nt s\t2\nt\t3\n", "line 1: this looks like no other word"),
        ("t a\nt i # checked\n", "line 2: # is no segment"),
        ("t a\nt i // checked\n", "line 2: // is no segment"),
    ],
)
def test_titles_and_comments_do_not_become_segments(save, text, message):
    with pytest.raises(PhonodslError, match=message):
        infer_inventory(read_corpus(save(text)))


@pytest.mark.parametrize("text", ["form\ntsh\nt a\nt\n", "tsh a\nt a\nt\n", "tsh\nt a\ntsh a\n"])
def test_a_long_segment_is_no_title(save, text):
    assert infer_inventory(read_corpus(save(text))).segments == ("a", "t", "tsh")


def test_counts_after_a_space_do_not_become_segments_silently():
    with pytest.warns(PhonodslWarning, match="every word ends in a number"):
        infer_inventory(as_corpus(["t a 12", "t i 3"]))


def test_skipping_says_what_it_left_out():
    corpus = as_corpus({"t a": 2, "x a x": 3, "∅": 5, "z": 1})
    with pytest.warns(PhonodslWarning, match=r"(?s)left out 2 of 4 words.*x  \(2 times.*z  \(once"):
        words = encode(corpus, INVENTORY, "skip")
    assert (words.forms, words.rows.tolist(), words.counts.tolist()) == (
        ["t a", "∅"],
        [0, 2],
        [2, 5],
    )
    with pytest.raises(PhonodslError, match="not in the inventory"):
        encode(as_corpus(["x"]), INVENTORY, "skip")


def test_the_limit_on_a_words_length():
    assert len(split_form("ta" * 500, INVENTORY)) == 1000
    for word in ("a" * 1001, "a " * 10**5):
        with pytest.raises(LimitError, match="line 2: this word is longer than the limit of 1,000"):
            encode(as_corpus(["t", word]), INVENTORY)


@pytest.mark.parametrize(
    ("words", "segments"),
    [
        (["ts a", "ch", "∅"], ("a", "ch", "ts")),
        (["CH", "SH", "S"], ("CH", "S", "SH")),
        (["t͡ʃ", "pʰ", "a"], ("a", "pʰ", "t͡ʃ")),
    ],
)
def test_inventories_that_are_plain_to_see(words, segments):
    assert infer_inventory(as_corpus(words)).segments == segments


def test_unspaced_words_are_split_by_letter_with_a_warning():
    corpus = as_corpus(["t͡ʃʰaːts", "ˈa̰p"])
    with pytest.warns(PhonodslWarning, match="each letter|stress marks are taken as segments"):
        inventory = infer_inventory(corpus)
    assert encode(corpus, inventory).forms == ["t͡ʃʰ aː t s", "ˈ a̰ p"]


def test_unspaced_spelling_of_whole_words_is_no_inventory():
    with pytest.raises(LimitError, match="1,002 different segments"):
        infer_inventory(as_corpus(["a b", *map(str, range(1000))]))


def test_the_closest_lookalike_wins():
    assert lookalike("g", ["G", "ɡ"]) == "ɡ"
    assert lookalike("ah0", ["AH"]) == "AH"
    assert lookalike("ph", ["p", "pʰ"]) == "pʰ"
    assert lookalike("1", ["0", "2"]) is None


def test_the_syllabic_feature_outranks_spelling():
    assert vowels_of(Inventory(("i", "r"), ("Syll",), ("-", "+"))) == {"r"}
    assert vowels_of(Inventory(("y", "a", "ai̯", "ã"))) == {"a", "ai̯", "ã"}
    assert vowels_of(Inventory(("y", "j"))) == {"y"}


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ("onset", ["s t", "∅", "∅", "t s", "∅", "t"]),
        ("rime", ["i t s", "a", "a i t", "∅", "∅", "a"]),
        ("coda", ["t s", "∅", "t", "∅", "∅", "∅"]),
    ],
)
def test_parts_of_words(part, expected):
    corpus = as_corpus({"s t a t i t s": 1, "a": 2, "a i t": 3, "t s": 4, "∅": 5, "t a": 6})
    parts = word_part(encode(corpus, INVENTORY), INVENTORY, part)
    assert parts.forms == expected
    assert np.array_equal(parts.counts, corpus.counts)
