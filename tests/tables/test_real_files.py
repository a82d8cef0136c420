"""Files in the shapes that other programs write. All words and participants are invented."""

import json
from pathlib import Path

import pandas as pd
import pytest

from phonodsl import PhonodslError, read_corpus, read_ratings, report_to
from phonodsl.phonology.encoding import encode, infer_inventory
from phonodsl.tables.features import read_features
from phonodsl.tables.ratings import as_ratings

CASES = Path(__file__).parent / "cases"
FOUR = "p a l i|t o k u|m i s a|k a n u"
RATED = ["b l ɪ m", "b n ɪ m", "s t ɪ m", "l b ɪ m", "s n ɪ m"]


@pytest.fixture
def heard():
    """All warnings and notes, in order."""
    messages = []
    with report_to(warn=messages.append, note=messages.append):
        yield messages


def as_trained(path, **options):
    corpus = read_corpus(path, **options)
    return "|".join(encode(corpus, infer_inventory(corpus)).forms), corpus.counts.tolist()


@pytest.mark.parametrize(
    ("name", "column", "words", "counts", "said"),
    [
        (
            "wikipron.tsv",
            None,
            "b l æ ʃ ə t|t͡ʃ uː m p|d ɹ aɪ ð|f l ɛ k|k w æ ŋ|θ ɹ oʊ b",
            None,
            "read the words from column 2 of 2, with no header. The first word is: b l æ ʃ ə t",
        ),
        *(
            (
                "mfa-probabilities.dict",
                column,
                "b l æ ʃ ə t|tʃ ʉː m p|tʃ ʊ m p|d ɹ aj ð|f l ɛ k|k w æ ŋ",
                None,
                said,
            )
            for column, said in [(None, "column 6 of 6"), ("6", "")]
        ),
        (
            "spelling-space-ipa.txt",
            None,
            "b l æ ʃ|t͡ʃ uː m p|d ɹ ɛ b|f l ɛ k|k w æ ŋ|θ ɹ ɪ ʃ",
            None,
            "parted the columns at spaces",
        ),
        (
            "ipa-dict.txt",
            None,
            "b l æ ʃ ə t|t͡ʃ u m p|t͡ʃ ʊ m p|f l ɛ k|k w æ ŋ|k w ɑ ŋ|θ ɹ ɛ l",
            None,
            "read each variant as a word. The first word is: b l æ ʃ ə t",
        ),
        ("dot-separated.txt", None, "p a ts i|ts o k u|m i s a|k a ng u|ng a p o", None, "dots"),
        (
            "unspaced-with-phrase.txt",
            None,
            "ʃ a ŋ i|t o k u n a|m i ʃ a l o|k a n u p e l a|l u ŋ e m i|s o n a k i",
            None,
            "line 4 is the only one with a space",
        ),
        ("code-fence.txt", None, FOUR, None, "passed over 2 comments"),
        (
            "title-row.txt",
            None,
            "p a l i m a|t o k u n a|m i s a l o|l u t e m i",
            None,
            "line 1",
        ),
        ("count-named-n.csv", None, FOUR, [120, 3, 45, 1], "the counts from the column 'n'"),
        ("r-write-csv.csv", None, FOUR, None, "the column 'x'"),
        ("r-write-csv-no-row-names.csv", None, FOUR, None, "header on line 1"),
        ("r-write-table.tsv", None, FOUR, [12, 3, 7, 1], ""),
        ("r-write-table-spaces.txt", None, FOUR, [12, 3, 7, 1], ""),
        *(
            ("lingpy-comments.tsv", column, "p a ts i|p a s i|t o k u|t o ɡ u|m i s a", None, "TOK")
            for column in ("TOKENS", None)
        ),
    ],
)
def test_word_lists(name, column, words, counts, said, heard):
    assert as_trained(CASES / name, column=column) == (words, counts or [1] * len(words.split("|")))
    assert said in "\n".join(heard)


@pytest.mark.parametrize(
    ("text", "words", "counts"),
    [
        ("spelling\tIPA\nship\tʃɪp\nthin\tθɪn\n", "ʃɪp|θɪn", None),
        ("word,transcription,freq\npali,pali,3\ntoku,togu,2\n", "pali|togu", [3, 2]),
        ("Lemma;Aussprache;Wortart\nHund;h ʊ n t;N\nrot;ʁ oː t;A\n", "h ʊ n t|ʁ oː t", None),
        ("ship\tʃɪp\t12\nthin\tθɪn\t3\ncat\tkæt\t1\n", "ʃɪp|θɪn|kæt", [12, 3, 1]),
        ("ʃɪp\tboat\nθɪn\tslim\n", "ʃɪp|θɪn", None),
        ("pali\tC V C V\ntok\tC V C\n", "pali|tok", None),
        ("p\tp a t\nst\ts t a\n", "p|st", None),
        ("ɔbaa\tɔ̀ b á á\nkɛse\tk ɛ̀ s é\n", "ɔ̀ b á á|k ɛ̀ s é", None),
        ("猫\tn e k o\n犬\ti n u\n", "n e k o|i n u", None),
        ("猫 n e k o\n犬 i n u\n", "n e k o|i n u", None),
        ("ship [ʃɪp]\nthin [θɪn], [θiːn]\n", "ʃɪp|θɪn|θiːn", None),
        ("ship ʃɪp\nthin θɪn\nsing sɪŋ\n", "ʃɪp|θɪn|sɪŋ", None),
        ("ship 0.9 0.1 ʃ ɪ p\nthin θ ɪ n\n", "ʃ ɪ p|θ ɪ n", None),
        ("ship\t1.0\tʃ ɪ p\nthin\t0.5\tθ ɪ n\n", "ʃ ɪ p|θ ɪ n", None),
        ("ship\tʃ ɪ p\nthat\t\nthin\tθ ɪ n\n", "ʃ ɪ p|θ ɪ n", None),
        ("pali 12\ntoku 3\nmisa 7\n", "pali|toku|misa", [12, 3, 7]),
        ("form count\n1 pali 12\n2 toku 3\n", "pali|toku", [12, 3]),
        ("id,form\n#101,p a\n#102,t o\n", "p a|t o", None),
        ('"x"\n"1" "p a"\n"2" "t o"\n', "p a|t o", None),
        ('"","ipa"\n"7","p a"\n"2","t o"\n', "p a|t o", None),
        ("x\np a\nt o\nk i\n", "p a|t o|k i", None),
        ("x\np a\nx o\nk i\n", "x|p a|x o|k i", None),
        ("my nonce words\n\npalima\ntokuna\nmisalo\n", "palima|tokuna|misalo", None),
        ("% checked twice\np a\n% a\n", "p a|% a", None),
        (
            "猫\tn e k o\n犬 小\ti n u\n山\tj a m a\n川\tk a\n木\tk i\n",
            "n e k o|i n u|j a m a|k a|k i",
            None,
        ),
        ("12\tp a\n3\tt o\n", "p a|t o", [12, 3]),
        (",0\n0,p a\n1,t o\n", "p a|t o", None),
        ("#word\tcount\np a\t2\n", "p a", [2]),
        ("# From my notes, 2024\np a\n// unsure\nt o\n", "p a|t o", None),
        ("| form | count |\n| --- | --: |\n| p a | 2 |\n| t o | 1 |\n", "p a|t o", [2, 1]),
        ("Nonce words\nList 2\n\npalima\ntokuna\n", "palima|tokuna", None),
        ("Ngw a\nt a\nk a\n", "Ngw a|t a|k a", None),
        ("Abadoni\nkamba\nMusa\nsimba\n", "Abadoni|kamba|Musa|simba", None),
        ("ipa\nile\noko\n", "ipa|ile|oko", None),
        ("x\np a\n", "x|p a", None),
        ("pa.tsi\nto.ku\n", "pa.tsi|to.ku", None),
        ("form,rating,n\np a,3,20\n", "p a", None),
        ("1 0\t12\n1 0 2\t3\n", "1 0|1 0 2", [12, 3]),
        ("r\\ a\nr\\ i\n", "r\\ a|r\\ i", None),
    ],
)
def test_files_of_the_same_kinds(save, text, words, counts, heard):
    corpus = read_corpus(save(text))
    assert "|".join(corpus) == words
    assert corpus.counts.tolist() == (counts or [1] * len(corpus))


def test_what_was_chosen_is_plain_data():
    layout = read_corpus(CASES / "lingpy-comments.tsv").layout
    assert (layout.words, layout.header_line, layout.chosen) == ("TOKENS", 7, True)
    assert layout.columns == ("ID", "DOCULECT", "CONCEPT", "IPA", "TOKENS", "COGID")
    assert [each.lines for each in layout.passed_over] == [(1, 3, 4, 6, 8, 11, 14)]


@pytest.mark.parametrize("text", ["p a\nt a\n", "p a\t2\nt a\t1\n", "form,count\np a,2\n"])
def test_a_plain_file_is_read_without_a_word(save, text, heard):
    as_trained(save(text))
    assert heard == []


def test_celex():
    words = ["'bl{-SIt", "'Jump", "'dr2D", "'flEk", "'kw{N"]
    assert list(read_corpus(CASES / "celex.cd", column="6")) == words
    with pytest.raises(PhonodslError, match="Which column holds the words"):
        read_corpus(CASES / "celex.cd")


def test_lookalikes_are_named_and_kept(heard):
    assert as_trained(CASES / "lookalike-segments.txt")[0].endswith("g u t a|t a: m u|m i t а")
    for pair in ("g (line 4", "beside ɡ", "a: (line 5", "beside aː", "а (line 6; cyrillic"):
        assert pair in heard[0]


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman"])
def test_garbled_text(save, encoding):
    with pytest.raises(PhonodslError, match=r"line 2: the text was garbled.* was 'ə'"):
        read_corpus(save("p a\nt ə\n".encode().decode(encoding)))
    with pytest.raises(PhonodslError, match=r"line 1: .*'Êƒ' was 'ʃ'"):
        read_corpus(CASES / "mojibake.txt")


def test_unspaced_words_among_spaced_ones_are_no_segments(save):
    with pytest.raises(PhonodslError, match="line 2: this word has a space, but most have none"):
        as_trained(save("palima\nt o k u\nmisalo\nlutemi\n"))


@pytest.mark.parametrize(
    ("name", "options", "ratings", "left_out"),
    [
        ("pcibex.csv", {"column": "word", "rating": "Value"}, [6, 2, 7, 1, 5], 30),
        ("pcibex.csv", {"column": "13", "rating": "column11"}, [6, 2, 7, 1, 5], 30),
        ("gorilla.csv", {"rating": "Response"}, [82, 21, 95, 6, 70], 19),
        ("jspsych.csv", {"rating": "response"}, [5, 1, 6, 0, 4], 7),
        ("ratings-no-header.csv", {"rating": "4"}, [6, 2, 7, 1, 5], 0),
    ],
)
def test_ratings(name, options, ratings, left_out, heard):
    read = read_ratings(CASES / name, **options)
    assert (list(read.items), read.values.tolist()) == (RATED, ratings)
    assert sum(len(each.lines) for each in read.items.layout.passed_over) == left_out


def test_numbers_that_could_each_be_the_ratings():
    with pytest.raises(PhonodslError, match="no header, and columns 2, 3 and 4 all hold numbers"):
        read_ratings(CASES / "ratings-no-header.csv")


def test_a_button_pressed_on_an_instruction_is_no_rating(save):
    text = 'id,rt,task,word,rating\n1,9,intro,,0\n1,8,rate,p a,"{""Q0"":4}"\n1,7,rate,t a,2\n'
    assert read_ratings(save(text)).values.tolist() == [4, 2]
    with pytest.raises(PhonodslError, match="line 3: this row has no word"):
        read_ratings(save("word,rating\np a,4\n,5\n"))


@pytest.mark.parametrize(
    "rows",
    [
        ["action,p a,30", "action,p a,55", "response,p a,4", "action,t a,9", "response,t a,2"],
        ["form,undefined,31", "scale,p a,4", "scale,t a,2"],
        ['key,"<p>Listen,\nthen rate</p>",', "key,+,enter", "scale,p a,4", "scale,t a,2"],
    ],
)
def test_other_logs(save, rows):
    text = "\n".join(["id,rt,Response Type,word,rating", *(f"1,9,{row}" for row in rows)])
    read = read_ratings(save(text))
    assert (list(read.items), read.values.tolist()) == (["p a", "t a"], [4, 2])


def test_two_scales_are_not_averaged(save):
    events = [("begin", "Start"), ("goodness", 5), ("confidence", 1)]
    rows = [f"{word},{kind},{value}" for word in ("p a", "t a") for kind, value in events]
    with pytest.raises(PhonodslError, match="'goodness', 'confidence'"):
        read_ratings(save("\n".join(["word,event,rating", *rows])))


def test_columns_that_change_between_trials(save):
    text = "# 1. id.\n# 2. rating.\n# 3. note.\n1,3,x\n# 3. word.\n# 4. note.\n2,5,p a,x\n"
    corpus = read_corpus(save(text))
    assert (list(corpus), corpus.columns["rating"]) == (["p a"], ["5"])


def test_an_error_cell_from_libreoffice():
    with pytest.raises(PhonodslError, match=r"line 3: .*#NAME\?"):
        read_features(CASES / "name-errors.ods")


def test_a_pasted_feature_table(save):
    table = read_features(save("```\n# From Hayes\n,syl,voi\np,-,-\na,+,+\n#,0,0\n```\n"))
    assert (table.segments, table.values) == (("p", "a"), ("--", "++"))


def test_contours(heard):
    table = read_features(CASES / "phoible-contours.tsv")
    rows = dict(zip(table.segments, table.values, strict=True))
    assert list(rows) == ["b", "m", "mb", "t", "a", "i", "ai"]
    assert (rows["m"], rows["mb"], rows["ai"]) == ("0-++++00", "0-+00+00", "0+-+--00")
    assert "line 4" in heard[0] and "is read as 0" in heard[0]


def test_a_bare_table_gives_its_warnings(run):
    assert (
        "no feature tells `t` and `k` apart"
        in run("check", CASES / "identical-features.csv").stderr
    )


def test_a_table_past_the_limit(run, save):
    rows = [[f"s{n}", *f"{n:011b}".replace("0", "-").replace("1", "+")] for n in range(1200)]
    header = ["segment", *(f"f{n}" for n in range(11))]
    path = save("\n".join(map("\t".join, [header, *rows])), "big.tsv")
    message = run("check", path, status=1).stderr
    assert "big.tsv: an inventory can have at most 1,000 segments" in message
    assert "`inventory` line" in message


@pytest.mark.parametrize(
    "text",
    [
        "Indx\tWord\tUnTrn\tNSyll\n1\tcat\tk.æ.t\t1\n2\tship\tʃ.ɪ.p\t1\n",
        "cat - /kæt/\nthe ship - /ʃɪp/\n",
        "; A dictionary\ncat  /k æ t/\nship  /ʃ ɪ p/\n",
        "\\_sh v3.0\n\n\\lx cat\n\\ph kæt\n\\ge a pet\n\n\\lx ship\n\\ps n\n\\ph ʃɪp\n",
        '{"en": [{"cat": "/kæt/", "ship": "/ʃɪp/"}]}',
        '{"word": "cat", "ipa": "kæt"}\n{"word": "ship", "ipa": "ʃɪp"}\n',
        '[{"form": ["k", "æ", "t"]}, {"form": ["ʃ", "ɪ", "p"]}]',
        '[\n  "kæt",\n  "ʃɪp"\n]',
    ],
)
def test_other_dictionaries(save, heard, text):
    assert as_trained(save(text)) == ("k æ t|ʃ ɪ p", [1, 1])


def test_a_transcription_in_ascii_is_not_passed_over_for_the_spelling(save, heard):
    dotted = save("Word\tUnTrn\tSFreq\ncat\tK.AE.T\t6.3\nabout\tAH.B.AW.T\t3.1\n")
    assert list(read_corpus(dotted)) == ["K AE T", "AH B AW T"]
    assert list(read_corpus(save("Word\tPhonDISC\ncat\tk{t\nship\tSIp\n"))) == ["k{t", "SIp"]
    assert list(read_corpus(save("chat\tn.m\ta_b_1\ntable\tn.f\ta_c_2\n"))) == ["chat", "table"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"form": "pa"},\n{"form": }]', "line 2: this is not valid JSON"),
        ("<?xml?><a/>", "is XML"),
    ],
)
def test_markup_is_never_read_as_words(save, text, message):
    with pytest.raises(PhonodslError, match=message):
        read_corpus(save(text))


NONCE = ["blik", "bnik", "pam", "tas", "ʃid", "knab", "kla", "mib"]
ANSWERS = {"P1": [7, 2, 5, 6, 4, 1, 6, 3], "P2": [5, 4, 5, 7, 3, 2, 7, 1]}
TRIALS = [(who, *trial) for who, own in ANSWERS.items() for trial in zip(NONCE, own, strict=True)]


def lines(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        lines(["word", *ANSWERS], *zip(NONCE, *ANSWERS.values(), strict=True)),
        lines(
            ["Timestamp", *(f"How good? [{word}]" for word in NONCE)],
            *(["2024/01/01 10:00", *own] for own in ANSWERS.values()),
        ),
        lines(
            ["Finished", "ResponseId", *(f"Q{number}" for number in range(8))],
            ["Finished", "Response ID", *(f"Rate this word - {word}" for word in NONCE)],
            ["{id}"] * 10,
            *([1, f"R_{who}", *own] for who, own in ANSWERS.items()),
        ),
        lines(["subject", "form", "rating"], *((p, f"<p>{w}</p>", r) for p, w, r in TRIALS)),
        lines(["subject", "form", "rating"], *((p, f"audio/{w}.wav", r) for p, w, r in TRIALS)),
        lines(["subject", "form", "rating"], *TRIALS).replace(",7", ",7 - very good"),
        json.dumps([{}, *({"subject": p, "form": w, "rating": {"Q0": r}} for p, w, r in TRIALS)]),
    ],
)
def test_other_surveys(save, text):
    ratings = read_ratings(save(text))
    assert list(ratings.items) == NONCE
    assert ratings.values.tolist() == [6, 3, 5, 6.5, 3.5, 1.5, 6.5, 2]
    assert len(set(next(iter(ratings.response_columns.values())))) == 2


def test_a_frame_may_be_wide_too():
    frame = pd.DataFrame({"word": NONCE, **ANSWERS})
    assert as_ratings(frame).values.tolist() == [6, 3, 5, 6.5, 3.5, 1.5, 6.5, 2]
