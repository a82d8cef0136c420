"""`init` on small invented lists."""

import random
import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phonodsl
from phonodsl.language.reader import parse_set
from phonodsl.phonology.encoding import encode
from phonodsl.tables.corpora import as_corpus

pytestmark = pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")


def split(grammar, words):
    return list(encode(as_corpus(words), grammar.inventory).forms)


def members(grammar, description):
    return parse_set(grammar.spec, description)


def offered(grammar):
    """The lines that the comments offer for pasting."""
    lines = re.findall(r"(?m)^// ((?:alias|segment|transcription) .*)", grammar.spec.text)
    return [line.partition("  //")[0] for line in lines]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("t͡ʃaɡ͡ba tʃa", "t͡ʃ a ɡ͡b a|t ʃ a"),
        ("tʃadʒi atʃʰa", "tʃ a dʒ i|a tʃʰ a"),
        ("tsan atsa", "ts a n|a ts a"),
        ("kats sat", "k a t s|s a t"),
        ("kaⁿda ᵐbaᵑɡʷa", "k a ⁿd a|ᵐb a ᵑɡʷ a"),
        ("mbata kamba", "mb a t a|k a mb a"),
        ("mbaba kamba", "m b a b a|k a m b a"),
        ("ᵑǃaǁʰo ɡǀaɓi", "ᵑǃ a ǁʰ o|ɡǀ a ɓ i"),
        ("haʊ̯s naɪt ki̯e poa", "h aʊ̯ s|n aɪ t|k i̯e|p o a"),
        ("t̪ʰʷã̰ːlːa", "t̪ʰʷ ã̰ː lː a"),
        ("bàtá ŋ̄kɔ̂", "b à t á|ŋ̄ k ɔ̂"),
        ("kan˥˩mai˧ tʰiau˨˩˦", "k a˥˩ n m ai˧|tʰ iau˨˩˦"),
        ("sam55pak3 ma²¹⁴", "s a55 m p a3 k|m a²¹⁴"),
        ("/ˌstraˈkin/ [pa.ˈtl̩]", "s t r ˌa k ˈi n|p a t ˈl̩"),
        ("'pata ka.'ti", "p ˈa t a|k a t ˈi"),
        ("k'ata p'it'a", "k' a t a|p' i t' a"),
        ("at.ʃa tʃa", "a t ʃ a|tʃ a"),
        ("báꜜká ²fakta", "b á k ꜜá|f ²a k t a"),
        ("Pata Kima pika", "p a t a|k i m a|p i k a"),
    ],
)
def test_unspaced_ipa(words, expected):
    grammar = phonodsl.init(words.split())
    assert split(grammar, words.split()) == expected.split("|")
    assert split(grammar, expected.split("|")) == expected.split("|")
    assert "Not analysed" not in grammar.spec.text


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("ts aɪ t|t s a|mb a", "ts aɪ t|t s a|mb a"),
        ("ˈ p a . t a|t a ˈp l a", "p ˈa t a|t a p l ˈa"),
        ("k a n ˨˩ m a ˥|m ˧", "k a˨˩ n m a˥|m˧"),
        ("íᵑ ǃ a|p a + t a", "í ᵑǃ a|p a t a"),
        ("HH AH0 L OW1|B AY2 . T", "HH AH0 L OW1|B AY2 T"),
    ],
)
def test_spaced_words(words, expected):
    assert split(phonodsl.init(words.split("|")), words.split("|")) == expected.split("|")


def test_an_unknown_segment_between_spaces_is_not_split():
    grammar = phonodsl.init(["t a s", "s i t"])
    assert split(grammar, ["tsa", "t a s"]) == ["t s a", "t a s"]
    with pytest.raises(phonodsl.PhonodslError, match=r"ts  \(once"):
        split(grammar, ["ts a"])


def test_features_and_classes():
    grammar = phonodsl.init(["ˈpáta", "bàˌdiː", "ᵐbuɓe", "t͡ʃoǃá", "smalrjwã", "ʃnai̯"])
    for description, expected in {
        "obstruent & [+voice]": "b d ᵐb ɓ",
        "nasal & sonorant": "m n",
        "liquid": "l r",
        "glide": "j w",
        "[+delayed_release, -continuant]": "t͡ʃ",
        "[+prenasalised]": "ᵐb",
        "[+click]": "ǃ",
        "[+stress]": "ˈá ˌiː",
        "[+primary]": "ˈá",
        "[+H]": "ˈá á",
        "[+tone_low]": "à",
        "[V, +nasal]": "ã",
        "[+diphthong]": "ai̯",
    }.items():
        assert members(grammar, description) == set(expected.split()), description
    assert not grammar.constraints and not grammar.spec.warnings


def test_only_the_features_that_contrast():
    features = phonodsl.init(["pata", "kimu", "nis"]).inventory.features
    assert {"syllabic", "nasal", "labial", "high"} <= set(features)
    assert not {"long", "stress", "click", "tense", "trill", "delayed_release"} & set(features)


def test_letters_used_as_in_english():
    grammar = phonodsl.init(["sh a y a", "ch i ny a", "j u y u", "s a"])
    assert members(grammar, "[+strident, -anterior]") == {"sh", "ch", "j"}
    assert members(grammar, "V") == {"a", "i", "u"}
    assert "sh as [ʃ]" in grammar.spec.text


def test_arpabet():
    grammar = phonodsl.init(["CH ER1 CH", "V AY2 B IY0", "S IH1 NG", "Y EH1 R"])
    assert members(grammar, "[+stress]") == {"ER1", "AY2", "IH1", "EH1"}
    assert members(grammar, "[-sonorant, +voice]") == {"V", "B"}
    assert members(grammar, "V") == {"ER1", "AY2", "IY0", "IH1", "EH1"}
    plain = phonodsl.init(["B IY1", "B IY0"], stress=False)
    assert split(plain, ["B IY1", "B IY2"]) == ["B IY", "B IY"]


@pytest.mark.parametrize(
    ("option", "expected"),
    [("--no-tone", "k ˈaː t a n"), ("--no-stress", "k áː t a˥ n"), ("--no-length", "k ˈá t a˥ n")],
)
def test_the_grammar_repeats_what_was_left_out(run, tmp_path, option, expected):
    words, grammar, model = tmp_path / "w.txt", tmp_path / "g.phon", tmp_path / "m.model"
    words.write_text("kaatan\t/ˈkáː.tan˥/\nnata\t/nata/\n", "utf-8")
    assert f"first word is: {expected}" in run("init", words, option, "-o", grammar).stderr
    assert run("check", "--strict", grammar).stdout.count("ok")
    run("train", "ngram", words, "--features", grammar, "-o", model)
    for scorer in (grammar, model):
        assert run("score", scorer, words).stdout.splitlines()[1].startswith(f"{expected}\t")


def test_dropping_rare_segments():
    words = ["pata", "tapa", "xata", "xaʔa", "ataʔ", "qapʔ"]
    assert split(phonodsl.init(words, min_count=2), words) == split(phonodsl.init(words), words)[:5]
    words = ["pata", "tapa", "xata", "xaqa"]  # Without the word with q, x is rare too.
    grammar = phonodsl.init(words, min_count=2)
    assert grammar.inventory.everything == set("pta")
    assert grammar.score(words).form.tolist() == ["p a t a", "t a p a"]
    with pytest.raises(phonodsl.PhonodslError, match="no word is left"):
        phonodsl.init(words, min_count=9)


def lexicon():
    """ʃ stands for s before i, and there are slips of several kinds."""
    syllables = ["".join(each) for each in product("ptkmnsɡl", "aiueo")]
    chosen = random.Random(0)
    words = ["".join(chosen.choices(syllables, k=3)).replace("si", "ʃi") for _ in range(400)]
    return [*words, "gata", "taːpa", "paːka", "ta:ka", "t͡ʃa", "t͡ʃi", "ʧo", "pa@a", "qra"]


def test_doubts_are_stated_and_nothing_is_merged():
    with pytest.warns(phonodsl.PhonodslWarning, match="Could not analyse @"):
        grammar = phonodsl.init(lexicon())
    assert grammar.inventory.everything >= {"g", "ɡ", "a:", "aː", "ʧ", "t͡ʃ", "s", "ʃ", "@"}
    assert set(offered(grammar)) == {
        *("alias g = ɡ", "alias a: = aː", "alias ʧ = t͡ʃ", "alias ʃ = s"),
        *("transcription skip @", "transcription without @", "transcription skip @ a: g q r ʧ"),
    }


def test_each_offered_line_can_be_pasted():
    words = [*lexicon(), *(f"{onset}a" for onset in ("pl", "kl", "tl", "qr") for _ in "ab"), "tʃu"]
    grammar = phonodsl.init(words)
    for lines in [*([line] for line in offered(grammar)), offered(grammar)]:
        pasted = phonodsl.parse(grammar.spec.text + "\n".join(lines))
        assert split(pasted, words) != split(grammar, words)


def test_another_alphabet_is_kept_as_written():
    words = ["r\\ { t", "S @ 2", "T I N"]
    with pytest.warns(phonodsl.PhonodslWarning, match="neither IPA nor ARPAbet"):
        assert split(phonodsl.init(words), words) == words


PIECES = [*"ptsʃmnaiy", *"ˈˌ.ːʰⁿ˥5'ꜜ/+- ", "\u0301", "\u032f", "\u0329", "\u0361", "A", "@"]


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=7).map("".join), max_size=4))
def test_the_grammar_reads_whatever_it_was_made_from(words):
    words = [*words, "patima", "sinapi", "tamisa"]
    try:
        grammar = phonodsl.init(words)
    except phonodsl.PhonodslError as error:
        assert str(error).startswith("words")
    else:
        assert len(split(grammar, words)) == len(words)


def test_learn_starts_from_the_draft(run, tmp_path):
    words, learned = tmp_path / "words.txt", tmp_path / "learned.phon"
    words.write_text("\n".join(f"/{word}/" for word in lexicon()[:400]), "utf-8")
    assert "the words are in IPA" in run("learn", words, "--core", "-o", learned).stderr
    grammar = phonodsl.load(learned)
    assert members(grammar, "[+nasal]") == {"m", "n"}
    assert grammar.score(["/pa.ta.ka/", "/ptkaaa/"]).accepted.tolist() == [True, False]


def test_learn_keeps_another_alphabet_bare():
    assert not phonodsl.learn(None, ["r\\ { t", "S @ 2", "T I N"]).inventory.features


def test_compare_gives_the_learner_features_for_unseen_segments_too(run, tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(lexicon()[:400]), "utf-8")
    (tmp_path / "rated.csv").write_text("form,rating\npata,7\nbata,5\nptka,1\nsiti,3\n", "utf-8")
    files = "--train", tmp_path / "words.txt", "--ratings", tmp_path / "rated.csv"
    said = run("compare", "learn:max_constraints=3", *files).stderr
    assert "the words are in IPA" in said and "has no b" in said


def test_two_transcription_systems_are_noticed(run, tmp_path):
    (tmp_path / "words.txt").write_text("\n".join([*lexicon()[:400], "cata"]), "utf-8")
    for letter, warned in [("c", True), ("k", False)]:
        rows = [f"{letter}{vowel}ta,{at}" for at, vowel in enumerate("aiueo")]
        (tmp_path / "rated.csv").write_text("\n".join(["form,rating", *rows]), "utf-8")
        files = "--train", tmp_path / "words.txt", "--ratings", tmp_path / "rated.csv"
        said = run("compare", "ngram", *files).stderr
        assert (f"in the rated items than in training: {letter} (" in said) == warned


def test_optional_sounds_are_not_kept_in_silence():
    grammar = phonodsl.init(words := ["p(ə)ti", "ami"])
    assert split(grammar, words) == ["p ə t i", "a m i"]
    assert "in parentheses, in 1 word, is read as pronounced" in grammar.spec.text


def test_an_affricate_spaced_in_two_can_be_joined():
    words = ["t͡ʃ a", "a t ʃ", "t a ʃ", "a t ʃʰ", "a t", "ʃ a"]
    draft = phonodsl.init(words)
    line = 'alias "t ʃ" = t͡ʃ'
    assert line in offered(draft)
    assert split(draft, words) == words
    joined = phonodsl.parse(f"{draft.spec.text}\n{line}")
    assert split(joined, words) == ["t͡ʃ a", "a t͡ʃ", *words[2:]]
    assert split(joined, ["atʃa"]) == ["a t͡ʃ a"]
    skipping = phonodsl.parse(f"{joined.spec.text}\ntranscription skip t͡ʃ")
    assert split(skipping, words) == words[2:]
    assert split(phonodsl.parse(skipping.export("phon")), words) == words[2:]


def test_a_run_is_joined_in_a_long_list_with_no_transcription():
    grammar = phonodsl.parse('inventory T SH CH AA\nalias "T SH" = CH')
    words = [" ".join(word) for word in product(["T", "SH", "AA"], repeat=7)]
    assert split(grammar, words) == [word.replace("T SH", "CH") for word in words]
